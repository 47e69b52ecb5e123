"""Running a plan on tables of any kind of entry: exact numbers, or the ids of gates."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from attnproof.bp.network import Network
from attnproof.bp.plan import Plan

Table = NDArray[Any]
Combine = Callable[[Table, Table], Table]


def replay(
    plan: Plan,
    network: Network,
    factors: Sequence[Table],
    indicators: Sequence[Table],
    multiply: Combine,
    add: Combine,
) -> tuple[Table, Table]:
    """Carries out a plan with the given `multiply` and `add`, on gates or on exact numbers.

    Tables are flat arrays. The results are the unnormalised marginals of all variables in one row,
    and the total mass.
    """
    sizes = network.sizes
    # A table has one axis for each variable of two or more states, in ascending order.
    scopes: list[list[int]] = []
    tables: list[Table] = []

    def spread(step: int, scope: list[int]) -> Table:
        table = tables[step].reshape([sizes[v] if v in scopes[step] else 1 for v in scope])
        return np.broadcast_to(table, [sizes[v] for v in scope]).ravel()

    for step in plan.steps:
        match step:
            case ("factor", index):
                given = [v for v in network.factors[index].scope if sizes[v] > 1]
                scope = sorted(given)
                table = factors[index].reshape([sizes[v] for v in given])
                table = table.transpose([given.index(v) for v in scope])
            case ("evidence", variable):
                scope, table = [variable] if sizes[variable] > 1 else [], indicators[variable]
            case ("multiply", a, b):
                scope = sorted({*scopes[a], *scopes[b]})
                table = multiply(spread(a, scope), spread(b, scope))
            case ("sum", a, variable):
                scope, table = [v for v in scopes[a] if v != variable], tables[a]
                if variable in scopes[a]:
                    slices = np.moveaxis(table, scopes[a].index(variable), 0)
                    table = _sum_in_pairs(list(slices.reshape(sizes[variable], -1)), add)
        scopes.append(scope)
        tables.append(table.reshape([sizes[v] for v in scope]))
    outputs = np.concatenate([tables[step].ravel() for step in plan.outputs])
    return outputs, tables[plan.total].ravel()


def _sum_in_pairs(terms: list[Table], add: Combine) -> Table:
    """Adds neighbours, round by round, so that the depth is logarithmic.

    With an odd number of terms, the last is carried to the next round.
    """
    while len(terms) > 1:
        paired = [add(a, b) for a, b in zip(terms[::2], terms[1::2], strict=False)]
        terms = paired + terms[2 * len(paired) :]
    return terms[0]
