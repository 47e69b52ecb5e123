"""Posteriors in exact fractions, for certificates."""

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction

import numpy as np

from attnproof.bp.network import UNOBSERVED, ImpossibleEvidence, Network
from attnproof.bp.plan import Plan
from attnproof.bp.replay import replay


def exact_posteriors(
    network: Network,
    plan: Plan,
    case: Sequence[int],
    likelihoods: Mapping[int, Sequence[Fraction]] | None = None,
) -> tuple[list[Fraction], Fraction]:
    """The posterior of every state in one row, and the mass of the evidence.

    `likelihoods` has the soft evidence, under the indices of its variables.
    """
    weights: list[Sequence[Fraction]] = [
        (likelihoods or {}).get(v) or [Fraction(seen in (UNOBSERVED, s)) for s in range(size)]
        for v, (seen, size) in enumerate(zip(case, network.sizes, strict=True))
    ]
    tables = [factor.entries for factor in network.factors] + weights
    # Whole numbers spare a gcd at every step.
    scales = [math.lcm(*(entry.denominator for entry in table)) for table in tables]
    whole = [
        np.array([int(entry * scale) for entry in table], dtype=object)
        for table, scale in zip(tables, scales, strict=True)
    ]
    factors, indicators = whole[: len(network.factors)], whole[len(network.factors) :]
    outputs, (total,) = replay(plan, network, factors, indicators, np.multiply, np.add)
    if total == 0:
        raise ImpossibleEvidence("the evidence has probability zero")
    return [Fraction(output, total) for output in outputs], Fraction(total, math.prod(scales))
