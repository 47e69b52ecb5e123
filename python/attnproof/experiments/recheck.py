"""Checking a committed record against the checkpoints that ship."""

import hashlib
import math
import pkgutil
import statistics
from dataclasses import dataclass
from pathlib import Path

from attnproof import assets
from attnproof.experiments.experiment import Experiment, Subject, experiment_of
from attnproof.ledger.entries import Claim
from attnproof.ledger.record import Record, ShippedCheckpoint, find_record

# Float32 sums differ a little from one processor to another.
SAMPLE_TOLERANCE = 1e-3
# Among thousands of cases, that is enough to flip one.
FULL_TOLERANCE = 3e-3


@dataclass(frozen=True)
class Outcome:
    subject: str
    ok: bool
    message: str


def recheck(claim: Claim, folder: Path, in_full: bool = False) -> list[Outcome]:
    """Any flaw of the record, and each shipped checkpoint by hash and on the stored sample, or
    `in_full` on all that the record measured of it."""
    record, experiment = find_record(claim.id, folder), experiment_of(claim)
    if record is None:
        return [Outcome("record", False, "there is none")]
    flaws = [Outcome("record", False, flaw) for flaw in _flaws(record, experiment)]
    return flaws + [
        _rerun(
            assets.checkpoint_path(claim.paper, entry.variant, folder),
            entry,
            record,
            experiment,
            in_full,
        )
        for entry in record.checkpoints
    ]


def _flaws(record: Record, experiment: Experiment) -> list[str]:
    flaws = []
    if {entry.variant: entry.seed for entry in record.checkpoints} != dict(experiment.ships):
        flaws.append("it does not list the checkpoints that the experiment ships")
    if not any(figure.control for figure in record.figures):
        flaws.append("it has no control")
    for figure in record.figures:
        values = record.measurements.get(figure.variant, {}).get(figure.metric, [])
        if len(values) != len(record.seeds) or not math.isclose(
            statistics.fmean(values), figure.mean, abs_tol=1e-12
        ):
            flaws.append(f"{figure.label!r} is not the mean of its measurements")
    return flaws


def _rerun(
    path: Path, entry: ShippedCheckpoint, record: Record, experiment: Experiment, in_full: bool
) -> Outcome:
    if not path.exists():
        return Outcome(path.name, False, "the checkpoint is missing")
    data = path.read_bytes()
    if hashlib.sha256(data).hexdigest() != entry.sha256:
        return Outcome(path.name, False, "its SHA-256 is not the one in the record")
    settings, expected, tolerance = record.settings["sample"], entry.sample, SAMPLE_TOLERANCE
    if in_full:
        measured = record.measurements[entry.variant]
        expected = {metric: values[entry.seed] for metric, values in measured.items()}
        settings, tolerance = record.settings["evaluation"], FULL_TOLERANCE
    found = pkgutil.resolve_name(experiment.measure)(
        Subject(entry.variant, entry.seed, settings, data)
    )
    for metric in sorted(expected.keys() | found.keys()):
        then, now = expected.get(metric, math.nan), found.get(metric, math.nan)
        if not math.isclose(then, now, rel_tol=tolerance, abs_tol=tolerance):
            return Outcome(path.name, False, f"{metric} is {now:.6g}; the record has {then:.6g}")
    return Outcome(path.name, True, f"the hash and {len(found)} figures match the record")
