"""A conditional table that keeps the decimals of its file, and makes fractions only on request.

Half a million fractions take seconds to make, and most questions need only floats.
"""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from typing import overload

import numpy as np
from numpy.typing import NDArray


class DecimalTable(Sequence[Fraction]):
    """Behaves as the tuple of its entries. Each row is divided by its exact sum.

    `text` has the numbers in the table's order, with commas between them, and `written` has their
    floats, (rows, width). None may be so small that its float is subnormal.
    """

    def __init__(self, text: str, written: NDArray[np.float64]) -> None:
        self._text, self._width = text, written.shape[1]
        self.floats: NDArray[np.float64] = (written / written.sum(1, keepdims=True)).ravel()
        #: A float's number is rounded once, and once more in the division. Its row's sum is rounded
        #: `width` times, and each of those counts twice, since it is divided by.
        self.roundings = 2 * self._width + 2

    @cached_property
    def _exact(self) -> tuple[Fraction, ...]:
        numbers, width = self._text.split(","), self._width
        rows: dict[tuple[str, ...], list[Fraction]] = {}
        entries: list[Fraction] = []
        for start in range(0, len(numbers), width):
            if (written := tuple(numbers[start : start + width])) not in rows:
                row = [Fraction(Decimal(number)) for number in written]
                rows[written] = (
                    row if (total := sum(row)) == 1 else [entry / total for entry in row]
                )
            entries += rows[written]
        return tuple(entries)

    def __len__(self) -> int:
        return len(self.floats)

    @overload
    def __getitem__(self, index: int) -> Fraction: ...
    @overload
    def __getitem__(self, index: slice) -> tuple[Fraction, ...]: ...
    def __getitem__(self, index: int | slice) -> Fraction | tuple[Fraction, ...]:
        return self._exact[index]

    def __iter__(self) -> Iterator[Fraction]:
        return iter(self._exact)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, tuple | DecimalTable) and self._exact == tuple(other)

    def __hash__(self) -> int:
        return hash(self._exact)

    def __repr__(self) -> str:
        return repr(self._exact)
