"""Tokens, the prompt, and reading a stack from relays: `Preisach/Spec/Machines/Encoding.lean`.

The control state is the Turing machine's state with the scanned symbol, and two stacks hold the
tape on either side. A symbol's code counts from 1, and 0 stands for an empty stack.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from attnproof.preisach.machines.machine import Names

TOPS, PHASE, HALT = 0, 1, 2
SIGNALS, SCALES = (3, 4), (5, 6)
FIRST_STATE = 7

#: The coordinates that are not zero.
Token = dict[int, Fraction]
#: A number means to push the symbol of that code.
Op = int | Literal["keep", "pop"]


@dataclass(frozen=True)
class Encoding:
    names: Names

    @property
    def symbols(self) -> int:
        return len(self.names.symbols)

    @property
    def controls(self) -> int:
        return len(self.names.states) * self.symbols

    @property
    def width(self) -> int:
        return FIRST_STATE + self.controls

    @property
    def hidden(self) -> int:
        """The MLP's width: four units for each phase, control state and pair of stack tops."""
        return 8 * self.controls * (self.symbols + 1) ** 2

    @property
    def base(self) -> int:
        return 2 * self.symbols + 1

    def code(self, symbol: str) -> int:
        return self.names.symbols.index(symbol) + 1

    def symbol(self, code: int) -> str:
        """Beyond the end of a stack the tape is blank."""
        return self.names.symbols[code - 1] if code else self.names.blank

    def control(self, state: str, scanned: str) -> int:
        return self.names.states.index(state) * self.symbols + self.code(scanned) - 1

    def state_and_scanned(self, control: int) -> tuple[str, str]:
        state, scanned = divmod(control, self.symbols)
        return self.names.states[state], self.names.symbols[scanned]

    def acting(
        self, control: int, ops: Sequence[Op], tops: Sequence[int], scales: Sequence[Fraction]
    ) -> Token:
        """The first token of a step."""
        token = {PHASE: Fraction(1), FIRST_STATE + control: Fraction(1)}
        for side, (op, top, scale) in enumerate(zip(ops, tops, scales, strict=True)):
            if isinstance(op, int):
                scale /= self.base
                signal = (self.symbols + op - top) * scale
            else:
                scale *= self.base if op == "pop" and top else 1
                signal = -scale
            token[SIGNALS[side]], token[SCALES[side]] = signal, scale
        return token

    def resting(self, control: int, scales: Sequence[Fraction]) -> Token:
        token = {FIRST_STATE + control: Fraction(1)}
        for side, scale in enumerate(scales):
            token[SIGNALS[side]], token[SCALES[side]] = -scale, scale
        return token

    def prompt(self, word: Sequence[str]) -> list[Token]:
        """The first symbol goes into the control state, and the rest on the right stack."""
        control = self.control(self.names.start, word[0] if word else self.names.blank)
        scales, top = [Fraction(1), Fraction(1)], 0
        tokens = [self.resting(control, scales)]
        for code in map(self.code, reversed(word[1:])):
            tokens.append(self.acting(control, ("keep", code), (0, top), scales))
            scales, top = [tokens[-1][slot] for slot in SCALES], code
            tokens.append(self.resting(control, scales))
        return tokens

    def read_stack(self, levels: Iterable[Sequence[bool]]) -> tuple[str, ...]:
        """The stack, top first, from how many relays of each level are on."""
        codes = [0]
        for on in filter(None, map(sum, levels)):
            codes.append(codes[-1] + on - self.symbols)
        return tuple(map(self.symbol, reversed(codes[1:])))
