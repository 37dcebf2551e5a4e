"""A model saved by any release opens whole, and behaves as it did."""

import json
import re
import zipfile

import pytest
from released_models import FOLDER, behaviour
from weka_corpus import same

from wekalike.core import registry
from wekalike.core.schemes.model import Record
from wekalike.formats.models.model_file import FORMAT_VERSION

MODELS = sorted(FOLDER.glob("*/*.model"))


@pytest.mark.filterwarnings("ignore::wekalike.core.monitor.WekalikeNotice")
@pytest.mark.parametrize("file", MODELS, ids=lambda file: f"{file.parent.name}-{file.stem}")
def test_a_released_model_opens_and_predicts_as_it_did(file, workdir):
    then = json.loads(file.with_suffix(".json").read_text())
    now = behaviour(file, then["data"])
    same(now["text"], then["text"])
    assert now["predictions"] == [
        [pytest.approx(cell, rel=1e-6, abs=1e-9) if isinstance(cell, float) else cell for cell in row]
        for row in then["predictions"]
    ]


def test_every_kind_of_record_is_in_a_model_of_the_current_format():
    for entry in registry.entries():
        entry.load()
    saved = set()
    for file in FOLDER.glob(f"format-{FORMAT_VERSION}/*.model"):
        with zipfile.ZipFile(file) as archive:
            saved |= set(re.findall(r'"type": "([\w-]+)"', archive.read("model.json").decode()))
    ours = {name: kind for name, kind in Record.by_tag.items() if kind.__module__.startswith("wekalike.")}
    assert ours.keys() - saved == set(), "see released_models.py"
