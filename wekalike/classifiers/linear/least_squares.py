"""A ridge regression from which columns can be dropped without reading the rows again."""

from collections.abc import Callable

import numpy as np

from wekalike.classifiers.linear.model import spreads
from wekalike.core.data import Dataset
from wekalike.core.limits import require_memory
from wekalike.core.monitor import progress
from wekalike.core.numerics.arrays import Floats, Ints
from wekalike.core.parallel.threads import blocks, parallel_map

_BLOCK_CELLS = 65_536
_TASKS = 4
_MOST_REINVERTED = 150  # columns; above that, the inverse is updated and not made anew


class LeastSquares:
    """Columns and class are standardised, so a coefficient is the column's strength. Errors ignore row weights."""

    def __init__(self, data: Dataset, ridge: float) -> None:
        sums, deviations = spreads(data)
        target = data.header.target_index
        varies = (deviations > 0) & (deviations[target] > 0)
        varies[target] = False
        self.columns = np.flatnonzero(varies)
        self.kept = np.ones(len(self.columns), bool)
        self._data, self._used = data, np.append(self.columns, target)
        self._means, self._deviations = sums.mean[self._used], np.where(deviations > 0, deviations, 1)[self._used]
        require_memory(8 * (2 * _TASKS + 2) * len(self._used) ** 2, f"LinearRegression on {len(self.columns)} columns")

        self._plain = self._weighted = self._total(lambda table, _: table.T @ table)
        if data.is_weighted:
            self._weighted = self._total(lambda table, weights: table.T @ (table * weights[:, None]))
        self._ridge = max(ridge, 1e-14 * data.weights.sum())  # columns that repeat others need some
        self._inverse: Floats | None = None
        self.strengths = self._solve()

        # Later errors are reckoned from these residuals, since a difference of sums of squares would lose a close fit.
        self._first = np.append(self.strengths, -1)

        def residual_sums(table: Floats, _: Floats) -> Floats:
            residuals = table @ self._first
            return np.append(residuals @ table[:, :-1], residuals @ residuals)

        self._residual_sums = self._total(residual_sums)
        self.error = float(self._errors(self.strengths[None])[0])

    @property
    def spare_rows(self) -> int:
        return len(self._data) - int(self.kept.sum()) - 1

    def _total(self, term: Callable[[Floats, Floats], Floats]) -> Floats:
        def of_block(rows: slice) -> Floats:
            part = self._data.take(rows)
            table = part.matrix().take(self._used, axis=1)
            table -= self._means
            table /= self._deviations
            step.advance()
            return term(table, part.weights)

        parts = blocks(len(self._data), max(512, _BLOCK_CELLS // len(self._used)))
        with progress("Fitting LinearRegression", len(parts)) as step:
            tasks = blocks(len(parts), max(8, len(parts) // _TASKS + 1))
            return np.asarray(sum(parallel_map(lambda task: sum(map(of_block, parts[task])), tasks)))

    def _system(self) -> Floats:
        kept = np.flatnonzero(self.kept)
        system = self._weighted[np.ix_(kept, kept)]
        system.flat[:: len(kept) + 1] += self._ridge
        return system

    def _solve(self) -> Floats:
        strengths = np.zeros(len(self.kept))
        strengths[self.kept] = np.linalg.solve(self._system(), self._weighted[-1, :-1][self.kept])
        return strengths

    def _errors(self, strengths: Floats) -> Floats:
        """For each row of strengths. The floor keeps rounding noise from deciding between perfect fits."""
        moves = strengths - self._first[:-1]
        growth = (moves * (moves @ self._plain[:-1, :-1] + 2 * self._residual_sums[:-1])).sum(axis=1)
        return growth + self._residual_sums[-1] + 1e-16 * len(self._data)

    def _inverted(self) -> Floats:
        if self._inverse is None:
            self._inverse = np.zeros((len(self.kept), len(self.kept)))
            self._inverse[np.ix_(self.kept, self.kept)] = np.linalg.inv(self._system())
        return self._inverse

    def _strengths_without(self, columns: Ints) -> Floats:
        inverse = self._inverted()
        return self.strengths - inverse[columns] * (self.strengths[columns] / inverse[columns, columns])[:, None]

    def errors_without(self, columns: Ints) -> Floats:
        """The squared error if just one of these were dropped, for each of them."""
        return self._errors(self._strengths_without(columns))

    def drop(self, column: int) -> None:
        if self.kept.sum() <= _MOST_REINVERTED:
            self.kept[column] = False
            self._inverse, self.strengths = None, self._solve()
        else:
            self.strengths, inverse = self._strengths_without(np.array([column]))[0], self._inverted()
            pivot_row = inverse[column].copy()
            for rows in blocks(len(inverse), 64):
                inverse[rows] -= pivot_row[rows, None] / pivot_row[column] * pivot_row
            self.kept[column] = False
            self.strengths[~self.kept] = 0
        self.error = float(self._errors(self.strengths[None])[0])

    def formula(self) -> tuple[Ints, Floats, float]:
        """The kept columns, their coefficients in the data's units, and the intercept."""
        strengths = self.strengths if self.kept.all() else self._solve()
        coefficients = (strengths * self._deviations[-1] / self._deviations[:-1])[self.kept]
        return self.columns[self.kept], coefficients, self._means[-1] - coefficients @ self._means[:-1][self.kept]

    def analysis(self) -> tuple[Floats, float]:
        """The standard errors of the coefficients and the intercept, and R²."""
        inverse, deviations = np.linalg.inv(self._system()), self._deviations[:-1][self.kept]
        centre = self._means[:-1][self.kept] / deviations
        variance = self.error / self.spare_rows if self.spare_rows > 0 else np.nan
        factors = np.append(np.diag(inverse) / deviations**2, 1 / len(self._data) + centre @ inverse @ centre)
        r_squared = 1 - self.error / self._plain[-1, -1] if self.kept.any() else 0.0
        return self._deviations[-1] * np.sqrt(variance * factors), float(r_squared)
