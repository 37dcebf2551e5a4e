"""The covariance or correlation matrix of a table's inputs, and its eigenvectors."""

from typing import NamedTuple

import numpy as np

from wekalike.core.data import Dataset
from wekalike.core.data.statistics import numeric_inputs
from wekalike.core.errors import DataError
from wekalike.core.limits import require_memory
from wekalike.core.monitor import progress
from wekalike.core.numerics.arrays import Floats, Ints, as_dense
from wekalike.core.parallel.threads import blocks, parallel_map
from wekalike.filters.chain import Chain, fit_chain
from wekalike.filters.columns.nominal_to_binary import NominalToBinary
from wekalike.filters.columns.replace_missing import ReplaceMissingValues

_BLOCK_CELLS = 2**15  # a centred block stays in the processor's cache
_LEAST_BLOCK_ROWS = 512
_MOST_SHARES = 8
_WIDEST_WITH_WEKAS_SIGNS = 500


class Spectrum(NamedTuple):
    preparation: Chain  # turns labels into numbers
    columns: Ints  # the prepared inputs that vary; everything below is about these
    names: list[str]
    means: Floats
    deviations: Floats  # all 1 when the columns are only centred
    matrix: Floats
    eigenvalues: Floats  # falling, and none below 0
    eigenvectors: Floats  # a column for each eigenvalue

    def count_for(self, share: float) -> int:
        """How many components it takes to reach that share of the variance."""
        covered = np.cumsum(self.eigenvalues)
        return min(int(np.searchsorted(covered / covered[-1], share)) + 1, len(covered))


def spectrum_of(data: Dataset, centre_only: bool) -> Spectrum:
    """The class and text take no part. A missing value counts as its column's mean or commonest label."""
    has_labels = any(data.attributes[index].is_nominal for index in data.header.inputs)
    preparation, rows = fit_chain([ReplaceMissingValues(), NominalToBinary()] if has_labels else [], data)
    inputs, width = numeric_inputs(rows.header), len(rows.attributes)
    advice = "Use fewer columns, or merge rare labels with MergeInfrequentNominalValues."
    require_memory(8 * (_MOST_SHARES + 4) * width**2, f"Finding the principal components of {width} columns", advice)
    means, covariances = _covariances(rows)
    if np.isnan(means[inputs]).any():
        means, covariances = _covariances(ReplaceMissingValues().fit(rows).apply(rows))
    columns = np.flatnonzero(inputs & (covariances.diagonal() > 0))
    if not len(columns):
        raise DataError("There are no principal components, because no input column varies. Check the data and -c.")
    matrix = covariances[np.ix_(columns, columns)]
    deviations = np.ones(len(columns)) if centre_only else np.sqrt(matrix.diagonal())
    matrix = matrix / deviations / deviations[:, None]
    values, vectors = np.linalg.eigh(matrix)
    names = [rows.attributes[index].name for index in columns.tolist()]
    signed = _signed(matrix, vectors[:, ::-1])
    return Spectrum(preparation, columns, names, means[columns], deviations, matrix, values[::-1].clip(0), signed)


def row_blocks(data: Dataset) -> list[list[slice]]:
    """Small blocks of rows, in a few shares for the threads."""
    parts = blocks(len(data), max(_BLOCK_CELLS // max(len(data.attributes), 1), _LEAST_BLOCK_ROWS))
    return [parts[share] for share in blocks(len(parts), len(parts) // _MOST_SHARES + 4)]


def _covariances(data: Dataset) -> tuple[Floats, Floats]:
    """The weighted means and covariances of all columns, in one pass. A column with a gap gets NaN."""
    width, total, is_weighted = len(data.attributes), data.weights.sum(), data.is_weighted
    if not total:
        return np.zeros(width), np.zeros((width, width))
    # Sums are taken around a typical value, which keeps their digits and leaves a constant column at exactly 0.
    counted = np.flatnonzero(data.weights) if is_weighted else np.arange(len(data))
    sample = np.sort(data.take(counted[:: len(counted) // 32 + 1]).matrix(), axis=0)
    origin = sample[len(sample) // 2]

    def add_up(share: list[slice]) -> tuple[Floats, Floats]:
        sums, products = np.zeros(width), np.zeros((width, width))
        for part in share:
            block, weights = as_dense(data.cells[part]) - origin, data.weights[part]
            sums += weights @ block
            if is_weighted:
                block *= np.sqrt(weights)[:, None]
            products += block.T @ block
            step.advance(len(block))
        return sums, products

    with progress("Finding principal components", len(data)) as step:
        sums, products = (sum(each[1:], each[0]) for each in zip(*parallel_map(add_up, row_blocks(data)), strict=True))
    return origin + sums / total, (products - np.outer(sums / total, sums)) / (total - 1 if total > 1 else total)


def _signed(matrix: Floats, vectors: Floats) -> Floats:
    """Either sign is right. Weka's makes the greatest entry positive in the basis where the matrix is tridiagonal."""
    reduced, turned = matrix / np.abs(matrix).max(), vectors.copy()
    for last in range(len(matrix) - 1 if len(matrix) <= _WIDEST_WITH_WEKAS_SIGNS else 0, 1, -1):
        normal = reduced[:last, last].copy()
        if normal[:-1] @ normal[:-1] > 0:  # a Householder reflection clears the column above its subdiagonal
            normal[-1] += np.copysign(np.linalg.norm(normal), normal[-1])
            normal /= np.linalg.norm(normal)
            image = reduced[:last, :last] @ normal
            pair = np.array([normal, image - (normal @ image) * normal])
            reduced[:last, :last] -= 2 * pair.T @ pair[::-1]
            turned[:last] -= np.outer(2 * normal, normal @ turned[:last])
    return vectors * np.sign(turned[np.abs(turned).argmax(axis=0), np.arange(len(matrix))])
