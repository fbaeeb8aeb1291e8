"""A real scheduler and worker processes, on loopback. They can't see the tests' folders."""

import json
import logging
import os
import signal
import socket
from pathlib import Path

import pandas as pd
import psutil
import pytest

import childsim
from childsim import InputError

distributed = pytest.importorskip("distributed")

from childsim.experiments.cells import cluster as dask_pool  # noqa: E402

LOCAL = dict.fromkeys(("dashboard_address", "worker_dashboard_address"), "127.0.0.1:0")
LOCAL |= {"host": "127.0.0.1", "silence_logs": logging.CRITICAL}
GRID = {"vary": {"s": "2:21", "dir_unamb": "0:9"}, "learners": ["dir-eo"], "infants": 100}


@pytest.fixture(scope="module")
def client():
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **LOCAL) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        yield client


@pytest.mark.parametrize(
    "scenario",
    [
        {"vary": {"s": [2, 5], "seed": [1, 2]}, "generations": 2, "learners": "no-type-2"},
        {"vary": {"talk": [0.1, 0.2]}, "families": [{"corpus": "lwf-2003"}, {"talk": 2}]},
        {
            "vary": {"gamma": [0.1, 0.2]},
            "phenomenon": {"likelihoods": {"A": {"a": 1}, "B": {"b": 1}}},
            "corpus": {"a": 30, "b": 70},
            "learners": "variational",
        },
        {"vary": {"smoothing": [0.1, 1], "events": [300]}, "phenomenon": "wh-dependencies"},
    ],
)
def test_the_same_bits_as_here(scenario, client):
    there = childsim.sweep(scenario, infants=50, cluster=client)
    assert there.summary.equals(childsim.sweep(scenario, infants=50).summary)


def test_the_documented_recipes_listen_only_on_this_machine(client):
    page = (Path(__file__).parents[2] / "docs" / "cluster.md").read_text()
    assert all(
        f'"{key}": "{value}"' in page for key, value in LOCAL.items() if key != "silence_logs"
    )
    commands = [line for line in page.splitlines() if line.startswith("dask ")]
    assert len(commands) == 2
    assert all("--host 127.0.0.1" in x and "--dashboard-address 127.0.0.1:" in x for x in commands)
    processes = map(psutil.Process, [os.getpid(), *client.run(os.getpid).values()])
    sockets = (each for process in processes for each in process.net_connections())
    assert {each.laddr.ip for each in sockets if each.status == "LISTEN"} == {"127.0.0.1"}


def test_searches_run_there_too(client):
    for search, options in (
        (childsim.search_filters, {"rule": "pearl-mis"}),
        (childsim.search_threshold, {"setting": "s", "between": (2, 9), "points": 3}),
    ):
        options |= {"infants": 30} | ({} if "rule" in options else {"learners": "dir-filtered"})
        here, there = search(**options).tables, search(**options, cluster=client).tables
        assert all(here[name].equals(there[name]) for name in here)


def test_own_code_and_corpora_need_no_shared_disk(client, command, rule_files, tmp_path):
    (tmp_path / "counts.csv").write_text("type,count\ndir_unamb,100\ndir_syn_amb,50\n")
    options = ["--corpus", "counts.csv", "--cluster", client.scheduler.address, "--json"]
    done = command("sweep", "--vary", "rate=0.01,0.02", *rule_files(), *options)
    assert done.returncode == 0, done.stderr
    rows = pd.DataFrame(json.loads(done.stdout)["summary"])
    assert rows["mean"].tolist() == pytest.approx((1 - 0.5 * (1 - rows.rate) ** 100).tolist())


def test_a_cells_error_comes_back_in_one_line(client):
    def steep(kind, p_nbar=0.5, *, gain=1.0):
        return p_nbar * gain

    with pytest.raises(InputError, match="steep, gain=1000000000: .*infinite"):
        childsim.sweep(vary={"gain": [1, 1e9]}, learners=steep, infants=2, cluster=client)


