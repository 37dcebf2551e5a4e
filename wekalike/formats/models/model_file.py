"""Saved models: a zip of one JSON document and `.npy` arrays. Loading runs no code from the file."""

import dataclasses
import json
import math
import re
import tokenize
import types
import typing
import zipfile
import zlib
from collections.abc import Iterable
from typing import Any

import numpy as np

from wekalike import __version__
from wekalike.core import registry
from wekalike.core.data import Attribute, Header
from wekalike.core.errors import DamagedModel, LocatedError, UsageError, excerpt
from wekalike.core.limits import LARGEST_MODEL, LARGEST_MODEL_TEXT, require_memory
from wekalike.core.numerics.arrays import SparseRows
from wekalike.core.options.declarations import declared
from wekalike.core.schemes.contract import Classifier, Clusterer
from wekalike.core.schemes.model import ClassifierModel, ClusterModel, Record, require, require_indices
from wekalike.core.schemes.scheme import Scheme
from wekalike.core.schemes.trained import Trained
from wekalike.formats.models.migration import from_format_1
from wekalike.formats.models.recognition import DOCUMENT, JAVA_STREAM, refuse_to_replace_table
from wekalike.formats.output import open_output
from wekalike.formats.source import unreadable

FORMAT_VERSION = 2
_PLAIN_TYPES = {"attribute": Attribute, "header": Header, "sparse-rows": SparseRows}
_PLAIN_TAGS = {plain: tag for tag, plain in _PLAIN_TYPES.items()}
_SIMPLE_TYPES = (str, bool, type(None))
_MEMORY_PER_JSON_BYTE = 10
_DAMAGE = (DamagedModel, UsageError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError)
_DAMAGE_IN_ARRAY_HEADERS = (SyntaxError, tokenize.TokenError)
_DAMAGE_IN_VALUES = (ValueError, TypeError, LookupError, AttributeError, ArithmeticError)


class _Unknown(Exception):
    """A name that this release does not know."""


def save_model(trained: Trained, path: str) -> None:
    """The same model always gives the same bytes."""
    refuse_to_replace_table(path)
    arrays: list[np.ndarray[Any, Any]] = []
    document = {"format": FORMAT_VERSION, "written_by": __version__, "trained": _encode(trained, arrays)}
    with open_output(path) as stream, zipfile.ZipFile(stream, "w") as archive:
        archive.writestr(zipfile.ZipInfo(DOCUMENT), json.dumps(document), zipfile.ZIP_DEFLATED)
        for number, array in enumerate(arrays):
            with archive.open(zipfile.ZipInfo(f"{number}.npy"), "w", force_zip64=True) as member:
                np.lib.format.write_array(member, np.asarray(array, order="C"), allow_pickle=False)


def load_model(path: str) -> Trained:
    try:
        with open(path, "rb") as stream:
            start = stream.read(2)
            if start == JAVA_STREAM:
                raise LocatedError("this is a Java model from Weka. Train it again with wekalike and -d.", path)
            if start != b"PK":
                raise LocatedError("this is not a wekalike model. Make one with -d on classify or cluster.", path)
            try:
                with zipfile.ZipFile(stream) as archive:
                    return _read(archive, path)
            except (*_DAMAGE, *_DAMAGE_IN_ARRAY_HEADERS, *_DAMAGE_IN_VALUES, OSError) as damage:
                cause, advice = excerpt(str(damage), 200), "Copy it again, or train it again."
                raise LocatedError(f"the model is truncated or damaged ({cause}). {advice}", path) from None
    except OSError as error:
        raise unreadable(error, path) from None


