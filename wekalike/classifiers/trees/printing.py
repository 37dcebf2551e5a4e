"""A tree as Weka's text, as a graph for Graphviz, and as facts for JSON."""

from typing import Any

from wekalike.classifiers.trees.listing import ListedNode, list_nodes
from wekalike.classifiers.trees.model import TreeModel
from wekalike.core.header import Header
from wekalike.core.numbers import full

_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "'": "\\'", "\n": "\\n", "\r": "\\r", "\t": "\\t"})


def tree_text(model: TreeModel, header: Header) -> str:
    nodes = list_nodes(model, header)
    if model.style == "DecisionStump":
        return _stump_text(nodes, header)
    if model.style == "J48":
        return (
            f"J48 {'' if model.is_pruned else 'un'}pruned tree\n------------------\n{_outline(nodes, ': ')}\n\n"
            f"Number of Leaves  : \t{sum(node.is_leaf for node in nodes)}\n\nSize of the tree : \t{len(nodes)}\n"
        )
    rule = "=" * (12 if model.style == "REPTree" else 10)
    limit = f"\nMax depth of tree: {model.depth_limit}" if model.depth_limit else ""
    return f"\n{model.style}\n{rule}\n{_outline(nodes, ' : ')}\n\nSize of the tree : {len(nodes)}{limit}"


def _outline(nodes: list[ListedNode], colon: str) -> str:
    return "".join(
        (f"\n{'|   ' * (node.depth - 1)}{nodes[node.parent].text} {node.branch}" if node.depth else "")
        + (colon + node.text if node.is_leaf else "")
        for node in nodes
    )


def _stump_text(nodes: list[ListedNode], header: Header) -> str:
    root, labels = nodes[0], header.target.labels
    leaves = [(f"{root.text} {node.branch}", node) for node in nodes[1:]] or [("any row", root)]
    text = "Decision Stump\n\nClassifications\n\n" + "".join(f"{test} : {node.text}\n" for test, node in leaves)
    if header.target.is_nominal:
        text += "\nClass distributions\n\n"
        for test, leaf in leaves:
            node = leaf if leaf.tally else root
            shares = (full(node.tally.get(index, 0) / node.weight) for index in range(len(labels)))
            text += test + "\n" + "\t".join(labels) + "\t\n" + "\t".join(shares) + "\t\n"
    return text


def tree_graph(model: TreeModel, header: Header) -> str:
    """Every kind of tree is drawn as Weka draws J48's, whose node names do not change from run to run."""
    lines = [f"digraph {'J48Tree' if model.style == 'J48' else model.style} {{"]
    for number, node in enumerate(list_nodes(model, header)):
        if node.depth:
            lines.append(f'N{node.parent}->N{number} [label="{node.branch.translate(_ESCAPES)}"]')
        shape = "shape=box style=filled " if node.is_leaf else ""
        lines.append(f'N{number} [label="{node.text.translate(_ESCAPES)}" {shape}]')
    return "\n".join([*lines, "}", ""])


def tree_facts(model: TreeModel, header: Header) -> dict[str, Any]:
    nodes, labels = list_nodes(model, header), header.target.labels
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
