"""The `attnproof` command: the core's commands, and a group for each paper that has any.

A paper's code loads only when its group is asked for, and each command imports what it needs when
it runs. So `--help` and `claims` stay quick.
"""

import pkgutil
from functools import cached_property
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from attnproof import __version__
from attnproof.core.commands import checking, claims, dojo, process, starting, verify
from attnproof.experiments.commands import reproduce
from attnproof.ledger.entries import Paper, load_ledger
from attnproof.ledger.project import own_project


class WithPapers(TyperGroup):
    @cached_property
    def papers(self) -> dict[str, Paper]:
        found = load_ledger(own_project().ledger_files()).papers
        return {name: paper for name, paper in found.items() if paper.commands}

    def list_commands(self, ctx: Any) -> list[str]:
        return [*self.commands, *(name for name in self.papers if name not in self.commands)]

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name in self.commands or cmd_name not in self.papers:
            return self.commands.get(cmd_name)
        # The list of commands needs only the help.
        return TyperGroup(name=cmd_name, help=self.papers[cmd_name].commands)

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        if args[0] not in self.commands and (paper := self.papers.get(args[0])):
            group = typer.main.get_group(pkgutil.resolve_name(f"{paper.package}.commands:app"))
            group.name, group.help = paper.name, paper.commands
            self.commands[paper.name] = group
        return super().resolve_command(ctx, args)


app = typer.Typer(
    cls=WithPapers,
    help="Which claims of five transformer papers are true, and does the code match the proofs?",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(verify.verify)
app.command()(claims.claims)
app.command()(claims.show)
app.command()(claims.cite)
app.command()(claims.report)
app.command()(starting.init)
app.command()(checking.check)
app.command()(reproduce)
app.command()(checking.toolchain)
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
