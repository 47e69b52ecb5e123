"""The coefficients a_n of a curve's L-series, by counting points."""

import math
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple, SupportsIndex

import numpy as np

from attnproof.errors import InputError
from attnproof.rank.curve import Curve, as_curve
from attnproof.rank.primes import Integers, primes_up_to, sieve
from attnproof.rank.reduction import minimal_model

TRACES = 128
MAX_TRACES = 10_000

# Up to here every residue is tried. Above, it pays to find the order of a point.
_COUNTED = 1_024


class _Residues(NamedTuple):
    """Every residue x of every odd prime p, laid end to end."""

    primes: tuple[int, ...]
    starts: Integers
    #: For each residue: the index of its prime, the prime, and where that prime starts.
    which: Integers
    p: Integers
    offset: Integers
    x: Integers
    #: The Legendre symbol of x.
    character: Integers


@cache
def _residues(n: int) -> _Residues:
    primes = primes_up_to(n)[1:]
    sizes = np.array(primes, dtype=np.int64)
    starts = np.cumsum(sizes) - sizes
    which = np.repeat(np.arange(len(primes)), sizes)
    p, offset = sizes[which], starts[which]
    x = np.arange(len(p)) - offset
    character = np.full(len(p), -1)
    character[offset + x * x % p] = 1
    character[starts] = 0
    return _Residues(primes, starts, which, p, offset, x, character)


def _counted_traces(curve: Curve, n: int) -> list[int]:
    """For each prime up to n at least, p less the number of affine points. For odd p,
    (2y + a1 x + a3)² is a cubic in x."""
    a1, a2, a3, a4, a6 = curve
    even = [a6, a6 + a3 + 1, 1 + a2 + a4 + a6, a1 + a3 + a2 + a4 + a6]
    table = _residues(TRACES * math.ceil(n / TRACES))
    b2, b4, b6, _ = curve.b_invariants
    reduced = np.array([[b % p for p in table.primes] for b in (b2, 2 * b4, b6)])
    square, linear, constant = reduced.take(table.which, axis=1)
    cubic = (((4 * table.x + square) * table.x + linear) * table.x + constant) % table.p
    sums = np.add.reduceat(table.character[table.offset + cubic], table.starts)
    return [2 - sum(value % 2 == 0 for value in even), *(-sums).tolist()]


def _prime_traces(curve: Curve, primes: Integers) -> Integers:
    counted = np.array(_counted_traces(curve, min(primes[-1], _COUNTED))[: len(primes)])
    if len(counted) == len(primes):
        return counted
    # Loading numba takes longer than all the rest for a small conductor.
    from attnproof.rank.point_orders import large_prime_traces

    return np.append(counted, large_prime_traces(curve, primes[len(counted) :]))


def equation_traces(curve: Curve, n: int) -> Integers:
    """a_1 .. a_n of this very equation, minimal or not."""
    primes, discriminant = sieve(max(n, 2)), curve.discriminant
    at_primes = _prime_traces(curve, primes)
    small = int(np.searchsorted(primes, math.isqrt(n), "right"))
    a = np.ones(n + 1, dtype=np.int64)
    for p, trace in zip(primes[:small].tolist(), at_primes[:small].tolist(), strict=True):
        # Entry m - 1 becomes the trace of the whole power of p that divides m p.
        factors = np.empty(n // p, dtype=np.int64)
        hecke = p if discriminant % p else 0
        step, before, current = 1, 1, trace
        while step * p <= n:
            factors[step - 1 :: step] = current
            step, before, current = step * p, current, trace * current - hecke * before
        a[p::p] *= factors
    # A prime above √n divides an index at most once.
    multiples = np.arange(1, math.isqrt(n) + 1)
    for m, end in enumerate(np.searchsorted(primes, n // multiples, "right").tolist(), 1):
        a[m * primes[small:end]] *= at_primes[small:end]
    return a[1:]


def traces(coefficients: Iterable[SupportsIndex], n: int = TRACES) -> list[int]:
    """The first `n` coefficients a_1 .. a_n of a curve's L-series, as a list.

    `coefficients` is [a1, a2, a3, a4, a6] or [a4, a6], and need not be a minimal model. Raises
    InputError for what is no elliptic curve, and for n outside 1 to 10,000.
    """
    if isinstance(n, bool) or not isinstance(n, int | np.integer) or not 1 <= n <= MAX_TRACES:
        raise InputError(f"n must be an integer from 1 to {MAX_TRACES:,}, not {n!r}")
    return list(equation_traces(minimal_model(as_curve(coefficients), int(n)), int(n)).tolist())
