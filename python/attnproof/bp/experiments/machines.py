"""Five Turing machines on binary numbers, most significant bit first. Each of them halts."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

BLANK, CELLS, HALT = 2, 16, "halt"
LEFT, STAY, RIGHT = -1, 0, 1


class Configuration(NamedTuple):
    tape: tuple[int, ...]
    head: int
    state: str


@dataclass(frozen=True)
class Machine:
    #: (state, symbol) -> (symbol, move, state). The first rule's state is the start.
    rules: dict[tuple[str, int], tuple[int, int, str]]

    @property
    def states(self) -> list[str]:
        return [*dict.fromkeys(state for state, _ in self.rules), HALT]

    def step(self, now: Configuration) -> Configuration:
        symbol, move, state = self.rules[now.state, now.tape[now.head]]
        tape = (*now.tape[: now.head], symbol, *now.tape[now.head + 1 :])
        return Configuration(tape, now.head + move, state)

    def run(self, number: int) -> Iterator[Configuration]:
        """Every configuration, the halted one included. Cell 0 is left free for a carry."""
        bits = [int(bit) for bit in f"{number:04b}"]
        now = Configuration((BLANK, *bits, *[BLANK] * (CELLS - 1 - len(bits))), 1, self.states[0])
        yield now
        while now.state != HALT:
            now = self.step(now)
            yield now


def _scan_then(state: str) -> dict[tuple[str, int], tuple[int, int, str]]:
    passing = {("scan", bit): (bit, RIGHT, "scan") for bit in (0, 1)}
    return passing | {("scan", BLANK): (BLANK, LEFT, state)}


def _shift(move: int) -> dict[tuple[str, int], tuple[int, int, str]]:
    rules = {
        (f"hold {held}", bit): (held, move, f"hold {bit}") for held in (0, 1) for bit in (0, 1)
    }
    return rules | {(f"hold {held}", BLANK): (BLANK, STAY, HALT) for held in (0, 1)}


# All but `increment` keep the number's width, so 0 - 1 wraps and a left shift drops the top bit.
MACHINES = {
    "increment": Machine(
        _scan_then("carry")
        | {
            ("carry", 1): (0, LEFT, "carry"),
            ("carry", 0): (1, STAY, HALT),
            ("carry", BLANK): (1, STAY, HALT),
        }
    ),
    "decrement": Machine(
        _scan_then("borrow")
        | {
            ("borrow", 0): (1, LEFT, "borrow"),
            ("borrow", 1): (0, STAY, HALT),
            ("borrow", BLANK): (BLANK, STAY, HALT),
        }
    ),
    "complement": Machine(
        {
            ("flip", 0): (1, RIGHT, "flip"),
            ("flip", 1): (0, RIGHT, "flip"),
            ("flip", BLANK): (BLANK, STAY, HALT),
        }
    ),
    "left-shift": Machine(_scan_then("hold 0") | _shift(LEFT)),
    "right-shift": Machine(_shift(RIGHT)),
}
