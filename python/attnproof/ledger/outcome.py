"""Holding a record's figures to the criteria that the ledger states."""

import math
import statistics
from dataclasses import dataclass, replace

from attnproof.errors import InputError, unknown
from attnproof.ledger.entries import Claim, Criterion
from attnproof.ledger.lock import Outcome
from attnproof.ledger.record import Record, RecordedFigure


@dataclass(frozen=True)
class Comparison:
    criterion: Criterion
    mean: float
    #: The standard deviation over the seeds, if there are several.
    spread: float | None

    @property
    def met(self) -> bool:
        return self.criterion.allows(self.mean)

    @property
    def label(self) -> str:
        figure, other = self.criterion.figure, self.criterion.minus
        return f"{figure}, minus {other}" if other else figure

    @property
    def ours(self) -> str:
        return with_spread(self.mean, self.spread)

    @property
    def paper(self) -> str:
        return "no figure" if self.criterion.paper is None else _plain(self.criterion.paper, 6)

    @property
    def wanted(self) -> str:
        low, high = self.criterion.at_least, self.criterion.at_most
        if low is not None and high is not None:
            return f"{_plain(low, 6)} to {_plain(high, 6)}"
        return f"at least {_plain(low, 6)}" if high is None else f"at most {_plain(high, 6)}"


def compare(claim: Claim, record: Record) -> list[Comparison]:
    """Raises `InputError` if a criterion names a figure that the record lacks."""
    values = {f.label: record.measurements[f.variant][f.metric] for f in record.figures}
    comparisons = []
    for criterion in claim.criteria:
        for label in filter(None, (criterion.figure, criterion.minus)):
            if label not in values:
                raise InputError(f"a criterion of {claim.id}: {unknown('figure', label, values)}")
        found = values[criterion.figure]
        if criterion.minus:
            found = [a - b for a, b in zip(found, values[criterion.minus], strict=True)]
        spread = statistics.stdev(found) if len(found) > 1 else None
        comparisons.append(Comparison(criterion, statistics.fmean(found), spread))
    return comparisons


def outcome(claim: Claim, record: Record) -> Outcome:
    met = [comparison.met for comparison in compare(claim, record)]
    if claim.inconclusive:
        return "inconclusive"
    if not met:
        return "ours"
    if all(met):
        return "agrees"
    return "partly" if any(met) else "disagrees"


def judged(claim: Claim, figure: RecordedFigure) -> RecordedFigure:
    """With the paper's value beside it, so that a record can be read without the ledger."""
    for criterion in claim.criteria:
        if (criterion.figure, criterion.minus) == (
            figure.label,
            "",
        ) and criterion.paper is not None:
            bounds = [b for b in (criterion.at_least, criterion.at_most) if b is not None]
            tolerance = round(min(abs(bound - criterion.paper) for bound in bounds), 12)
            agrees = criterion.allows(figure.mean)
            return replace(figure, paper=criterion.paper, tolerance=tolerance, agrees=agrees)
    return replace(figure, paper=None, tolerance=0.0, agrees=None)


def with_spread(mean: float, spread: float | None) -> str:
    """The spread to two digits and the mean to the same place, with no exponent."""
    if not spread:
        return _plain(mean, 4)
    places = 1 - math.floor(math.log10(spread))
    if mean:
        # A spread that is only rounding noise would ask for digits without end.
        places = min(places, 5 - math.floor(math.log10(abs(mean))))
    return " ± ".join(f"{round(value, places):.{max(0, places)}f}" for value in (mean, spread))


def _plain(value: float | None, digits: int) -> str:
    if not value:
        return "0"
    places = digits - 1 - math.floor(math.log10(abs(value)))
    return f"{value:.{places}f}".rstrip("0").rstrip(".") if places > 0 else f"{value:.0f}"
