"""The command that fits a model to measured hysteresis."""

from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from attnproof.core.commands import options, output, paths
from attnproof.errors import InputError
from attnproof.preisach.commands.arguments import Column, StartOption

if TYPE_CHECKING:
    from attnproof.preisach import Hysteresis, Measurement

_ERRORS = {
    "fitted": "on all the data",
    "large_cycles": "on the large cycles",
    "held_out": "on every fifth part, held out of a first fit",
}


class OutlierChoice(StrEnum):
    refuse = "refuse"
    drop = "drop"
    keep = "keep"


FITTED_MODEL = paths.Kind(
    "a fitted model", (".json",), rb'\s*\{.*?"format":\s*"attnproof\.preisach\.model"'
)


def fit(
    data: Annotated[
        Path, typer.Argument(help="A CSV in time order, or a MicroMag, Lake Shore or PPMS file.")
    ],
    out: Annotated[Path | None, typer.Option("-o", "--output", metavar="MODEL.json")] = None,
    levels: Annotated[int, typer.Option(help="How many thresholds, at most 80.")] = 40,
    plot: Annotated[
        Path | None, typer.Option(metavar="OUT.png", help="Draw the loops and the plane.")
    ] = None,
    input_column: Column = None,
    output_column: Column = None,
    start: StartOption = None,
    outliers: Annotated[
        OutlierChoice, typer.Option(help="What to do with spikes and with values such as -9999.")
    ] = OutlierChoice.refuse,
    encoding: options.Encoding = None,
    decimal: options.Decimal = None,
    as_json: output.Json = False,
) -> None:
    """Fit relays and a reversible part to measured input and output."""
    paths.check_outputs([data], (out, FITTED_MODEL), (plot, paths.PICTURE), as_json=as_json)
    from attnproof import preisach

    with output.spinner(f"Reading {data.name}"):
        measured = preisach.read_measurement(
            data, input_column, output_column, encoding=encoding, decimal=decimal
        )
    if start:
        measured = replace(measured, start=start.value)
    measured, left_out = _without_outliers(measured, outliers)
    with output.progress_bars() as show:
        model = preisach.fit(
            measured, levels, keep_outliers=True, progress=lambda share: show("Fitting", share)
        )
    if out:
        preisach.save(model, out)
    if plot:
        from attnproof.preisach.plots import plot_fit

        paths.save_picture(plot_fit(model, measured), plot)
    assert measured.origin
    say = output.note if as_json else print
    say(measured.origin.columns)
    if left_out:
        say(f"Left out: {left_out}.")
    if as_json:
        output.print_json(_summary(model, measured))
    else:
        _print_fit(model, measured)
        print(f"Wrote {out}." if out else "Give -o MODEL.json to keep the model.")


def _without_outliers(data: "Measurement", choice: OutlierChoice) -> tuple["Measurement", str]:
    """The data to fit, and in words what was left out."""
    from attnproof.preisach import outliers

    if choice == OutlierChoice.keep or not (found := outliers.find_outliers(data)).any():
        return data, ""
    if choice == OutlierChoice.refuse:
        mend = "Leave them out with --outliers drop, or if they are real give --outliers keep."
        raise InputError(found.refusal(data, mend))
    return outliers.drop_outliers(data), found.described(data, most=None)


def _summary(model: "Hysteresis", data: "Measurement") -> dict[str, object]:
    return {
        "samples": int(data.recorded.sum()),
        "levels": len(model.levels),
        "rms": model.errors,
        "names": model.names,
        "start": model.start,
        "loops": model.loops,
        "drift": data.drift,
        "input_range": model.input_range,
    }


def _print_fit(model: "Hysteresis", data: "Measurement") -> None:
    if data.drift is not None:
        print(f"Corrected for a drift of up to {data.drift:.2%}, by the calibration points.")
    if data.reversal_curves:
        print(f"Start: high, before each of {data.part.max() + 1:,} reversal curves.")
    else:
        reason = "as given" if data.start else "since no other fits the data better"
        print(f"Start: {model.start}, {reason}.")
    relation = "lags behind" if model.loops == "lag" else "runs ahead of"
    print(f"Loops: the output {relation} the input.")
    print(
        f"{data.recorded.sum():,} samples, {len(model.levels)} levels. "
        "RMS error, of the output's range:"
    )
    for name, error in model.errors.items():
        print(f"  {error:.3%} {_ERRORS[name]}")
