"""`learn`: counting for complete cases, and expectation-maximisation for the rest."""

import math
from collections.abc import Callable
from fractions import Fraction
from numbers import Real
from typing import Any

import numpy as np

from attnproof.bp import frames
from attnproof.bp.evidence import checked_cases
from attnproof.bp.formats.knowledge import Origin
from attnproof.bp.learning.expectation import Expectation
from attnproof.bp.learning.rules import SharedNumbers
from attnproof.bp.learning.tables import FreeTables, counted
from attnproof.bp.network import UNOBSERVED, ImpossibleEvidence, Network
from attnproof.errors import InputError, require

STEPS = 500


def learn(
    network: Network,
    cases: Any,
    prior: float = 0,
    *,
    steps: int = STEPS,
    tolerance: float = 1e-7,
    max_entries: int | None = None,
    report: Callable[[int, float], None] = lambda step, score: None,
    name_row: Callable[[int], str] | None = None,
) -> Network:
    """A Bayesian `network` with its tables fitted to `cases`.

    `cases` is a pandas frame, or an array as `Model.posteriors_batch` takes. `prior` is a count
    that is added to every entry's. A row that no case reaches keeps its entries. For a knowledge
    base, the priors and rule weights are fitted, and not the tables that they compile to.

    If cells are missing, it climbs from the network's own numbers, for at most `steps` steps or
    until one gains less than `tolerance` a case. `report` is told how many steps are done, and the
    score: the log-likelihood, with the log of the prior. That never falls. `name_row` names a
    row in errors, and `max_entries` is as for `compile`.

    Raises InputError for a Markov network and for faulty cases, and ImpossibleEvidence for a case
    that a knowledge base rules out whatever its numbers.
    """
    require(network, Network, "learn")
    for name, number in (("prior", prior), ("steps", steps), ("tolerance", tolerance)):
        if (
            isinstance(number, bool)
            or not isinstance(number, Real)
            or not 0 <= float(number) < math.inf
        ):
            raise InputError(f"{name} must be a finite number of at least 0, not {number!r}")
    rows = (
        frames.cases_of(network, cases) if frames.is_frame(cases) else checked_cases(network, cases)
    )
    parameters = _parameters_of(network, float(prior))
    # A row that observes nothing teaches nothing, and would only slow the climb.
    telling = np.flatnonzero((rows != UNOBSERVED).any(1))
    if not len(rows := rows[telling]):
        raise InputError("there is nothing to learn from: the cases observe no variable")
    if isinstance(parameters, FreeTables) and (rows != UNOBSERVED).all():
        return counted(network, rows, Fraction(str(prior)))

    expectation, now = Expectation(network, rows, max_entries), parameters.start
    counts, logs = expectation.of(parameters.entries(now))
    if logs.min() == -math.inf:
        counts, logs = expectation.of(parameters.entries(now := parameters.loosened(now)))
    if logs.min() == -math.inf:
        row = int(telling[expectation.rows[logs == -math.inf].min()])
        label = cases.index[row] if frames.is_frame(cases) else row
        raise ImpossibleEvidence(
            f"{name_row(row) if name_row else f'row {label!r}'}: the rules make this case "
            "impossible. Give a prior to what they cannot explain, or a weight to a certain rule."
        )
    score = float(logs @ expectation.repeats) + parameters.log_prior(now)
    report(0, score)
    for step in range(1, int(steps) + 1):
        proposed = parameters.best(counts, now)
        counts, logs = expectation.of(parameters.entries(proposed))
        reached = float(logs @ expectation.repeats) + parameters.log_prior(proposed)
        gain, score = reached - score, reached
        # At the top, rounding can lower the score.
        if gain < 0:
            break
        now = proposed
        report(step, score)
        if gain < tolerance * len(rows):
            break
    return parameters.network(now)


def _parameters_of(network: Network, prior: float) -> FreeTables | SharedNumbers:
    if isinstance(network.origin, Origin):
        return SharedNumbers(network, network.origin, prior)
    if network.hidden:
        raise InputError("this network was compiled from rules. Learn from their own file.")
    if not network.is_bayesian:
        raise InputError("only a Bayesian network can be learned, and this one has no directions")
    return FreeTables(network, prior)
