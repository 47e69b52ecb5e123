"""`fit`, `run` and `invert`."""

import csv
import io
import sys
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from attnproof.cli import output, paths
from attnproof.files import read_text, write_atomically
from attnproof.spreadsheet import as_text, folded

if TYPE_CHECKING:
    from attnproof.preisach.columns import Floats
    from attnproof.preisach.measurements import Start


class StartChoice(StrEnum):
    low = "low"
    high = "high"
    demagnetised = "demagnetised"


ModelFile = Annotated[Path, typer.Argument(metavar="MODEL.json", help="From `preisach fit`.")]
Column = Annotated[str | None, typer.Option(help="A column's name, or its number from 1.")]
StartOption = Annotated[
    StartChoice | None,
    typer.Option(help="The relays before the first sample: all off, all on, or demagnetised."),
]
CsvOut = Annotated[Path | None, typer.Option("-o", "--output", metavar="OUT.csv")]


def _start(choice: StartChoice | None) -> "Start | None":
    return choice.value if choice else None


def fit(
    data: Annotated[Path, typer.Argument(help="A MicroMag FORC file, or a CSV in time order.")],
    out: Annotated[Path | None, typer.Option("-o", "--output", metavar="MODEL.json")] = None,
    levels: Annotated[int, typer.Option(help="How many thresholds, at most 80.")] = 40,
    plot: Annotated[
        Path | None, typer.Option(metavar="OUT.png", help="Draw the loops and the plane.")
    ] = None,
    input_column: Column = None,
    output_column: Column = None,
    start: StartOption = None,
    as_json: output.Json = False,
) -> None:
    """Fit a non-negative measure and a reversible part to measured input and output."""
    from attnproof import preisach
    from attnproof.preisach.fitting import output_leads

    paths.refuse_overwriting([data], out, plot)
    paths.check_picture(plot)
    measured = preisach.read_measurement(data, input_column, output_column)
    measured = replace(measured, start=_start(start) or measured.start)
    model = preisach.fit(measured, levels)
    if out:
        preisach.save(model, out)
    if plot:
        from attnproof.preisach.plots import plot_fit

        paths.save_picture(plot_fit(model, measured), plot)
    if output_leads(measured, model.sign):
        print(
            "warning: the output runs ahead of the input, and relays can only lag, so the model "
            "misses these loops. Try the columns the other way round, with --input-column.",
            file=sys.stderr,
        )
    samples = int(measured.recorded.sum())
    if as_json:
        output.print_json({"samples": samples, "levels": len(model.levels), "rms": model.errors})
        return
    print(f"{samples:,} samples, {len(model.levels)} levels. RMS error, of the output's range:")
    print(f"  {model.errors['fitted']:.3%} on all the data")
    if "held_out" in model.errors:
        print(f"  {model.errors['held_out']:.3%} on every fifth part, held out of a first fit")
    print(f"Wrote {out}." if out else "Give -o MODEL.json to keep the model.")


def run(
    model_file: ModelFile,
    data: Annotated[Path, typer.Argument(help="A CSV of inputs in time order, or a FORC file.")],
    out: CsvOut = None,
    column: Column = None,
    start: StartOption = None,
) -> None:
    """Predict the output after each input."""
    from attnproof import preisach
    from attnproof.preisach import measurements

    paths.refuse_overwriting([model_file, data], out)
    model, text = preisach.load(model_file), read_text(data)
    if measurements.is_micromag(text):
        curves = measurements.read_forc(text, str(data))
        inputs = curves.input[curves.recorded]
        outputs = model.predict(curves.input, _start(start))[curves.recorded]
    else:
        inputs = _column(text, data, column, model.names, 0)
        outputs = model.predict(inputs, _start(start))
    low, high = model.levels[[0, -1]]
    if outside := int(((inputs < low) | (inputs > high)).sum()):
        print(
            f"warning: {outside:,} inputs lie outside {low:g} to {high:g}, where the model was "
            "fitted. It saturates there.",
            file=sys.stderr,
        )
    _write(out, model.names, inputs, outputs)


def invert(
    model_file: ModelFile,
    data: Annotated[Path, typer.Argument(help="A CSV of wanted outputs in time order.")],
    out: CsvOut = None,
    column: Column = None,
    start: StartOption = None,
) -> None:
    """Compute the inputs that give the wanted outputs."""
    from attnproof import preisach

    paths.refuse_overwriting([model_file, data], out)
    model = preisach.load(model_file)
    wanted = _column(read_text(data), data, column, model.names, 1)
    _write(out, model.names, model.invert(wanted, _start(start)), wanted)


def _column(
    text: str, path: Path, column: str | None, names: tuple[str, str], role: int
) -> "Floats":
    """By default the column that has the model's name for it, or of two the usual one."""
    from attnproof.preisach.columns import read_columns

    columns = read_columns(text, str(path))
    if column is None and folded(names[role]) in map(folded, columns.names):
        column = names[role]
    elif column is None and len(columns.names) == 2 and not any(columns.names):
        column = str(role + 1)
    return columns.numbers(columns.choose(column)[0])


def _write(out: Path | None, names: tuple[str, str], inputs: "Floats", outputs: "Floats") -> None:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(as_text, names))
    writer.writerows(zip(inputs.tolist(), outputs.tolist(), strict=True))
    if out:
        write_atomically(out, text.getvalue())
        print(f"Wrote {out}: {len(inputs):,} rows.")
    else:
        sys.stdout.write(text.getvalue())
