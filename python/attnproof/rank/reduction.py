"""Minimal models and conductors, by Tate's algorithm."""

import math
from collections.abc import Iterable
from itertools import count, product
from typing import NamedTuple, SupportsIndex

from attnproof.rank.curve import Curve, as_curve
from attnproof.rank.primes import exact_root, primes_up_to, valuation

#: The discriminant is divided by the primes up to here, and never factored any further.
FACTOR_BOUND = 10**6
#: That is enough to find any conductor up to here.
MAX_CONDUCTOR = FACTOR_BOUND**2


class Reduction(NamedTuple):
    #: An equation that is minimal at every prime.
    curve: Curve
    conductor: int


def minimal_model(curve: Curve, bound: int) -> Curve:
    """An equation of the same curve that is minimal at every prime up to `bound`."""
    discriminant = curve.discriminant
    for p in primes_up_to(bound):
        if discriminant % p == 0 and discriminant % p**12 == 0:
            curve = reduce_at(curve, p)[0]
    return curve


def conductor(coefficients: Iterable[SupportsIndex]) -> int | None:
    """The conductor of a curve, or None if it is above 10¹².

    `coefficients` is [a1, a2, a3, a4, a6] or [a4, a6]. Raises InputError for what is no elliptic
    curve.
    """
    reduction = reduce_everywhere(as_curve(coefficients))
    return reduction.conductor if reduction else None


def reduce_everywhere(curve: Curve) -> Reduction | None:
    """None exactly if the conductor is above `MAX_CONDUCTOR`."""
    c4, c6 = curve.c_invariants
    primes, rest = _divide_out_primes(abs(curve.discriminant))
    # Within the limit at most one prime of `rest` is bad, and it divides the conductor once. So
    # `rest` is a power of it, from the denominator of j, times the twelfth power of a scale.
    common = math.gcd(rest, c4**3)
    scale, large_prime = exact_root(common, 12), _base_within_limit(rest // common)
    if scale is None or large_prime is None:
        return None
    for p in primes:
        scale *= p ** min(valuation(c, p) // weight for c, weight in ((c4, 4), (c6, 6)) if c)
    # This equation has the invariants 6⁴ c4 and 6⁶ c6, so it is minimal but at 2 and 3.
    curve = Curve(0, 0, 0, -27 * c4 // scale**4, -54 * c6 // scale**6)
    size = large_prime
    for p in {2, 3, *primes}:
        curve, exponent = reduce_at(curve, p)
        size *= p**exponent
    return Reduction(curve, size) if size <= MAX_CONDUCTOR else None


def _divide_out_primes(n: int) -> tuple[list[int], int]:
    """Primes of n, and what is left, which has no factor up to `FACTOR_BOUND`."""
    found: list[int] = []
    for p in primes_up_to(FACTOR_BOUND):
        if p * p > n:
            return (found if n == 1 else [*found, n]), 1
        if n % p == 0:
            found.append(p)
            n //= p ** valuation(n, p)
    return found, n


def _base_within_limit(n: int) -> int | None:
    """The number up to `MAX_CONDUCTOR` that n is a power of. It is 1 or a prime, since n has no
    factor up to `FACTOR_BOUND`. A float holds such a root to far better than a half."""
    if n == 1:
        return 1
    size = math.log(n)
    for k in range(int(size / math.log(FACTOR_BOUND)) + 1, int(size / math.log(MAX_CONDUCTOR)), -1):
        base = round(math.exp(size / k))
        if n % base == 0 and base**k == n:
            return base
    return None


def reduce_at(curve: Curve, p: int) -> tuple[Curve, int]:
    """An equation that is minimal at p, and the exponent of p in the conductor."""
    while (order := valuation(curve.discriminant, p)) > 0:
        c4 = curve.c_invariants[0]
        if c4 % p:
            return curve, 1
        if p > 3:
            if order < 12 or c4 % p**4:
                return curve, 2
            curve = _rescaled(curve, p)
            continue
        curve, components = _additive_fibre(curve, p)
        if components is not None:
            return curve, order + 1 - components  # Ogg's formula
    return curve, 0


def _rescaled(curve: Curve, p: int) -> Curve:
    """For p > 3: complete the square and the cube modulo p⁶, and divide out p."""
    modulus = p**6
    s = -curve.a1 * pow(2, -1, modulus) % modulus
    r = -curve.moved(s=s).a2 * pow(3, -1, modulus) % modulus
    t = -curve.moved(r, s).a3 * pow(2, -1, modulus) % modulus
    return _divided(curve.moved(r, s, t), p)


def _divided(curve: Curve, p: int) -> Curve:
    return Curve(*(a // p**weight for a, weight in zip(curve, (1, 2, 3, 4, 6), strict=True)))


def _move_until(
    curve: Curve, p: int, orders: tuple[int, ...], r: int = 0, s: int = 0, t: int = 0
) -> Curve | None:
    """Move by multiples of r, s and t until each coefficient has its order at p, if that can be.

    p is 2 or 3, so trying every multiple is simpler than finding the repeated roots.
    """
    for i, j, k in product(*(range(p) if step else (0,) for step in (r, s, t))):
        moved = curve.moved(i * r, j * s, k * t)
        if all(a % p**order == 0 for a, order in zip(moved, orders, strict=True)):
            return moved
    return None


def _additive_fibre(curve: Curve, p: int) -> tuple[Curve, int | None]:
    """The number of components of the fibre, or None with a smaller equation."""
    cusp = _move_until(curve, p, (1, 1, 1, 1, 1), 1, 1, 1)
    assert cusp is not None
    if cusp.a6 % p**2:
        return cusp, 1  # II
    if cusp.a4 % p**2:
        return cusp, 2  # III
    starred = _move_until(cusp, p, (1, 1, 2, 2, 3), t=p)
    if starred is None:
        return cusp, 3  # IV
    double = _move_until(starred, p, (1, 1, 2, 3, 4), r=p)
    if double is None:
        return starred, 5  # I0*
    if double.a2 % p**2:
        return _chain(double, p)
    deeper = _move_until(double, p, (1, 2, 3, 3, 5), t=p * p)
    if deeper is None:
        return double, 7  # IV*
    if deeper.a4 % p**4:
        return deeper, 8  # III*
    return (deeper, 9) if deeper.a6 % p**6 else (_divided(deeper, p), None)  # II*, or not minimal


def _chain(curve: Curve, p: int) -> tuple[Curve, int]:
    """Type In*: quadratics in y and in x take turns, until one has distinct roots."""
    for n in count(1):
        k = (n + 3) // 2
        if n % 2:
            moved = _move_until(curve, p, (1, 1, k + 1, k + 1, 2 * k + 1), t=p**k)
        else:
            moved = _move_until(curve, p, (1, 1, k + 1, k + 2, 2 * k + 2), r=p**k)
        if moved is None:
            break
        curve = moved
    return curve, 5 + n
