"""Every console and Python example in the README and docs/ runs, and prints what the page shows."""

import doctest
import os
import re
import runpy
import subprocess
import sys
from collections import Counter
from functools import cache
from pathlib import Path

import pytest

from wekalike.core import registry
from wekalike.core.schemes.model import Record

ROOT = Path(__file__).parent.parent
PAGES = [*sorted(ROOT.glob("*.md")), ROOT / "datasets/README.md", *sorted(ROOT.glob("docs/**/*.md"))]


def pages(holding=""):
    found = [page for page in PAGES if page.exists() and holding in page.read_text(encoding="utf-8")]
    return pytest.mark.parametrize("page", found, ids=lambda page: page.relative_to(ROOT).as_posix())


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


@pages("```console")
@pytest.mark.filterwarnings("ignore")
def test_console_examples(page, workdir):
    for makefile in blocks(page, "make"):
        (workdir / "Makefile").write_text(makefile)
    environment = {**os.environ, "PATH": os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]}
    environment = {name: value for name, value in environment.items() if not name.startswith("MAKE")}
    for example in re.split(r"^\$ ", "".join(blocks(page, "console")), flags=re.MULTILINE)[1:]:
        command, shown = re.match(r"((?:.*\\\n)*.*)\n((?s:.*))", example).groups()
        run = subprocess.run(
            ["bash", "-o", "pipefail", "-c", command],
            env=environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        assert run.returncode == 0, f"{command}\n{run.stdout}"
        for line in shown.splitlines():
            pattern = ".*".join(map(re.escape, line.strip().split("...")))
            assert re.search(pattern, run.stdout), f"{command}\nlacks: {line}\n{run.stdout}"


@pytest.fixture
def own_schemes_forgotten():
    """A page registers a scheme, which the reference and the saved models must not then be expected to have."""
    yield
    Record.by_tag.pop("quantile", None)
    registry._users.clear()
    registry.entries.cache_clear()


@pages("```pycon")
def test_python_examples(page, workdir, own_schemes_forgotten):
    test = doctest.DocTestParser().get_doctest("\n".join(blocks(page, "pycon")), {}, page.name, str(page), 0)
    outcome = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE).run(test)
    assert (outcome.failed, outcome.attempted > 0) == (0, True)


@cache
def anchors(page):
    titles = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    counts = Counter(re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles)
    return {f"{name}-{earlier}" if earlier else name for name, count in counts.items() for earlier in range(count)}


@pages()
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def test_the_reference_is_current():
    for name, page in runpy.run_path(str(ROOT / "docs/write_reference.py"))["PAGES"].items():
        assert (ROOT / "docs" / name).read_text(encoding="utf-8") == page(), "run: make docs"