def _read(archive: zipfile.ZipFile, path: str) -> Trained:
    size, document_size = sum(member.file_size for member in archive.infolist()), archive.getinfo(DOCUMENT).file_size
    if size > LARGEST_MODEL or document_size > LARGEST_MODEL_TEXT:
        limit = f"{LARGEST_MODEL >> 30} GB, or its text to more than {LARGEST_MODEL_TEXT >> 20} MB"
        raise LocatedError(f"the model unpacks to more than the limit of {limit}. Train a smaller one.", path)
    # Only these methods can be stopped at the size that a member declares.
    methods = {member.compress_type for member in archive.infolist()}
    require(methods <= {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}, "it is packed by an unknown method")
    size += _MEMORY_PER_JSON_BYTE * document_size
    require_memory(size, f"Loading {path}", "Use a machine with more memory, or train a smaller model.")
    with archive.open(DOCUMENT) as member:
        document = json.loads(member.read(document_size))
    if document["format"] > FORMAT_VERSION:
        raise _too_new(f"has format {document['format']}, and this release reads up to {FORMAT_VERSION}", path)
    try:
        encoded = from_format_1(document["trained"]) if document["format"] == 1 else document["trained"]
        trained = _decode(encoded, archive, set())
    except _Unknown as unknown:
        if str(unknown).startswith(registry.USER_PREFIX):
            name = excerpt(str(unknown).removeprefix(registry.USER_PREFIX))
            problem = f"the model needs the scheme {name}, which is not a part of wekalike."
            raise LocatedError(
                f"{problem} Call wekalike.register({name}) in Python before you load it.", path
            ) from None
        raise _too_new(f"uses '{excerpt(str(unknown))}', which this release lacks", path) from None
    except UsageError:
        if _release(document["written_by"]) <= _release(__version__):
            raise
        raise _too_new("has an option value that this release lacks", path) from None
    require(isinstance(trained, Trained), "it holds no trained model")
    require(len(set(trained.header.names)) == len(trained.header.names), "two columns have one name")
    if isinstance(trained.scheme, Classifier | Clusterer):
        expected = ClassifierModel if isinstance(trained.scheme, Classifier) else ClusterModel
        require(isinstance(trained.model, expected), "the model does not belong to its scheme")
        require((trained.header.class_index is None) == (expected is ClusterModel), "the class is wrongly set")
    require(trained.header.class_index not in trained.header.text_columns, "the class is free text")
    trained.model.check(trained.header)
    return trained


def _too_new(finding: str, path: str) -> LocatedError:
    return LocatedError(f"the model {finding}. It is from a newer release: upgrade wekalike.", path)


def _release(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)[:3]]


