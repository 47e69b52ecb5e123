"""`cite` and `report`."""

from pathlib import Path
from typing import Annotated

import typer

from attnproof.core.commands import output
from attnproof.ledger.library import open_library
from attnproof.ledger.project import find_project


def cite(
    names: Annotated[list[str], typer.Argument(metavar="(ID | PAPER)...")],
    style: Annotated[str, typer.Option("--format", help="bibtex, latex or markdown.")] = "bibtex",
    no_paper: Annotated[
        bool, typer.Option("--no-paper", help="Leave out the paper's entry, if you have it.")
    ] = False,
    folder: output.ProjectFolder = None,
) -> None:
    """Print a sentence that is safe to write, the paper's entry, and ours with its token."""
    from attnproof.core.citations import writing

    library = open_library(find_project(folder))
    print(writing.cite(library, names, style.lower(), with_papers=not no_paper), end="")


def report(
    out: Annotated[Path, typer.Argument(metavar="DIR")], folder: output.ProjectFolder = None
) -> None:
    """Write a site of all claims, which works from disk with no network. Needs no Lean."""
    from attnproof.core.site.pages import write_site

    write_site(open_library(find_project(folder)), out)
    print(f"Wrote {out / 'index.html'}.")
