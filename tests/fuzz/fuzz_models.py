"""The target that damages a saved model, loads it, and uses whatever is accepted."""

import copy
import io
import json
import shutil
import zipfile
from functools import cache
from pathlib import Path

import numpy as np
from fuzz_files import DATASETS, mutated
from released_models import FOLDER
from tables import mixed_table

from wekalike.cli.dispatch import dispatch
from wekalike.core.errors import WekalikeError
from wekalike.core.schemes.contract import Clusterer
from wekalike.core.schemes.scheme import parse_scheme
from wekalike.core.schemes.trained import train
from wekalike.formats.csv.writer import csv_report
from wekalike.formats.models.model_file import FORMAT_VERSION, load_model, save_model
from wekalike.formats.reading import read
from wekalike.reports.json_text import json_text
from wekalike.runs.prediction import Prediction

VARIANTS = [
    *("NaiveBayes -K", "NaiveBayes -D", "LibSVM -K 0 -Z", "LibSVM -B", "LibSVM -S 2", "SMO -M -K RBFKernel"),
    *("J48 -B", "IBk -K 3 -I", "Bagging -I 2 -W NaiveBayes", "RandomForest -I 2 -O -attribute-importance"),
    *("SimpleKMeans -V -A ManhattanDistance", "FilteredClusterer -F Discretize"),
    'FilteredClassifier -F "MultiFilter -F Normalize -F NominalToBinary" -W Logistic',
]
NUMERIC_CLASS = ["LibSVM -S 3", "SMOreg -K RBFKernel", "IBk", "REPTree", "DecisionStump", "ZeroR", "Bagging -I 2"]
WHOLE_NUMBERS = [-1, 0, 1, 2, 3, 5, -2, 100, 2**31 - 1, -(2**31)]
FRACTIONS = [0.5, -1.0, 0.0, 7.0, 1e9, 1e308, -1e308, 1e-320, np.nan, np.inf, -np.inf]


@cache
def recipes():
    """Each model's option string and kind of table, or else its released file and the data that came with it.

    The released files hold every kind of Record, so a new scheme is fuzzed as soon as it has one.
    """
    found = [(text, "labels") for text in VARIANTS] + [(text, "numbers") for text in NUMERIC_CLASS]
    found += [("IBk", "sparse"), ("LibSVM", "sparse"), ("SimpleKMeans", "sparse"), ("Apriori", "baskets")]
    for file in sorted(FOLDER.glob(f"format-{FORMAT_VERSION}/*.model")):
        if (then := json.loads(file.with_suffix(".json").read_text()))["predictions"]:
            found.append((file.name, then["data"]))
    return found


@cache
def saved(text, table):
    """The members of the model's file, and rows to apply it to."""
    if text.endswith(".model"):
        shutil.copyfile(FOLDER / f"format-{FORMAT_VERSION}" / text, "whole.model")
        data = read(str(DATASETS / table), like=load_model("whole.model").header).take(slice(30))
    elif table == "baskets":
        data = DATASETS / "receipts.csv"
        dispatch(["associate", text, str(data), "--transactions", "order,item", "-C", "0.5", "-d", "whole.model"])
    else:
        scheme, data = parse_scheme(text), mixed_table(30, nominal_class=table != "numbers", missing=0.05)
        if isinstance(scheme, Clusterer):
            data = data.inputs()
        save_model(train(scheme, data.as_sparse() if table == "sparse" else data), "whole.model")
    use("whole.model", data)
    with zipfile.ZipFile("whole.model") as archive:
        return {name: archive.read(name) for name in archive.namelist()}, data


def use(path, data):
    trained = load_model(path)
    trained.describe()
    trained.model.graph(trained.header)
    trained.model.training_text()
    list(json_text(trained.facts()))
    if isinstance(data, Path):
        dispatch(["predict", path, str(data), "--transactions", "order,item"])
    else:
        for rows in (data, data.as_sparse()):
            list(csv_report(*Prediction().tables(trained, rows)))


def zipped(members):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content)
    return stream.getvalue()


def places(node, path=""):
    """Each container in a JSON document, with each of its keys and the path to it."""
    for key in node if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ():
        yield node, key, f"{path}/{node.get('type', '') if key == 'fields' else key}"
        yield from places(node[key], f"{path}/{node.get('type', '') if key == 'fields' else key}")


