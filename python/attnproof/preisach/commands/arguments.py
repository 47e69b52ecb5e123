"""The arguments that `fit`, `run` and `invert` share."""

from enum import StrEnum
from typing import Annotated

import typer


class StartChoice(StrEnum):
    low = "low"
    high = "high"
    demagnetised = "demagnetised"


Column = Annotated[str | None, typer.Option(help="A column's title, or its number from 1.")]
StartOption = Annotated[
    StartChoice | None,
    typer.Option(help="The relays before the first sample: all off, all on, or demagnetised."),
]
