"""The options of every command that reads text or numbers."""

from enum import StrEnum
from typing import Annotated

import typer

from attnproof.files import check_encoding


class Mark(StrEnum):
    point = "point"
    comma = "comma"


def _known_encoding(name: str | None) -> str | None:
    check_encoding(name)
    return name


Encoding = Annotated[
    str | None,
    typer.Option(
        "--encoding",
        metavar="NAME",
        callback=_known_encoding,
        help="Of text with no byte-order mark, such as windows-1252. The default is UTF-8.",
    ),
]
Decimal = Annotated[
    Mark | None,
    typer.Option("--decimal", help="The decimal mark, for a table that could have either."),
]
