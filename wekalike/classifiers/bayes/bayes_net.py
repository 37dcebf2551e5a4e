"""Bayesian networks: their options, and training."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from wekalike.classifiers.bayes import structure_search as searches
from wekalike.classifiers.bayes.network_loops import SCORES
from wekalike.classifiers.bayes.network_model import MOST_TABLE_CELLS, NetworkModel
from wekalike.core.data import Dataset
from wekalike.core.errors import DataError, UsageError
from wekalike.core.limits import require_memory
from wekalike.core.numbers import full
from wekalike.core.numerics.arrays import starts_of
from wekalike.core.numerics.random_loops import JavaRandom
from wekalike.core.options.declarations import choice, declared, flag, integer, option, real
from wekalike.core.options.parser import collect_all
from wekalike.core.options.value_types import Choice
from wekalike.core.options.words import join_words, split_words
from wekalike.core.schemes.contract import Accepts, Classifier
from wekalike.filters.chain import fit_chain
from wekalike.filters.columns.replace_missing import ReplaceMissingValues
from wekalike.filters.columns.supervised_discretize import SupervisedDiscretize

_PACKAGE = "weka.classifiers.bayes.net"
_NO_LIMIT = 100_000
_NO_FILES = "A network cannot be read from a file. Remove the option to learn it from the data."


class _Search(Choice):
    """The name of a search, and then whatever followed `--`."""

    is_base = True

    def __init__(self) -> None:
        super().__init__({name: name for name in ("naive", "K2", "TAN", "HillClimber")})
        self.allowed = "one of " + ", ".join(self.choices)

    def convert(self, value: Any) -> str:
        name, *words = split_words(str(value))
        if ".global." in name or ".fixed." in name:
            raise ValueError
        return join_words([super().convert(name.rpartition(".")[2]), *words])


class BayesNet(Classifier):
    """Learn which columns depend on which, and apply Bayes' rule to that network.

    Numbers are binned and missing values filled first. Without -Q the class is every column's only parent, as in
    NaiveBayes. Weka's way of writing the options, with -- after -Q and after -E, works too.
    """

    example = "wekalike classify BayesNet datasets/vote.arff -Q TAN"
    refused = {"-B": _NO_FILES, "-X": _NO_FILES}

    no_cache: bool = flag("-D", "Turns off a cache in Weka. Here it changes only one printed line.")
    search: str = option("-Q", "naive", "How the arcs of the network are found.", _Search())
    max_parents: int | None = integer(
        "-P", None, "The most parents of a node, for K2 and HillClimber. No limit unless given.", low=1
    )
    start_empty: bool = flag("-N", "Start the search with no arcs, and not with the class as every column's parent.")
    rearrange: bool = flag("-R", "HillClimber also reverses arcs. K2 takes the columns in a shuffled order.")
    markov_blanket: bool = flag("-mbc", "Afterwards, link the class to each column outside its Markov blanket.")
    score: str = choice(
        "-S",
        "bayes",
        "What the search maximises.",
        dict(zip(SCORES, ("BAYES", "BDeu", "MDL", "ENTROPY", "AIC"), strict=True)),
    )
    estimator: str = choice(
        "-E",
        "SimpleEstimator",
        "How probabilities are estimated. There is one way: from counts.",
        {"SimpleEstimator": f"{_PACKAGE}.estimate.SimpleEstimator"},
    )
    prior: float = real("-A", 0.5, "The starting count of each cell in a probability table.", low=0, high=1e9)
    bif: bool = flag("", "Make -g print the network and its tables as XML BIF, as Weka does, and not for Graphviz.")

    def check(self) -> None:
        self._take_nested_options()
        if self.search == "TAN" and (self.max_parents or self.start_empty or self.rearrange):
            raise UsageError("TAN gives each column the class and one other column as parents. Remove -P, -N and -R.")
        # Weka's default is K2 with one parent. Each setting gets one spelling, so that equal schemes are equal.
        most = self.max_parents or (1 if self.search == "naive" else _NO_LIMIT)
        if self.search in ("naive", "K2"):
            vars(self)["search"] = "naive" if most == 1 else "K2"
        vars(self)["max_parents"] = None if self.search == "naive" or most >= _NO_LIMIT else most

    def _take_nested_options(self) -> None:
        vars(self)["search"], *words = split_words(self.search)
        collector = collect_all([word for word in words if word != "--"], BayesNet, self.name)
        for each in declared(BayesNet):
            if each.name in collector.values:
                vars(self)[each.name] = each.convert(collector.values[each.name])

    @property
    def _most_parents(self) -> int:
        return 1 if self.search == "naive" else self.max_parents or _NO_LIMIT

    def words(self) -> list[str]:
        name, most = "K2" if self.search == "naive" else self.search, ["-P", str(self._most_parents)]
        flags = ["-N"] * self.start_empty + ["-R"] * self.rearrange
        own = {"K2": most + flags, "HillClimber": flags[::-1] + most, "TAN": []}[name]
        shown = {
            each.letter: each.type.show(getattr(self, each.name))
            for each in declared(BayesNet)
            if each.letter in ("-S", "-E")
        }
        return [
            *("weka.classifiers.bayes.BayesNet", *["-D"] * self.no_cache, *["--bif"] * self.bif),
            *("-Q", f"{_PACKAGE}.search.local.{name}", "--", *own, *["-mbc"] * self.markov_blanket, "-S", shown["-S"]),
            *("-E", shown["-E"], "--", "-A", full(self.prior)),
        ]

    def spec_words(self) -> list[str]:
        return self.words()

    def accepts(self) -> Accepts:
        return Accepts(numeric_class=False)

    def train(self, data: Dataset) -> NetworkModel:
        is_binned = any(attribute.is_numeric for attribute in data.attributes)
        preparation, data = fit_chain([*[SupervisedDiscretize()] * is_binned, ReplaceMissingValues()], data)
        codes, sizes = searches.label_codes(data), searches.label_sizes(data.header)
        structure = self._structure(searches.NodeScorer(codes, sizes, self.score), data)
        families = [[*parents, node] for node, parents in enumerate(structure)]
        lengths = [math.prod(sizes[family].tolist()) for family in families]
        self._require_room(lengths, data)
        counts = [
            np.bincount(searches.combination(codes, sizes, family), data.weights, length)
            for family, length in zip(families, lengths, strict=True)
        ]
        return NetworkModel(
            preparation,
            starts_of(np.array([len(parents) for parents in structure])),
            np.array([parent for parents in structure for parent in parents], np.int64),
            np.concatenate(counts),
            float(np.float32(self.prior)),  # Weka reads it in single precision
            data.class_weights(),
            len(data),
            self.no_cache,
            self.bif,
        )

    def _structure(self, scorer: searches.NodeScorer, data: Dataset) -> searches.Structure:
        target, inputs = data.header.target_index, data.header.inputs
        structure = [[] if self.start_empty or node == target else [target] for node in range(len(inputs) + 1)]
        self._require_room((scorer.sizes * scorer.sizes[target]).tolist(), data)
        if self.search == "TAN":
            searches.augmenting_tree(scorer, structure, inputs)
        elif self.search == "HillClimber":
            searches.hill_climb(scorer, structure, self._most_parents, self.rearrange)
        else:
            order = [inputs[i] for i in JavaRandom(1).permutation(len(inputs))] if self.rearrange else inputs
            searches.k2(scorer, structure, [target, *order], self._most_parents)
        if self.markov_blanket:
            searches.complete_markov_blanket(structure, target, scorer.sizes)
        return structure

    def _require_room(self, lengths: list[int], data: Dataset) -> None:
        advice = "Leave out columns with many labels with --ignore, or allow fewer parents with -P."
        if max(lengths) > MOST_TABLE_CELLS:
            name = data.attributes[lengths.index(max(lengths))].name
            raise DataError(f"The table of '{name}' would have more than {MOST_TABLE_CELLS} cells. {advice}")
        require_memory(32 * sum(lengths), "The tables of BayesNet", advice)
