"""A real scheduler and two worker processes, on loopback."""

import json
import operator
import re
import socket
import sqlite3
import subprocess
import sys
import threading
import time
from contextlib import closing, contextmanager

import pytest

from wekalike import WekalikeError, WekalikeNotice
from wekalike.core.parallel.workers import spread

distributed = pytest.importorskip("distributed", reason="the dask extra is not installed")
dask_workers = pytest.importorskip("wekalike.core.parallel.dask_workers")

pytestmark = pytest.mark.xdist_group("dask")


def free_address():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return f"tcp://127.0.0.1:{probe.getsockname()[1]}"


class Cluster:
    def __init__(self):
        self.address = free_address()
        self.processes = []
        self.start("scheduler", "--host", self.address, "--dashboard-address", "127.0.0.1:0")
        self.add_worker()
        self.add_worker()
        self.client = distributed.Client(self.address, timeout=60, set_as_default=False)

    def start(self, *words):
        command = [sys.executable, "-m", "dask", *words, "--no-dashboard"]
        self.processes.append(subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL))

    def add_worker(self):
        options = ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-nanny", "--nthreads", "1"]
        self.start("worker", self.address, *options)

    def tasks_so_far(self):
        return self.client.run_on_scheduler(lambda dask_scheduler: dask_scheduler.n_tasks)

    @contextmanager
    def killing_a_worker(self, after_tasks):
        """One worker is killed once the run inside the block has begun, and before it ends."""
        self.client.wait_for_workers(2, timeout=60)
        before, ended, killed = self.tasks_so_far(), threading.Event(), threading.Event()

        def kill():
            while not ended.is_set() and self.tasks_finished() < finished + after_tasks:
                time.sleep(0.002)
            if not ended.is_set():
                victim = self.processes.pop(1)
                victim.kill()
                victim.wait()
                killed.set()

        finished = self.tasks_finished()
        killer = threading.Thread(target=kill)
        killer.start()
        try:
            yield
        finally:
            ended.set()
            killer.join()
            self.add_worker()
        assert killed.is_set()
        assert self.tasks_so_far() > before

    def tasks_finished(self):
        return sum(self.client.run(lambda dask_worker: dask_worker.state.executed_count).values())


@pytest.fixture(scope="module")
def cluster():
    started = Cluster()
    yield started
    started.client.close()
    for process in started.processes:
        process.kill()
        process.wait()


def timeless(report):
    return json.loads(report, object_hook=lambda found: {k: v for k, v in found.items() if k not in ("seconds", "run")})


def write_parts(workdir, name, count):
    titles, *lines = (workdir / name).read_text().splitlines(keepends=True)
    size = -(-len(lines) // count)
    for part in range(count):
        (workdir / f"part{part}.csv").write_text(titles + "".join(lines[part * size : (part + 1) * size]))


def test_an_experiment_survives_a_dead_worker_with_the_same_table(cli, cluster):
    command = "experiment datasets/glass.arff --scheme J48 --scheme 'RandomForest -I 10' --repeats 5 --format json"
    with cluster.killing_a_worker(after_tasks=10):
        spread = cli(f"{command} --scheduler {cluster.address}").out
    assert timeless(spread) == timeless(cli(f"{command} --threads 1").out) == timeless(cli(command).out)


def test_a_search_gives_the_same_model_and_test(cli, cluster):
    command = "classify J48 datasets/iris.arff --grid M=2,20 -x 3 --format json"
    before = cluster.tasks_so_far()
    assert timeless(cli(f"{command} --scheduler {cluster.address}").out) == timeless(cli(command).out)
    assert cluster.tasks_so_far() > before + 10


def test_k_means_on_parts_survives_a_dead_worker_with_the_same_centres(cli, cluster, workdir):
    cli("generate blobs all.csv --rows 3000 --clusters 5 --spread 3")
    write_parts(workdir, "all.csv", 12)
    with cluster.killing_a_worker(after_tasks=120):
        spread = cli(f"cluster 'part*.csv' -N 7 --scheduler {cluster.address}").out
    reports = [re.sub("Time taken.*", "", text) for text in (spread, cli("cluster all.csv -N 7").out)]
    centres = [text[text.index("Final cluster centroids") :] for text in reports]
    assert centres[0] == centres[1]


def test_rules_from_parts_are_those_of_the_joined_file(cli, cluster, workdir):
    cli("convert datasets/vote.arff all.csv")
    write_parts(workdir, "all.csv", 3)
    spread = cli(f"associate 'part*.csv' --format csv --scheduler {cluster.address}").out
    assert spread == cli("associate all.csv --format csv").out
    assert len(spread.splitlines()) == 11


def test_a_failure_on_a_worker_keeps_its_message(cli, cluster, workdir):
    (workdir / "part0.csv").write_text("x,y\n1,2\n3,4\n")
    (workdir / "part1.csv").write_text("x,y\n1,2\n3,4,5\n6,7\n")
    assert "part1.csv, line 3" in cli(f"cluster 'part*.csv' --scheduler {cluster.address}", 1).err


def test_notices_from_reading_on_a_worker_arrive(cli, cluster, workdir):
    (workdir / "part0.csv").write_text("a,b\n1,2\n3,4\n5,6\nTotal,12\n")
    assert "totals" in cli(f"cluster 'part*.csv' --scheduler {cluster.address}").err


def test_a_query_is_read_here(cli, cluster, workdir):
    with closing(sqlite3.connect(workdir / "s.db")) as database:
        database.execute("create table t as select 1.0 a union select 3 union select 9")
    command = "cluster sqlite:///s.db --query 'select * from t' --format csv"
    assert cli(f"{command} --scheduler {cluster.address}").out == cli(command).out


def test_losing_the_last_worker_ends_the_run(monkeypatch):
    monkeypatch.setattr(dask_workers, "NEW_WORKER_WAIT_SECONDS", 0.7)
    local = {"processes": False, "protocol": "tcp", "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        distributed.LocalCluster(n_workers=1, **local) as small,
        pytest.warns(WekalikeNotice, match="last worker was lost"),
        pytest.raises(WekalikeError, match="lost its last worker"),
        dask_workers.using_cluster(small.scheduler_address),
    ):
        small.scale(0)
        while small.scheduler.workers:
            time.sleep(0.01)
        spread("Adding", operator.add, 1, [2])


def test_an_unreachable_scheduler_is_a_clear_error(cli):
    address = free_address()
    assert (
        f"No Dask scheduler answers at {address}" in cli(f"experiment datasets/iris.arff --scheduler {address}", 1).err
    )
