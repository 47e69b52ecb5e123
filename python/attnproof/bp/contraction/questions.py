"""Joint posteriors, explanations and samples. Each runs only the tables that bear on it."""

import graphlib
import math
from collections.abc import Sequence

import numpy as np

from attnproof.bp.contraction import reading
from attnproof.bp.contraction.engine import Case, Contractions, Run
from attnproof.bp.contraction.tables import Floats, Ints

_CELLS_AT_ONCE = 1_000_000


def _states_left(engine: Contractions, run: Run, v: int) -> Ints:
    return np.flatnonzero(run.alive[engine.network.offsets[v] : engine.network.offsets[v + 1]])


def _states_of(engine: Contractions, run: Run, ranks: Ints) -> Ints:
    """From ranks among the states that are left (rows, variables), to the states' indices."""
    first = np.cumsum(run.counts) - run.counts
    states: Ints = np.flatnonzero(run.alive)[first + ranks] - engine.tables.offsets[:-1]
    return states


def joint(
    engine: Contractions, case: Case, variables: Sequence[int]
) -> tuple[Floats, float] | None:
    """An axis for each of the distinct variables, and the bound on the error of an entry. None if
    the case is impossible."""
    wanted = engine.flags(variables)
    active = engine.active(case, wanted)
    if (run := engine.run(case, active, engine.plan(case, active, wanted))) is None:
        return None
    root = len(run.tree.widths) - 1
    axes = run.tree.scopes[root, : run.tree.widths[root]].tolist()
    axes += [v for v in variables if v not in axes]
    masses = run.up.values[run.tree.start[root] :]
    masses = np.exp(masses - masses.max()) if run.logs else masses
    table = (masses / masses.sum()).reshape(run.counts[axes])
    whole = np.zeros([engine.network.sizes[v] for v in variables])
    left = np.ix_(*(_states_left(engine, run, v) for v in variables))
    whole[left] = table.transpose([axes.index(v) for v in variables])
    return whole, run.error_bound(float(run.up.roundings[root]), whole.size)


def explanation(
    engine: Contractions, case: Case, variables: Sequence[int]
) -> tuple[list[int], float] | None:
    """A row of states, of which those of these variables are the likeliest with all others summed
    out, and the log of their mass with the evidence. None if the case is impossible."""
    wanted = engine.flags(variables)
    active = engine.active(case, wanted)
    if (run := engine.run(case, active, engine.plan(case, active, wanted, maximise=True))) is None:
        return None
    ranks = np.zeros((1, len(wanted)), np.int64)
    reading.trace_back(run.tree, run.counts, run.up, run.logs, np.empty((0, 0)), ranks)
    return _states_of(engine, run, ranks)[0].tolist(), float(run.root[0])


def samples(engine: Contractions, case: Case, count: int, rng: np.random.Generator) -> Ints | None:
    """Independent draws (count, variables) from the posterior. None if the case is impossible.

    In a Bayesian network, a variable with no evidence below it is drawn from its own table.
    """
    network = engine.network
    active = engine.active(case, engine.flags([]))
    if (run := engine.run(case, active, engine.plan(case, active))) is None:
        return None
    rest = {f.scope[-1]: f for f, used in zip(network.factors, active, strict=False) if not used}
    parents = {v: [u for u in factor.scope[:-1] if u in rest] for v, factor in rest.items()}
    order = list(graphlib.TopologicalSorter(parents).static_order())
    steps = {
        v: rest[v].floats.reshape([network.sizes[u] for u in rest[v].scope]).cumsum(-1)
        for v in order
    }
    drawn = np.empty((count, len(network.sizes)), np.int64)
    for rows in np.array_split(drawn, math.ceil(count * network.offsets[-1] / _CELLS_AT_ONCE) or 1):
        chances, ranks = rng.random(rows.shape), np.zeros(rows.shape, np.int64)
        reading.trace_back(run.tree, run.counts, run.up, run.logs, chances, ranks)
        rows[:] = _states_of(engine, run, ranks)
        for v in order:
            below = steps[v][tuple(rows[:, u] for u in rest[v].scope[:-1])]
            rows[:, v] = (below[..., :-1] <= chances[:, v, None] * below[..., -1:]).sum(-1)
    return drawn
