"""The commands that apply a fitted model: `run` and `invert`."""

import csv
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from attnproof.core.commands import options, output, paths
from attnproof.errors import InputError
from attnproof.preisach.commands.arguments import Column, StartChoice, StartOption
from attnproof.tables import as_text

if TYPE_CHECKING:
    from attnproof.preisach import Hysteresis
    from attnproof.preisach.measurements import Floats, Origin, Start

ModelFile = Annotated[Path, typer.Argument(metavar="MODEL.json", help="From `preisach fit`.")]
CsvOut = Annotated[Path | None, typer.Option("-o", "--output", metavar="OUT.csv")]
Saturate = Annotated[
    bool, typer.Option("--saturate", help="Outside the fitted range, stay at its end.")
]


def run(
    model_file: ModelFile,
    data: Annotated[
        Path, typer.Argument(help="A CSV of inputs in time order, or an instrument's file.")
    ],
    out: CsvOut = None,
    column: Column = None,
    start: StartOption = None,
    saturate: Saturate = False,
    encoding: options.Encoding = None,
    decimal: options.Decimal = None,
) -> None:
    """Predict the output after each input."""
    paths.check_outputs([model_file, data], (out, paths.TABLE))
    from attnproof import preisach
    from attnproof.preisach.reading import DataFile

    model, file = preisach.load(model_file), DataFile.open(data, encoding, decimal, 1)
    if file.has_reversal_curves:
        curves = file.measurement(column, None)
        inputs, origin = curves.input[curves.recorded], curves.selected(curves.recorded).origin
        outputs = model.predict(curves.input, "high", saturate=True)[curves.recorded]
        said = "Start: high, before each reversal curve."
    else:
        inputs, origin = file.column(column, model.names, 0)
        chosen, said = _start(model, start)
        outputs = model.predict(inputs, chosen, saturate=True)
    assert origin
    output.note(f"{origin.columns}\n{said}")
    if not saturate:
        with _naming_the_line(origin):
            model.check_inputs(inputs)
    _write(out, model.names, inputs, outputs)


def invert(
    model_file: ModelFile,
    data: Annotated[Path, typer.Argument(help="A CSV of wanted outputs in time order.")],
    out: CsvOut = None,
    column: Column = None,
    start: StartOption = None,
    saturate: Saturate = False,
    encoding: options.Encoding = None,
    decimal: options.Decimal = None,
) -> None:
    """Compute the inputs that give the wanted outputs."""
    paths.check_outputs([model_file, data], (out, paths.TABLE))
    from attnproof import preisach
    from attnproof.preisach.reading import DataFile

    model, file = preisach.load(model_file), DataFile.open(data, encoding, decimal, 1)
    if file.has_reversal_curves:
        raise InputError(f"{data}: holds reversal curves, which are not outputs in time order")
    wanted, origin = file.column(column, model.names, 1)
    chosen, said = _start(model, start)
    output.note(f"{origin.columns}\n{said}")
    with _naming_the_line(origin):
        inputs = model.invert(wanted, chosen, saturate=saturate)
    _write(out, model.names, inputs, wanted)


def _start(model: "Hysteresis", choice: StartChoice | None) -> tuple["Start", str]:
    """The start, and a sentence that says so."""
    if choice:
        return choice.value, f"Start: {choice.value}, as given."
    return model.default_start, f"Start: {model.default_start}. Give --start for another."


@contextmanager
def _naming_the_line(origin: "Origin") -> Iterator[None]:
    from attnproof.preisach.hysteresis import OutOfRange

    try:
        yield
    except OutOfRange as error:
        raise InputError(
            f"{origin.place(error.sample)}: the {error.what} {error.value:g} {error.cause}. "
            "With --saturate, the model stays at the end of its range."
        ) from None


def _write(out: Path | None, names: tuple[str, str], inputs: "Floats", outputs: "Floats") -> None:
    with output.text_output(out) as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(map(as_text, names))
        writer.writerows(zip(map(float, inputs), map(float, outputs), strict=True))
    if out:
        print(f"Wrote {out}: {len(inputs):,} rows.")
