"""Printing that the commands share. Users' text is never read as markup."""

import io
import json
import shutil
import sys
import textwrap
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TextIO

import typer
from rich.console import Console
from rich.table import Table
from rich.text import Text

from attnproof.files import replacing

if TYPE_CHECKING:
    from attnproof.ledger.record import Record

Json = Annotated[bool, typer.Option("--json", help="Print JSON and nothing else.")]
ProjectFolder = Annotated[
    Path | None,
    typer.Option(
        "--project",
        help="The folder of an attnproof.toml, if not the nearest.",
    ),
]

_COLOURS = {"proved": "green", "refuted": "magenta", "measured": "cyan", "open": "yellow"}


def console() -> Console:
    # Into a pipe or a file, a table keeps each row on one line.
    width = None if sys.stdout.isatty() else 200
    return Console(markup=False, highlight=False, emoji=False, width=width)


def table(*columns: str) -> Table:
    made = Table(box=None, pad_edge=False, header_style="bold")
    for column in columns:
        made.add_column(column, overflow="fold")
    return made


def print_table(made: Table) -> None:
    with (screen := console()).capture() as captured:
        screen.print(made)
    print("\n".join(line.rstrip() for line in captured.get().splitlines()))


def labelled(label: str, text: str) -> str:
    """The text, wrapped in a column beside its label."""
    width = min(100, max(40, shutil.get_terminal_size((100, 24)).columns))
    lines = textwrap.wrap(text, width - 17, break_long_words=False, break_on_hyphens=False)
    return f"{label:<15}" + f"\n{'':<15}".join(lines)


def status_text(status: str) -> Text:
    return Text(status, _COLOURS.get(status, "red"))


def print_json(value: object) -> None:
    print(json.dumps(value, indent=1, allow_nan=False))


def note(text: str) -> None:
    """Tells the user something on standard error, where it cannot mix with a result."""
    print(text, file=sys.stderr)


@contextmanager
def text_output(path: Path | None) -> Iterator[TextIO]:
    """UTF-8 text that replaces `path` when the block ends well, or else standard output."""
    if path is None:
        if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
            sys.stdout.reconfigure(encoding="utf-8")
        yield sys.stdout
        return
    with replacing(path) as file:
        text = io.TextIOWrapper(file, "utf-8", newline="")
        try:
            yield text
        finally:
            text.detach()


@contextmanager
def spinner(first: str) -> Iterator[Callable[[str], None]]:
    """Shows the current stage on standard error, on a terminal only."""
    if not sys.stderr.isatty():
        yield lambda stage: None
        return
    with Console(stderr=True).status(first) as status:
        yield status.update


@contextmanager
def progress_bars(hide: bool = False) -> Iterator[Callable[[str, float], None]]:
    """A bar for each name that is not yet at 1, on standard error, on a terminal only."""
    from rich.progress import Progress, TaskID

    bars: dict[str, TaskID] = {}
    screen, quiet = Console(stderr=True), hide or not sys.stderr.isatty()
    with Progress(console=screen, transient=True, disable=quiet, redirect_stdout=False) as progress:

        def show(name: str, fraction: float) -> None:
            if name not in bars:
                bars[name] = progress.add_task(name, total=1)
            progress.update(bars[name], completed=fraction, visible=fraction < 1)

        yield show


def print_figures(record: "Record") -> None:
    rows = table("Figure", "Ours", "Paper", "Agrees", "Role", "Basis")
    for figure in record.figures:
        spread = "" if figure.spread is None else f" ± {figure.spread:.2g}"
        rows.add_row(
            figure.label,
            f"{figure.mean:.4g}{spread}",
            "" if figure.paper is None else f"{figure.paper:g}",
            {True: "yes", False: "no", None: ""}[figure.agrees],
            "control" if figure.control else "",
            figure.basis,
        )
    print_table(rows)
    minutes = (record.cost["training_cpu_seconds"] + record.cost["measuring_cpu_seconds"]) / 60
    print(
        f"Mean and standard deviation over {len(record.seeds)} seeds; {minutes:.1f} core-minutes."
    )
    print(f"From: {record.command}")
