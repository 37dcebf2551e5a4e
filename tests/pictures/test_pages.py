"""Pages in a real browser."""

import csv
import io
import shutil
import sqlite3
from contextlib import closing

import pytest

playwright = pytest.importorskip("playwright.sync_api", reason="playwright is not installed")
pytestmark = pytest.mark.xdist_group("browser")

HOSTILE = ["<script>alert(1)</script>", "$x^$", '"><img src=x>&amp;']
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@pytest.fixture(scope="module")
def browser():
    if not (program := shutil.which("chromium")):
        pytest.skip("chromium is not installed")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program, args=[*OFFLINE, "--disable-gpu", "--no-first-run"])


@pytest.fixture
def show(browser, cli, workdir):
    """Opens a command's page. Afterwards, the page itself must be all that happened."""
    tab, events = browser.new_page(viewport={"width": 390, "height": 800}), []
    tab.on("request", lambda request: request.url.startswith("data:") or events.append(request.url))
    for name in ("dialog", "pageerror", "console"):
        tab.on(name, lambda event: events.append(event))

    def open_page(command):
        cli(f"{command} --html page.html")
        tab.goto((workdir / "page.html").as_uri())
        return tab

    yield open_page
    assert events == [(workdir / "page.html").as_uri()]
    assert tab.evaluate("document.documentElement.scrollWidth") <= 390
    tab.close()


def column(tab, title):
    position = tab.locator("th").all_text_contents().index(title) + 1
    return tab.locator(f"tbody tr:visible td:nth-child({position})").all_text_contents()


def test_rules_sort_and_search(show, cli):
    command = "associate datasets/weather.nominal.arff -N 40 -C 0.6"
    rules, tab = list(csv.DictReader(io.StringIO(cli(f"{command} --format csv").out))), show(command)
    lifts = sorted(round(float(rule["lift"]), 2) for rule in rules)
    tab.get_by_role("button", name="Lift").click()
    assert list(map(float, column(tab, "Lift"))) == lifts[::-1]
    tab.get_by_role("button", name="Lift").click()
    assert list(map(float, column(tab, "Lift"))) == lifts
    tab.get_by_role("button", name="Conviction").click()
    assert column(tab, "Conviction")[0] == "∞"
    tab.get_by_role("searchbox").fill("SUNNY high")
    wanted = [rule for rule in rules if all(word in rule["premise"] + rule["consequent"] for word in ("sunny", "high"))]
    assert 0 < len(wanted) < 40
    assert sorted(column(tab, "If")) == sorted(rule["premise"] for rule in wanted)
    assert tab.locator("output").text_content() == f"{len(wanted)} of 40"


@pytest.mark.parametrize("command", ["classify J48", "cluster", "associate --itemsets frequent --ignore 2", "describe"])
def test_labels_stay_text_in_the_page_and_its_plots(show, workdir, command):
    with (workdir / "<b>.csv").open("w", newline="") as file:
        rows = [[HOSTILE[i % 3], i % 3 + i / 100, HOSTILE[i % 3]] for i in range(30)]
        csv.writer(file).writerows([["a", *HOSTILE[:2]], *rows])
    tab = show(f"{command} '<b>.csv'")
    assert tab.locator("script").count() == 1
    assert tab.locator("img, b").count() == 0
    page_text, plot_text = tab.locator("section").all_inner_texts(), tab.locator("svg text").all_text_contents()
    for label in HOSTILE[:2]:
        assert label in " ".join(page_text)
        assert label in " ".join(plot_text)


def test_the_headline_comes_first_and_the_command_last(show):
    tab = show("classify J48 datasets/iris.arff -C 0.25")
    assert tab.locator(".headline").inner_text() == "96% correct (144 of 150) under cross-validation"
    titles = tab.locator("h2").all_text_contents()
    assert (titles[0], titles[-2:]) == ("Confusion matrix", ["Model", "To reproduce this"])
    assert tab.locator(".command").inner_text() == "wekalike classify J48 datasets/iris.arff -C 0.25 --html page.html"


def test_a_urls_settings_stay_out_of_the_page(cli, workdir):
    with closing(sqlite3.connect("t.db")) as database:
        database.executescript("create table t (x); insert into t values (1), (2);")
    page = cli("describe 'sqlite:///t.db?timeout=73519' --query 'select x from t' --html -").out
    assert "sqlite:///t.db" in page
    assert "73519" not in page
