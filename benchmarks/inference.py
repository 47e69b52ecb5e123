"""All marginals with fresh evidence: `fused` against pyAgrum and pgmpy, one thread each.

Every engine gets the same float64 tables and the same cases, and the answers are compared.
"""

import argparse
import graphlib
import resource
import statistics
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from attnproof import bp

NETWORKS = ("alarm", "hepar2", "win95pts", "insurance", "andes", "pigs")
OBSERVED_SHARE = 0.2
REPEATS = 5

Cases = NDArray[np.int64]


def table_of(network: bp.Network, factor: bp.Factor) -> NDArray[np.float64]:
    return np.array(factor.entries, dtype=float).reshape([network.sizes[v] for v in factor.scope])


def draw_cases(network: bp.Network, count: int) -> Cases:
    """Samples of the network itself, so that the evidence is possible."""
    rng, cases = np.random.default_rng(0), np.zeros((count, len(network.sizes)), np.int64)
    factors = {factor.scope[-1]: factor for factor in network.factors}
    for v in graphlib.TopologicalSorter(
        {v: f.scope[:-1] for v, f in factors.items()}
    ).static_order():
        rows = table_of(network, factors[v])[tuple(cases[:, u] for u in factors[v].scope[:-1])]
        cases[:, v] = (rng.random((count, 1)) > rows.cumsum(-1)[..., :-1]).sum(-1)
    return np.where(rng.random(cases.shape) < OBSERVED_SHARE, cases, -1)


def as_evidence(network: bp.Network, case: Cases) -> dict[str, str]:
    seen = zip(network.variables.items(), case, strict=True)
    return {name: states[state] for (name, states), state in seen if state >= 0}


def lazy_propagation(network: bp.Network) -> Callable[[dict[str, str]], list[float]]:
    import pyagrum

    theirs = pyagrum.BayesNet()
    for name, states in network.variables.items():
        theirs.add(pyagrum.LabelizedVariable(name, name, list(states)))
    for factor in network.factors:
        for parent in reversed(factor.scope[:-1]):
            theirs.addArc(parent, factor.scope[-1])
        theirs.cpt(factor.scope[-1]).fillWith(table_of(network, factor).ravel().tolist())
    engine = pyagrum.LazyPropagation(theirs)
    engine.setNumberOfThreads(1)

    def answer(evidence: dict[str, str]) -> list[float]:
        engine.setEvidence(evidence)
        engine.makeInference()
        return [p for node in range(theirs.size()) for p in engine.posterior(node).tolist()]

    return answer


def variable_elimination(network: bp.Network) -> Callable[[dict[str, str]], list[float]]:
    from pgmpy.factors.discrete import TabularCPD
    from pgmpy.inference import VariableElimination
    from pgmpy.models import DiscreteBayesianNetwork

    theirs = DiscreteBayesianNetwork()
    theirs.add_nodes_from(network.names)
    for factor in network.factors:
        *parents, child = (network.names[v] for v in factor.scope)
        *sizes, size = (network.sizes[v] for v in factor.scope)
        theirs.add_edges_from((parent, child) for parent in parents)
        names = {name: list(network.variables[name]) for name in (*parents, child)}
        columns = table_of(network, factor).reshape(-1, size).T
        theirs.add_cpds(TabularCPD(child, size, columns, parents, sizes, names))
    engine: Any = VariableElimination(theirs)

    def marginal(name: str, evidence: dict[str, str]) -> list[float]:
        if name in evidence:
            return [float(state == evidence[name]) for state in network.variables[name]]
        return list(engine.query([name], evidence, show_progress=False).values)

    return lambda evidence: [p for name in network.names for p in marginal(name, evidence)]


def seconds_each(run: Callable[[], object], count: int) -> float:
    start = time.perf_counter()
    run()
    return (time.perf_counter() - start) / count


def measure(path: Path) -> str:
    # A batch of one case or two would not load the compiled kernels.
    bp.compile(bp.read("asia")).posteriors_batch([[-1] * 8] * 4)
    network, start = bp.read(path), time.perf_counter()
    model = bp.compile(network)
    model.posteriors_batch([network.encode({})] * 3)
    compiled, small = time.perf_counter() - start, len(model.circuit) < 1_000_000
    cases = draw_cases(network, 4_096 if small else 128)
    answers = model.posteriors_batch(cases, threads=1)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    singles = [as_evidence(network, case) for case in cases[: 100 if small else 10]]
    agrum, pgmpy = lazy_propagation(network), variable_elimination(network)
    np.testing.assert_allclose([agrum(e) for e in singles], answers[: len(singles)], atol=1e-9)
    np.testing.assert_allclose(
        [model.infer(e).row for e in singles], answers[: len(singles)], atol=1e-9
    )

    batch, single, baseline = [], [], []
    for _ in range(REPEATS):
        baseline.append(seconds_each(lambda: [agrum(e) for e in singles], len(singles)))
        ours = seconds_each(lambda: model.posteriors_batch(cases, threads=1), len(cases))
        batch.append(baseline[-1] / ours)
        ours = seconds_each(lambda: [model.posteriors(e) for e in singles], len(singles))
        single.append(baseline[-1] / ours)
    # pgmpy takes seconds a case, or runs out of memory, on the largest networks.
    slower = "not run"
    if small:
        np.testing.assert_allclose(pgmpy(singles[0]), answers[0], atol=1e-9)
        taken = seconds_each(lambda: [pgmpy(e) for e in singles[:5]], 5)
        slower = f"{taken / statistics.median(baseline):.0f}"
    ratios = [f"{statistics.median(r):.1f} ({min(r):.1f} to {max(r):.1f})" for r in (batch, single)]
    cells = [path.stem, f"{len(model.circuit):,}", f"{1e3 * statistics.median(baseline):.3g} ms"]
    return f"| {' | '.join([*cells, *ratios, slower, f'{compiled:.2f} s', f'{peak:.0f} MB'])} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    default = Path(__file__).resolve().parents[2] / "shared/data/networks"
    parser.add_argument("--networks", type=Path, default=default)
    parser.add_argument("names", nargs="*", default=NETWORKS)
    options = parser.parse_args()
    print("| Network | Tokens | pyAgrum | Batch, × faster | One case, × faster ", end="")
    print("| pgmpy, × slower | Compile | Peak memory |\n" + "|---" * 8 + "|")
    # A process for each network, so that the peak memory is its own.
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        for row in pool.map(measure, (options.networks / f"{name}.bif" for name in options.names)):
            print(row, flush=True)


if __name__ == "__main__":
    main()
