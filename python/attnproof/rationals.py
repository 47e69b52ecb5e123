"""Numbers as certificates and compiled models hold them."""

import math
from decimal import Decimal
from fractions import Fraction
from typing import Any

from attnproof.errors import CheckFailed


def exact(value: float | Fraction) -> str:
    """The number as "n/d". A float becomes the rational that it is."""
    if isinstance(value, float) and not math.isfinite(value):
        raise CheckFailed(f"cannot certify the value {value}")
    # str(int) stops at 4,300 digits, and Decimal does not.
    return "/".join(format(Decimal(part), "f") for part in value.as_integer_ratio())


def exact_nested(values: Any) -> Any:
    """`exact` over nested lists."""
    return [exact_nested(v) for v in values] if isinstance(values, list) else exact(values)


def parse_exact(text: str) -> Fraction:
    """The inverse of `exact`."""
    numerator, slash, denominator = text.partition("/")
    return Fraction(int(Decimal(numerator)), int(Decimal(denominator)) if slash else 1)
