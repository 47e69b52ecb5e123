"""How a paper describes an experiment to the runner."""

import hashlib
import pkgutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from attnproof import assets
from attnproof.errors import InputError
from attnproof.experiments.job import Settings
from attnproof.ledger.entries import Claim

if TYPE_CHECKING:
    from matplotlib.figure import Figure as Plot

    from attnproof.experiments.recheck import Outcome
    from attnproof.ledger.record import Record

PRESETS = ("quick", "cpu", "paper")


@dataclass(frozen=True)
class Subject:
    """What a measuring function is handed: one variant at one seed."""

    variant: str
    seed: int
    settings: Settings
    #: The trained model, unless the variant trains none.
    checkpoint: bytes | None = None
    #: The same variant at the other seeds, from the next one on, if the experiment compares seeds.
    peers: tuple[bytes, ...] = ()


@dataclass(frozen=True)
class Figure:
    """A number to report: one metric of one variant, over the seeds. What the paper has for
    it stands in the claim's `criteria`."""

    label: str
    variant: str
    metric: str
    control: bool = field(default=False, kw_only=True)


@dataclass(frozen=True)
class Preset:
    """The size of a run: how many `seeds`, which variants, and the `evaluation` settings."""

    seeds: int
    #: The training settings of each variant, or None if it trains nothing.
    variants: Mapping[str, Settings | None]
    evaluation: Settings
    #: Roughly what all variants cost for one seed.
    core_minutes: float
    #: How the preset compares with the paper's size, for the record.
    note: str = ""


@dataclass(frozen=True)
class Experiment:
    """All that `attnproof reproduce` needs to run a measured claim.

    `presets` has a `Preset` for each of quick, cpu and paper. The runner calls `train` and then
    `measure` for each variant and seed, reports the `figures`, and draws the record with `plot`.
    """

    #: `module:function`, from a `Subject` to a dictionary of floats.
    measure: str
    presets: Mapping[str, Preset]
    figures: tuple[Figure, ...]
    plot: Callable[["Record"], "Plot"]
    #: `module:function`, from a `Workspace` to a `Result` with a checkpoint and a `history`.
    train: str = ""
    #: The variants whose checkpoint ships with the package, each with the seed that does.
    ships: Mapping[str, int] = field(default_factory=dict)
    #: Evaluation settings small enough for `verify` to rerun.
    sample: Settings = field(default_factory=dict)
    compares_seeds: bool = False
    #: Each variant is trained at seed 0 alone, and the seeds vary only the test data.
    trains_once: bool = False

    def recheck(self, claim: Claim, folder: Path, in_full: bool) -> list["Outcome"]:
        """What `verify` calls, to hold the committed record to the shipped checkpoints."""
        from attnproof.experiments.recheck import recheck

        return recheck(claim, folder, in_full)


def shipped(paper: str, name: str) -> Settings:
    """Settings for a variant that trains nothing and is the shipped model at every seed."""
    data = assets.checkpoint_path(paper, name).read_bytes()
    return {"shipped": [paper, name], "sha256": hashlib.sha256(data).hexdigest()}


def experiment_of(claim: Claim) -> Experiment:
    if not claim.experiment:
        how = "`attnproof verify` checks its theorems" if claim.theorems else claim.missing
        raise InputError(f"{claim.id} has no experiment to reproduce: {how}")
    experiment: Experiment = pkgutil.resolve_name(claim.experiment)
    return experiment
