"""pyAgrum on the same float64 tables, and the 24 discrete networks that pgmpy ships."""

import importlib.util
from pathlib import Path
from typing import Any

import numpy as np
import pyagrum
from numpy.typing import NDArray

from attnproof import bp

Cases = NDArray[np.int64]


def public_networks() -> dict[str, Path]:
    """Found without importing pgmpy, which takes seconds."""
    package = importlib.util.find_spec("pgmpy")
    assert package
    found = Path(str(package.origin)).parent.rglob("*.bif.gz")
    return dict(sorted((path.name.removesuffix(".bif.gz"), path) for path in found))


def draw_cases(model: bp.Model, count: int, observed: float = 0.2) -> Cases:
    """Samples of the network itself, so that the evidence is possible."""
    cases = model.sample(count, seed=0)
    return np.where(np.random.default_rng(1).random(cases.shape) < observed, cases, -1)


def as_evidence(network: bp.Network, case: Cases) -> dict[str, str]:
    seen = zip(network.variables.items(), case, strict=True)
    return {name: states[state] for (name, states), state in seen if state >= 0}


def as_pyagrum(network: bp.Network) -> Any:
    theirs = pyagrum.BayesNet()
    for name, states in network.variables.items():
        theirs.add(pyagrum.LabelizedVariable(name, name, list(states)))
    for factor in network.factors:
        for parent in reversed(factor.scope[:-1]):
            theirs.addArc(parent, factor.scope[-1])
        theirs.cpt(factor.scope[-1]).fillWith(factor.floats.tolist())
    return theirs


class Peer:
    """LazyPropagation on one thread."""

    def __init__(self, network: Any) -> None:
        self.network, self.engine = network, pyagrum.LazyPropagation(network)
        self.engine.setNumberOfThreads(1)

    def marginals(self, evidence: dict[str, str]) -> list[float]:
        self.engine.setEvidence(evidence)
        self.engine.makeInference()
        nodes = range(self.network.size())
        return [p for node in nodes for p in self.engine.posterior(node).tolist()]

    def explanation(self, evidence: dict[str, str]) -> float:
        """The log-probability of its most probable assignment."""
        self.engine.setEvidence(evidence)
        return float(self.network.log2JointProbability(self.engine.mpe()) * np.log(2))
