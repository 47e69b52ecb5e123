"""`reproduce`: train every variant at every seed, measure them, and write the record."""

import hashlib
import importlib.metadata
import io
import math
import os
import pkgutil
import platform
import statistics
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from attnproof import __version__, assets
from attnproof.errors import CheckFailed, InputError, unknown
from attnproof.experiments.executors import ShowProgress, open_executor, run_jobs
from attnproof.experiments.experiment import Experiment, Preset, Subject, experiment_of
from attnproof.experiments.job import Job, Result, Settings, Workspace
from attnproof.files import make_folder, write_atomically
from attnproof.ledger.entries import Claim
from attnproof.ledger.outcome import judged
from attnproof.ledger.record import (
    Record,
    RecordedFigure,
    ShippedCheckpoint,
    record_path,
    write_record,
)

MAX_SEEDS = 1_000

Key = tuple[str, int]


@dataclass(frozen=True)
class Run:
    record: Record
    record_path: Path
    plot: bytes
    #: The checkpoints that would ship, by variant.
    checkpoints: dict[str, bytes]


def choose_preset(experiment: Experiment, name: str, seeds: int | None) -> tuple[Preset, list[int]]:
    if name not in experiment.presets:
        raise InputError(unknown("preset", name, experiment.presets))
    count = experiment.presets[name].seeds if seeds is None else seeds
    least = 2 if experiment.compares_seeds else 1
    if not least <= count <= MAX_SEEDS:
        raise InputError(f"--seeds must be from {least} to {MAX_SEEDS:,}, not {count}")
    return experiment.presets[name], list(range(count))


def reproduce(
    claim: Claim,
    preset: str = "cpu",
    out: Path = Path("runs"),
    *,
    seeds: int | None = None,
    scheduler: str | None = None,
    workers: int | None = None,
    show: ShowProgress = lambda name, fraction: None,
) -> Run:
    """Run the claim's experiment. Finished and half-finished jobs under `out` are reused."""
    experiment = experiment_of(claim)
    chosen, seed_list = choose_preset(experiment, preset, seeds)
    root = make_folder(out).absolute()
    keys = [(variant, seed) for seed in seed_list for variant in chosen.variants]
    with open_executor(scheduler, workers) as submit:

        def run_all(jobs: Mapping[Key, Job]) -> dict[Key, Result]:
            return dict(zip(jobs, run_jobs(list(jobs.values()), root, submit, show), strict=True))

        def measure(stage: str, which: Sequence[Key], settings: Settings) -> dict[Key, Result]:
            jobs = {}
            for variant, seed in which:
                call = {"measure": experiment.measure, "variant": variant, "settings": settings}
                model = trained[variant, seed].checkpoint if (variant, seed) in trained else None
                name = f"{stage}-{variant}"
                others = seed_list[seed + 1 :] + seed_list[:seed]
                peers = tuple(
                    trained[variant, other].checkpoint or b""
                    for other in others * experiment.compares_seeds
                )
                function = f"{__name__}:measure_job"
                jobs[variant, seed] = Job(name, function, call, seed, model, peers=peers)
            return run_all(jobs)

        runs = run_all(
            {
                (variant, seed): _training_job(experiment, variant, recipe, seed, preset == "paper")
                for variant, seed in keys
                if (recipe := chosen.variants[variant]) is not None
                and not (seed and experiment.trains_once)
            }
        )
        trained = {(v, s): runs.get((v, s), runs[v, 0]) for v, s in keys if (v, 0) in runs}
        measured = measure("measure", keys, chosen.evaluation)
        shipped = [key for key in experiment.ships.items() if key in trained]
        sampled = measure("sample", shipped, experiment.sample)

    checkpoints = {variant: trained[variant, seed].checkpoint or b"" for variant, seed in shipped}
    measurements = {
        variant: {
            metric: [measured[variant, seed].values[metric] for seed in seed_list]
            for metric in measured[variant, 0].values
        }
        for variant in chosen.variants
    }
    record = Record(
        claim=claim.id,
        preset=preset,
        command=f"attnproof reproduce {claim.id} --preset {preset} --seeds {len(seed_list)}",
        seeds=seed_list,
        settings={
            "training": dict(chosen.variants),
            "evaluation": chosen.evaluation,
            "sample": experiment.sample,
            **({"note": chosen.note} if chosen.note else {}),
        },
        versions=_versions(),
        cost=_cost(list(runs.values()), list(measured.values())),
        figures=[judged(claim, figure) for figure in _figures(experiment, measurements)],
        measurements=measurements,
        histories={
            variant: [runs[key].values["history"] for key in runs if key[0] == variant]
            for variant in chosen.variants
            if (variant, 0) in trained
        },
        checkpoints=[
            ShippedCheckpoint(
                name, seed, hashlib.sha256(checkpoints[name]).hexdigest(), done.values
            )
            for (name, seed), done in sampled.items()
        ],
    )
    path = out / f"{claim.id}.{preset}.json"
    write_record(path, record)
    picture = io.BytesIO()
    experiment.plot(record).savefig(picture, format="png", dpi=100)
    write_atomically(path.with_suffix(".png"), picture.getvalue())
    return Run(record, path, picture.getvalue(), checkpoints)


