"""The models that every later release must open. Running this file saves those that the current format lacks.

A saved file is never written again: it stands for the models that users already have.
"""

import json
import os
import shlex
from pathlib import Path

import wekalike
from wekalike.cli.main import main
from wekalike.formats.models.model_file import FORMAT_VERSION

FOLDER = Path(__file__).parent / "saved_models"
# Each line of a file of recipes is `name | command | data`.
RECIPES = [line.split(" | ") for file in sorted(FOLDER.glob("recipes/*.txt")) for line in file.read_text().splitlines()]


def behaviour(model_file, data):
    """What the model says about itself and about its training rows."""
    model = wekalike.load(model_file)
    predicted = (
        wekalike.to_liac(wekalike.predict(model, f"datasets/{data}"))["data"]
        if "itemsets" not in str(model_file)
        else []
    )
    return {"data": data, "text": model.describe(), "predictions": predicted}


if __name__ == "__main__":
    os.chdir(Path(__file__).parent.parent)
    (folder := FOLDER / f"format-{FORMAT_VERSION}").mkdir(parents=True, exist_ok=True)
    for name, command, data in RECIPES:
        if not (file := folder / f"{name}.model").exists():
            assert (
                main([*shlex.split(f"{command} -t datasets/{data} --output {os.devnull} --quiet -d"), str(file)]) == 0
            )
            file.with_suffix(".json").write_text(json.dumps(behaviour(file, data.split()[0])) + "\n")
