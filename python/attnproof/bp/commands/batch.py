"""`bp infer` on a file of cases. It reads, computes and writes a batch of rows at a time."""

import math
import sys
from decimal import ROUND_UP, Context
from pathlib import Path

from attnproof.bp.cases import answer_cases
from attnproof.bp.commands.reading import Question
from attnproof.core.commands import output
from attnproof.files import stream_lines


def answer_file(
    question: Question,
    cases: Path,
    out: Path | None,
    *,
    keep: list[str],
    engine: str,
    max_entries: int | None,
    encoding: str | None,
    decimal: str | None,
) -> None:
    model = question.model(max_entries)
    hide = out is None and sys.stdout.isatty()
    with output.progress_bars(hide) as show, output.text_output(out) as file:
        lines = stream_lines(cases, lambda fraction: show("Cases", fraction), encoding)
        tally = answer_cases(
            model,
            lines,
            file,
            source=str(cases),
            targets=question.targets,
            keep=keep,
            engine=engine,
            decimal=decimal,
        )
    output.note(tally.description)
    if tally.error_bound < math.inf:
        bound = Context(2, ROUND_UP).create_decimal(tally.error_bound)
        output.note(f"No posterior is off by more than {bound:e}.")
    if out:
        print(f"Wrote {out}: {tally.ok:,} cases answered.")
    if tally.first_failure:
        output.note(
            f"warning: {tally.impossible:,} impossible and {tally.invalid:,} invalid cases are "
            f"marked in the column `status`. The first is {tally.first_failure}"
        )
