"""The tableau of LTL: what a set of formulas asks of this step, and what it leaves to the next.

A *move* is one integer with four fields of bits: the symbols that are true now, those that are
false, and for each obligation whether it passes to the next step and whether it is an until that
is put off. So `|` joins two moves, and a move that is a subset of another makes that one needless.
"""

from collections.abc import Iterable

from attnproof.symbols.logic.polish import ARITY, SYMBOLS, TooLarge

MAX_WORK = 20_000_000

_WIDTH = len(SYMBOLS)
_LETTERS = (1 << _WIDTH) - 1
_LITERALS = (1 << 2 * _WIDTH) - 1

#: A formula's number, and whether it is to be true.
Goal = tuple[int, bool]


class Tableau:
    def __init__(self) -> None:
        self._nodes: list[tuple[str, tuple[int, ...]]] = []
        self._numbers: dict[tuple[str, tuple[int, ...]], int] = {}
        self._bits: dict[Goal, int] = {}
        self._moves: dict[Goal, list[int]] = {}
        self._state_moves: dict[int, list[int]] = {}
        #: The bits of all obligations. The bit above each says that it is put off.
        self._obligations = 0
        self._work = 0

    def add(self, formula: str) -> int:
        """Equal subformulas get one number."""
        stack: list[int] = []
        for token in reversed(formula):
            node = token, tuple(stack.pop() for _ in range(ARITY.get(token, 0)))
            if node not in self._numbers:
                self._numbers[node] = len(self._nodes)
                self._nodes.append(node)
            stack.append(self._numbers[node])
        return stack[0]

    def obligation(self, number: int, holds: bool) -> int:
        """The state in which just this is asked."""
        while self._nodes[number][0] == "!":
            number, holds = self._nodes[number][1][0], not holds
        if self._nodes[number][0] == "01"[holds]:
            return 0
        bit = self._bits.setdefault((number, holds), 1 << 2 * (_WIDTH + len(self._bits)))
        self._obligations |= bit
        return bit

    def successor(self, move: int) -> int:
        return move & self._obligations

    def put_off(self, move: int) -> int:
        return move & self._obligations << 1

    def moves_from(self, state: int) -> list[int]:
        if state not in self._state_moves:
            moves = [0]
            for goal in [goal for goal, bit in self._bits.items() if bit & state]:
                moves = self.both(moves, self.moves(*goal))
            self._state_moves[state] = moves
        return self._state_moves[state]

    def moves(self, number: int, holds: bool) -> list[int]:
        if (number, holds) not in self._moves:
            self._moves[number, holds] = self._expand(number, holds)
        return self._moves[number, holds]

    def _expand(self, number: int, holds: bool) -> list[int]:
        token, operands = self._nodes[number]
        if token in SYMBOLS:
            return [1 << SYMBOLS.index(token) + _WIDTH * (not holds)]
        if token in "01":
            return [0] if token == "01"[holds] else []
        if token == "!":
            return self.moves(operands[0], not holds)
        if token == "X":
            return [self.obligation(operands[0], holds)]
        first, second = operands
        if token in "=^":
            same = holds == (token == "=")
            return self.least(
                move
                for value in (True, False)
                for move in self.both(self.moves(first, value), self.moves(second, value == same))
            )
        left, right = self.moves(first, holds), self.moves(second, holds)
        if token == "U":
            again = self.obligation(number, holds)
            if holds:
                return self.least(right + self.both(left, [again | again << 1]))
            return self.both(right, [*left, again])
        return self.both(left, right) if holds == (token == "&") else self.least(left + right)

    def both(self, first: list[int], second: list[int]) -> list[int]:
        self.spend(len(first) * len(second))
        joined = (a | b for a in first for b in second)
        return self.least(move for move in joined if not move & move >> _WIDTH & _LETTERS)

    def least(self, moves: Iterable[int]) -> list[int]:
        """The moves that no other makes needless, those that ask least first."""
        kept: list[int] = []
        for move in sorted(dict.fromkeys(moves), key=int.bit_count):
            self.spend(len(kept))
            if all(other & move != other for other in kept):
                kept.append(move)
        return kept

    def spend(self, work: int) -> None:
        self._work += work
        if self._work > MAX_WORK:
            raise TooLarge(
                f"the formula is too hard: its tableau passes the limit of {MAX_WORK:,} steps"
            )


def without_literals(move: int) -> int:
    return move & ~_LITERALS


def step_of(move: int, order: str) -> str:
    """The move's literals as a formula."""
    literals = [
        sign + symbol
        for symbol in order
        for sign, shift in (("", 0), ("!", _WIDTH))
        if move >> SYMBOLS.index(symbol) + shift & 1
    ]
    return "".join(f"&{literal}" for literal in literals[:-1]) + (literals or ["1"])[-1]
