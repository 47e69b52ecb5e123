"""The `attnproof` command: argument parsing and printing only.

Each command imports what it needs when it runs, so that `--help` and `claims` stay quick.
"""

from typing import Annotated

import typer

from attnproof import __version__
from attnproof.bp import commands as bp
from attnproof.core.commands import checking, claims, dojo, process, verify
from attnproof.preisach import commands as preisach
from attnproof.rank import commands as rank
from attnproof.experiments import commands as reproduce
from attnproof.symbols import commands as symbols

app = typer.Typer(
    help="Which claims of five transformer papers are true, and does the code match the proofs?",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(verify.verify)
app.command()(claims.claims)
app.command()(claims.show)
app.command()(claims.cite)
app.command()(claims.report)
app.command()(checking.check)
app.command()(reproduce.reproduce)
app.command()(checking.toolchain)
app.add_typer(bp.app, name="bp")
app.add_typer(preisach.app, name="preisach")
app.add_typer(symbols.app, name="symbols")
app.add_typer(rank.app, name="rank")
app.add_typer(dojo.app, name="dojo")


def _print_version(asked: bool) -> None:
    if asked:
        print(f"attnproof {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    pass


def main() -> None:
    """Runs the command line, and turns every expected failure into its exit status."""
    with process.guarded():
        app(prog_name="attnproof")
