import dataclasses
import json
import os
import statistics
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest
import toy
from distributed import LocalCluster

from attnproof import assets
from attnproof.core.audit.pins import assess
from attnproof.core.audit.report import Audit
from attnproof.core.audit.scope import Scope
from attnproof.errors import InputError
from attnproof.experiments import executors
from attnproof.experiments.recheck import recheck
from attnproof.experiments.runner import publish, reproduce
from attnproof.ledger.entries import Ledger, Paper
from attnproof.ledger.library import Library
from attnproof.ledger.lock import Lock
from attnproof.ledger.project import Project, Settings
from attnproof.ledger.record import read_record, record_path

HERE = Path(__file__).parent
RESUMED = [*range(toy.PAUSE_AT + 1), *range(30, toy.STEPS)]


@pytest.fixture(scope="module")
def reference(tmp_path_factory):
    return reproduce(toy.CLAIM, "cpu", tmp_path_factory.mktemp("runs"))


def same_result(run, reference):
    def without_cost(record):
        return dataclasses.replace(record, cost={})

    return (without_cost(run.record), run.checkpoints) == (
        without_cost(reference.record),
        reference.checkpoints,
    )


def wait_for(condition):
    deadline = time.monotonic() + 240
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def paused_worker(log):
    wait_for(lambda: (log / "pid").exists() and (log / "pid").read_text())
    return psutil.Process(int((log / "pid").read_text()))


def steps_taken(log):
    return list(map(int, (log / "steps").read_text().split()))


def test_the_record_holds_figures_with_spread_the_papers_and_the_controls(reference):
    record = read_record(reference.record_path)
    values = record.measurements["fast"]["error"]
    result, control = record.figures
    assert len(set(values)) == 2
    assert (result.mean, result.spread) == (statistics.fmean(values), statistics.stdev(values))
    assert (result.agrees, result.basis) == (True, "checkpoint")
    assert (control.agrees, control.control, control.basis) == (False, True, "recorded")
    assert record.agrees is False
    assert record.cost["training_cpu_seconds"] > 0
    assert reference.record_path.with_suffix(".png").read_bytes().startswith(b"\x89PNG")


def test_a_killed_run_leaves_no_worker_and_resumes_to_the_same_bits(
    reference, tmp_path, monkeypatch
):
    monkeypatch.setenv("TOY_LOG", str(tmp_path))
    code = "import toy, pathlib, sys; from attnproof.experiments.runner import reproduce\n"
    code += "reproduce(toy.CLAIM, 'cpu', pathlib.Path(sys.argv[1]), workers=1)"
    with subprocess.Popen([sys.executable, "-c", code, tmp_path / "runs"], cwd=HERE) as process:
        try:
            worker = paused_worker(tmp_path)
        finally:
            process.kill()
    wait_for(lambda: not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE)
    assert same_result(reproduce(toy.CLAIM, "cpu", tmp_path / "runs", workers=1), reference)
    assert steps_taken(tmp_path) == RESUMED


def test_a_dask_cluster_that_loses_a_worker_gives_the_same_result(reference, tmp_path, monkeypatch):
    monkeypatch.setenv("TOY_LOG", str(tmp_path))
    options = {"n_workers": 2, "threads_per_worker": 2, "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(host="127.0.0.1", **options) as cluster, ThreadPoolExecutor(1) as pool:
        address = cluster.scheduler_address
        running = pool.submit(reproduce, toy.CLAIM, "cpu", tmp_path / "runs", scheduler=address)
        worker = paused_worker(tmp_path)
        assert worker.pid != os.getpid()
        worker.kill()
        assert same_result(running.result(timeout=240), reference)
    assert steps_taken(tmp_path) == RESUMED


def test_a_scheduler_address_that_makes_no_sense_is_bad_input():
    with pytest.raises(InputError, match="cannot reach"), executors.open_executor("no://where", 1):
        pass


@pytest.fixture
def published(reference, tmp_path):
    publish(reference, toy.CLAIM, tmp_path / "assets")
    return tmp_path / "assets"


def edit_record(folder, edit):
    path = record_path(toy.CLAIM.id, folder)
    record = json.loads(path.read_text())
    edit(record)
    path.write_text(json.dumps(record))


def complaints(folder):
    return " ".join(outcome.message for outcome in recheck(toy.CLAIM, folder) if not outcome.ok)


def findings(folder):
    """In a project whose one ledger lies beside this folder of assets."""
    project = Project(folder.parent, Settings("toy", ("Toy",), ("claims.toml",)))
    papers, files = {"toy": Paper("toy", "Toy", ("A",))}, {"toy": folder.parent / "claims.toml"}
    library = Library(project, Ledger(papers, {toy.CLAIM.id: toy.CLAIM}, {}, files), Lock(), [])
    found = assess(Scope(library, [toy.CLAIM]), Audit())
    return found.lock.claims[toy.CLAIM.id], found.claim_problems[toy.CLAIM.id]


def test_only_a_committed_full_record_makes_a_claim_measured(published):
    assert findings(published / "elsewhere" / "assets")[0].status == "open"
    assert (findings(published)[0].status, complaints(published)) == ("measured", "")
    edit_record(published, lambda record: record.update(preset="quick"))
    pin, problems = findings(published)
    assert pin.status == "open"
    assert "never counts" in problems[0]


def test_an_edited_figure_changes_the_fingerprint_and_is_refused(published):
    before = findings(published)[0].fingerprint
    edit_record(published, lambda record: record["figures"][0].update(mean=0.001))
    assert findings(published)[0].fingerprint != before
    assert "not the mean of its measurements" in complaints(published)


def test_a_changed_or_missing_checkpoint_is_refused(published):
    path = assets.checkpoint_path("toy", "fast", published)
    path.write_bytes(path.read_bytes()[:-1] + b"\0")
    assert "SHA-256" in complaints(published)
    path.unlink()
    assert "missing" in complaints(published)


def test_code_that_no_longer_gives_the_figures_is_refused(published, monkeypatch):
    right = toy.error
    monkeypatch.setattr(toy, "error", lambda *arguments: right(*arguments) + 0.01)
    assert "error is" in complaints(published)
