"""Checking what callers pass as evidence."""

import sys
from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from attnproof.bp.network import UNOBSERVED, Factor, Network, check_evidence
from attnproof.errors import InputError

#: {variable: state}. For soft evidence, {variable: {state: likelihood}} with all its states.
Evidence = Mapping[str, object]
#: A likelihood is rounded to a float, and again when it is divided by its variable's largest.
SOFT_ROUNDINGS = 2


def split_evidence(
    network: Network, evidence: Evidence | None
) -> tuple[NDArray[np.int64], NDArray[np.float64], float]:
    """Turns `evidence` into what the engines take. Raises InputError for faulty evidence.

    The three results are the hard observations as one case (1, variables); the soft weight of each
    state (all states,), scaled so that none is above 1; and the logarithm of that scale, which the
    caller adds back to the log-evidence.
    """
    evidence = {} if evidence is None else evidence
    check_evidence(evidence)
    weights, log_scale, hard = np.ones(network.offsets[-1]), 0.0, {}
    for name, seen in evidence.items():
        if not isinstance(seen, Mapping):
            hard[name] = seen
            continue
        start, likelihoods = network.offsets[network.index(name)], _likelihoods(network, name, seen)
        weights[start : start + len(likelihoods)] = likelihoods / likelihoods.max()
        log_scale += float(np.log(likelihoods.max()))
    return np.array([network.encode(hard)]), weights, log_scale


def weights_underflow(network: Network, evidence: Evidence | None) -> bool:
    """Whether a likelihood that is not zero, or its weight, is too small for a float's 53 bits."""
    for name, seen in (evidence or {}).items():
        if isinstance(seen, Mapping):
            given = _likelihoods(network, name, seen)
            if given[given > 0].min() / max(given.max(), 1) < sys.float_info.min:
                return True
    return False


def with_likelihoods(network: Network, evidence: Evidence) -> Network:
    """The network with the soft evidence as tables of its own, which hold any ratio exactly."""
    likelihoods = exact_likelihoods(network, evidence).items()
    tables = (Factor((v,), tuple(row), conditional=False) for v, row in likelihoods)
    return replace(network, factors=(*network.factors, *tables), origin=None)


def hard_part(evidence: Evidence) -> Evidence:
    return {name: seen for name, seen in evidence.items() if not isinstance(seen, Mapping)}


def exact_likelihoods(network: Network, evidence: Evidence) -> dict[int, list[Fraction]]:
    """The soft evidence, by variable. Each number is the shortest decimal of its float."""
    return {
        network.index(name): [Fraction(str(x)) for x in _likelihoods(network, name, seen).tolist()]
        for name, seen in evidence.items()
        if isinstance(seen, Mapping)
    }


def _likelihoods(
    network: Network, name: str, given: Mapping[object, object]
) -> NDArray[np.float64]:
    states = network.variables[name]
    named = {states[network.state(name, state)]: value for state, value in given.items()}
    if len(named) < len(given):
        raise InputError(f"soft evidence on {name} names one of its states twice")
    rule = f"soft evidence on {name} needs a finite number, at least 0, for each of its states"
    try:
        likelihoods = np.array([named[state] for state in states], dtype=np.float64)
    except (KeyError, OverflowError, TypeError, ValueError):
        raise InputError(f"{rule}: {', '.join(states)}") from None
    if likelihoods.ndim > 1 or not (np.isfinite(likelihoods).all() and likelihoods.min() >= 0):
        raise InputError(rule)
    for state in (states[k] for k in np.flatnonzero(likelihoods == 0)):
        if Decimal(value) if isinstance(value := named[state], str) else value:
            raise InputError(
                f"soft evidence on {name}: the likelihood of {state} is too small for a float, "
                "and would count as 0. Multiply all of them by one number."
            )
    if not likelihoods.any():
        raise InputError(f"soft evidence on {name} rules out all of its states")
    return likelihoods


def checked_cases(network: Network, cases: ArrayLike) -> NDArray[np.int64]:
    """State indices of shape (rows, variables). A masked entry is unobserved."""
    wanted = f"cases must be integers of shape (rows, {len(network.sizes)})"
    titles = list(getattr(cases, "columns", network.names))
    if titles not in (list(network.names), list(range(len(titles)))):
        raise InputError("the columns of a frame of cases must be `network.names`, in that order")
    try:
        given: np.ma.MaskedArray[Any, Any] = np.ma.asarray(cases)
    except ValueError:
        raise InputError(f"{wanted}; the rows differ in length") from None
    except (TypeError, RuntimeError):
        raise InputError(f"{wanted}; these do not form an array") from None
    if given.ndim != 2 or given.shape[1] != len(network.sizes) or given.dtype.kind not in "iu":
        raise InputError(f"{wanted}; got {given.dtype} of shape {given.shape}")
    # Among integers, numpy would take True for 1, which is often the state `no`.
    if not hasattr(cases, "dtype") and {bool, np.bool_} & set(
        map(type, np.array(cases, object).flat)
    ):
        raise InputError(f"{wanted}; True and False are not indices of states")
    rows = np.asarray(given)
    if np.ma.is_masked(given):
        rows = np.where(given.mask, np.int64(UNOBSERVED), rows)
    wrong = (rows < UNOBSERVED) | (rows >= np.array(network.sizes))
    if wrong.any():
        row, v = np.argwhere(wrong)[0]
        raise InputError(
            f"row {row}: {network.names[v]} has no state {rows[row, v]}; "
            f"use 0 to {network.sizes[v] - 1}, or -1 for unobserved"
        )
    return np.ascontiguousarray(rows, dtype=np.int64)
