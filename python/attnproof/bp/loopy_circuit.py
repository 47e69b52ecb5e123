"""One round of sum-product as a circuit whose last gates feed its first.

Every path around the cycle has the same length, so `depth` passes of the layer are one round.
"""

import itertools
import math
from collections.abc import Sequence

import numpy as np

from attnproof.bp.circuit import ZERO, Circuit, Kind, leaves_of, sorted_by_depth
from attnproof.bp.network import Network

Edge = tuple[int, int]


class _Pipeline:
    """Gates whose operands all lie exactly one stage earlier, or are leaves."""

    def __init__(self, leaves: int) -> None:
        """Starts with `leaves` leaves, of which the last must hold 1."""
        self.leaves, self.one = leaves, leaves - 1
        self.gates = [(Kind.LEAF, i, i) for i in range(self.leaves)]
        self.stage = [0] * self.leaves
        self.delayed: dict[int, int] = {}

    def add(self, kind: Kind, a: int, b: int, stage: int) -> int:
        self.gates.append((kind, a, b))
        self.stage.append(stage)
        return len(self.gates) - 1

    def at(self, token: int, stage: int) -> int:
        """The token's number at a later stage, carried there by products with 1."""
        while token >= self.leaves and self.stage[token] < stage:
            if token not in self.delayed:
                self.delayed[token] = self.add(Kind.PRODUCT, token, self.one, self.stage[token] + 1)
            token = self.delayed[token]
        return token

    def gate(self, kind: Kind, a: int, b: int) -> int:
        if kind == Kind.PRODUCT and self.one in (a, b):
            return b if a == self.one else a
        stage = max(self.stage[a], self.stage[b])
        return self.add(kind, self.at(a, stage), self.at(b, stage), stage + 1)

    def fold(self, kind: Kind, tokens: Sequence[int]) -> int:
        if len(tokens) < 2:
            return tokens[0] if tokens else (self.one if kind == Kind.PRODUCT else ZERO)
        half = len(tokens) // 2
        return self.gate(kind, self.fold(kind, tokens[:half]), self.fold(kind, tokens[half:]))

    def all_but_one(self, tokens: Sequence[int], start: int) -> list[int]:
        """For each token, `start` times the product of the others."""
        if len(tokens) < 2:
            return [start] * len(tokens)
        left, right = tokens[: len(tokens) // 2], tokens[len(tokens) // 2 :]
        return [
            product
            for own, other in ((left, right), (right, left))
            for product in self.all_but_one(
                own, self.gate(Kind.PRODUCT, start, self.fold(Kind.PRODUCT, other))
            )
        ]


def build_loopy_circuit(network: Network, damping: float) -> tuple[Circuit, list[int]]:
    """The circuit, and the tokens of the factor-to-variable messages, which must start at 1."""
    logs, entries = leaves_of(network)
    fresh, kept = len(logs), len(logs) + 1
    logs += [math.log(1 - damping), math.log(damping or 1), 0.0]
    pipeline = _Pipeline(len(logs))
    messages = {
        (index, v): [pipeline.add(Kind.PRODUCT, ZERO, ZERO, 0) for _ in range(network.sizes[v])]
        for index, factor in enumerate(network.factors)
        for v in factor.scope
    }
    to_factor, beliefs = _variables_speak(pipeline, network, messages)
    updates = {}
    for edge, terms in _factors_speak(pipeline, network, entries, to_factor).items():
        # Without the quotient, the logs would grow exponentially and lose their precision.
        total = pipeline.fold(Kind.SUM, terms)
        for old, term in zip(messages[edge], terms, strict=True):
            new = pipeline.gate(Kind.QUOTIENT, term, total)
            if damping:
                # term / term is 1, or 0 for 0, so that damping does not revive a ruled-out state.
                alive = pipeline.gate(Kind.QUOTIENT, term, term)
                shares = [[fresh, new], [kept, old, alive]]
                new = pipeline.fold(Kind.SUM, [pipeline.fold(Kind.PRODUCT, s) for s in shares])
            updates[old] = new

    period = 1 + max(pipeline.stage)
    for old, new in updates.items():
        pipeline.gates[old] = (Kind.PRODUCT, pipeline.at(new, period - 1), pipeline.one)
    outputs = [pipeline.at(belief, period) for belief in beliefs]
    stage = np.array(pipeline.stage)
    stage[list(updates)] = period
    kind, left, right = np.array(pipeline.gates, dtype=np.int32).T
    circuit, position = sorted_by_depth(kind, left, right, stage, logs, outputs, ZERO)
    return circuit, position[list(updates)].tolist()


def _variables_speak(
    pipeline: _Pipeline, network: Network, messages: dict[Edge, list[int]]
) -> tuple[dict[Edge, list[int]], list[int]]:
    """Each variable's cavity message to each of its factors, and the belief of each state."""
    edges: list[list[Edge]] = [[] for _ in network.sizes]
    for edge in messages:
        edges[edge[1]].append(edge)
    to_factor: dict[Edge, list[int]] = {edge: [] for edge in messages}
    beliefs = []
    for v, size in enumerate(network.sizes):
        for state in range(size):
            indicator = 1 + network.offsets[v] + state
            heard = [messages[edge][state] for edge in edges[v]]
            beliefs.append(pipeline.fold(Kind.PRODUCT, [indicator, *heard]))
            for edge, cavity in zip(edges[v], pipeline.all_but_one(heard, indicator), strict=True):
                to_factor[edge].append(cavity)
    return to_factor, beliefs


def _factors_speak(
    pipeline: _Pipeline,
    network: Network,
    entries: Sequence[Sequence[int]],
    to_factor: dict[Edge, list[int]],
) -> dict[Edge, list[int]]:
    """Each factor's unnormalised message to each of its variables."""
    to_variable = {}
    for index, factor in enumerate(network.factors):
        terms: list[list[list[int]]] = [[[] for _ in range(network.sizes[v])] for v in factor.scope]
        joint_states = itertools.product(*(range(network.sizes[v]) for v in factor.scope))
        for entry, states in zip(entries[index], joint_states, strict=True):
            if entry != ZERO:
                heard = [to_factor[index, v][s] for v, s in zip(factor.scope, states, strict=True)]
                for place, term in enumerate(pipeline.all_but_one(heard, entry)):
                    terms[place][states[place]].append(term)
        for v, by_state in zip(factor.scope, terms, strict=True):
            to_variable[index, v] = [pipeline.fold(Kind.SUM, group) for group in by_state]
    return to_variable
