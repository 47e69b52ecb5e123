"""The arguments that the bp commands share."""

from pathlib import Path
from typing import Annotated

import typer

NetworkFile = Annotated[
    str,
    typer.Argument(
        help="BIF, UAI, XMLBIF, NET, XDSL, a knowledge base, a compiled model, or `asia`."
    ),
]
Observations = Annotated[
    list[str] | None,
    typer.Option("-e", "--observe", metavar="VAR=STATE", help="An observation. Repeatable."),
]
MaxEntries = Annotated[
    int, typer.Option(min=1, help="Refuse a network whose junction tree has more table entries.")
]
Certificate = Annotated[
    Path | None, typer.Option(metavar="OUT.json", help="Write a certificate for `check`.")
]
