import numpy as np
from tables import from_arff

from wekalike.classifiers.rules.one_r import OneR


def table(kind, rows):
    return from_arff(f"@relation r\n@attribute x {kind}\n@attribute c {{a,b}}\n@data\n{rows}").with_class(1)


def test_neighbouring_doubles_are_told_apart():
    data = table("numeric", f"1,a\n{float(np.nextafter(1, 2))!r},b")
    assert OneR(bucket=1).fit(data).predict(data).tolist() == [[1, 0], [0, 1]]


def test_unseen_labels_and_missing_values_get_the_first_class():
    model = OneR().fit(table("{p,q,r}", "p,b\nr,b"))
    assert model.predict(table("{p,q,r}", "p,?\nq,?\nr,?\n?,?")).argmax(axis=1).tolist() == [1, 0, 1, 0]


def test_the_zeros_of_sparse_rows_are_counted():
    data = table("numeric", "{1 b}\n{1 b}\n{}\n{0 2}\n{0 3}")
    assert (
        OneR(bucket=2).fit(data).describe(data.header) == "x:\n\t< 1.0\t-> b\n\t>= 1.0\t-> a\n(4/5 instances correct)\n"
    )
