"""Minimal models and conductors, by Tate's algorithm."""

import math
from functools import cache
from itertools import count, product

from attnproof.rank.curve import Curve

#: Conductors are found by trial division up to here.
FACTOR_BOUND = 500_000


@cache
def primes_up_to(n: int) -> tuple[int, ...]:
    sieve = bytearray([0, 0]) + bytearray([1]) * (n - 1)
    for p in range(2, math.isqrt(n) + 1):
        if sieve[p]:
            sieve[p * p :: p] = bytes(len(range(p * p, n + 1, p)))
    return tuple(p for p in range(n + 1) if sieve[p])


def valuation(n: int, p: int) -> int:
    """How often p divides n, which is not 0."""
    times = 0
    while n % p == 0:
        n, times = n // p, times + 1
    return times


def minimal_model(curve: Curve, bound: int) -> Curve:
    """An equation of the same curve that is minimal at every prime up to `bound`."""
    discriminant = curve.discriminant
    for p in primes_up_to(bound):
        if discriminant % p == 0 and discriminant % p**12 == 0:
            curve = reduce_at(curve, p)[0]
    return curve


def conductor(curve: Curve) -> int | None:
    """None if a bad prime is above `FACTOR_BOUND`, and so the conductor too."""
    found, rest = 1, abs(curve.discriminant)
    for p in primes_up_to(FACTOR_BOUND):
        if p * p > rest:
            # What is left is 1, or a prime that divides the discriminant once.
            return found * rest
        if rest % p == 0:
            rest //= p ** valuation(rest, p)
            found *= p ** reduce_at(curve, p)[1]
    c4, c6 = curve.c_invariants
    only_scaled = _is_twelfth_power(rest) and c4**3 % rest == 0 and c6 * c6 % rest == 0
    return found if only_scaled else None


def _is_twelfth_power(n: int) -> bool:
    root = 0
    for bit in reversed(range(n.bit_length() // 12 + 1)):
        if (root | 1 << bit) ** 12 <= n:
            root |= 1 << bit
    return root**12 == n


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
