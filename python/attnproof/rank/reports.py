"""Answers as text, JSON or CSV, written one curve at a time."""

import csv
import json
from dataclasses import asdict
from typing import TextIO

from attnproof.rank.given import Given
from attnproof.rank.prediction import Prediction
from attnproof.rank.table import TRAINING_CONDUCTOR
from attnproof.tables import as_text

NOTE = (
    "The rank is the analytic rank, and is numerical: a Taylor coefficient of the L-function "
    "counts as 0 when it lies within its error bound."
)


class TextReport:
    def __init__(self, file: TextIO) -> None:
        self.file = file

    def add(self, given: Given, found: Prediction | str) -> None:
        """`found` is the answer, or the reason why there is none."""
        name = f"{given.id} {given.text}" if given.id else given.text
        shown = "".join(c for c in " ".join(name.split()) if c.isprintable()) or given.place
        lines = ["no answer"] if isinstance(found, str) else _sentences(found)
        self.file.write(f"{shown}: " + "\n  ".join(lines) + "\n")

    def close(self, complete: bool) -> None:
        self.file.write(f"{NOTE}\n")


class JsonReport(TextReport):
    def __init__(self, file: TextIO) -> None:
        super().__init__(file)
        self.separator = "\n"
        file.write(f'{{"note": {json.dumps(NOTE)}, "predictions": [')

    def add(self, given: Given, found: Prediction | str) -> None:
        fields = {"error": found} if isinstance(found, str) else asdict(found)
        entry = {"id": given.id, "line": given.line, "curve": given.text, **fields}
        text, self.separator = self.separator + json.dumps(entry, allow_nan=False), ",\n"
        self.file.write(text)

    def close(self, complete: bool) -> None:
        self.file.write(f'\n], "complete": {json.dumps(complete)}}}\n')


class CsvReport(TextReport):
    FIGURES = (
        "rank",
        "leading_value",
        "error_bound",
        "zero_bound",
        "root_number",
        "conductor",
        "mestre_nagao",
        "label",
        "known_rank",
    )
    COLUMNS = ("id", "line", "curve", *FIGURES, "guess", "probability", "primes", "error")

    def __init__(self, file: TextIO) -> None:
        super().__init__(file)
        self.rows = csv.DictWriter(file, self.COLUMNS, lineterminator="\n")
        self.rows.writeheader()

    def add(self, given: Given, found: Prediction | str) -> None:
        row = {"id": as_text(given.id or ""), "line": given.line, "curve": as_text(given.text)}
        if isinstance(found, str):
            self.rows.writerow(row | {"error": as_text(found)})
            return
        figures = {name: getattr(found, name) for name in self.FIGURES}
        if guess := found.guess:
            primes = " ".join(str(influence.p) for influence in guess.primes or [])
            figures |= {"guess": guess.rank, "probability": guess.probability, "primes": primes}
        self.rows.writerow(row | figures)

    def close(self, complete: bool) -> None:
        pass


def _sentences(found: Prediction) -> list[str]:
    leading = {0: "L(1)", 1: "L'(1)"}.get(found.rank, f"L^({found.rank})(1)/{found.rank}!")
    value = f"leading value {leading} = {found.leading_value:.10g}"
    if found.zero_bound:
        value += f"; the lower ones are within {found.zero_bound:.1e} of 0"
    lines = [
        f"analytic rank {found.rank}",
        value,
        f"conductor {found.conductor}, root number {found.root_number:+d}, "
        f"Mestre-Nagao sum {found.mestre_nagao:+.3f}",
    ]
    if found.label:
        lines.append(f"in Cremona's table: class {found.label}, rank {found.known_rank}")
    if (guess := found.guess) is None:
        lines.append(
            "no guess: the transformer knows only ranks 0 and 1, "
            f"below conductor {TRAINING_CONDUCTOR:,}"
        )
        return lines
    verdict = "rightly" if guess.rank == found.rank else "WRONGLY"
    lines.append(
        f"the transformer guesses {guess.rank}, {verdict}, with probability {guess.probability:.3f}"
    )
    if guess.primes is not None:
        primes = ", ".join(f"{i.p} (a_p = {i.trace}, {i.effect:+.1f})" for i in guess.primes)
        lines.append(f"its deciding primes, with their effect on the logit: {primes or 'none'}")
    return lines
