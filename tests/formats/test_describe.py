import io
import json

import numpy as np
import pandas as pd
import pytest
from tables import mixed_table

from wekalike.formats.writing import write


def test_figures_agree_with_pandas(cli):
    write(mixed_table(missing=0.1), "t.csv")
    frame = pd.read_csv("t.csv")
    report = json.loads(cli("describe t.csv -c kind --format json").out)
    assert (report["instances"], report["classes"]) == (90, ["a", "b", "c"])
    for column in report["columns"]:
        values = frame[column["name"]]
        assert (column["missing"], column["distinct"]) == (values.isna().sum(), values.nunique())
        if column["type"] == "nominal":
            assert dict(zip(column["labels"], column["counts"], strict=True)) == values.value_counts().to_dict()
            continue
        figures = [column[key] for key in ("minimum", "maximum", "mean", "deviation")]
        assert figures == pytest.approx([values.min(), values.max(), values.mean(), values.std()])
        assert column["counts"] == np.histogram(values.dropna(), 10)[0].tolist()
        by_class = [np.histogram(part.dropna(), column["edges"])[0].tolist() for _, part in values.groupby(frame.kind)]
        assert column["class_counts"] == by_class
    table = pd.read_csv(io.StringIO(cli("describe t.csv --format csv").out))
    assert table["mean"][0] == pytest.approx(frame.length.mean()) and table.commonest_count[5] == 30


def test_sparse_and_weighted_rows_count_like_repeated_dense_ones(cli):
    data = mixed_table(missing=0.1)
    weights = np.arange(90) % 2 + 1
    write(data.with_weights(weights.astype(float)), "sparse.arff", "sparse-arff")
    write(data.take(np.repeat(np.arange(90), weights)), "dense.arff")
    sparse, dense = (json.loads(cli(f"describe {n}.arff -c last --format json").out) for n in ("sparse", "dense"))
    for one, other in zip(sparse["columns"], dense["columns"], strict=True):
        assert (one["distinct"], one["class_counts"]) == (other["distinct"], other["class_counts"])
        assert one.get("deviation") == pytest.approx(other.get("deviation"))


@pytest.mark.parametrize("form", ["text", "json", "csv"])
@pytest.mark.parametrize("rows", ["", ",inf,2024-01-31,x\n,1e308,,x\n,-1e308,,\n"])
def test_empty_and_extreme_columns(cli, workdir, form, rows):
    (workdir / "t.csv").write_text("none,huge,day,label\n" + rows)
    outcome = cli(f"describe t.csv -c label --format {form}")
    assert "huge" in outcome.out and ("2024-01-31" in outcome.out) == bool(rows) and not outcome.err
