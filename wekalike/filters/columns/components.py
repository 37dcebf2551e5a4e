"""The inputs replaced by their principal components."""

from dataclasses import replace

import numpy as np

from wekalike.core.data import Attribute, Dataset, Header
from wekalike.core.limits import require_memory
from wekalike.core.numbers import field
from wekalike.core.numerics.arrays import Floats, Ints, as_dense
from wekalike.core.numerics.sorting_loops import weka_order
from wekalike.core.options.declarations import flag, integer, real
from wekalike.core.parallel.threads import parallel_map
from wekalike.core.schemes.model import FittedFilter, require, require_indices, require_shape
from wekalike.filters.chain import Chain
from wekalike.filters.columns.spectrum import Spectrum, row_blocks, spectrum_of
from wekalike.filters.names import distinct_names
from wekalike.filters.traits import Densifying


class PrincipalComponents(Densifying):
    """Replace the inputs by their principal components: the uncorrelated combinations that vary most.

    Missing values are filled, labels become columns of 0 and 1, and each column is standardized first. Text
    columns and the class come after the components.
    """

    spares_class = True
    relation_ending = "_principal components"
    ignores_weights = True  # so that FilteredClassifier first draws rows by their weights, as Weka's does
    example = "wekalike filter PrincipalComponents datasets/iris.arff -c last -M 2"
    sets_scale = True

    variance: float = real("-R", 0.95, "Keep components until they hold this share of the variance.", above=0, high=1)
    terms: int = integer("-A", 5, "The most columns to show in a component's name. -1 shows all.", low=-1)
    most: int = integer("-M", -1, "The most components to keep. -1 sets no limit.", low=-1)
    centre_only: bool = flag("-C", "Only centre the columns, so that those with large values count for more.")

    def train(self, data: Dataset) -> Chain:
        spectrum = spectrum_of(data, self.centre_only)
        count = spectrum.count_for(self.variance)
        return projection_onto(spectrum, min(count, self.most) if self.most > 0 else count, self.terms)


def projection_onto(spectrum: Spectrum, count: int, terms: int) -> Chain:
    """The fitted filter that gives the first `count` components."""
    vectors = spectrum.eigenvectors[:, :count]
    names = tuple(component_name(vector, spectrum.names, terms) for vector in vectors.T)
    last = Projection(spectrum.columns, spectrum.means, vectors / spectrum.deviations[:, None], names)
    return Chain((*spectrum.preparation.steps, last))


def component_name(vector: Floats, names: list[str], terms: int) -> str:
    """The `terms` coefficients of greatest size, or all if that is not positive, each with the name of its column."""
    shown = weka_order(-np.abs(vector))[: terms if terms > 0 else None].tolist()
    parts = ["+" * (n > 0 and not vector[i] < 0) + field(vector[i], 5, 3) + names[i] for n, i in enumerate(shown)]
    return "".join(parts) + "..." * (len(parts) < len(vector))


class Projection(FittedFilter, tag="projection"):
    """(x - means) · directions over some columns, in which a missing value counts as the mean."""

    columns: Ints
    means: Floats
    directions: Floats
    names: tuple[str, ...]

    def check(self, header: Header) -> None:
        require_shape(self.columns, (self.means.size,), "the projected columns")
        require_shape(self.means, self.columns.shape, "the means")
        require_indices(self.columns, len(header.attributes), "a projected column")
        require_shape(self.directions, (len(self.columns), len(self.names)), "the components")
        require(np.isfinite(self.means).all() and np.isfinite(self.directions).all(), "a component is not finite")

    def output(self, header: Header) -> Header:
        kept, count = header.select(self._passed(header)), len(self.names)
        attributes = [*map(Attribute, self.names), *kept.attributes]
        class_index = None if kept.class_index is None else count + kept.class_index
        return replace(
            kept, attributes=distinct_names(attributes, range(count, len(attributes))), class_index=class_index
        )

    def apply(self, data: Dataset) -> Dataset:
        passed, count, width = self._passed(data.header), len(self.names), len(data.attributes)
        require_memory(8 * len(data) * (count + len(passed)), f"A table of {count} components", "Lower -R or -M.")
        cells = np.empty((len(data), count + len(passed)))
        # Zeros for the other columns let whole rows be multiplied, which is quicker than picking columns first.
        means, directions = np.zeros(width), np.zeros((width, count))
        means[self.columns], directions[self.columns] = self.means, self.directions
        offsets = means @ directions

        def project(share: list[slice]) -> None:
            for part in share:
                block = as_dense(data.cells[part])
                np.matmul(block, directions, out=cells[part, :count])
                if np.isnan(cells[part, :1]).any():
                    np.matmul(np.where(np.isnan(block), means, block), directions, out=cells[part, :count])
                cells[part, :count] -= offsets
                cells[part, count:] = block[:, passed]

        parallel_map(project, row_blocks(data))
        return replace(data, header=self.output(data.header), cells=cells)

    def _passed(self, header: Header) -> list[int]:
        text = sorted(header.text_columns - {header.class_index})
        return text if header.class_index is None else [*text, header.class_index]