def _encode(value: Any, arrays: list[np.ndarray[Any, Any]]) -> Any:
    if isinstance(value, np.ndarray):
        arrays.append(value)
        return {"array": len(arrays) - 1}
    if isinstance(value, Scheme):
        return value.document()
    if dataclasses.is_dataclass(value):
        names = [field.name for field in dataclasses.fields(value)]
        tag = value.tag if isinstance(value, Record) else _PLAIN_TAGS[type(value)]
        if not tag:
            raise UsageError(f'{type(value).__name__} has no tag, so it cannot be saved. Add tag="..." to its bases.')
        return {"type": tag, "fields": {n: _encode(getattr(value, n), arrays) for n in names}}
    if isinstance(value, tuple):
        return [_encode(item, arrays) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return {"number": str(value)}
    return value.item() if isinstance(value, np.generic) else value


def _decode(value: Any, archive: zipfile.ZipFile, members_read: set[str]) -> Any:
    if isinstance(value, list):
        return tuple(_decode(item, archive, members_read) for item in value)
    if not isinstance(value, dict):
        require(not isinstance(value, int) or abs(value) < 2**63, "a whole number is too large")
        return value
    if "array" in value:
        member = f"{value['array']}.npy"
        require(member not in members_read, f"{member} is used twice")  # which would escape the limit on size
        members_read.add(member)
        return _read_array(archive, member)
    if "scheme" in value:
        return _decode_scheme(value)  # this also imports the scheme's Records
    if "number" in value:
        return float(value["number"])
    fields = {
        name: item if type(item) in _SIMPLE_TYPES else _decode(item, archive, members_read)
        for name, item in value["fields"].items()
    }
    field_types = _field_types(owner := _type_named(value["type"]))
    for name, item in fields.items():
        if name not in field_types:
            raise _Unknown(name)
        if not _fits(item, field_types[name]):
            raise DamagedModel(f"{owner.__name__}.{name} has the wrong type")
    built = owner(**fields)
    if isinstance(built, SparseRows):
        _check_sparse(built)
    if isinstance(built, Header):
        _check_header(built)
    return built


def _read_array(archive: zipfile.ZipFile, name: str) -> np.ndarray[Any, Any]:
    with archive.open(name) as member:
        require(np.lib.format.read_magic(member) == (1, 0), f"{name} is not a plain array")
        shape, fortran_order, dtype = np.lib.format.read_array_header_1_0(member)
        fits = math.prod(shape) * dtype.itemsize <= archive.getinfo(name).file_size
        require(fits and not fortran_order and dtype.kind in "biuf", f"{name} is not a plain array")
        member.seek(0)
        return np.lib.format.read_array(member, allow_pickle=False)


def _decode_scheme(value: Any) -> Any:
    if isinstance(value, list):
        return [_decode_scheme(each) for each in value]
    if not isinstance(value, dict):
        return value
    if not (entry := next((each for each in registry.entries() if each.full_name == value["scheme"]), None)):
        raise _Unknown(value["scheme"])
    names = {option.long: option.name for option in declared(entry.load())}
    for long in value["options"].keys() - names.keys():
        raise _Unknown(long)
    return entry.load()(**{names[long]: _decode_scheme(each) for long, each in value["options"].items()})


def _type_named(tag: str) -> type:
    if tag not in _PLAIN_TYPES and tag not in Record.by_tag:
        for entry in registry.entries():
            entry.load()
    if not (found := _PLAIN_TYPES.get(tag) or Record.by_tag.get(tag)):
        raise _Unknown(tag)
    return found


_known_field_types: dict[type, dict[str, Any]] = {}


def _field_types(owner: type) -> dict[str, Any]:
    if owner not in _known_field_types:
        _known_field_types[owner] = typing.get_type_hints(owner)
    return _known_field_types[owner]


def _fits(value: Any, annotation: Any) -> bool:
    if annotation in _SIMPLE_TYPES:  # most values are, and a header may have a million
        return isinstance(value, annotation)
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if origin in (typing.Union, types.UnionType):
        return any(_fits(value, member) for member in arguments)
    if origin is typing.Literal:
        return value in arguments
    if origin is np.ndarray:
        return isinstance(value, np.ndarray) and value.dtype == typing.get_args(arguments[1])[0]
    if origin is tuple and isinstance(value, tuple):
        if arguments == (str, ...):
            return set(map(type, value)) <= {str} and _is_unicode(value)
        members = [arguments[0]] * len(value) if arguments[-1] is ... else arguments
        return len(value) == len(members) and all(map(_fits, value, members))
    if annotation is int:
        return type(value) is int  # True would index an array as a mask
    return origin is None and isinstance(value, (float, int) if annotation is float else annotation)


def _is_unicode(texts: Iterable[str]) -> bool:
    """JSON can spell half of a surrogate pair, which no output could hold."""
    return not re.search("[\ud800-\udfff]", "".join(texts))


def _check_sparse(rows: SparseRows) -> None:
    require(rows.starts.ndim == 1 and rows.starts[0] == 0, "sparse rows start wrongly")
    require_indices(rows.starts, rows.values.size + 1, "the start of a sparse row")
    require_indices(np.diff(rows.starts), rows.width + 1, "the length of a sparse row")
    require(rows.columns.shape == rows.values.shape == (rows.starts[-1],), "sparse rows have the wrong length")
    require_indices(rows.columns, rows.width, "a sparse column")


def _check_header(header: Header) -> None:
    require(_is_unicode(header.names), "the name of a column is not text")
    require(
        header.class_index is None or 0 <= header.class_index < len(header.attributes),
        "the class is not one of the columns",
    )
    require(header.class_index is None or header.output_count, "the class has no labels")
