import json

import pytest

from attnproof import assets
from attnproof.experiments.experiment import PRESETS, experiment_of
from attnproof.experiments.record import find_record
from attnproof.ledger.entries import load_ledger
from attnproof.project import find_project
from support import attnproof

CLAIMS = [c for c in load_ledger(find_project().claims_folder).claims.values() if c.experiment]
each_experiment = pytest.mark.parametrize("claim", CLAIMS, ids=lambda claim: claim.id)


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    return tmp_path_factory.mktemp("runs")


@each_experiment
def test_every_experiment_runs_in_the_quick_preset(claim, runs):
    options = ["--preset", "quick", "--seeds", 1, "--workers", 1, "--out", runs, "--json"]
    finished = attnproof("reproduce", claim.id, *options)
    assert finished.returncode == 0, finished.stderr
    record = json.loads(finished.stdout)
    assert (record["claim"], record["preset"], record["version"]) == (claim.id, "quick", 1)
    assert len(record["figures"]) == len(experiment_of(claim).figures)
    assert (runs / f"{claim.id}.quick.png").exists()


@each_experiment
def test_the_committed_record_is_of_todays_cpu_preset(claim):
    record, experiment = find_record(claim.id), experiment_of(claim)
    preset = experiment.presets["cpu"]
    assert tuple(experiment.presets) == PRESETS
    assert len(record.seeds) == preset.seeds > 1
    assert record.settings["training"] == preset.variants
    assert record.settings["evaluation"] == preset.evaluation
    assert [(f.label, f.paper) for f in record.figures] == [
        (f.label, f.paper) for f in experiment.figures
    ]
    assert record.cost["longest_job_cpu_seconds"] < 3_600


def test_the_checkpoints_fit_the_budget():
    assert 0 < sum(p.stat().st_size for p in assets.FOLDER.rglob("*.safetensors")) < 25e6
