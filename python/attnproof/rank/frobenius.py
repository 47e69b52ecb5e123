"""The coefficients a_n of a curve's L-series, by counting points, and what is made of them."""

import operator
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from attnproof.errors import InputError
from attnproof.rank.curve import Curve, as_curve
from attnproof.rank.reduction import minimal_model, primes_up_to

TRACES = 128
MAX_TRACES = 10_000

Integers = NDArray[np.int64]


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


@lru_cache(maxsize=2)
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


@lru_cache(maxsize=2)
def _least_factors(n: int) -> list[int]:
    least = [1] * (n + 1)
    for p in reversed(primes_up_to(n)):
        least[p::p] = [p] * (n // p)
    return least


def _prime_traces(curve: Curve, n: int) -> dict[int, int]:
    """p less the number of affine points. For odd p, (2y + a1 x + a3)² is a cubic in x."""
    a1, a2, a3, a4, a6 = curve
    even = [a6, a6 + a3 + 1, 1 + a2 + a4 + a6, a1 + a3 + a2 + a4 + a6]
    found = {2: 2 - sum(value % 2 == 0 for value in even)}
    table = _residues(n)
    if table.primes:
        b2, b4, b6, _ = curve.b_invariants
        reduced = np.array([[b % p for p in table.primes] for b in (b2, 2 * b4, b6)])
        square, linear, constant = reduced.take(table.which, axis=1)
        cubic = (((4 * table.x + square) * table.x + linear) * table.x + constant) % table.p
        sums = np.add.reduceat(table.character[table.offset + cubic], table.starts)
        found.update(zip(table.primes, (-sums).tolist(), strict=True))
    return found


def equation_traces(curve: Curve, n: int) -> list[int]:
    """a_1 .. a_n of this very equation, minimal or not."""
    at_primes, discriminant, least = _prime_traces(curve, n), curve.discriminant, _least_factors(n)
    a = [0, 1]
    for index in range(2, n + 1):
        p = least[index]
        rest = index // p
        hecke = p * a[rest // p] if rest % p == 0 and discriminant % p else 0
        a.append(at_primes[p] * a[rest] - hecke)
    return a[1:]


def traces(coefficients: Iterable[SupportsIndex], n: int = TRACES) -> list[int]:
    """a_1 .. a_n of a minimal model of [a1, a2, a3, a4, a6], or of [a4, a6]."""
    if not hasattr(n, "__index__") or not 1 <= operator.index(n) <= MAX_TRACES:
        raise InputError(f"n must be an integer from 1 to {MAX_TRACES:,}, not {n!r}")
    return equation_traces(minimal_model(as_curve(coefficients), int(n)), int(n))


def normalise(a: ArrayLike) -> NDArray[np.float32]:
    """a_n / (2 √n) along the last axis, which is what the model reads."""
    values = np.asarray(a)
    scale = 2 * np.sqrt(np.arange(1, values.shape[-1] + 1))
    return np.asarray(values / scale, dtype=np.float32)


def mestre_nagao(a: ArrayLike) -> NDArray[np.float64]:
    """The sum of a_p log p / p over the primes up to B, over log B, for a_1 .. a_B on the last
    axis. It tends to be lower at higher rank."""
    values = np.asarray(a)
    bound = values.shape[-1] if values.ndim else 0
    if bound < 2:
        raise InputError("the Mestre-Nagao sum needs at least a_1 and a_2")
    p = np.array(primes_up_to(bound))
    return np.asarray(values[..., p - 1] @ (np.log(p) / p) / np.log(bound))
