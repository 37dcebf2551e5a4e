"""Datasets as plain rows, to compare with what a file should hold."""

import numpy as np


def rows_of(data):
    """Numbers, texts, ISO dates, and None for missing."""

    def cell(attribute, value):
        if np.isnan(value):
            return None
        if attribute.kind == "date":
            return str(np.datetime64(int(value), "ms")).removesuffix(".000").removesuffix("T00:00:00")
        return value if attribute.kind == "numeric" else attribute.labels[int(value)]

    return [list(map(cell, data.attributes, row)) for row in data.matrix().tolist()]


def kinds_of(data):
    return [attribute.kind for attribute in data.attributes]
