"""Traces at large primes, from the order of a point, in about p^(1/4) additions each.

This is Shanks's baby-step giant-step search with Mestre's use of the quadratic twist: for p > 457,
the curve or its twist has a point whose order has just one multiple within Hasse's bound.
"""

import math

import numpy as np

from attnproof.jit import compiled
from attnproof.rank.curve import Curve
from attnproof.rank.primes import Integers

# Ctrl-C is heard only between two calls of compiled code.
_PRIMES_A_CALL = 4_096
# The x of the point at infinity. Its y is 0, so that it is its own negative.
_INFINITY = -1


def large_prime_traces(curve: Curve, primes: Integers) -> Integers:
    """p less the number of affine points of this equation, for primes from 461 to 2³⁰."""
    c4, c6 = curve.c_invariants
    found = []
    for part in np.array_split(primes, math.ceil(len(primes) / _PRIMES_A_CALL)):
        a, b = (np.array([c % p for p in part.tolist()]) for c in (-27 * c4, -54 * c6))
        found.append(_traces(a, b, part))
    return np.concatenate(found)


@compiled
def _traces(a: Integers, b: Integers, primes: Integers) -> Integers:
    found = np.empty(len(primes), np.int64)
    # Row j is j times a point. It is made here once, since each search overwrites it.
    babies = np.empty((_baby_steps(primes[-1]) + 1, 2), np.int64)
    for i in range(len(primes)):
        found[i] = _trace(a[i], b[i], primes[i], babies)
    return found


@compiled
def _baby_steps(p: int) -> int:
    return int(math.sqrt(2 * math.sqrt(p)))


@compiled
def _trace(a: int, b: int, p: int, babies: Integers) -> int:
    """The trace a_p of the curve y² = x³ + a x + b."""
    if (4 * (a * a % p) * a + 27 * (b * b % p)) % p == 0:
        # A node is split if 6b is a square. At a cusp b is 0, and so is the trace.
        return _legendre(6 * b % p, p)
    for x in range(p):
        d = ((x * x + a) % p * x + b) % p
        if d:
            # The twist by d has the point (x d, d²), so no square root is needed.
            square = d * d % p
            count, order = _group_orders((x * d % p, square), a * square % p, p, babies)
            if count == 1:
                return _legendre(d, p) * (p + 1 - order)
    raise AssertionError("Mestre's theorem needs a prime above 457")


@compiled
def _group_orders(point: tuple[int, int], a: int, p: int, babies: Integers) -> tuple[int, int]:
    """How many numbers within Hasse's bound send the point to infinity, and one of them."""
    reach, steps = int(2 * math.sqrt(p)), _baby_steps(p)
    baby = (_INFINITY, 0)
    for j in range(steps + 1):
        babies[j, 0], babies[j, 1] = baby
        baby = _add(baby, point, a, p)
    stride = _add(baby, (babies[steps, 0], babies[steps, 1]), a, p)
    low, high, width = p + 1 - reach, p + 1 + reach, 2 * steps + 1
    first = (low + steps) // width
    giant = _times(first, stride, a, p)
    count = order = 0
    for centre in range(first * width, high + steps + 1, width):
        x, y = giant
        for j in range(steps + 1):
            if babies[j, 0] == x:
                if y == babies[j, 1] and low <= centre - j <= high:
                    count, order = count + 1, centre - j
                if j and (y + babies[j, 1]) % p == 0 and low <= centre + j <= high:
                    count, order = count + 1, centre + j
        giant = _add(giant, stride, a, p)
    return count, order


@compiled
def _add(first: tuple[int, int], second: tuple[int, int], a: int, p: int) -> tuple[int, int]:
    (x1, y1), (x2, y2) = first, second
    if x1 == _INFINITY:
        return second
    if x2 == _INFINITY:
        return first
    if x1 != x2:
        slope = (y2 - y1) * _inverse((x2 - x1) % p, p) % p
    elif (y1 + y2) % p:
        slope = (3 * x1 * x1 + a) % p * _inverse(2 * y1 % p, p) % p
    else:
        return _INFINITY, 0
    x = (slope * slope - x1 - x2) % p
    return x, (slope * (x1 - x) - y1) % p


@compiled
def _times(n: int, point: tuple[int, int], a: int, p: int) -> tuple[int, int]:
    total = (_INFINITY, 0)
    while n:
        if n & 1:
            total = _add(total, point, a, p)
        point, n = _add(point, point, a, p), n >> 1
    return total


@compiled
def _inverse(x: int, p: int) -> int:
    """The modular inverse, by Euclid's algorithm. The result may be negative."""
    factor, previous = 1, 0
    while x > 1:
        # Dividing floats is exact enough below 2³⁰, and faster than dividing integers.
        quotient = int(p / x)
        x, p = p - quotient * x, x
        factor, previous = previous - quotient * factor, factor
    return factor


@compiled
def _legendre(x: int, p: int) -> int:
    power, exponent = 1, (p - 1) // 2
    while exponent:
        if exponent & 1:
            power = power * x % p
        x, exponent = x * x % p, exponent >> 1
    return power if power < 2 else -1
