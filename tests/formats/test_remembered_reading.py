"""A model reads new files as its training file was read, unless they are plainly written in another way."""

import pytest

import wekalike

ROWS = [(x, 2 * x) for x in range(1, 21)]


def predicted(cli, text, workdir, encoding="utf-8"):
    (workdir / "new.csv").write_text(text, encoding=encoding)
    return [line.split(",")[1] for line in cli("predict m new.csv").out.splitlines()[1:]]


def test_words_for_missing_values_are_remembered(cli, workdir):
    (workdir / "t.csv").write_text("x,y\n" + "".join(f"{x},{y}\n" for x, y in ROWS) + "-999,21\n")
    cli("classify LinearRegression t.csv --missing -999 -no-cv -d m")
    assert predicted(cli, "x,k\n-999,1\n", workdir) == predicted(cli, "x,k\n?,1\n", workdir)


@pytest.mark.parametrize(
    ("top", "options", "new"),
    [
        ("x^y\n", "", "x^y\n4^0\n"),
        ("x^y\n", "", "x,y\n4,0\n"),
        ("", "--no-header", "4^0\n"),
        ("", "--no-header", "att1,att2\n4,0\n"),
        ("a^b\nx^y\n", "--header-line 2", "a^b\nx^y\n4^0\n"),
        ("a^b\nx^y\n", "--header-line 2", "x,y\n4,0\n"),
    ],
)
def test_the_layout_is_remembered_where_it_fits(cli, workdir, top, options, new):
    (workdir / "t.csv").write_text(top + "".join(f"{x}^{y}\n" for x, y in ROWS))
    cli(f"classify LinearRegression t.csv --separator ^ {options} -no-cv -d m")
    assert list(map(float, predicted(cli, new, workdir))) == [pytest.approx(8)]


@pytest.mark.parametrize("encoding", ["cp1250", "utf-8"])
def test_the_encoding_is_remembered_for_text_that_is_not_unicode(cli, workdir, encoding):
    (workdir / "t.csv").write_text("town,y\n" + "Łódź,a\nBrno,b\nBrno,b\n" * 4, encoding="cp1250")
    cli("classify OneR t.csv --encoding cp1250 -no-cv -d m")
    assert predicted(cli, "town\nŁódź\n", workdir, encoding) == ["a"]


@pytest.mark.parametrize(
    ("text", "options", "new"),
    [
        ("tea,milk\nbread,jam,butter\n" * 6, "--from baskets", "tea\njam\n"),
        ("o,i\n" + "".join(f"{n},tea\n{n},milk\n" for n in range(6)), "--transactions o,i", "o,i\n1,tea\n"),
    ],
)
def test_rules_read_new_baskets_as_they_read_the_old(cli, workdir, text, options, new):
    (workdir / "old.txt").write_text(text)
    (workdir / "new.txt").write_text(new)
    cli(f"associate old.txt {options} -d m")
    assert "milk" in cli("predict m new.txt").out.splitlines()[1]


@pytest.mark.filterwarnings("ignore::wekalike.core.monitor.WekalikeNotice")
def test_python_merges_the_spellings_of_items_as_the_command_does(cli, workdir):
    (workdir / "b.txt").write_text("tea,milk\nTea,milk\ntea,milk\nbread,jam\n")
    rules = wekalike.fit("Apriori", wekalike.read("b.txt", from_format="baskets"))
    assert "Tea" not in str(rules)
    assert str(rules).strip() in cli("associate b.txt --from baskets").out
