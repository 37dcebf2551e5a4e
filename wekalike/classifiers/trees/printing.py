"""A tree as Weka's text, as a graph for Graphviz, and as facts for JSON."""

from typing import Any, ClassVar

from wekalike.classifiers.trees.listing import ListedNode, Lister
from wekalike.classifiers.trees.model import TreeModel
from wekalike.core.data import Header
from wekalike.core.graphviz import quoted


class PrintedTree(TreeModel):
    """A subclass names itself, may word its leaves through its own Lister, and writes `describe`."""

    title: ClassVar[str]
    lister: ClassVar[type[Lister]] = Lister
    node_styles: ClassVar[tuple[str, str]] = " ", " shape=box style=filled "  # in a graph: of a test, and of a leaf

    def listing(self, header: Header) -> list[ListedNode]:
        return self.lister(self, header).listing()

    def graph_listing(self, header: Header) -> list[ListedNode]:
        """The nodes as a graph words them."""
        return self.listing(header)

    def graph(self, header: Header) -> str:
        """Every kind of tree is drawn as Weka draws J48's, whose node names do not change from run to run."""
        lines = [f"digraph {self.title} {{"]
        for number, node in enumerate(self.graph_listing(header)):
            if node.depth:
                lines.append(f"N{node.parent}->N{number} [label={quoted(node.branch)}]")
            lines.append(f"N{number} [label={quoted(node.text)}{self.node_styles[node.is_leaf]}]")
        return "\n".join([*lines, "}", ""])

    def facts(self, header: Header) -> dict[str, Any]:
        nodes, labels = self.listing(header), header.target.labels
        return {
            "size": len(nodes),
            "leaves": sum(node.is_leaf for node in nodes),
            "depth": max(node.depth for node in nodes),
            "nodes": [
                {
                    "parent": node.parent if node.depth else None,
                    "branch": node.branch,
                    "text": node.text,
                    "is_leaf": node.is_leaf,
                    "threshold": node.threshold,
                    "prediction": node.prediction,
                    "weight": node.weight,
                    "class_weights": {labels[index]: weight for index, weight in node.tally.items()},
                }
                for node in nodes
            ],
        }


def outline(nodes: list[ListedNode], colon: str) -> str:
    """A line for each branch, indented by its depth."""
    return "".join(
        (f"\n{'|   ' * (node.depth - 1)}{nodes[node.parent].text} {node.branch}" if node.depth else "")
        + (colon + node.text if node.is_leaf else "")
        for node in nodes
    )
