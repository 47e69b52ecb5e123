"""Loopy belief propagation through the constructed transformer, against the exact marginals."""

import itertools
from collections.abc import Mapping, Sequence
from fractions import Fraction

import numpy as np
from matplotlib.figure import Figure as Plot
from numpy.typing import NDArray
from scipy.special import rel_entr

from attnproof import bp
from attnproof.bp.exact import exact_posteriors
from attnproof.bp.formats import BUILT_IN
from attnproof.bp.loopy import LoopyModel
from attnproof.bp.plan import search_plan
from attnproof.experiments import plots
from attnproof.experiments.experiment import Experiment, Figure, Preset, Subject
from attnproof.ledger.record import Record

#: Each graph's edges, and the paper's mean absolute error on it.
GRAPHS = {
    "triangle": "01 12 02",
    "square": "01 12 23 03",
    "dating": "02 12 24 34 31",
    "two-loops": "01 02 12 13 23",
    "qbbn-chain": "02 03 12 24 35 41",
}
#: Tables on the complete graph of four variables, one of which leans slightly to `1`.
CLIQUES = {"attracting-clique": (9, 1, 1, 9), "repelling-clique": (1, 9, 9, 1)}
ASIA_EVIDENCE = {"xray": "yes", "dysp": "yes"}


def binary_network(tables: Mapping[tuple[int, ...], Sequence[float]]) -> bp.Network:
    count = 1 + max(max(scope) for scope in tables)
    factors = [bp.Factor(scope, tuple(map(Fraction, t)), False) for scope, t in tables.items()]
    return bp.Network({f"x{v}": ("0", "1") for v in range(count)}, tuple(factors))


def draw(graph: str, rng: np.random.Generator) -> bp.Network:
    """Tables as the paper's code draws them."""
    tables: dict[tuple[int, ...], list[float]] = {}
    for place, edge in enumerate(GRAPHS[graph].split()):
        table = rng.uniform(0.1, 1, (2, 2))
        if graph == "dating" and edge in ("24", "34"):
            table = np.where(np.eye(2), rng.uniform(0.7, 1, (2, 2)), rng.uniform(0.1, 0.3, (2, 2)))
        if graph == "qbbn-chain" and place < 5:
            table[1] *= rng.uniform(1.5, 3)
        tables[tuple(map(int, edge))] = table.ravel().tolist()
    return binary_network(tables)


def clique(table: Sequence[float]) -> bp.Network:
    return binary_network(
        {(0,): (1, 1.1)} | dict.fromkeys(itertools.combinations(range(4), 2), table)
    )


def compare(network: bp.Network, evidence: Mapping[str, str], rounds: int) -> NDArray[np.float64]:
    """Mean error, worst error, mean KL divergence, convergence and rounds, on binary variables."""
    answer = LoopyModel(network).infer(evidence, max_rounds=rounds)
    beliefs = np.array([list(states.values()) for states in answer.marginals.values()])
    exact = exact_posteriors(network, search_plan(network), network.encode(evidence))[0]
    truth = np.array(exact, dtype=float).reshape(beliefs.shape)
    errors, divergence = np.abs(beliefs - truth), rel_entr(truth, beliefs).sum(1).mean()
    return np.array([errors.mean(), errors.max(), divergence, answer.converged, answer.rounds])


def measure(subject: Subject) -> dict[str, float]:
    rounds = subject.settings["rounds"]
    if subject.variant in GRAPHS:
        rng = np.random.default_rng([subject.seed, list(GRAPHS).index(subject.variant)])
        networks = (draw(subject.variant, rng) for _ in range(subject.settings["trials"]))
        trials = np.array([compare(network, {}, rounds) for network in networks])
    elif subject.variant in CLIQUES:
        trials = compare(clique(CLIQUES[subject.variant]), {}, 10 * rounds)[None]
    else:
        trials = compare(bp.read(BUILT_IN["asia"]), ASIA_EVIDENCE, rounds)[None]
    error, _, divergence, converged, taken = trials.mean(0)
    worst = trials[:, 1].max()
    return {
        "mean": error,
        "worst": worst,
        "kl": divergence,
        "converged": 100 * converged,
        "rounds": taken,
    }


def plot(record: Record) -> Plot:
    figure, (left, right) = plots.panels(record, 2)
    for panel, metric in ((left, "mean"), (right, "worst")):
        series = {name: (name, metric) for name in record.measurements}
        plots.dots(panel, record, series, f"{metric} absolute error", log=True)
    return figure


def _preset(seeds: int, trials: int, rounds: int) -> Preset:
    variants = dict.fromkeys([*GRAPHS, *CLIQUES, "asia"])
    return Preset(seeds, variants, {"trials": trials, "rounds": rounds}, trials / 150)


EXPERIMENT = Experiment(
    measure=f"{__name__}:measure",
    presets={
        "quick": _preset(1, 2, 20),
        "cpu": _preset(3, 100, 100),
        "paper": _preset(3, 100, 100),
    },
    figures=(
        *(Figure(f"{g}: mean error", g, "mean") for g in GRAPHS),
        *(Figure(f"{g}: converged (%)", g, "converged") for g in GRAPHS),
        Figure("attracting clique: worst error", "attracting-clique", "worst", control=True),
        Figure("attracting clique: converged (%)", "attracting-clique", "converged", control=True),
        Figure("repelling clique: converged (%)", "repelling-clique", "converged", control=True),
        Figure("asia: worst error", "asia", "worst", control=True),
    ),
    plot=plot,
)
