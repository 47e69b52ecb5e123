"""Networks from the objects of pgmpy and pyAgrum. Neither library is imported here."""

from fractions import Fraction
from typing import Any

import numpy as np

from attnproof.bp.formats import tables
from attnproof.bp.formats.builder import NetworkBuilder, at
from attnproof.bp.network import Factor, Network
from attnproof.errors import InputError


def _kinds(thing: object, library: str) -> set[str]:
    """The names of the library's classes that `thing` is an instance of."""
    return {c.__name__ for c in type(thing).__mro__ if c.__module__.lower().startswith(library)}


def _entries(values: Any, owner: object) -> list[Fraction]:
    """Each float as the shortest decimal that gives it, which is what its author typed."""
    with at(InputError, f"in the table of {owner}: "):
        return [tables.parse_entry(repr(x)) for x in np.asarray(values, float).ravel().tolist()]


def from_pyagrum(network: Any) -> Network:
    """Converts `network`, a `pyagrum.BayesNet`. Noisy and aggregator nodes become full tables.

    Raises InputError for any other kind of model, and for a table that is no distribution.
    """
    if "IBayesNet" not in _kinds(network, "pyagrum"):
        raise InputError(f"from_pyagrum converts a pyagrum.BayesNet, not {type(network).__name__}")
    builder, nodes = NetworkBuilder(), sorted(network.nodes())
    for node in nodes:
        builder.declare(network.variable(node).name(), network.variable(node).labels(), InputError)
    for node in nodes:
        table = network.cpt(node)
        # pyAgrum lists the fastest variable first.
        child, parents = builder.family([table.names[0], *table.names[:0:-1]], InputError)
        # For a table that pyAgrum computes on demand, `toarray` gives unfilled memory.
        builder.define(child, parents, _entries(table.tolist(), child), InputError)
    return builder.finish(InputError)


def from_pgmpy(model: Any) -> Network:
    """Converts `model`, a `DiscreteBayesianNetwork` or `DiscreteMarkovNetwork` of pgmpy.

    Raises InputError for any other kind of model, and for tables that are missing or that do not
    fit the graph.
    """
    kinds = _kinds(model, "pgmpy")
    if kinds & {"DiscreteMarkovNetwork", "MarkovNetwork"}:
        return _from_markov(model)
    if kinds & {"DiscreteBayesianNetwork", "BayesianNetwork"} and not kinds & {
        "FunctionalBayesianNetwork",
        "LinearGaussianBayesianNetwork",
    }:
        return _from_bayesian(model)
    raise InputError(
        "from_pgmpy converts a DiscreteBayesianNetwork or a DiscreteMarkovNetwork, "
        f"not {type(model).__name__}"
    )


def _from_bayesian(model: Any) -> Network:
    factors = model.get_cpds()
    for factor in factors:
        if "TabularCPD" not in _kinds(factor, "pgmpy"):
            raise InputError(f"{factor.variable} has a {type(factor).__name__}, not a table")
        if set(factor.variables[1:]) != set(model.get_parents(factor.variable)):
            raise InputError(f"the table of {factor.variable} and the graph differ on its parents")
    states = {factor.variable: list(factor.state_names[factor.variable]) for factor in factors}
    builder = _declared(model, states)
    for factor in factors:
        child, parents = builder.family([str(name) for name in factor.variables], InputError)
        entries = _entries(np.moveaxis(_aligned(factor, states), 0, -1), child)
        builder.define(child, parents, entries, InputError)
    return builder.finish(InputError)


def _from_markov(model: Any) -> Network:
    given = model.get_factors()
    states = {v: list(factor.state_names[v]) for factor in given[::-1] for v in factor.variables}
    builder, index = _declared(model, states), {node: k for k, node in enumerate(model.nodes())}
    for variable in states.keys() - index.keys():
        raise InputError(f"a factor names {variable}, which is not in the graph")
    factors = (
        Factor(
            tuple(index[variable] for variable in factor.variables),
            tuple(_entries(_aligned(factor, states), f"factor {number}")),
            conditional=False,
        )
        for number, factor in enumerate(given)
    )
    return Network(builder.variables, tuple(factors))


def _declared(model: Any, states: dict[Any, list[Any]]) -> NetworkBuilder:
    builder = NetworkBuilder()
    for node in model.nodes():
        if node not in states:
            raise InputError(f"{node} has no table of probabilities")
        builder.declare(str(node), [str(state) for state in states[node]], InputError)
    return builder


def _aligned(factor: Any, states: dict[Any, list[Any]]) -> Any:
    """The table with its states in the network's order. pgmpy lets each table have its own."""
    values = np.asarray(factor.values)
    for axis, variable in enumerate(factor.variables):
        own = list(factor.state_names[variable])
        if set(own) != set(states[variable]):
            raise InputError(f"two tables give {variable} different states")
        values = values.take([own.index(state) for state in states[variable]], axis)
    return values
