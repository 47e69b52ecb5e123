"""Finding variables and states by the names that people's tables give them."""

from collections.abc import Callable, Sequence
from functools import lru_cache

from attnproof.bp.network import UNOBSERVED, Network, truth_state
from attnproof.tables import as_text, folded, is_missing, parse_number
from attnproof.tables.cells import MARKS


class Names:
    """Finds a name as written, or else the only one that differs in letter case or spacing, or
    that is the same number."""

    def __init__(self, names: Sequence[str]) -> None:
        self.exact = {name: index for index, name in enumerate(names)}
        self.loose: dict[str | float, int | None] = {}
        for index, name in enumerate(names):
            key = folded(name) if (value := parse_number(name)) is None else value
            self.loose[key] = None if key in self.loose else index

    def find(self, text: str, decimal: str = "point") -> int | None:
        if text in self.exact:
            return self.exact[text]
        value = parse_number(text, decimal)
        return self.loose.get(folded(text) if value is None else value)


def state_reader(network: Network, name: str, decimal: str | None) -> Callable[[str], int | str]:
    """A function from a cell to the index of a state of `name`, or to a message if it is none."""
    states = Names(network.variables[name])
    # As our own CSV files write them.
    states.exact = {as_text(state): index for state, index in states.exact.items()} | states.exact

    @lru_cache(maxsize=256)
    def state_in(cell: str) -> int | str:
        if cell in states.exact:
            return states.exact[cell]
        marks = [decimal] if decimal else [m for m in MARKS if parse_number(cell, m) is not None]
        if len({parse_number(cell, mark) for mark in marks}) > 1:
            return f"ambiguous state {cell!r} of {name}: pass --decimal point or --decimal comma"
        state = states.find(cell, *marks[:1])
        if state is None:
            state = truth_state(network.variables[name], cell)
        if not is_missing(cell):
            return f"unknown state {cell!r} of {name}" if state is None else state
        if state is None:
            return UNOBSERVED
        return f"ambiguous state {cell!r} of {name}: it may also mean that there is no value"

    return state_in
