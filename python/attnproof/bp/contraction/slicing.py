"""What is left of a network in one case: which tables matter, and which states can still occur."""

import numpy as np

from attnproof.bp.contraction.tables import Flags, Ints, Tables
from attnproof.jit import compiled


@compiled
def with_ancestors(tables: Tables, table_of: Ints, wanted: Flags) -> Flags:
    """The tables of the wanted variables of a Bayesian network, and of their ancestors. All others
    sum to 1."""
    active, stack, height = np.zeros(len(tables.has_zero), np.bool_), np.empty_like(table_of), 0
    for v in range(len(wanted)):
        if wanted[v]:
            active[table_of[v]], stack[height], height = True, table_of[v], height + 1
    while height:
        height -= 1
        f = stack[height]
        for v in tables.scopes[tables.scope_start[f] : tables.scope_start[f + 1]]:
            if not active[table_of[v]]:
                active[table_of[v]], stack[height], height = True, table_of[v], height + 1
    return active


@compiled
def prune(tables: Tables, active: Flags, alive: Flags) -> Ints:
    """Takes out of `alive` each state that some table rules out, until there is none. Returns how
    many states each variable has left."""
    factors, offsets, states = len(active), tables.offsets, tables.states
    waiting, queue = np.zeros(factors, np.bool_), np.empty(factors + 1, np.int64)
    supported, head, tail = np.zeros(len(alive), np.bool_), 0, 0
    for f in range(factors):
        if active[f] and tables.has_zero[f]:
            waiting[f], queue[tail], tail = True, f, tail + 1
    while head != tail:
        f, head = queue[head], (head + 1) % len(queue)
        scope = tables.scopes[tables.scope_start[f] : tables.scope_start[f + 1]]
        for first in range(tables.state_start[f], tables.state_start[f + 1], max(1, len(scope))):
            possible = True
            for k in range(first, first + len(scope)):
                possible &= alive[np.uint32(states[np.uint64(k)])]
            if possible:
                for k in range(first, first + len(scope)):
                    supported[np.uint32(states[np.uint64(k)])] = True
        for v in scope:
            shrunk = False
            for state in range(offsets[v], offsets[v + 1]):
                shrunk |= alive[state] and not supported[state]
                alive[state], supported[state] = supported[state], False
            if shrunk:
                for g in tables.mentions[tables.mention_start[v] : tables.mention_start[v + 1]]:
                    if active[g] and tables.has_zero[g] and not waiting[g]:
                        waiting[g], queue[tail], tail = True, g, (tail + 1) % len(queue)
        waiting[f] = False
    counts = np.zeros(len(offsets) - 1, np.int64)
    for v in range(len(counts)):
        for state in range(offsets[v], offsets[v + 1]):
            counts[v] += alive[state]
    return counts
