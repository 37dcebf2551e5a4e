"""Principal components, ranked as if they were columns."""

import numpy as np

from wekalike.core.data import Dataset
from wekalike.core.numbers import field
from wekalike.core.options.declarations import flag, integer, real
from wekalike.filters.columns.components import component_name, projection_onto
from wekalike.filters.columns.spectrum import spectrum_of
from wekalike.selection.contract import ColumnScores, Evaluator, FittedEvaluator


class PrincipalComponents(Evaluator):
    """Rank the principal components of the inputs, and print the eigenvalues and eigenvectors.

    A component's score is the share of the variance that is left after it and all earlier ones.
    """

    example = "wekalike select PrincipalComponents datasets/iris.arff"
    title = "Principal Components Attribute Transformer"
    is_supervised = False
    makes_columns = True
    refused = {"-O": "Components that are turned back into the original columns cannot be ranked. Remove -O."}

    centre_only: bool = flag("-C", "Only centre the columns, so that those with large values count for more.")
    variance: float = real("-R", 0.95, "Keep components until they hold this share of the variance.", above=0, high=1)
    terms: int = integer("-A", 5, "The most columns to show in a component's name. -1 shows all.", low=-1)

    def fit(self, data: Dataset) -> FittedEvaluator:
        spectrum = spectrum_of(data, self.centre_only)
        count = spectrum.count_for(self.variance)
        values, vectors = spectrum.eigenvalues[:count], spectrum.eigenvectors[:, :count]
        shares = values / (spectrum.eigenvalues.sum() or 1)
        text = f"\n{'Covariance' if self.centre_only else 'Correlation'} matrix\n"
        text += "".join("".join(field(each, 6, 2) + " " for each in row) + "\n" for row in spectrum.matrix.tolist())
        text += "\n\neigenvalue\tproportion\tcumulative\n"
        for *figures, vector in zip(values, shares, np.cumsum(shares), vectors.T, strict=True):
            text += "".join(field(each, 9, 5) + "\t" for each in figures)
            text += component_name(vector, spectrum.names, self.terms) + "\n"
        text += "\nEigenvectors\n" + "".join(f" V{number + 1}\t" for number in range(count)) + "\n"
        for row, name in zip(vectors.tolist(), spectrum.names, strict=True):
            text += "".join(field(each, 7, 4) + "\t" for each in row) + name + "\n"
        transform = projection_onto(spectrum, count, self.terms)
        scores = np.zeros(len(transform.output(data.header).attributes))
        scores[:count] = np.round(1 - np.cumsum(shares), 12)  # the last is 0, and not a rounding error
        return ColumnScores(scores, text + "\n", transform)
