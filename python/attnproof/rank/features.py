"""What is made of a curve's traces: the models' input, and the Mestre-Nagao sum."""

from functools import cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from attnproof.errors import InputError
from attnproof.rank.primes import sieve


def normalise(a: ArrayLike) -> NDArray[np.float32]:
    """What the models read: a_n / (2 √n) for the traces `a`, from (..., B) to the same shape.

    The last axis is a_1 .. a_B. Raises InputError for what cannot be such traces, as when they are
    normalised already.
    """
    values = _as_traces(a)
    scale = 2 * np.sqrt(np.arange(1, values.shape[-1] + 1))
    return np.asarray(values / scale, dtype=np.float32)


def mestre_nagao(a: ArrayLike) -> NDArray[np.float64]:
    """The Mestre-Nagao sum of the traces `a`, from a_1 .. a_B of shape (..., B) to (...).

    It is the sum of a_p log p / p over the primes up to B, divided by log B, and tends to be lower
    at higher rank. Raises InputError for what cannot be such traces, and if B is 1.
    """
    values = _as_traces(a)
    bound = values.shape[-1]
    if bound < 2:
        raise InputError("the Mestre-Nagao sum needs at least a_1 and a_2")
    p = sieve(bound)
    return np.asarray(values[..., p - 1] @ (np.log(p) / p) / np.log(bound))


@cache
def normalised_bounds(count: int) -> NDArray[np.float64]:
    """By Hasse's theorem, |a_n| / (2 √n) is at most half the number of divisors of n."""
    bounds = np.zeros(count)
    for divisor in range(1, count + 1):
        bounds[divisor - 1 :: divisor] += 0.5
    return bounds


def _as_traces(a: ArrayLike) -> NDArray[np.float64]:
    wanted = "the traces must be a_1, a_2, ... along the last axis, as rank.traces gives them"
    try:
        values = np.asarray(a, dtype=np.float64)
    except (TypeError, ValueError):
        raise InputError(f"{wanted}; these are not numbers in rows of one length") from None
    if values.ndim == 0 or values.shape[-1] == 0:
        raise InputError(f"{wanted}; got the shape {values.shape}")
    if np.ma.is_masked(a) or not np.isfinite(values).all():
        raise InputError(f"{wanted}; some of these are missing or infinite")
    if (values != values.round()).any():
        raise InputError(f"{wanted}; these are not integers. Are they normalised already?")
    if (values[..., 0] != 1).any():
        raise InputError(f"{wanted}; a_1 is always 1, and these start otherwise")
    return values
