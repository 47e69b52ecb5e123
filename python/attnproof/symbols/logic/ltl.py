"""Traces, such as `a;&a!b;{1}`: some steps, and then a loop of steps for ever."""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import TypeVar

from attnproof.errors import InputError
from attnproof.symbols.logic.polish import checked, symbols_of
from attnproof.symbols.logic.tableau import Tableau, step_of, without_literals

MAX_TRACE = 5_000

_Node = TypeVar("_Node", bound=Hashable)
#: The edges out of a node, each a move and where it leads.
_Edges = Callable[[_Node], Iterable[tuple[int, _Node]]]

_LASSO = re.compile(r"(?:([^{}]*);)?\{([^{}]*)\}")


def objection(formula: str, trace: str) -> str | None:
    """Why the trace is wrong, or None if it permits a word and every such word satisfies the
    formula. Free symbols may differ on each pass of the loop."""
    if len(trace) > MAX_TRACE:
        raise InputError(f"the trace has more than the limit of {MAX_TRACE:,} tokens")
    if not (parts := _LASSO.fullmatch(trace)):
        return "it is not of the form step;step;{step;step}"
    prefix, tableau, steps = [] if parts[1] is None else parts[1].split(";"), Tableau(), []
    for number, step in enumerate([*prefix, *parts[2].split(";")], 1):
        try:
            step = checked("prop", step)
        except InputError:
            return f"its step {number} is not a Boolean formula"
        steps.append(tableau.moves(tableau.add(step), True))
        if not steps[-1]:
            return f"its step {number} contradicts itself"

    def edges(node: tuple[int, int]) -> Iterator[tuple[int, tuple[int, int]]]:
        time, state = node
        later = time + 1 if time + 1 < len(steps) else len(prefix)
        possible = tableau.both(steps[time], tableau.moves_from(state))
        for move in tableau.least(map(without_literals, possible)):
            yield move, (later, tableau.successor(move))

    start = 0, tableau.obligation(tableau.add(formula), False)
    return None if _lasso(tableau, start, edges) is None else "it permits a word that breaks it"


def find_trace(formula: str) -> str | None:
    """A short trace that satisfies the formula, the same up to renaming, if there is any."""
    tableau, order = Tableau(), symbols_of(formula)

    def edges(state: int) -> list[tuple[int, int]]:
        return [(move, tableau.successor(move)) for move in tableau.moves_from(state)]

    if (lasso := _lasso(tableau, tableau.obligation(tableau.add(formula), True), edges)) is None:
        return None
    prefix, loop = ([step_of(move, order) for move in moves] for moves in lasso)
    while prefix and prefix[-1] == loop[-1]:
        loop.insert(0, loop.pop())
        prefix.pop()
    return "".join(f"{step};" for step in prefix) + "{" + ";".join(loop) + "}"


def _reach(start: _Node, edges: _Edges[_Node]) -> Iterator[tuple[_Node, list[int]]]:
    """Breadth first: each node with the moves that lead to it."""
    seen, queue = {start}, [(start, list[int]())]
    for node, path in queue:
        yield node, path
        for move, target in edges(node):
            if target not in seen:
                seen.add(target)
                queue.append((target, [*path, move]))


def _lasso(
    tableau: Tableau, start: _Node, edges: _Edges[_Node]
) -> tuple[list[int], list[int]] | None:
    """A path to a cycle on which no until is put off at every step."""
    graph: dict[_Node, list[tuple[int, _Node]]] = {}
    paths = {}
    for node, path in _reach(start, graph.__getitem__):
        graph[node], paths[node] = list(edges(node)), path
        tableau.spend(20 * (1 + len(graph[node])))
        for move, target in graph[node]:
            if target == node and not tableau.put_off(move):
                return path, [move]
    for component in _components(graph):
        inner = {node: [e for e in graph[node] if e[1] in component] for node in component}
        always = -1
        for moves in inner.values():
            for move, _ in moves:
                always &= tableau.put_off(move)
        if not always:
            entry = next(node for node in graph if node in component)
            return paths[entry], _cycle(tableau, entry, inner)
    return None


def _cycle(
    tableau: Tableau, entry: _Node, graph: dict[_Node, list[tuple[int, _Node]]]
) -> list[int]:
    def edges(state: tuple[_Node, int]) -> list[tuple[int, tuple[_Node, int]]]:
        node, waiting = state
        tableau.spend(len(graph[node]))
        return [(move, (target, waiting & tableau.put_off(move))) for move, target in graph[node]]

    return next(path for state, path in _reach((entry, -1), edges) if state == (entry, 0))


def _components(graph: dict[_Node, list[tuple[int, _Node]]]) -> Iterable[set[_Node]]:
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import connected_components

    index = {node: number for number, node in enumerate(graph)}
    pairs = [(index[node], index[target]) for node, out in graph.items() for _, target in out]
    if not pairs:
        return []
    matrix = csr_array(([1.0] * len(pairs), tuple(zip(*pairs, strict=True))), (len(graph),) * 2)
    labels = connected_components(matrix, connection="strong")[1]
    members: dict[int, set[_Node]] = {}
    for node, label in zip(graph, labels.tolist(), strict=True):
        members.setdefault(label, set()).add(node)
    return members.values()
