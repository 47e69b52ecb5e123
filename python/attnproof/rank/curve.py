"""Weierstrass equations over the integers."""

import operator
import re
import unicodedata
from collections.abc import Iterable, Mapping, Set
from typing import NamedTuple, SupportsIndex

from attnproof.errors import InputError

MAX_DIGITS = 1_000

_LIMIT = 10**MAX_DIGITS
_FORMS = "[a1,a2,a3,a4,a6] or [a4,a6]"


class Curve(NamedTuple):
    """The equation y² + `a1` xy + `a3` y = x³ + `a2` x² + `a4` x + `a6`, over the integers.

    It checks nothing. `as_curve` makes one that is an elliptic curve.
    """

    a1: int
    a2: int
    a3: int
    a4: int
    a6: int

    def __str__(self) -> str:
        return f"[{','.join(map(str, self))}]"

    @property
    def b_invariants(self) -> tuple[int, int, int, int]:
        """b2, b4, b6 and b8."""
        a1, a2, a3, a4, a6 = self
        b2, b4, b6 = a1 * a1 + 4 * a2, a1 * a3 + 2 * a4, a3 * a3 + 4 * a6
        return b2, b4, b6, (b2 * b6 - b4 * b4) // 4

    @property
    def c_invariants(self) -> tuple[int, int]:
        """c4 and c6."""
        b2, b4, b6, _ = self.b_invariants
        return b2 * b2 - 24 * b4, -(b2**3) + 36 * b2 * b4 - 216 * b6

    @property
    def discriminant(self) -> int:
        c4, c6 = self.c_invariants
        return (c4**3 - c6 * c6) // 1728

    def moved(self, r: int = 0, s: int = 0, t: int = 0) -> "Curve":
        """The same curve after x → x + `r` and y → y + `s` x + `t`."""
        a1, a2, a3, a4, a6 = self
        return Curve(
            a1 + 2 * s,
            a2 - s * a1 + 3 * r - s * s,
            a3 + r * a1 + 2 * t,
            a4 - s * a3 + 2 * r * a2 - (t + r * s) * a1 + 3 * r * r - 2 * s * t,
            a6 + r * a4 + r * r * a2 + r**3 - t * a3 - t * t - r * t * a1,
        )


def as_curve(coefficients: Iterable[SupportsIndex]) -> Curve:
    """The elliptic curve with the `coefficients` [a1, a2, a3, a4, a6], or [a4, a6].

    Raises InputError unless they are integers in a fixed order, and the curve is not singular.
    """
    # These can be iterated too, but not as coefficients.
    if isinstance(coefficients, Set | Mapping | bytes | bytearray):
        raise InputError(f"a curve is a list, {_FORMS}, not a {type(coefficients).__name__}")
    try:
        values = [operator.index(value) for value in coefficients]
    except TypeError:
        raise InputError(f"a curve is a list of integers, {_FORMS}") from None
    if len(values) not in (2, 5):
        raise InputError(f"a curve has 5 or 2 coefficients, {_FORMS}; got {len(values)}")
    if any(abs(value) >= _LIMIT for value in values):
        raise InputError(f"a coefficient has more than the limit of {MAX_DIGITS:,} digits")
    curve = Curve(*[0] * (5 - len(values)), *values)
    if curve.discriminant == 0:
        raise InputError(f"{curve} is singular: its discriminant is 0, so it is no elliptic curve")
    return curve


def parse_curve(text: str) -> Curve:
    """`[0,-1,1,0,0]`, with any brackets or none, and commas, semicolons or spaces between."""
    # Unicode's normal form would turn 10² into 102.
    if any(c.isdigit() and not c.isdecimal() for c in text):
        raise InputError(f"{text[:60]!r} has a power or an index. Write out all digits.")
    plain = unicodedata.normalize("NFKC", text).replace("−", "-").strip()
    if plain[:1] + plain[-1:] in ("[]", "()", "{}"):
        plain = plain[1:-1].strip()
    # Beside commas a space is no separator: it may group the thousands of one coefficient.
    parts = re.split(r"\s*[,;]\s*" if re.search("[,;]", plain) else r"(?<![+\-\s])\s+", plain)
    for place, part in enumerate(parts, 1):
        if len(part) > MAX_DIGITS + 2:
            raise InputError(f"coefficient {place} has more than {MAX_DIGITS:,} digits")
        if not re.fullmatch(r"[+-]?\s*[0-9]+(\.0*)?", part):
            raise InputError(
                f"coefficient {place} of {text[:60]!r} is {part[:20]!r}, not an integer. "
                f"Write {_FORMS}."
            )
    return as_curve(int("".join(part.split()).partition(".")[0]) for part in parts)
