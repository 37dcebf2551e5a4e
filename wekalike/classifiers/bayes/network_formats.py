"""A Bayesian network for other programs. Each takes the nodes as the model's facts give them."""

from html import escape
from typing import Any

from wekalike.core.data import Header
from wekalike.core.graphviz import quoted
from wekalike.core.numbers import full
from wekalike.formats.arff.writer import quote

_BINNED = "-weka.filters.supervised.attribute.Discretize-Rfirst-last-precision6"
_FILLED = "-weka.filters.unsupervised.attribute.ReplaceMissingValues"
_BIF_START = """<?xml version="1.0"?>
<!-- DTD for the XMLBIF 0.3 format -->
<!DOCTYPE BIF [
\t<!ELEMENT BIF ( NETWORK )*>
\t      <!ATTLIST BIF VERSION CDATA #REQUIRED>
\t<!ELEMENT NETWORK ( NAME, ( PROPERTY | VARIABLE | DEFINITION )* )>
\t<!ELEMENT NAME (#PCDATA)>
\t<!ELEMENT VARIABLE ( NAME, ( OUTCOME |  PROPERTY )* ) >
\t      <!ATTLIST VARIABLE TYPE (nature|decision|utility) "nature">
\t<!ELEMENT OUTCOME (#PCDATA)>
\t<!ELEMENT DEFINITION ( FOR | GIVEN | TABLE | PROPERTY )* >
\t<!ELEMENT FOR (#PCDATA)>
\t<!ELEMENT GIVEN (#PCDATA)>
\t<!ELEMENT TABLE (#PCDATA)>
\t<!ELEMENT PROPERTY (#PCDATA)>
]>


<BIF VERSION="0.3">
<NETWORK>"""


def graphviz_text(nodes: list[dict[str, Any]], target: str) -> str:
    places, lines = {node["name"]: place for place, node in enumerate(nodes)}, ["digraph BayesNet {"]
    for place, node in enumerate(nodes):
        lines.append(f"N{place} [label={quoted(node['name'])}{' shape=box style=filled' * (node['name'] == target)}]")
        lines += [f"N{places[parent]}->N{place}" for parent in node["parents"]]
    return "\n".join([*lines, "}\n"])


def bif_text(nodes: list[dict[str, Any]], header: Header) -> str:
    """The network's name tells how its rows were prepared, as Weka's does."""
    name = header.relation + _BINNED * any(attribute.is_numeric for attribute in header.attributes) + _FILLED
    lines = [_BIF_START, _element("NAME", name)]
    for node in nodes:
        lines += ['<VARIABLE TYPE="nature">', _element("NAME", node["name"])]
        lines += [*(_element("OUTCOME", label) for label in node["labels"]), "</VARIABLE>"]
    for node in nodes:
        lines += ["<DEFINITION>", _element("FOR", node["name"]), *(_element("GIVEN", p) for p in node["parents"])]
        rows = ("".join(f"{full(share)} " for share in row) for row in node["probabilities"].tolist())
        lines += ["<TABLE>", *rows, "</TABLE>", "</DEFINITION>"]
    return "\n".join([*lines, "</NETWORK>", "</BIF>\n"])


def _element(tag: str, text: str) -> str:
    return f"<{tag}>{escape(quote(text)).replace('&#x27;', '&apos;')}</{tag}>"
