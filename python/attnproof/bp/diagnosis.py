"""Which faults are likely, and which observation would tell the most about them."""

from collections.abc import Callable, Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from attnproof.bp.answers import Diagnosis, Fault
from attnproof.bp.evidence import Evidence
from attnproof.bp.network import Network
from attnproof.errors import InputError

Floats = NDArray[np.float64]
#: {variable: state}, or pairs of them. A proposition's name alone means that it is true.
Faults = Mapping[str, object] | Iterable[str | tuple[str, object]]


def _pairs(network: Network, faults: Faults) -> list[tuple[str, int]]:
    listed = faults.items() if isinstance(faults, Mapping) else faults
    if isinstance(faults, str) or not isinstance(listed, Iterable):
        raise InputError("faults must be a dict of variable: state, or a list")
    pairs = [(fault, True) if isinstance(fault, str) else fault for fault in listed]
    if not pairs or not all(isinstance(pair, Sequence) and len(pair) == 2 for pair in pairs):
        raise InputError("give at least one fault, each as a variable and its faulty state")
    return list(dict.fromkeys((name, network.state(name, state)) for name, state in pairs))


def _surprise(p: Floats | float) -> Floats:
    """The terms of an entropy, in bits."""
    return np.asarray(-p * np.log2(np.where(p > 0, p, 1)))


def diagnose(
    network: Network,
    row_given: Callable[[Evidence], Sequence[float]],
    faults: Faults,
    evidence: Evidence,
    tests: Sequence[str] | None,
) -> Diagnosis:
    """`row_given` gives the posteriors of all states."""
    pairs = _pairs(network, faults)
    prior, now = row_given({}), np.array(row_given(evidence))
    found, bits = [], np.zeros(len(network.sizes))
    for name, state in pairs:
        place, label = network.offsets[network.index(name)] + state, network.variables[name][state]
        found.append(Fault(name, label, chance := float(now[place]), prior[place]))
        if 0 < chance < 1:
            both = chance * np.array(row_given({**evidence, name: label}))
            terms = _surprise(now) - _surprise(both) - _surprise((now - both).clip(0))
            own = _surprise(chance) + _surprise(1 - chance)
            bits += (np.add.reduceat(terms, network.offsets[:-1]) + own).clip(0)
    known = {name for name, seen in evidence.items() if not isinstance(seen, Mapping)}
    faulty = {name for name, _ in pairs}
    offered = [v for v in network.declared if v not in faulty] if tests is None else tests
    telling = {name: float(bits[network.index(name)]) for name in offered if name not in known}
    return Diagnosis(
        tuple(sorted(found, key=lambda fault: -fault.probability)),
        dict(sorted(telling.items(), key=lambda item: -round(item[1], 12))),
    )
