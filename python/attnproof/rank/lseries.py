"""The analytic rank of a curve: the order to which its L-function vanishes at s = 1.

With A = √N / 2π for the conductor N, let θ(y) = Σ a_n exp(−n y / A). The functional equation says
θ(1/y) = w y² θ(y), where w = ±1 is the root number. For each r with (−1)^r = w, the coefficient of
(s − 1)^r in A^(s−1) Γ(s) L(s) is

    (2 / A) ∫ θ(e^u) e^u u^r / r! du,   over u > 0,

and the others are 0. The first that is not 0 is the leading coefficient of L(s) itself.
"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, SupportsIndex

import numpy as np

from attnproof.errors import CheckFailed, InputError
from attnproof.rank.curve import as_curve
from attnproof.rank.frobenius import equation_traces
from attnproof.rank.primes import Integers
from attnproof.rank.reduction import MAX_CONDUCTOR, Reduction, reduce_everywhere

# Terms are summed while n y / A is below this. Past it they weigh less than the rounding does.
_CUTOFF = 45
# Far above any rank within the limit on conductors, where the highest known is 7.
_MAX_ORDER = 16
_EPSILON = 2.0**-52
# Gauss-Legendre quadrature on each unit interval of u.
_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(16)
# The sum of the half-axes of an ellipse around [−1, 1], inside which the integrand is bounded.
_RHO = 5


class Estimate(NamedTuple):
    value: float
    #: A bound on the distance to the true value.
    error: float

    @property
    def may_be_zero(self) -> bool:
        return abs(self.value) <= self.error


@dataclass(frozen=True)
class AnalyticRank:
    #: Numerical: the order of the first Taylor coefficient that exceeds its error bound.
    rank: int
    #: That coefficient, L^(rank)(E, 1) / rank!.
    leading_value: float
    #: A bound on its error, from truncation, quadrature and rounding.
    error_bound: float
    #: A bound on the lower coefficients that were taken for 0. It is 0 at rank 0 and rank 1,
    #: where none has to be.
    zero_bound: float
    root_number: int
    conductor: int


def analytic_rank(coefficients: Iterable[SupportsIndex]) -> AnalyticRank:
    """The order to which a curve's L-function vanishes at 1, found numerically.

    `coefficients` is [a1, a2, a3, a4, a6] or [a4, a6], and need not be a minimal model. Raises
    InputError for what is no elliptic curve, and for a conductor above 10¹².
    """
    reduction = reduce_everywhere(as_curve(coefficients))
    if reduction is None:
        raise InputError(
            f"the conductor is above the limit of {MAX_CONDUCTOR:,}, so the L-series would need "
            "too many terms"
        )
    series = Theta.of(reduction)
    root_number, zero_bound = series.root_number(), 0.0
    for order, found in series.taylor_coefficients(root_number):
        if not found.may_be_zero:
            return AnalyticRank(order, *found, zero_bound, root_number, reduction.conductor)
        zero_bound = max(zero_bound, abs(found.value) + found.error)
    raise CheckFailed(f"no Taylor coefficient below order {_MAX_ORDER} can be told from 0")


class Theta:
    """θ(y), from the first traces of a curve and its conductor."""

    def __init__(self, traces: Integers, conductor: int) -> None:
        self.traces = traces.astype(np.float64)
        self.scale = _scale(conductor)

    @classmethod
    def of(cls, reduction: Reduction) -> "Theta":
        count = math.ceil(_CUTOFF * _scale(reduction.conductor))
        return cls(equation_traces(reduction.curve, count), reduction.conductor)

    def at(self, y: float) -> Estimate:
        rate = y / self.scale
        count = min(len(self.traces), math.ceil(_CUTOFF / rate))
        exponents = np.arange(1, count + 1) * rate
        terms = self.traces[:count] * np.exp(-exponents)
        value, sizes = float(terms.sum()), np.abs(terms, out=terms)
        # Pairwise summation, exp and the quadrature's weights lose a few bits of each term. And
        # exp magnifies the relative error of its argument, which grows with log y.
        rounding = 64 * sizes.sum() + (8 + abs(math.log(y))) * (sizes @ exponents)
        return Estimate(value, _tail(count, rate) + _EPSILON * float(rounding))

    def root_number(self) -> int:
        """The one sign that fits the functional equation. With a wrong conductor or a wrong trace
        neither would, so this checks them too."""
        # Both signs fit where θ happens to vanish.
        for y in (1.1, 1.07, 1.03):
            inner, outer = self.at(1 / y), self.at(y)
            error = inner.error + y * y * outer.error
            signs = [w for w in (1, -1) if abs(inner.value - w * y * y * outer.value) <= error]
            if len(signs) == 1:
                return signs[0]
        raise CheckFailed("the L-series does not satisfy its functional equation")

    def taylor_coefficients(self, root_number: int) -> Iterator[tuple[int, Estimate]]:
        """Those of A^(s−1) Γ(s) L(s) at s = 1 that the root number allows, with their orders."""
        centres = np.arange(math.ceil(math.log(_CUTOFF * self.scale))) + 0.5
        u = (centres[:, None] + _NODES / 2).ravel()
        y = np.exp(u)
        values, errors = np.array([self.at(point) for point in y.tolist()]).T
        weights = np.tile(_WEIGHTS / 2, len(centres)) * y
        # Past the last interval, |θ(y)| < 3 exp(−y / A) and u^r / r! < y.
        end = math.exp(len(centres))
        beyond = 3 * self.scale * (end + self.scale) * math.exp(-end / self.scale)
        for order in range(0 if root_number == 1 else 1, _MAX_ORDER, 2):
            kernel = weights * u**order / math.factorial(order)
            quadrature = sum(self._quadrature_error(centre, order) for centre in centres.tolist())
            error = float(kernel @ errors) + quadrature + beyond
            integral = math.fsum(kernel * values)
            yield order, Estimate(2 * integral / self.scale, 2 * error / self.scale)

    def _quadrature_error(self, centre: float, order: int) -> float:
        """On one interval, by the classical bound for a function that is analytic in an ellipse."""
        width, height = (_RHO + 1 / _RHO) / 4, (_RHO - 1 / _RHO) / 4
        theta = _tail(0, math.exp(centre - width) * math.cos(height) / self.scale)
        kernel = math.exp(centre + width) * (centre + width) ** order / math.factorial(order)
        return 32 / 15 * theta * kernel * math.pow(_RHO, 2 - 2 * len(_NODES)) / (_RHO**2 - 1)


def _scale(conductor: int) -> float:
    return math.sqrt(conductor) / (2 * math.pi)


def _tail(count: int, rate: float) -> float:
    """A bound on the terms a_n exp(−n rate) after the first `count`, since |a_n| ≤ 2n."""
    gap = -math.expm1(-rate)
    return 2 * math.exp(-rate * (count + 1)) * ((count + 1) / gap + (1 - gap) / gap**2)
