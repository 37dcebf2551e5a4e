"""What a model has to show without its data."""

from wekalike.core.schemes.trained import Trained
from wekalike.pictures.classification import model_pictures
from wekalike.pictures.gallery import Gallery
from wekalike.reports.model_text import model_text


def gallery(trained: Trained) -> Gallery:
    header, scheme = trained.header, trained.scheme
    purpose = f"learned from {header.relation}" if header.class_index is None else f"predicts {header.target.name}"
    facts = {"Scheme": scheme.brief(), "Data": f"{trained.row_count:,} rows of {header.relation}"}
    return Gallery("A trained model", scheme.name, purpose, facts, model_pictures(trained), {}, model_text(trained))
