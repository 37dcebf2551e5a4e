"""A model applied to an array or a frame of plain numbers, which needs no reading and no matching of columns."""

from typing import Any

import numpy as np

from wekalike.core.data import Attribute, Dataset, Header
from wekalike.core.frozen import kept_with
from wekalike.core.numerics.arrays import Floats, Rows
from wekalike.core.numerics.cell_maps import with_more_columns
from wekalike.core.numerics.table_loops import write_predictions
from wekalike.core.parallel.threads import blocks, even_size, parallel_map
from wekalike.core.schemes.blockwise import Blockwise
from wekalike.core.schemes.model import ClassifierModel, ClusterModel
from wekalike.core.schemes.roles import require_finite
from wekalike.core.schemes.trained import Trained
from wekalike.evaluation.scoring import decider
from wekalike.formats.typed.number_frames import as_array, is_frame
from wekalike.formats.typed.python_tables import sparse_rows_of
from wekalike.runs.prediction_table import class_columns, cluster_columns, table_of

_WORTH_SHARING = 2**17  # cells


def predict_array(trained: Trained, array: Any) -> Dataset | None:
    """The table that `Prediction` gives with no options, or None when the array or the model needs more of its work."""
    if is_frame(array) and kept_with(trained, "array_table", lambda: _table_header(trained)):
        array = as_array(array, trained.header.names[: trained.header.class_index])
    is_sparse = hasattr(type(array), "tocsr")
    if not (is_sparse or type(array) is np.ndarray) or array.ndim != 2 or array.dtype.kind not in "biuf":
        return None
    header, model = trained.header, trained.model
    quick = model if isinstance(model, Blockwise) and model.takes_blocks() else None
    shown = kept_with(trained, "array_table", lambda: _table_header(trained))
    if shown is None or 0 in array.shape or array.shape[1] != len(header.attributes) - (header.class_index is not None):
        return None
    table = np.empty((array.shape[0], len(shown.attributes)))

    with_empty_rows: list[slice] = []  # `Prediction` gives a notice of such rows

    def fill(rows: slice) -> None:
        inputs = np.ascontiguousarray(array[rows], np.float64)
        if quick is None or (predicted := quick.predict_block(inputs, header)) is None:
            if np.isnan(inputs[np.isnan(inputs[:, 0])]).all(axis=1).any():
                with_empty_rows.append(rows)
                return
            predicted = _predicted(trained, inputs, rows.start)
        write_predictions(table[rows], rows.start, np.ascontiguousarray(predicted, np.float64))

    if is_sparse:
        write_predictions(table, 0, np.ascontiguousarray(_predicted(trained, sparse_rows_of(array), 0), np.float64))
    elif quick and array.size > _WORTH_SHARING:
        most_rows = quick.block_cells // max(array.shape[1], table.shape[1]) + 1
        parallel_map(fill, blocks(len(array), even_size(len(array), most_rows)))
    else:
        fill(slice(0, len(array)))
    return None if with_empty_rows else Dataset(shown, table, np.ones(len(table)))


def _table_header(trained: Trained) -> Header | None:
    """None unless the model was trained on plain numbers, with any class after them."""
    header, model = trained.header, trained.model
    inputs = [header.attributes[index] for index in header.inputs]
    if header.read_with or header.class_index not in (None, len(inputs)):
        return None
    if any(each.kind != "numeric" or each.unit or each.carried for each in inputs):
        return None
    if isinstance(model, ClassifierModel) and not decider(model) and header.output_count:
        columns = class_columns(header.target, np.zeros((0, header.output_count)), np.zeros(0))
    elif isinstance(model, ClusterModel) and isinstance(model, Blockwise):
        shares = model.memberships(Dataset(header, np.zeros((0, len(inputs))), np.zeros(0)))
        columns = cluster_columns(np.zeros(0, np.int64), shares)
    else:
        return None
    return table_of([(Attribute("row", given_as="position"), np.zeros(0)), *columns]).header


def _predicted(trained: Trained, inputs: Rows, rows_before: int) -> Floats:
    header = trained.header
    cells = inputs if header.class_index is None else with_more_columns(inputs, np.full((len(inputs), 1), np.nan))
    data = Dataset(header, cells, np.ones(len(inputs)))
    require_finite(data, rows_before)
    if header.class_index is not None:
        return trained.classifier.predict(data)
    shares = trained.clusterer.memberships(data)
    return trained.clusterer.assign(data)[:, None].astype(np.float64) if shares is None else shares
