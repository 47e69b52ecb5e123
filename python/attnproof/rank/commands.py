"""`attnproof rank`: elliptic curves."""

import itertools
import os
import shlex
import sys
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from attnproof.core.commands import options, output, paths
from attnproof.core.commands.growing import growing_output
from attnproof.errors import InputError
from attnproof.files import stream_lines

if TYPE_CHECKING:
    from attnproof.rank.given import Given
    from attnproof.rank.prediction import Prediction
    from attnproof.rank.sources import CurveReader

app = typer.Typer(no_args_is_help=True, add_completion=False, rich_markup_mode=None)

Curves = Annotated[
    list[str],
    typer.Argument(help="'[a1,a2,a3,a4,a6]', '[a4,a6]', a Cremona label, or a file of them."),
]

_RANKS_AS_JSON = paths.Kind("a list of ranks", (".json",), rb'\{"note": "The rank ')


@app.command()
def predict(
    curves: Curves,
    out: Annotated[
        Path | None, typer.Option("-o", "--output", help="Write CSV here, or JSON to a .json.")
    ] = None,
    id_column: Annotated[
        str | None,
        typer.Option("--id", metavar="COLUMN", help="A file's column of ids, by title or number."),
    ] = None,
    explain: Annotated[
        bool, typer.Option("--explain", help="Explain each guess in a file too. It is slower.")
    ] = False,
    model: Annotated[Path | None, typer.Option(help="A checkpoint of your own.")] = None,
    certify: Annotated[
        Path | None, typer.Option(help="Write a certificate of the logit behind one curve's guess.")
    ] = None,
    encoding: options.Encoding = None,
    decimal: options.Decimal = None,
    as_json: output.Json = False,
) -> None:
    """The analytic rank, found numerically, for conductors up to 10^12. The transformer's guess
    stands beside it. A bad row of a file is reported, and the rest go on."""
    as_json = as_json or (out is not None and out.suffix.lower() == ".json")
    outputs = (out, _RANKS_AS_JSON if as_json else paths.TABLE), (certify, paths.CERTIFICATE)
    paths.check_outputs([*curves, model], *outputs)
    written = _certify(curves, model, certify) if certify else ""

    from attnproof.rank import reports
    from attnproof.rank.sources import CurveReader

    answer = _answerer(model, explain)
    kind = reports.JsonReport if as_json else reports.CsvReport if out else reports.TextReport
    count, bad, complete = 0, 0, False
    with output.progress_bars(hide=out is None and sys.stdout.isatty()) as show:
        reader = CurveReader(encoding, decimal, id_column, output.note)
        entries = _with_progress(reader, curves, show)
        # A file that cannot be read should leave no output behind.
        first = next(entries)
        with growing_output(out) as file:
            report = kind(file)
            try:
                for given in itertools.chain([first], entries):
                    found = answer(given)
                    report.add(given, found)
                    file.flush()
                    count += 1
                    if isinstance(found, str):
                        bad += 1
                complete = True
            finally:
                report.close(complete)
    if out:
        output.note(f"Wrote {out}: {count - bad:,} of {count:,} curves answered. {reports.NOTE}")
    if written:
        output.note(written)
    if bad:
        raise InputError(f"{bad:,} of {count:,} curves got no answer")


def _certify(curves: list[str], model: Path | None, path: Path) -> str:
    """Writes the certificate, and returns what to say of it."""
    from attnproof import rank
    from attnproof.forward.certificate import check_destination
    from attnproof.nn.checkpoint import locate
    from attnproof.rank import certificate, prediction, table
    from attnproof.rank.sources import names_file

    check_destination(path)
    if len(curves) != 1 or names_file(curves[0]):
        raise InputError("--certify takes one curve, as an equation or a label")
    curve, checkpoint = table.named_curve(curves[0]), locate("rank", model or "class", ["class"])
    if prediction.answer(curve, lambda: rank.load(checkpoint), explain=False).guess is None:
        raise InputError(
            f"{curves[0][:60]}: there is no guess to certify. The transformer knows only ranks 0 "
            "and 1, below conductor 10,000."
        )
    weights = certificate.certify(checkpoint, curve, path)["weights"]
    return (
        f"Wrote {path}, and {weights} beside it.\n"
        f"It is only a claim until you run: attnproof check {shlex.quote(str(path))}"
    )


def _answerer(model: Path | None, explain: bool) -> Callable[["Given"], "Prediction | str"]:
    """From a curve to its answer, or to the reason why there is none, which is also printed."""
    from attnproof import rank
    from attnproof.rank import prediction

    load = cache(lambda: rank.load(model or "class"))
    if model:
        load()  # A bad checkpoint is the fault of no curve.

    def answer(given: "Given") -> "Prediction | str":
        try:
            return prediction.answer(given.curve(), load, explain or not given.path)
        except InputError as error:
            reason = f"{given.place}: {error}"
            output.note(f"error: {reason}")
            return reason

    return answer


def _with_progress(
    reader: "CurveReader", arguments: list[str], show: Callable[[str, float], None]
) -> Iterator["Given"]:
    from attnproof.rank.sources import names_file

    # Counting first also finds a missing file or a wrong encoding before the work. A pipe can be
    # read only once, so it gets no bar.
    lengths = {
        argument: sum(1 for _ in stream_lines(argument, encoding=reader.encoding))
        for argument in arguments
        if names_file(argument) and (os.path.isfile(argument) or not os.path.exists(argument))
    }
    for argument in arguments:
        for given in reader.curves_in(argument):
            if given.line and argument in lengths:
                show("Curves", (given.line - 1) / lengths[argument])
            yield given


@app.command()
def traces(
    curves: Curves,
    count: Annotated[int, typer.Option("-n", help="How many, at most 10,000.")] = 128,
    encoding: options.Encoding = None,
    decimal: options.Decimal = None,
) -> None:
    """Print a_1 .. a_n of a minimal model, a line for each curve. It stops at a bad one."""
    from attnproof import rank
    from attnproof.rank.sources import CurveReader

    reader = CurveReader(encoding, decimal, note=output.note)
    for given in itertools.chain.from_iterable(map(reader.curves_in, curves)):
        try:
            curve = given.curve()
        except InputError as error:
            raise InputError(f"{given.place}: {error}") from None
        print(*rank.traces(curve, count), sep=",")
