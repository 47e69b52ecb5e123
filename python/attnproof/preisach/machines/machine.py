"""A Turing machine on a tape that is infinite both ways."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from attnproof.errors import InputError, unknown

MAX_WORD = 1_000

Move = Literal["L", "S", "R"]


class Rule(NamedTuple):
    write: str
    move: Move
    next: str


@dataclass(frozen=True)
class Names:
    """All of a machine but its rules: enough to write a prompt and to read the result."""

    states: tuple[str, ...]
    symbols: tuple[str, ...]
    start: str
    blank: str

    @property
    def separator(self) -> str:
        """What stands between the symbols of a written word."""
        return "" if all(len(symbol) == 1 for symbol in self.symbols) else " "

    def word(self, written: str | Sequence[str]) -> tuple[str, ...]:
        """The symbols of an input. A string needs spaces only if some symbol has a longer name."""
        if isinstance(written, str):
            written = written.split() if self.separator else "".join(written.split())
        if len(written) > MAX_WORD:
            raise InputError(f"the input has {len(written):,} symbols; the limit is {MAX_WORD:,}")
        for position, symbol in enumerate(written, 1):
            if symbol not in self.symbols:
                hint = " Put spaces between the symbols." if self.separator else ""
                cause = unknown("symbol", symbol, self.symbols)
                raise InputError(f"the input, at position {position}: {cause}{hint}")
        return tuple(written)


@dataclass(frozen=True)
class Machine:
    names: Names
    #: By state and scanned symbol. Where there is no rule, the machine halts.
    rules: Mapping[tuple[str, str], Rule]
