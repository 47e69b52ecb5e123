"""The part of a Bayesian network that bears on some of its variables."""

from collections.abc import Iterable
from dataclasses import replace

from attnproof.bp.network import Network
from attnproof.errors import InputError, require


def with_ancestors(network: Network, variables: Iterable[str]) -> Network:
    """The part of `network` that has these `variables` and their ancestors.

    A question that names no other variable has the same answer there, since all other tables sum
    to 1. Raises InputError for an unknown name, and for a Markov network, where every table counts.
    """
    require(network, Network, "with_ancestors")
    if not network.is_bayesian:
        raise InputError("only a Bayesian network has ancestors, and this one has no directions")
    if isinstance(variables, str):
        raise InputError(f"give the variables as a list of names, not {variables!r}")
    tables = {factor.scope[-1]: factor for factor in network.factors}
    kept, waiting = set[int](), list(map(network.index, variables))
    while waiting:
        if (v := waiting.pop()) not in kept:
            kept.add(v)
            waiting += tables[v].scope[:-1]
    place = {v: k for k, v in enumerate(sorted(kept))}
    names = [network.names[v] for v in place]
    return Network(
        {name: network.variables[name] for name in names},
        tuple(replace(tables[v], scope=tuple(place[u] for u in tables[v].scope)) for v in place),
        network.hidden.intersection(names),
        tuple((place[v], row) for v, row in network.unknown_rows if v in place),
    )
