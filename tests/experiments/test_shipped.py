from concurrent.futures import Future
from contextlib import nullcontext

import pytest

from attnproof import assets
from attnproof.experiments import runner
from attnproof.experiments.experiment import PRESETS, experiment_of
from attnproof.experiments.job import execute
from attnproof.ledger.entries import load_ledger
from attnproof.ledger.outcome import judged
from attnproof.ledger.project import find_project
from attnproof.ledger.record import find_record
from support import ROOT

CLAIMS = [c for c in load_ledger(find_project().ledger_files()).claims.values() if c.experiment]


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    return tmp_path_factory.mktemp("runs")


def run_here(job, root):
    """A worker process for each experiment would spend most of its time importing torch."""
    future = Future()
    future.set_result(execute(job, root))
    return future


@pytest.mark.parametrize("claim", CLAIMS, ids=lambda claim: claim.id)
def test_every_experiment_runs_in_the_quick_preset(claim, runs, monkeypatch):
    monkeypatch.setattr(runner, "open_executor", lambda *_: nullcontext(run_here))
    experiment = experiment_of(claim)
    run = runner.reproduce(claim, "quick", runs, seeds=1 + experiment.compares_seeds)
    assert (run.record.claim, run.record.preset) == (claim.id, "quick")
    assert len(run.record.figures) == len(experiment.figures)
    assert any(figure.control for figure in run.record.figures)
    assert (runs / f"{claim.id}.quick.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("claim", [c for c in CLAIMS if not c.missing], ids=lambda claim: claim.id)
def test_the_committed_record_is_of_todays_cpu_preset(claim):
    record, experiment = find_record(claim.id, assets.folder_of(claim.paper)), experiment_of(claim)
    preset = experiment.presets["cpu"]
    assert tuple(experiment.presets) == PRESETS
    assert len(record.seeds) == preset.seeds > 1
    assert record.settings["training"] == preset.variants
    assert record.settings["evaluation"] == preset.evaluation
    assert [f.label for f in record.figures] == [f.label for f in experiment.figures]
    assert record.figures == [judged(claim, figure) for figure in record.figures]
    # The shipped symbol models train in legs, and each leg can run on another machine.
    assert record.cost["longest_job_cpu_seconds"] < 3_600 or claim.id == "symbols.shipped"


def test_the_checkpoints_fit_the_budget():
    sizes = [
        path.stat().st_size for path in ROOT.glob("python/attnproof/*/assets/**/*.safetensors")
    ]
    assert 0 < sum(sizes) < 25e6
    assert max(sizes) < 10e6
