"""Results and models as Jupyter shows them."""

from collections.abc import Callable
from html import escape
from importlib.util import find_spec

from wekalike.core.schemes.trained import Trained
from wekalike.pictures.gallery import Gallery


def framed(gallery: Callable[[], Gallery], shown: object) -> str:
    """The page in a frame, which keeps its styles and script from the notebook. Without matplotlib it is the text."""
    if not find_spec("matplotlib"):
        return as_text(shown)
    from wekalike.pictures.page import page

    content = escape("".join(page(gallery(), None)))
    style = "width:100%;height:640px;border:0;resize:vertical"
    return f'<iframe title="wekalike" sandbox="allow-scripts" style="{style}" srcdoc="{content}"></iframe>'


def as_text(shown: object) -> str:
    return f'<pre style="max-height:640px;overflow:auto">{escape(str(shown))}</pre>'


def model_page(trained: Trained) -> str:
    def gallery() -> Gallery:
        from wekalike.pictures.model import gallery

        return gallery(trained)

    return framed(gallery, trained)
