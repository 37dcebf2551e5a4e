"""The model that `-l` names, checked against the rest of the command line."""

from wekalike.core import registry
from wekalike.core.errors import UsageError
from wekalike.core.scheme import Scheme
from wekalike.core.trained import Trained
from wekalike.formats.model_file import load_model


def load_for(path: str, named: Scheme | None, kind: str) -> Trained:
    trained = load_model(path)
    saved = trained.scheme
    saved_kind = registry.entry_of(type(saved)).kind
    if saved_kind != kind:
        command = registry.COMMAND_FOR_KIND[saved_kind]
        raise UsageError(f"{path} holds a {saved.name} model, which is no {kind}. Use {command} or predict.")
    if named and not any(named in (part, type(part)()) for part in saved.parts()):
        raise UsageError(f"{path} was trained with: {saved}. -l needs no scheme or scheme options, so remove them.")
    return trained
