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
Soft = Annotated[
    list[str] | None,
    typer.Option(metavar="VAR=L,L,...", help="A likelihood for each state. Repeatable."),
]
Interventions = Annotated[
    list[str] | None,
    typer.Option("--do", metavar="VAR=STATE", help="Set a variable from outside. Repeatable."),
]
MaxEntries = Annotated[
    int | None,
    typer.Option(min=1, help="The most table entries: by default 5e8, and for a prompt 5e6."),
]
Certificate = Annotated[
    Path | None, typer.Option(metavar="OUT.json", help="Write a certificate for `check`.")
]
