"""Receipts, files of baskets and web logs, as baskets."""

import io

import numpy as np
import pytest

from wekalike.associations.grouping import receipts, visits
from wekalike.core.errors import DataError
from wekalike.formats import baskets as basket_files
from wekalike.formats.access_log import read_access_log
from wekalike.formats.baskets import read_baskets
from wekalike.formats.reading import read


def contents(data):
    return [[name for name, held in zip(data.header.names, row, strict=True) if held] for row in data.matrix()]


def baskets_in(text, **options):
    return read_baskets(io.BytesIO(text.encode()), "b.txt", **options)


@pytest.mark.parametrize(
    "text",
    [
        "jam,bread\noat milk\ntea,jam,tea\n",
        "jam , bread,\r\n\r\n oat milk\r\n,,\r\ntea,,jam",
        "jam;bread\roat milk\rtea;jam\r",
        "jam,bread\n\ufeffoat milk\n\ufefftea,jam\n",  # files that were joined end to end
        "jam\tbread\noat milk\t\ntea\tjam\n",
        'jam  bread \n"oat milk"\n tea jam\n',
        '"jam","bread",""\n"oat milk"\ntea, "jam"\n',
    ],
)
def test_spellings_of_the_same_baskets(text):
    assert contents(baskets_in(text)) == [["bread", "jam"], ["oat milk"], ["jam", "tea"]]


def test_quotes_and_other_marks_within_items():
    text = '"salt, fine",12" pizza,"a ""b"""\nx;y,crème\n'
    assert contents(baskets_in(text)) == [['12" pizza', 'a "b"', "salt, fine"], ["crème", "x;y"]]
    assert contents(baskets_in("1,5 l;tea\n", separator=";")) == [["1,5 l", "tea"]]


def test_a_known_item_alone_on_its_line_is_not_split():
    like = baskets_in("oat milk,tea\n").header
    assert contents(baskets_in("oat milk\n", like=like)) == [["oat milk"]]


def test_pieces_of_a_long_file_share_their_items(monkeypatch):
    lines = [[f"i{item}" for item in row] for row in np.random.default_rng(0).integers(40, size=(200, 4))]
    monkeypatch.setattr(basket_files, "_PIECE_BYTES", 100)
    assert contents(baskets_in("\n".join(map(" ".join, lines)))) == [sorted(set(line)) for line in lines]


@pytest.mark.parametrize(("text", "message"), [('a,b\nc,"d\n', "line 2, column 3: a quote"), ("\n,\n", "no baskets")])
def test_bad_baskets_are_explained(text, message):
    with pytest.raises(DataError, match=message):
        baskets_in(text)


@pytest.mark.filterwarnings("ignore::wekalike.core.monitor.WekalikeNotice")
def test_receipts_may_be_unsorted_repeat_items_and_lack_values(workdir):
    rows = "till,order,item\n1,9,70\n1,2,80\n2,9,80\n1,9,80\n1,9,70\n1,,70\n2,4,\n"
    (workdir / "r.csv").write_text(rows)
    found, ids = receipts(read("r.csv"), "till,order,item")
    assert contents(found) == [["70", "80"], ["80"], ["80"], []]
    assert ids.matrix().tolist() == [[1, 9], [1, 2], [2, 9], [2, 4]]


def request(host, time, path, status=200, zone="+0000", agent="A"):
    return f'192.0.2.{host} - - [01/Mar/2024:{time} {zone}] "GET {path} HTTP/1.1" {status} 5 "-" "{agent}"\n'


def log_of(*lines):
    return read_access_log(io.BytesIO("".join(lines).encode()), "a.log")


