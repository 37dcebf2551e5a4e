"""Tables of plain numbers for the tests of support vector machines."""

from wekalike.core.data import Attribute, Dataset


def numeric_table(inputs, targets, class_count=0):
    """Columns x0, x1 and so on, and then a class with the labels c0, c1 and so on, or a numeric one."""
    labels = tuple(f"c{i}" for i in range(class_count))
    columns = [(Attribute(f"x{i}"), values) for i, values in enumerate(inputs.T)]
    columns.append((Attribute("y", "nominal" if labels else "numeric", labels), targets))
    return Dataset.from_columns("numbers", columns).with_class(len(columns) - 1)
