"""The commands: those of the core, and a group for each paper that has any.

A command's module loads only when the command is asked for, and it imports anything heavy only
when it runs. So `--help` and `claims` stay quick.
"""

import pkgutil
from functools import cached_property
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from attnproof import __version__
from attnproof.ledger.entries import Paper, load_ledger
from attnproof.ledger.project import own_project

#: The function of each command, or the `Typer` of a group, in the order of `--help`.
CORE = {
    "verify": "attnproof.core.commands.verify:verify",
    "claims": "attnproof.core.commands.claims:claims",
    "show": "attnproof.core.commands.showing:show",
    "cite": "attnproof.core.commands.publishing:cite",
    "report": "attnproof.core.commands.publishing:report",
    "init": "attnproof.core.commands.starting:init",
    "check": "attnproof.core.commands.checking:check",
    "reproduce": "attnproof.experiments.commands:reproduce",
    "toolchain": "attnproof.core.commands.checking:toolchain",
    "dojo": "attnproof.core.commands.dojo:app",
}


class QuickWhenBare(TyperCommand):
    """Takes its defaults as they stand if it is given no arguments.

    To convert any value, even a default, typer imports pydantic, which takes longer than the whole
    of `claims`.
    """

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        if args:
            return super().parse_args(ctx, args)
        ctx.params = {parameter.name: parameter.default for parameter in self.params}
        return []


def _load(name: str, reference: str) -> Any:
    found = pkgutil.resolve_name(reference)
    holder = typer.Typer(add_completion=False, rich_markup_mode=None)
    if isinstance(found, typer.Typer):
        holder.add_typer(found, name=name)
    else:
        holder.command(name, cls=QuickWhenBare if name == "claims" else None)(found)
    return typer.main.get_group(holder).commands[name]


class LazyCommands(TyperGroup):
    @cached_property
    def papers(self) -> dict[str, Paper]:
        found = load_ledger(own_project().ledger_files()).papers
        return {name: paper for name, paper in found.items() if paper.commands}

    def list_commands(self, ctx: Any) -> list[str]:
        return list(CORE | self.papers)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name in self.commands:
            return self.commands[cmd_name]
        if cmd_name in CORE:
            return _load(cmd_name, CORE[cmd_name])
        if cmd_name in self.papers:
            # The list of commands needs only the help.
            return TyperGroup(name=cmd_name, help=self.papers[cmd_name].commands)
        return None

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        if args[0] not in CORE:
            if paper := self.papers.get(args[0]):
                self.commands[paper.name] = _load(paper.name, f"{paper.package}.commands:app")
                self.commands[paper.name].help = paper.commands
            else:
                # Typer suggests the nearest among those that are loaded.
                self.commands = {n: self.get_command(ctx, n) for n in self.list_commands(ctx)}
        return super().resolve_command(ctx, args)

    def get_help_option(self, ctx: Any) -> Any:
        option = super().get_help_option(ctx)
        # Left at None, it would be converted, which is slow: see `QuickWhenBare`.
        if option:
            option.default = False
        return option


app = typer.Typer(
    cls=LazyCommands,
    help="Which claims of five transformer papers are true, and does the code match the proofs?",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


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
