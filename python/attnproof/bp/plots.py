"""Pictures of a network with its posteriors, and of the transformer's attention."""

import graphlib
import itertools
from collections import defaultdict

from matplotlib.figure import Figure
from matplotlib.patches import FancyArrowPatch, Rectangle

from attnproof.bp.evidence import Evidence
from attnproof.bp.model import Model
from attnproof.bp.network import Network
from attnproof.errors import InputError

MAX_VARIABLES = 120
MAX_ATTENTION_TOKENS = 2_000

# In inches.
_BOX, _LINE, _GAP = 1.9, 0.2, 0.45


def _parents(network: Network) -> dict[str, set[str]]:
    """Among the declared variables. An arc through hidden ones counts as an arc."""
    direct: dict[str, set[str]] = {name: set() for name in network.names}
    for factor in network.factors:
        scope = factor.scope if factor.conditional else sorted(factor.scope)
        pairs = [(v, scope[-1]) for v in scope[:-1]] if factor.conditional else None
        for parent, child in pairs or itertools.combinations(scope, 2):
            direct[network.names[child]].add(network.names[parent])
    for name in graphlib.TopologicalSorter(direct).static_order():
        through = [direct[parent] for parent in direct[name] & network.hidden]
        direct[name] = (direct[name] - network.hidden).union(*through)
    return {name: direct[name] for name in network.declared}


def _layout(network: Network, parents: dict[str, set[str]]) -> dict[str, tuple[float, float]]:
    """The top centre of each box: a row for each depth, ordered by where the parents lie."""
    depth: dict[str, int] = {}
    for name in graphlib.TopologicalSorter(parents).static_order():
        depth[name] = 1 + max((depth[parent] for parent in parents[name]), default=-1)
    rows = defaultdict(list)
    for name in parents:
        rows[depth[name]].append(name)
    places: dict[str, tuple[float, float]] = {}
    top = 0.0
    for _, row in sorted(rows.items()):
        row.sort(key=lambda v: sum(places[p][0] for p in parents[v]) / max(1, len(parents[v])))
        places |= {v: ((i - (len(row) - 1) / 2) * (_BOX + _GAP), top) for i, v in enumerate(row)}
        top += _LINE * (1 + max(len(network.variables[v]) for v in row)) + _GAP
    return places


def plot_posteriors(model: Model, evidence: Evidence) -> Figure:
    """Each variable as a box of bars. Observed ones are orange."""
    network = model.network
    if len(network.declared) > MAX_VARIABLES:
        raise InputError(f"a plot shows at most {MAX_VARIABLES} variables")
    marginals, parents = model.posteriors(evidence), _parents(network)
    places = _layout(network, parents)
    bottom = {v: y + _LINE * (1 + len(marginals[v])) for v, (_, y) in places.items()}
    half, height = max(x for x, _ in places.values()) + _BOX / 2 + 0.1, max(bottom.values()) + 0.1
    figure = Figure(figsize=(2 * half, height + 0.1))
    panel = figure.add_axes((0, 0, 1, 1), xlim=(-half, half), ylim=(height, -0.1))
    panel.axis("off")

    def write(x: float, y: float, text: str, align: str, weight: str = "normal") -> None:
        text = text if len(text) <= 24 else f"{text[:23]}…"
        panel.text(x, y, text, ha=align, va="center", size=8, weight=weight, parse_math=False)

    for name, (x, y) in places.items():
        for parent in parents[name]:
            ends = (places[parent][0], bottom[parent]), (x, y)
            panel.add_patch(FancyArrowPatch(*ends, arrowstyle="->", mutation_scale=10, zorder=0))
        left = x - _BOX / 2
        panel.add_patch(Rectangle((left, y), _BOX, bottom[name] - y, fc="white", ec="0.4"))
        write(x, y + _LINE / 2, name, "center", "bold")
        for row, (state, p) in enumerate(marginals[name].items(), 1):
            colour = "#fbc98e" if name in evidence else "#b5d3f0"
            panel.add_patch(Rectangle((left, y + row * _LINE), _BOX * p, 0.9 * _LINE, fc=colour))
            write(left + 0.05, y + (row + 0.5) * _LINE, state, "left")
            write(left + _BOX - 0.05, y + (row + 0.5) * _LINE, f"{p:.3g}", "right")
    return figure


def plot_attention(model: Model, evidence: Evidence) -> Figure:
    """The softmax weights of both heads. They are the same in every layer."""
    import torch

    if len(model.circuit) > MAX_ATTENTION_TOKENS:
        raise InputError(f"an attention plot shows at most {MAX_ATTENTION_TOKENS:,} tokens")
    patterns = model.transformer.patterns(torch.from_numpy(model.prompt(evidence)))
    figure = Figure(figsize=(11, 5.5), layout="constrained")
    for index, panel in enumerate(figure.subplots(1, 2, sharey=True)):
        panel.imshow(patterns[index], cmap="Greys", interpolation="nearest")
        panel.set(title=f"head {index}", xlabel="token read", ylabel="token reading")
    return figure
