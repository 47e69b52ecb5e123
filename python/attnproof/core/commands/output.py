"""Printing that the commands share. Users' text is never read as markup."""

import io
import json
import os
import shutil
import sys
import textwrap
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, NamedTuple, TextIO

import typer

from attnproof.files import replacing

Json = Annotated[bool, typer.Option("--json", help="Print JSON and nothing else.")]
ProjectFolder = Annotated[
    Path | None,
    typer.Option(
        "--project",
        help="The folder of an attnproof.toml, if not the nearest.",
    ),
]

_COLOURS = {"proved": "green", "refuted": "magenta", "measured": "cyan", "open": "yellow"}


class Styled(NamedTuple):
    """A cell of a table that has a colour, or is bold, on a terminal."""

    text: str
    colour: str | None = None
    bold: bool | None = None


class Table:
    def __init__(self, columns: tuple[str, ...]) -> None:
        self.rows = [[Styled(title, bold=True) for title in columns]]

    def add_row(self, *cells: str | Styled) -> None:
        self.rows.append([Styled(cell) if isinstance(cell, str) else cell for cell in cells])


def table(*columns: str) -> Table:
    return Table(columns)


def width() -> int:
    """The room for a line. Into a pipe or a file, a table keeps most rows on one line."""
    return shutil.get_terminal_size().columns if sys.stdout.isatty() else 200


def print_table(made: Table) -> None:
    """Prints aligned columns.

    Loading rich takes longer than most commands do, so it gets only the tables that need it: those
    that must wrap, and those with characters that may not be one cell wide.
    """
    sizes = [max(len(cell.text) for cell in column) for column in zip(*made.rows, strict=True)]
    text = "".join(cell.text for row in made.rows for cell in row)
    if sum(sizes) + 2 * (len(sizes) - 1) <= width() and _one_cell_each(text):
        padded = _coloured if _colours_wanted() else _plain
        lines = ["  ".join(map(padded, row, sizes)) for row in made.rows]
    else:
        lines = _laid_out_by_rich(made)
    print("\n".join(line.rstrip() for line in lines))


def _one_cell_each(text: str) -> bool:
    return text.isprintable() and not any(
        unicodedata.east_asian_width(character) in "WF" or unicodedata.category(character)[0] == "M"
        for character in set(text)
    )


def _plain(cell: Styled, size: int) -> str:
    return cell.text.ljust(size)


def _coloured(cell: Styled, size: int) -> str:
    text = _plain(cell, size)
    return typer.style(text, cell.colour, bold=cell.bold) if cell.colour or cell.bold else text


def _colours_wanted() -> bool:
    return sys.stdout.isatty() and not os.getenv("NO_COLOR") and os.getenv("TERM") != "dumb"


def _laid_out_by_rich(made: Table) -> list[str]:
    import rich.console
    import rich.table
    import rich.text

    header, *rows = made.rows
    laid_out = rich.table.Table(box=None, pad_edge=False, header_style="bold")
    for title in header:
        laid_out.add_column(title.text, overflow="fold")
    for row in rows:
        laid_out.add_row(*(rich.text.Text(cell.text, cell.colour or "") for cell in row))
    screen = rich.console.Console(markup=False, highlight=False, emoji=False, width=width())
    with screen.capture() as captured:
        screen.print(laid_out)
    return captured.get().splitlines()


def labelled(label: str, text: str) -> str:
    """The text, wrapped in a column beside its label."""
    room = min(100, max(40, shutil.get_terminal_size((100, 24)).columns))
    lines = textwrap.wrap(text, room - 17, break_long_words=False, break_on_hyphens=False)
    return f"{label:<15}" + f"\n{'':<15}".join(lines)


def status_text(status: str) -> Styled:
    return Styled(status, _COLOURS.get(status.partition(",")[0], "red"))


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
    from rich.console import Console

    with Console(stderr=True).status(first) as status:
        yield status.update


@contextmanager
def progress_bars(hide: bool = False) -> Iterator[Callable[[str, float], None]]:
    """A bar for each name that is not yet at 1, on standard error, on a terminal only."""
    from rich.console import Console
    from rich.progress import Progress, TaskID

    bars: dict[str, TaskID] = {}
    screen, quiet = Console(stderr=True), hide or not sys.stderr.isatty()
    with Progress(console=screen, transient=True, disable=quiet, redirect_stdout=False) as progress:

        def show(name: str, fraction: float) -> None:
            if name not in bars:
                bars[name] = progress.add_task(name, total=1)
            progress.update(bars[name], completed=fraction, visible=fraction < 1)

        yield show
