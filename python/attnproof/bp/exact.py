"""Posteriors in exact fractions, for certificates."""

import math
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from attnproof.bp.network import UNOBSERVED, ImpossibleEvidence, Network
from attnproof.bp.plan import Plan
from attnproof.bp.replay import replay


def exact_posteriors(
    network: Network, plan: Plan, case: Sequence[int]
) -> tuple[list[Fraction], Fraction]:
    """The posterior of every state in one row, and the mass of the evidence."""
    # Whole numbers spare a gcd at every step.
    scales = [math.lcm(*(e.denominator for e in factor.entries)) for factor in network.factors]
    factors = [
        np.array([int(entry * scale) for entry in factor.entries], dtype=object)
        for factor, scale in zip(network.factors, scales, strict=True)
    ]
    indicators = [
        np.array([int(seen in (UNOBSERVED, state)) for state in range(size)], dtype=object)
        for seen, size in zip(case, network.sizes, strict=True)
    ]
    outputs, (total,) = replay(plan, network, factors, indicators, np.multiply, np.add)
    if total == 0:
        raise ImpossibleEvidence("the evidence has probability zero")
    return [Fraction(output, total) for output in outputs], Fraction(total, math.prod(scales))
