"""The models of -d and -l. Only these import the model file's libraries, which take long to load."""

from wekalike.core import registry
from wekalike.core.errors import UsageError, with_article
from wekalike.core.schemes.scheme import Scheme
from wekalike.core.schemes.trained import Trained


def check_destination(path: str | None) -> None:
    """Before the training, which may be long."""
    if path:
        from wekalike.formats.models.recognition import refuse_to_replace_table

        refuse_to_replace_table(path)


def save(trained: Trained, path: str) -> None:
    from wekalike.formats.models.model_file import save_model

    save_model(trained, path)


def load_for(path: str, named: Scheme | None, kind: str) -> Trained:
    from wekalike.formats.models.model_file import load_model

    trained = load_model(path)
    saved = trained.scheme
    saved_kind = registry.entry_of(type(saved)).kind
    if saved_kind != kind:
        command = registry.COMMAND_FOR_KIND[saved_kind]
        raise UsageError(f"{path} holds a {saved.name} model, not {with_article(kind)}. Use {command} or predict.")
    if named and not any(named in (part, type(part)()) for part in saved.parts()):
        raise UsageError(f"{path} was trained with: {saved}. -l needs no scheme or scheme options, so remove them.")
    return trained
