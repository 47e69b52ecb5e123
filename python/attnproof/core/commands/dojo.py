"""`dojo`: the proofs as data, through lean-dojo."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from attnproof.core.commands import output
from attnproof.ledger.project import find_project

app = typer.Typer(help="The proofs as data. Needs the `dojo` extra.", no_args_is_help=True)


@app.command()
def export(
    destination: Annotated[
        Path, typer.Argument(metavar="DIR", help="The folder for tactics.json.")
    ],
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[ID | PAPER]...", help="By default, all claims.")
    ] = None,
    folder: output.ProjectFolder = None,
) -> None:
    """Write the tactic steps of each claim's theorems and their lemmas. This verifies nothing."""
    from attnproof.core import dojo

    with output.spinner("Loading lean-dojo") as progress:
        exported = dojo.export(destination, names or (), find_project(folder), progress)
    for note in exported.notes:
        print(f"note: {note}", file=sys.stderr)
    rows = output.table("Claim", "Theorems and lemmas", "Steps")
    for claim, entry in exported.claims.items():
        proofs = entry["theorems"].values()
        rows.add_row(claim, str(len(proofs)), str(sum(map(len, proofs))))
    output.print_table(rows)
    print(f"\nWrote {destination / dojo.FILE}")
