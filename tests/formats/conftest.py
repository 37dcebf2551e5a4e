import warnings

import pytest

from wekalike.formats.csv import reader as csv_reader
from wekalike.formats.reading import ReadOptions, read
from wekalike.formats.text import assembly as text_table


@pytest.fixture(params=["whole", "in pieces"])
def pieces(request, monkeypatch):
    """Runs a test again as if its file were huge: cut up, split by Arrow where it has quotes, and read twice."""
    if request.param == "in pieces":
        monkeypatch.setattr(csv_reader, "PIECE_BYTES", 16)
        monkeypatch.setattr(csv_reader, "SMALL_FILE", 0)
        monkeypatch.setattr(text_table, "KEPT_BYTES", 64)


@pytest.fixture
def load(workdir):
    """load(content, **options) reads a file that holds `content`, and leaves its notices in `load.notices`."""

    def run(content, name="t.csv", like=None, **options):
        (workdir / name).write_bytes(content.encode() if isinstance(content, str) else content)
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            data = read(name, ReadOptions(**options), like)
        run.notices = "\n".join(str(warning.message) for warning in caught)
        return data

    return run