def changed_value(value, others, random):
    if random.random() < 0.15:
        return random.choice([None, True, 1, 0.5, "", [], {}, [value], random.choice(others)])
    if isinstance(value, bool):
        return not value
    if isinstance(value, int):
        return random.choice([*WHOLE_NUMBERS, value + 1, value - 1, 2**63, 10**400, None])
    if isinstance(value, float):
        return random.choice([*FRACTIONS, 10**400])
    if isinstance(value, list):
        return random.choice([[], value[1:], value[:-1], value + value[-1:], value[::-1]])
    if isinstance(value, str) and random.random() < 0.5:
        return random.choice(["", "numeric", "nominal", "string", "date", "\ud800", "\0"])
    alike = [other for other in others if type(other) is type(value)]
    return random.choice([other for other in alike if not isinstance(value, dict) or other.keys() == value.keys()])


def changed_document(content, random):
    document = json.loads(content)
    everywhere = list(places(document))
    beyond_headers = [place for place in everywhere if "/attributes/" not in place[2] and place[1] != "type"]
    node, key, path = random.choice(everywhere if random.random() < 0.3 else beyond_headers)
    if random.random() < 0.05:
        del node[key]
        return json.dumps(document), f"{path} removed"
    node[key] = copy.deepcopy(changed_value(node[key], [each[name] for each, name, _ in everywhere], random))
    return json.dumps(document), f"{path} = {node[key]!a:.80}"


def changed_array(content, random):
    array = np.load(io.BytesIO(content))
    if array.size and random.random() < 0.6:
        values = FRACTIONS if array.dtype.kind == "f" else [*WHOLE_NUMBERS, array.max() + 1, np.iinfo(np.int64).max]
        value = np.array(random.choice([*values, array.flat[random.randrange(array.size)]])).astype(array.dtype)
        place = random.randrange(array.size) if random.random() < 0.8 else slice(None)
        array.flat[place] = value
        change = f"[{place}] = {value}"
    else:
        shapes = [array[:0], array[1:], array[..., :-1], array[None], array[..., None], array.T, array.ravel()]
        others = [np.concatenate([array, array]), array[::-1], np.zeros((), array.dtype)]
        array = random.choice([*shapes, *others, array.astype(random.choice(["f4", ">f8", "i4", "i8", "?", "U2"]))])
        change = f"{array.dtype} {array.shape}"
    return packed(array), change


def packed(array):
    stream = io.BytesIO()
    np.save(stream, array.copy(order="C"))
    return stream.getvalue()


def resized(members, random):
    """Arrays that share a length get another together, so that they still agree with each other."""
    arrays = {name: np.load(io.BytesIO(content)) for name, content in members.items() if name != "model.json"}
    old = random.choice([length for array in arrays.values() for length in array.shape] or [0])
    new, share = random.choice([0, 0, 1, max(old - 1, 0), old + 1, 40 * old]), random.choice([1, 1, 0.7])
    for name, array in arrays.items():
        if random.random() < share:
            members[name] = packed(np.resize(array, [new if length == old else length for length in array.shape]))
    return f"lengths of {old} become {new}"


def model(random):
    recipe = random.choice(recipes())
    try:
        whole, data = saved(*recipe)
    except WekalikeError as refusal:
        raise AssertionError(f"{recipe} is refused undamaged: {refusal}") from None
    members, name, draw = dict(whole), random.choice(list(whole)), random.random()
    if draw < 0.1:
        change = "bytes"
        if draw < 0.05:
            members[name] = mutated(members[name][:128], random) + members[name][128:]
    elif draw < 0.2:
        change = resized(members, random)
    elif draw < 0.55 or name == "model.json":
        members["model.json"], change = changed_document(members["model.json"], random)
    else:
        members[name], change = changed_array(members[name], random)
        paths = places(json.loads(members["model.json"]))
        change = next(path for node, key, path in paths if key == "array" and f"{node[key]}.npy" == name) + change
    Path("input").write_text(f"{recipe}: {change}")
    Path("damaged.model").write_bytes(mutated(zipped(members), random) if 0.05 <= draw < 0.1 else zipped(members))
    use("damaged.model", data)
