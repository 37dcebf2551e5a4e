import pytest

CASES = {
    "different in each part, but repeated between them": ["a,1\nb,2\nc,3\nd,4\ne,9\n", "a,1\nb,2\nc,3\nd,7\ne,9\n"],
    "different only when joined": ["a,1\nb,2\nc,3\n", "d,7\ne,8\nf,9\n"],
    "a counter over short parts": ["1,1\n2,2\n3,3\n", "4,7\n5,8\n6,9\n"],
    "a counter that starts again": ["1,1\n2,2\n3,3\n4,4\n5,5\n", "1,7\n2,8\n3,9\n4,9\n5,9\n"],
    "numbers and then words": ["1,1\n1,2\n2,3\n", "x,7\nx,8\n2,9\n"],
    "percentages and then shares": ["5%,1\n7%,2\n5%,3\n", "0.05,7\n0.07,8\n0.05,9\n"],
    "dollars and then euros": ["$5,1\n$7,2\n$5,3\n", "€5,7\n€7,8\n€5,9\n"],
    "dollars and then no sign": ["$5,1\n$7,2\n$5,3\n", "5,7\n7,8\n5,9\n"],
    "yes in two cases": ["Yes,1\nNo,2\nYes,3\n", "yes,7\nno,8\nno,9\n"],
    "empty in one part": [",1\n,2\n,3\n", "u,7\nu,8\nv,9\n"],
    "empty everywhere": [",1\n,2\n,3\n", ",7\n,8\n,9\n"],
}


def write_parts(workdir, parts):
    for number, part in enumerate(parts):
        (workdir / f"p{number}.csv").write_text("key,x\n" + part)
    (workdir / "joined.csv").write_text("key,x\n" + "".join(parts))


@pytest.mark.parametrize("case", CASES)
def test_parts_give_the_joined_files_clusters(cli, workdir, case):
    write_parts(workdir, CASES[case])
    joined, parted = (cli(f"cluster {name}").out.partition("Test mode")[2] for name in ("joined.csv", "p?.csv"))
    assert parted == joined


def test_a_part_is_never_read_with_another_decimal_mark_than_the_rest(cli, workdir):
    write_parts(workdir, ['"1,5",1\n"2,5",2\n', '"1,500",1\n"2,500",2\n'])
    assert "--decimal-mark" in cli("cluster p?.csv -N 1", code=1).err
    assert "Cluster 0: 1.5," in cli("cluster p?.csv -N 1 --decimal-mark comma").out.replace("2.5", "1.5")
