"""A network as the flat arrays that compiled code takes. Only non-zero entries are listed."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from attnproof.jit import compiled

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]


class Tables(NamedTuple):
    """Each `*_start` says where a factor's or a variable's part of the next array begins."""

    #: States are numbered through all variables, and those of variable v start at `offsets[v]`.
    offsets: Ints
    scope_start: Ints
    scopes: Ints
    mention_start: Ints
    #: The factors that mention each variable.
    mentions: Ints
    #: Where each factor's entries begin, in any array with one number for each listed entry.
    entry_start: Ints
    state_start: Ints
    #: For each listed entry, the state of each variable of its scope.
    states: NDArray[np.int32]
    has_zero: Flags


def _starts(lengths: Sequence[int] | Ints | Flags) -> Ints:
    return np.concatenate([[0], np.cumsum(lengths)]).astype(np.int64)


def tables_of(
    offsets: Sequence[int], scopes: Sequence[Sequence[int]], listed: list[Flags]
) -> Tables:
    """`listed` has a flat mask for each factor."""
    arities = np.array([len(scope) for scope in scopes], np.int64)
    flat = np.fromiter(itertools.chain(*scopes), np.int64)
    mask, whole_start = np.concatenate(listed), _starts([len(part) for part in listed])
    entry_start = _starts(mask)[whole_start]
    tables = Tables(
        np.array(offsets, np.int64),
        _starts(arities),
        flat,
        _starts(np.bincount(flat, minlength=len(offsets) - 1)),
        np.repeat(np.arange(len(scopes)), arities)[np.argsort(flat, kind="stable")],
        entry_start,
        state_start := _starts(np.diff(entry_start) * arities),
        np.empty(state_start[-1], np.int32),
        np.diff(entry_start) < np.diff(whole_start),
    )
    _list_states(tables, mask, whole_start)
    return tables


@compiled
def _list_states(tables: Tables, mask: Flags, whole_start: Ints) -> None:
    offsets, written = tables.offsets, 0
    for f in range(len(whole_start) - 1):
        scope = tables.scopes[tables.scope_start[f] : tables.scope_start[f + 1]]
        for i in range(whole_start[f + 1] - whole_start[f]):
            if mask[whole_start[f] + i]:
                rest = i
                for k in range(len(scope) - 1, -1, -1):
                    size = offsets[scope[k] + 1] - offsets[scope[k]]
                    tables.states[written + k] = offsets[scope[k]] + rest % size
                    rest //= size
                written += len(scope)
