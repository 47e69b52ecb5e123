"""Interventions: a variable is set from outside, whatever its parents are."""

from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction

from attnproof.bp.network import UNOBSERVED, Factor, Network
from attnproof.errors import InputError


def settings_of(network: Network, do: Mapping[str, object]) -> dict[int, int]:
    """The index of each variable that `do` sets, and of its state. Raises InputError for an
    unknown name, and for a network that has no causes."""
    if not isinstance(do, Mapping):
        raise InputError(f"do must be a dict of variable: state, not {type(do).__name__}")
    if not network.is_bayesian:
        raise InputError("an intervention needs a Bayesian network, and this one has no directions")
    return {v: state for v, state in enumerate(network.encode(do)) if state != UNOBSERVED}


def intervened(network: Network, settings: Mapping[int, int]) -> Network:
    """The network in which each of these variables has no parents, and is certain of its state."""

    def cut(factor: Factor) -> Factor:
        if (v := factor.scope[-1]) not in settings:
            return factor
        return Factor((v,), tuple(Fraction(s == settings[v]) for s in range(network.sizes[v])))

    kept = tuple(row for row in network.unknown_rows if row[0] not in settings)
    return replace(
        network, factors=tuple(map(cut, network.factors)), unknown_rows=kept, origin=None
    )


def check_against(network: Network, settings: Mapping[int, int], evidence: object) -> None:
    """A variable that is set may be observed too, but only in that state."""
    for v, state in settings.items():
        name = network.names[v]
        seen = evidence.get(name) if isinstance(evidence, Mapping) else None
        if (
            seen is not None
            and not isinstance(seen, Mapping)
            and network.state(name, seen) != state
        ):
            raise InputError(
                f"{name} is set to {network.variables[name][state]!r}, and so cannot be observed "
                f"as {seen!r}. Evidence is what is seen after the intervention."
            )
