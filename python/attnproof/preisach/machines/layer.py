"""Heads with infinitely many relays, and a ReLU MLP, evaluated exactly. They know no machine."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

#: The coordinates that are not zero.
Vector = Mapping[int, Fraction]


class Relay(NamedTuple):
    alpha: Fraction
    beta: Fraction
    weight: int


@dataclass(frozen=True)
class Head:
    input: Vector
    bias: Fraction
    #: The first level. Each further one has the same weights, and thresholds `ratio` times as big.
    relays: tuple[Relay, ...]
    ratio: Fraction
    output: Vector

    def signal(self, token: Vector) -> Fraction:
        return sum((w * token.get(slot, 0) for slot, w in self.input.items()), self.bias)


class Relays:
    """The states of all of a head's relays.

    The thresholds close in on 0 from both sides, so a signal switches every relay of every level
    beyond some depth. Those levels are not stored. Whether on or off, each adds 0 to the sum.
    """

    def __init__(self, head: Head) -> None:
        self._head = head
        alphas, betas, weights = zip(*head.relays, strict=True)
        if not (max(betas) < 0 < min(alphas) and 0 < head.ratio < 1 and sum(weights) == 0):
            raise ValueError("levels must close in on 0 from both sides, and weigh 0 in all")
        self._all_switch = min(betas), max(alphas)
        self._some_switch = max(betas), min(alphas)
        self._beyond = False
        self.levels: list[list[bool]] = []
        #: The total weight of the relays that are on.
        self.value = 0

    def feed(self, signal: Fraction) -> None:
        if signal == 0:
            return

        def outside(bounds: tuple[Fraction, Fraction], depth: int) -> bool:
            return not bounds[0] < signal / self._head.ratio**depth < bounds[1]

        while not outside(self._all_switch, len(self.levels)):
            self.levels.append([self._beyond] * len(self._head.relays))
        self._beyond = signal > 0
        depth = len(self.levels) - 1
        while depth >= 0 and outside(self._some_switch, depth):
            self._switch(self.levels[depth], signal / self._head.ratio**depth)
            depth -= 1
        while self.levels and all(on == self._beyond for on in self.levels[-1]):
            self.levels.pop()

    def _switch(self, states: list[bool], signal: Fraction) -> None:
        for j, (alpha, beta, weight) in enumerate(self._head.relays):
            on = signal >= alpha or (states[j] and signal > beta)
            self.value += weight * (on - states[j])
            states[j] = on


@dataclass(frozen=True)
class MLP:
    """W₂ relu(W₁ x + b₁) + b₂."""

    w1: Sequence[Sequence[int]]
    b1: Sequence[int]
    w2: Sequence[Vector]
    b2: Sequence[int]

    @cached_property
    def _columns(self) -> list[tuple[int, ...]]:
        return list(zip(*self.w1, strict=True))

    @cached_property
    def _rows(self) -> list[tuple[dict[int, int], int]]:
        return [_over_one_denominator(row) for row in self.w2]

    def __call__(self, x: Vector) -> dict[int, Fraction]:
        # Integers are many times faster than fractions.
        numerators, unit = _over_one_denominator(x)
        hidden = [b * unit for b in self.b1]
        for slot, value in numerators.items():
            hidden = [h + w * value for h, w in zip(hidden, self._columns[slot], strict=True)]
        hidden = [h if h > 0 else 0 for h in hidden]
        return {
            slot: Fraction(total, unit * denominator)
            for slot, ((row, denominator), b) in enumerate(zip(self._rows, self.b2, strict=True))
            if (total := sum(w * hidden[u] for u, w in row.items()) + b * unit * denominator)
        }


def _over_one_denominator(x: Vector) -> tuple[dict[int, int], int]:
    common = math.lcm(*(value.denominator for value in x.values()))
    return {i: v.numerator * (common // v.denominator) for i, v in x.items() if v}, common
