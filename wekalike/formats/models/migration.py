"""The document of a format 1 model, rewritten in format 2."""

import re
from typing import Any

from wekalike.core import registry
from wekalike.core.schemes.scheme import parse_scheme

# For each style of tree: its tag, and the fields that only it keeps.
_TREES = {
    "J48": ("j48-tree", ["is_pruned"]),
    "REPTree": ("rep-tree", ["parts"]),
    "RandomTree": ("random-tree", ["depth_limit"]),
    "DecisionStump": ("decision-stump", []),
}


def from_format_1(value: Any) -> Any:
    if isinstance(value, list):
        return [from_format_1(item) for item in value]
    if not isinstance(value, dict) or not value.keys() & {"scheme", "type"}:
        return value
    if "scheme" in value:
        return parse_scheme(value["scheme"]).document()
    name, fields = value["type"], {key: from_format_1(item) for key, item in value["fields"].items()}
    tag = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "-", name).lower()
    if name == "TreeModel":
        tag, own = _TREES[fields["style"]]
        fields = {key: fields[key] for key in ["nodes", "offset", "smoothing", "declines", "decimals", *own]}
    elif name == "TunedModel":
        fields["model"] = fields.pop("winner")
    elif name in ("FilteredModel", "FilteredClusters") or (name == "Trained" and _has_text(fields["header"])):
        fields["model"] = _hiding_text(fields["model"], value["fields"]["scheme"]["scheme"])
    return {"type": tag, "fields": fields}


def _has_text(header: Any) -> bool:
    return any(attribute["fields"]["kind"] == "string" for attribute in header["fields"]["attributes"])


def _hiding_text(model: Any, scheme_text: str) -> Any:
    """In format 1 the caller hid text and ids from a model. Now the model does."""
    scheme = parse_scheme(scheme_text)
    kind = registry.entry_of(type(scheme)).kind
    if scheme.sees_text or kind == "associator":
        return model
    return {"type": f"{kind}-without-text", "fields": {"model": model}}
