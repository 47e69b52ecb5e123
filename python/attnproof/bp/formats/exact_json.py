"""A network as JSON with exact entries, as certificates and compiled models embed it."""

from collections.abc import Mapping
from typing import Any

from attnproof.bp.network import Factor, Network
from attnproof.rationals import exact, parse_exact


def describe_network(network: Network) -> dict[str, Any]:
    factors = []
    for factor in network.factors:
        scope = [network.names[v] for v in factor.scope]
        child = {"child": scope[-1]} if factor.conditional and scope else {}
        factors.append({"scope": scope, **child, "entries": [exact(e) for e in factor.entries]})
    variables = [{"name": name, "states": list(s)} for name, s in network.variables.items()]
    hidden = {"hidden": sorted(network.hidden)} if network.hidden else {}
    return {"variables": variables, "factors": factors, **hidden}


def restore_network(described: Mapping[str, Any]) -> Network:
    variables = {entry["name"]: tuple(entry["states"]) for entry in described["variables"]}
    index = {name: position for position, name in enumerate(variables)}
    factors = tuple(
        Factor(
            tuple(index[name] for name in factor["scope"]),
            tuple(map(parse_exact, factor["entries"])),
            conditional="child" in factor,
        )
        for factor in described["factors"]
    )
    return Network(variables, factors, frozenset(described.get("hidden", ())))