def test_a_visit_is_one_visitors_pages_until_a_long_pause():
    log = log_of(
        request(1, "10:29:59", "/b?token=1"),
        request(1, "10:00:00", "/a"),
        request(2, "10:00:05", "/a"),
        request(1, "10:00:07", "/other-browser", agent="B"),
        request(1, "10:30:00", "/logo.PNG?v=2"),
        request(1, "10:30:01", "/gone", 404),
        request(1, "12:50:00", "/c", zone="+0200"),
        request(1, "11:20:00", "/d", 304),
    )
    assert contents(visits(log, 30, False, False).baskets) == [["/a", "/b", "/c"], ["/d"], ["/other-browser"], ["/a"]]
    assert contents(visits(log, 31, True, True).baskets)[0] == ["/a", "/b", "/c", "/d", "/gone", "/logo.PNG"]


def test_a_log_as_a_table(cli, workdir):
    (workdir / "a.log").write_text(
        '192.0.2.1 - ann lee [10/Oct/2000:13:55:36 -0700] "POST /a?x=1 HTTP/1.0" 200 2326\r\n\r\n'
        '2001:db8::1 - - [10/Oct/2000:13:55:37 +0000] "-" 408 - "-" "say \\"hi\\"" 0.003\n'
        'example.org:443 192.0.2.1 - - [10/Oct/2000:13:55:38 +0000] "GET /a\\"b HTTP/2.0" 200 1 "-" "-"\r\n'
    )
    assert cli("convert a.log --to csv").out.splitlines() == [
        "host,user,time,method,path,query,protocol,status,bytes,referrer,agent",
        "192.0.2.1,ann lee,2000-10-10T20:55:36,POST,/a,x=1,HTTP/1.0,200,2326,,",
        '2001:db8::1,,2000-10-10T13:55:37,,,,,408,,,"say ""hi"""',
        '192.0.2.1,,2000-10-10T13:55:38,GET,"/a""b",,HTTP/2.0,200,1,,',
    ]


@pytest.mark.parametrize(
    ("line", "message"),
    [("192.0.2.1 - - [01/Mar", "line 3: .* not in the Common"), (request(1, "25:00:00", "/"), "line 3, column 'time'")],
)
def test_a_bad_log_line_is_located(line, message):
    with pytest.raises(DataError, match=message):
        log_of(request(1, "10:00:00", "/"), "\n", line)


def test_orders_that_differ_only_as_text_stay_apart(cli, workdir):
    (workdir / "r.csv").write_text("order,item\n1.1,jam\n1.10,tea\n2.1,jam\n2.10,tea\n")
    assert "Instances:    4\n" in cli("associate r.csv --transactions order,item").out


def test_suggestions_by_lift_put_the_telling_item_before_the_common_one(cli, workdir):
    (workdir / "b.txt").write_text("milk,tea,lemon\n" * 3 + "milk,tea\n" + "milk,bread\n" * 6)
    (workdir / "new.txt").write_text("tea\n")
    cli("associate b.txt --from baskets -C 0.5 -N 50 -d m")

    def suggested(options):
        return [
            line.split(",")[2].partition("=")[0] for line in cli(f"predict m new.txt {options}").out.splitlines()[1:]
        ]

    assert suggested("") == ["milk", "lemon"]
    assert suggested("--rank-by lift") == ["lemon", "milk"]


@pytest.mark.parametrize("rank_by", ["confidence", "lift"])
def test_a_suggestion_has_its_own_lift_and_not_that_of_a_rare_pair(cli, workdir, rank_by):
    (workdir / "b.txt").write_text("tea,milk,bread,lemon\n" * 2 + "milk\n" * 8 + "bread\n" * 6 + "lemon\n" * 4)
    (workdir / "new.txt").write_text("tea\n")
    cli("associate b.txt --from baskets -N 100 -T lift -C 1.1 -d m")
    rows = [line.split(",") for line in cli(f"predict m new.txt --rank-by {rank_by}").out.splitlines()[1:]]
    assert {row[2]: float(row[4]) for row in rows} == pytest.approx({"lemon": 20 / 6, "bread": 20 / 8, "milk": 20 / 10})
