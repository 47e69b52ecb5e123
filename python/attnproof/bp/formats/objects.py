"""Networks from the objects of pgmpy and pyAgrum. Neither library is imported here."""

from fractions import Fraction
from typing import Any

import numpy as np

from attnproof.bp.formats import tables
from attnproof.bp.formats.builder import NetworkBuilder
from attnproof.bp.network import Factor, Network
from attnproof.errors import InputError


def _entries(values: Any) -> list[Fraction]:
    """Each float as the shortest decimal that gives it, which is what its author typed."""
    return [tables.parse_entry(repr(value)) for value in np.asarray(values, float).ravel().tolist()]


def from_pyagrum(network: Any) -> Network:
    """From a `pyagrum.BayesNet`."""
    builder, nodes = NetworkBuilder(), sorted(network.nodes())
    for node in nodes:
        builder.declare(network.variable(node).name(), network.variable(node).labels(), InputError)
    for node in nodes:
        table = network.cpt(node)
        # pyAgrum lists the fastest variable first.
        child, *parents = table.names
        builder.define(child, parents[::-1], _entries(table.toarray()), InputError)
    return builder.finish(InputError)


def from_pgmpy(model: Any) -> Network:
    """From a discrete Bayesian or Markov network of pgmpy."""
    bayesian = hasattr(model, "get_cpds")
    factors = model.get_cpds() if bayesian else model.get_factors()
    states: dict[Any, list[Any]] = {}
    for factor in factors:
        for variable in factor.variables:
            states.setdefault(variable, list(factor.state_names[variable]))
    builder = NetworkBuilder()
    for node in model.nodes():
        if node not in states:
            raise InputError(f"{node} has no table of probabilities")
        builder.declare(str(node), [str(state) for state in states[node]], InputError)
    if not bayesian:
        index = {node: position for position, node in enumerate(model.nodes())}
        scopes = [tuple(index[variable] for variable in factor.variables) for factor in factors]
        entries = [tuple(_entries(_aligned(factor, states))) for factor in factors]
        return Network(
            builder.variables, tuple(map(Factor, scopes, entries, [False] * len(scopes)))
        )
    for factor in factors:
        family = builder.family([str(variable) for variable in factor.variables], InputError)
        builder.define(*family, _entries(np.moveaxis(_aligned(factor, states), 0, -1)), InputError)
    return builder.finish(InputError)


def _aligned(factor: Any, states: dict[Any, list[Any]]) -> Any:
    """The table with its states in the network's order. pgmpy lets each table have its own."""
    values = np.asarray(factor.values)
    for axis, variable in enumerate(factor.variables):
        own = list(factor.state_names[variable])
        if set(own) != set(states[variable]):
            raise InputError(f"two tables give {variable} different states")
        values = values.take([own.index(state) for state in states[variable]], axis)
    return values
