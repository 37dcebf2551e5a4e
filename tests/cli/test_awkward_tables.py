"""Tables that are unusual but valid give the result of their ordinary twins."""


def test_a_column_of_labels_without_any_value_is_never_chosen(cli, workdir):
    (workdir / "e.csv").write_text("note,a,b,y\n,1,2,1.5\n,2,1,2.5\n,3,5,3\n,4,4,4.1\n")
    chosen = [cli(f"select CfsSubsetEval e.csv {kind} note").out for kind in ("--nominal", "--numeric")]
    assert chosen[0] == chosen[1]
    assert "Selected attributes: 2" in chosen[0]