def publish(run: Run, claim: Claim, folder: Path) -> None:
    """Put the record, its plot and its checkpoints where the package ships them."""
    for variant, data in run.checkpoints.items():
        path = assets.checkpoint_path(claim.paper, variant, folder)
        make_folder(path.parent)
        write_atomically(path, data)
    path = record_path(claim.id, folder)
    make_folder(path.parent)
    write_atomically(path.with_suffix(".png"), run.plot)
    write_record(path, run.record)


def _training_job(
    experiment: Experiment, variant: str, recipe: Settings, seed: int, use_gpu: bool
) -> Job:
    function = f"{__name__}:shipped_job" if "shipped" in recipe else experiment.train
    return Job(variant, function, recipe, seed, None, use_gpu)


def shipped_job(workspace: Workspace) -> Result:
    paper, name = workspace.job.settings["shipped"]
    return Result({"history": []}, assets.checkpoint_path(paper, name).read_bytes())


def measure_job(workspace: Workspace) -> Result:
    job = workspace.job
    subject = Subject(
        job.settings["variant"], job.seed, job.settings["settings"], job.checkpoint, job.peers
    )
    values = pkgutil.resolve_name(job.settings["measure"])(subject)
    for metric, value in values.items():
        if not math.isfinite(value):
            raise CheckFailed(f"{job.name}, seed {job.seed}: {metric} came out as {value}")
    return Result({metric: float(value) for metric, value in values.items()})


def _figures(
    experiment: Experiment, measurements: Mapping[str, Mapping[str, list[float]]]
) -> list[RecordedFigure]:
    figures = []
    for figure in experiment.figures:
        values = measurements[figure.variant][figure.metric]
        figures.append(
            RecordedFigure(
                label=figure.label,
                variant=figure.variant,
                metric=figure.metric,
                control=figure.control,
                mean=statistics.fmean(values),
                spread=statistics.stdev(values) if len(values) > 1 else None,
                paper=None,
                tolerance=0.0,
                agrees=None,
                basis="checkpoint" if figure.variant in experiment.ships else "recorded",
            )
        )
    return figures


def _versions() -> dict[str, str]:
    packages = {name: importlib.metadata.version(name) for name in ("torch", "numpy", "scipy")}
    return {"attnproof": __version__, "python": platform.python_version(), **packages}


def _cost(trained: Sequence[Result], measured: Sequence[Result]) -> dict[str, object]:
    return {
        "training_cpu_seconds": round(sum(result.cpu_seconds for result in trained), 1),
        "longest_job_cpu_seconds": round(max(r.cpu_seconds for r in (*trained, *measured)), 1),
        "measuring_cpu_seconds": round(sum(result.cpu_seconds for result in measured), 1),
        "devices": sorted({result.device for result in (*trained, *measured)}),
        "machine": f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores",
    }
