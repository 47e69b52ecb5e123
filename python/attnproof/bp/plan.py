"""Plans: the table steps that pass up and down a binary tree over a network's factors.

This is belief propagation on a junction tree. Lean replays a plan, so the search is not trusted.
"""

import heapq
import itertools
import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from attnproof.bp.network import Network
from attnproof.bp.ordering import greedy_orders
from attnproof.errors import InputError

MAX_PROMPT_ENTRIES = 5_000_000

Step = (
    tuple[Literal["factor"], int]
    | tuple[Literal["evidence"], int]
    | tuple[Literal["multiply"], int, int]
    | tuple[Literal["sum"], int, int]
)

# How many of a bucket's smallest tables are tried as the partner of its very smallest.
_PARTNERS = 8


class TooLarge(InputError):
    """Exact inference on the network would pass the limit on table entries."""


@dataclass(frozen=True)
class Plan:
    """A recipe for all marginals: load tables, multiply them, and sum variables out.

    A step refers to earlier steps by index. A `sum` names a step and the variable to sum out.
    """

    steps: tuple[Step, ...]
    #: For each variable, the step that holds its unnormalised marginal.
    outputs: tuple[int, ...]
    #: The step that holds the mass of the evidence.
    total: int
    #: The number of two-input sums and products, before zeros are folded.
    operations: int


@dataclass
class _Node:
    #: The step that holds this subtree's message to the rest of the network.
    up: int
    #: For each variable of that message, how many tables of the subtree mention it.
    mentions: dict[int, int]
    height: int = 0
    children: tuple["_Node", ...] = ()
    #: Whether an indicator lies below, so that a message has to come down.
    needs_message: bool = False
    #: At an indicator leaf, its variable and its step.
    indicator: tuple[int, int] | None = None


@dataclass
class _Builder:
    sizes: Sequence[int]
    #: For each variable, how many tables mention it.
    mentions: Counter[int]
    steps: list[Step] = field(default_factory=list)
    scopes: list[frozenset[int]] = field(default_factory=list)
    operations: int = 0

    def entries(self, scope: Iterable[int]) -> int:
        return math.prod(self.sizes[v] for v in scope)

    def add(self, step: Step, scope: Iterable[int]) -> int:
        self.steps.append(step)
        self.scopes.append(frozenset(scope))
        return len(self.steps) - 1

    def multiply(self, a: int | None, b: int) -> int:
        if a is None:
            return b
        scope = self.scopes[a] | self.scopes[b]
        self.operations += self.entries(scope)
        return self.add(("multiply", a, b), scope)

    def sum_down_to(self, table: int, keep: Iterable[int]) -> int:
        for v in sorted(self.scopes[table].difference(keep)):
            scope = self.scopes[table] - {v}
            self.operations += self.entries(scope) * (self.sizes[v] - 1)
            table = self.add(("sum", table, v), scope)
        return table

    def node(self, table: int, mentions: dict[int, int]) -> _Node:
        """Sum out the variables that no table outside the subtree mentions."""
        shared = {v: count for v, count in mentions.items() if count < self.mentions[v]}
        return _Node(self.sum_down_to(table, shared), shared)

    def join(self, a: _Node, b: _Node) -> _Node:
        mentions = dict(a.mentions)
        for v, count in b.mentions.items():
            mentions[v] = mentions.get(v, 0) + count
        node = self.node(self.multiply(a.up, b.up), mentions)
        node.children, node.height = (a, b), 1 + max(a.height, b.height)
        node.needs_message = a.needs_message or b.needs_message
        return node

    def join_all(self, nodes: list[_Node]) -> _Node:
        """Join small tables first, each with the partner that keeps the product smallest."""
        heap = sorted((self.entries(n.mentions), n.height, n.up, n) for n in nodes)
        while len(heap) > 1:
            first = heapq.heappop(heap)[-1]
            partners = [heapq.heappop(heap) for _ in range(min(_PARTNERS, len(heap)))]
            products = [self.entries(first.mentions | p[-1].mentions) for p in partners]
            node = self.join(first, partners.pop(products.index(min(products)))[-1])
            for entry in (*partners, (self.entries(node.mentions), node.height, node.up, node)):
                heapq.heappush(heap, entry)
        return heap[0][-1]


def plan_for_order(network: Network, order: Sequence[int]) -> Plan:
    variables = range(len(network.sizes))
    mentions = Counter(itertools.chain(variables, *(factor.scope for factor in network.factors)))
    builder = _Builder(network.sizes, mentions)
    leaves = [
        builder.node(builder.add(("factor", index), factor.scope), dict.fromkeys(factor.scope, 1))
        for index, factor in enumerate(network.factors)
    ]
    for v in variables:
        step = builder.add(("evidence", v), [v])
        leaves.append(builder.node(step, {v: 1}))
        leaves[-1].indicator, leaves[-1].needs_message = (v, step), True
    root = _pass_up(builder, leaves, order)
    outputs = _pass_down(builder, root)
    steps = tuple(builder.steps)
    return Plan(steps, tuple(outputs[v] for v in variables), root.up, builder.operations)


def _pass_up(builder: _Builder, leaves: list[_Node], order: Sequence[int]) -> _Node:
    turn = {v: position for position, v in enumerate(order)}
    # The last bucket collects the numbers that the connected components come to.
    buckets: list[list[_Node]] = [[] for _ in range(len(order) + 1)]

    def place(node: _Node) -> None:
        buckets[min((turn[v] for v in node.mentions), default=len(order))].append(node)

    for leaf in leaves:
        place(leaf)
    for bucket in buckets[:-1]:
        if bucket:
            place(builder.join_all(bucket))
    return builder.join_all(buckets[-1])


def _pass_down(builder: _Builder, root: _Node) -> dict[int, int]:
    outputs = {}
    pending: list[tuple[_Node, int | None]] = [(root, None)]
    while pending:
        node, message = pending.pop()
        if node.indicator is not None:
            variable, step = node.indicator
            outputs[variable] = builder.multiply(message, step)
        for child, sibling in zip(node.children, reversed(node.children), strict=True):
            if child.needs_message:
                outside = builder.multiply(message, sibling.up)
                pending.append((child, builder.sum_down_to(outside, child.mentions)))
    return outputs


def search_plan(network: Network, max_entries: int = MAX_PROMPT_ENTRIES) -> Plan:
    """The cheapest plan among several greedy orders. The same network always gets the same plan."""
    scopes = [factor.scope for factor in network.factors]
    attempts = greedy_orders(network.sizes, scopes, max_entries)
    orders = [order for order in itertools.islice(attempts, 3) if order is not None]
    few_variables = len(network.sizes) <= 5_000
    if not orders and few_variables:
        orders = [order for order in itertools.islice(attempts, 9) if order is not None]
    if not orders:
        raise TooLarge(
            f"a prompt for this network needs more than {max_entries:,} table entries. Only "
            "compiled files, certificates and the transformer need one. Raise the limit with "
            "--max-entries."
        )
    # More attempts pay only while they are cheap beside the circuit that they might shrink.
    more = min(60, min(order.entries for order in orders) // (40 * len(network.sizes)))
    orders += [order for order in itertools.islice(attempts, more) if order is not None]
    orders.sort(key=lambda order: order.entries)
    finalists = orders[: 4 if few_variables else 1]
    plans = (plan_for_order(network, order.variables) for order in finalists)
    return min(plans, key=lambda plan: plan.operations)
