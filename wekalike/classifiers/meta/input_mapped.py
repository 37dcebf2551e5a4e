"""Weka's wrapper for test files whose columns differ from the training file's."""

from __future__ import annotations

from wekalike.core.data import Dataset, Header
from wekalike.core.options.declarations import flag
from wekalike.core.schemes.contract import Accepts, Classifier
from wekalike.core.schemes.scheme import base_scheme
from wekalike.core.schemes.wrappers import ClassifierWrapper


class InputMappedClassifier(Classifier):
    """Train a classifier whose new rows may lack some columns, which then count as missing.

    Every scheme here matches columns and labels by name, but the others refuse a file that lacks a column.
    """

    example = "wekalike classify InputMappedClassifier datasets/iris.arff -W J48"
    keeps_unlabelled = yields_options = allows_absent = True
    refused = {"-L": "Load a model that wekalike saved with -l."}

    ignore_case: bool = flag("-I", "Changes nothing: names that differ only in letter case always match.")
    hide_mapping: bool = flag("-M", "Do not list the columns that the model takes.")
    trim: bool = flag("-trim", "Changes nothing: names that differ only in outer spaces always match.")
    classifier: Classifier = base_scheme("ZeroR", "The classifier. Its options follow --.")

    def accepts(self) -> Accepts:
        return self.classifier.accepts()

    def train(self, data: Dataset) -> MappedModel:
        return MappedModel(self.classifier.fit(data), not self.hide_mapping)


class MappedModel(ClassifierWrapper, tag="input-mapped"):
    prints_mapping: bool

    def describe(self, header: Header) -> str:
        text = f"InputMappedClassifier:\n\n{super().describe(header)}"
        if not self.prints_mapping:
            return text
        # Weka adds each column's place in the training file, which need not be its place in the new one.
        width, columns = max(12 + max(map(len, header.names)), 16), [f"({a.kind}) {a.name}" for a in header.attributes]
        lines = ["", "Attribute mappings:", "", f"{'Model attributes':<{width}}\t    Incoming attributes"]
        lines += [f"{'-' * width}\t    {'-' * 16}", *(f"{column:<{width}}\t--> {column}" for column in columns)]
        return text + "\n".join(lines) + "\n"
