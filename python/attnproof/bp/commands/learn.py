"""`bp learn`."""

from pathlib import Path
from typing import Annotated

import typer

from attnproof.bp.commands import arguments
from attnproof.core.commands import options, output, paths
from attnproof.errors import InputError

FITTED = paths.Kind("a network", (".bif", ".uai", ".kb"))


def learn(
    network: arguments.NetworkFile,
    cases: Annotated[Path, typer.Option(metavar="CASES.csv", help="A row for each case.")],
    out: Annotated[Path, typer.Option("-o", "--output", metavar="FITTED.bif|FITTED.kb")],
    prior: Annotated[float, typer.Option(min=0, help="A count to add to every entry's.")] = 0,
    steps: Annotated[int, typer.Option(min=1, help="The most steps, if cells are missing.")] = 500,
    ignore: Annotated[
        list[str] | None,
        typer.Option(metavar="COLUMN", help="A column that is no variable. Repeatable."),
    ] = None,
    max_entries: arguments.MaxEntries = None,
    encoding: options.Encoding = None,
    decimal: options.Decimal = None,
) -> None:
    """Fit a network's tables, or a knowledge base's numbers, to cases."""
    from attnproof import bp
    from attnproof.bp.cases import read_cases
    from attnproof.bp.commands.reading import read_question
    from attnproof.bp.formats.writers import as_rules
    from attnproof.files import read_bytes, stream_lines, write_atomically

    paths.check_outputs([network, cases], (out, FITTED))
    start, as_rules_file = read_question(network, encoding).network, out.suffix.lower() == ".kb"
    if as_rules_file and not start.origin:
        raise InputError(f"{out}: only a knowledge base can be written as .kb")
    lines = stream_lines(cases, encoding=encoding)
    rows, numbers, columns = read_cases(start, lines, str(cases), ignore or (), decimal)
    output.note(columns)
    scores: list[float] = []
    with output.progress_bars() as show:

        def report(step: int, score: float) -> None:
            scores.append(score)
            show("Learning", step / steps)

        fitted = bp.learn(
            start,
            rows,
            prior,
            steps=steps,
            max_entries=max_entries,
            report=report,
            name_row=lambda row: f"{cases}:{numbers[row]}",
        )
    if as_rules_file and Path(network).is_file() and b"\r" in read_bytes(network):
        write_atomically(out, as_rules(fitted).replace("\n", "\r\n"))
    else:
        bp.write(fitted, out)
    how = "by counting"
    if scores:
        score = "log-likelihood, with the prior," if prior else "log-likelihood"
        how = (
            f"in {len(scores) - 1} steps. The {score} rose from {scores[0]:.6g} to {scores[-1]:.6g}"
        )
    print(f"Wrote {out}: fitted to {len(rows):,} cases {how}.")
    if len(scores) > steps:
        output.note("warning: it was still rising at the last step. Raise --steps.")
