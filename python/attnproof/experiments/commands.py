"""`reproduce`: run a claim's experiment."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from attnproof.core.commands import output
from attnproof.core.commands.figures import print_figures, print_outcome
from attnproof.errors import InputError
from attnproof.ledger.library import open_library
from attnproof.ledger.outcome import outcome
from attnproof.ledger.project import own_project


def reproduce(
    claim_id: Annotated[str, typer.Argument(metavar="ID", help="For example lrt.accuracy.")],
    preset: Annotated[
        str, typer.Option(help="quick (a smoke test), cpu (the published record) or paper.")
    ] = "cpu",
    seeds: Annotated[int | None, typer.Option(help="How many seeds, from 0 up.")] = None,
    out: Annotated[Path, typer.Option(help="For records, plots and checkpoints.")] = Path("runs"),
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")
    ] = None,
    workers: Annotated[
        int | None, typer.Option(min=1, help="Local processes; by default one a core.")
    ] = None,
    publish: Annotated[
        bool, typer.Option("--publish", help="Make this the checkout's committed record.")
    ] = False,
    as_json: output.Json = False,
) -> None:
    """Run an experiment, and write its record and plot. Run it again to resume."""
    library = open_library(own_project())
    claim = library.ledger.claim(claim_id)
    if publish and (preset == "quick" or library.project.installed):
        raise InputError("--publish needs a checkout, and the cpu or the paper preset")

    from attnproof.experiments import runner
    from attnproof.experiments.experiment import experiment_of

    chosen, seed_list = runner.choose_preset(experiment_of(claim), preset, seeds)
    if preset != "quick":
        gpu = " A GPU is used if there is one." if preset == "paper" else ""
        print(
            f"{claim.id}, {preset} preset: {len(chosen.variants) * len(seed_list)} runs, about "
            f"{max(1, chosen.core_minutes * len(seed_list)):.0f} core-minutes on a CPU, less what "
            f"{out} already holds.{gpu}",
            file=sys.stderr,
        )
    with output.progress_bars() as show:
        run = runner.reproduce(
            claim, preset, out, seeds=seeds, scheduler=scheduler, workers=workers, show=show
        )
    if publish:
        runner.publish(run, claim, library.assets_of(claim))
    if as_json:
        output.print_json(run.record.as_json() | {"outcome": outcome(claim, run.record)})
        return
    print_outcome(claim, run.record)
    print()
    print_figures(run.record)
    print(f"Wrote {run.record_path} and {run.record_path.with_suffix('.png')}.")
    if preset == "quick":
        print("The quick preset only shows that the experiment runs. These figures are no result.")
    if publish:
        print("Published. Run `make lock` to pin the new figures.")
