"""The little number theory of the integers that curves need."""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]


def sieve(n: int) -> Integers:
    """The primes up to n."""
    is_prime = np.arange(n + 1, dtype=np.int32) >= 2
    for p in range(2, math.isqrt(n) + 1):
        if is_prime[p]:
            is_prime[p * p :: p] = False
    return np.flatnonzero(is_prime)


@lru_cache(maxsize=16)
def primes_up_to(n: int) -> tuple[int, ...]:
    """The primes up to n as Python's integers, which do not overflow as numpy's do."""
    return tuple(sieve(n).tolist())


def valuation(n: int, p: int) -> int:
    """How often p divides n, which is not 0."""
    if n % p:
        return 0
    even = 2 * valuation(n, p * p)
    return even if n % p ** (even + 1) else even + 1


def exact_root(n: int, k: int) -> int | None:
    """The integer whose k-th power is the positive n, if there is one. By Newton's method."""
    root: int = 1 << -(-n.bit_length() // k)
    while (lower := ((k - 1) * root + n // root ** (k - 1)) // k) < root:
        root = lower
    return root if root**k == n else None
