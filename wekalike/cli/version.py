"""wekalike weka.core.Version"""

from wekalike.cli.command import Command
from wekalike.formats.output import write_pieces

WEKA_VERSION = "3.9.7"
_COMPARED = ("5.0.1", WEKA_VERSION, "3.4.0", "3.4", "5")


class Version(Command):
    """Print the version of Weka whose numbers wekalike gives, in Weka's form. For wekalike's own, use --version."""

    example = "wekalike weka.core.Version"

    @classmethod
    def name(cls) -> str:
        return "weka.core.Version"

    def run(self, scheme: None) -> None:
        write_pieces(None, [f"{WEKA_VERSION}\n\n-1? -1\n 0? 0\n+1? 1\n", *map(_comparison, _COMPARED)])


def _comparison(other: str) -> str:
    own, theirs = ([int(part) for part in version.split(".")] for version in (WEKA_VERSION, other))
    answers = f"isOlder? {own < theirs}\nequals ? {own == theirs}\nisNewer? {own > theirs}\n"
    return f"\ncomparing with {other}\n" + answers.replace("True", "true").replace("False", "false")