@pytest.mark.parametrize(
    ("name", "words"), [("childsim", "has childsim 0.0.1"), ("code", "has childsim's code 0.0.1")]
)
@pytest.mark.parametrize("when", ["at the start", "midway"])
def test_a_worker_with_another_childsim_is_refused(
    name, words, when, client, tmp_path, monkeypatch
):
    monkeypatch.setattr(dask_pool, "TASKS_AHEAD", 1)

    def install(label):
        import childsim
        from childsim.experiments.cells.identity import INSTALLED

        place, key = (
            (vars(childsim), "__version__")
            if name == "childsim"
            else (INSTALLED, "childsim's code")
        )
        before, place[key] = place[key], label
        return before

    before = {}

    def change(share=0):
        before.update({} if before else client.run(install, "0.0.1"))

    if when == "at the start":
        change()
    try:
        with pytest.raises(InputError, match=words):
            vary = {"dir_syn_amb": "0:99"}  # more tasks than are handed out at first
            childsim.sweep(GRID, vary=vary, cluster=client, progress=change, out=tmp_path / "out")
    finally:
        client.run(install, next(iter(before.values())))
    assert (tmp_path / "out").exists() == (when == "midway")


def test_the_same_bits_when_a_worker_is_killed_midway(client):
    workers, killed = list(client.run(os.getpid).values()), []

    def kill_one(share):
        if not killed:
            os.kill(workers[0], signal.SIGKILL)
            killed.append(share)

    there = childsim.sweep(GRID, cluster=client, progress=kill_one)
    assert killed[0] < 0.5
    assert there.summary.equals(childsim.sweep(GRID).summary)
    client.wait_for_workers(2)


def test_an_unreachable_scheduler(tmp_path, monkeypatch):
    monkeypatch.setattr(dask_pool, "CONNECT_SECONDS", 0.5)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))  # ours, and not listening
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        with pytest.raises(InputError, match=f"{address}: cannot reach a Dask scheduler"):
            childsim.sweep(GRID, cluster=address, out=tmp_path / "out")
        with pytest.raises(InputError, match="unknown address scheme"):
            childsim.sweep(GRID, cluster=address.replace("tcp", "http"))
    assert list(tmp_path.iterdir()) == []


def test_an_adaptive_cluster_starts_a_worker_for_the_work():
    with (
        distributed.LocalCluster(n_workers=0, threads_per_worker=1, **LOCAL) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        cluster.adapt(minimum=0, maximum=1, interval="100ms")
        there = childsim.sweep(GRID, vary={"dir_unamb": [0]}, cluster=client)
    assert there.summary.equals(childsim.sweep(GRID, vary={"dir_unamb": [0]}).summary)


def test_a_scheduler_with_no_workers(monkeypatch):
    monkeypatch.setattr(dask_pool, "NO_WORKERS_SECONDS", 0.3)
    with (
        distributed.LocalCluster(n_workers=0, **LOCAL) as empty,
        pytest.raises(InputError, match="no workers"),
    ):
        childsim.sweep(GRID, cluster=empty.scheduler_address)


def test_a_fit_and_a_sensitivity_analysis_have_the_same_bits_too(client):
    options = {"learner": "dir-eo", "corpus": "lwf-2003", "settings": {"exposure": 3000}}
    data = [{"measure": "p_beh", "mean": 0.5, "standard_error": 0.02}]
    for experiment, asked in (
        (childsim.fit, {"data": data, "priors": {"s": (2, 20)}, "precision": 0.1}),
        (childsim.sensitivity, {"ranges": {"s": (2, 20), "n": (1, 6)}, "samples": 64}),
    ):
        here, there = (experiment(**asked, **options, cluster=each) for each in (None, client))
        assert all(here.tables[name].equals(there.tables[name]) for name in here.TABLES)
