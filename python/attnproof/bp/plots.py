"""Pictures of a network with its posteriors, and of the transformer's attention."""

import graphlib
import itertools

from matplotlib.figure import Figure
from matplotlib.patches import FancyArrowPatch, Rectangle
from matplotlib.path import Path

from attnproof.bp.evidence import Evidence
from attnproof.bp.model import Model
from attnproof.bp.network import Network
from attnproof.errors import InputError
from attnproof.layout import POINTS_PER_INCH, Route, lay_out

MAX_VARIABLES = 120
MAX_ATTENTION_TOKENS = 2_000

# In points.
_BOX, _LINE, _PAD, _MARGIN = 136, 14, 4, 8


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


def _arrow(route: Route, directed: bool) -> FancyArrowPatch:
    codes = [Path.MOVETO, *[Path.CURVE4] * (len(route.curve) - 1), Path.LINETO]
    path = Path([*route.curve, route.tip], codes)
    return FancyArrowPatch(path=path, arrowstyle="->" if directed else "-", mutation_scale=10)


def plot_posteriors(model: Model, evidence: Evidence) -> Figure:
    """Each variable as a box of bars. Observed ones are orange."""
    network = model.network
    if len(network.declared) > MAX_VARIABLES:
        raise InputError(f"a plot shows at most {MAX_VARIABLES} variables")
    marginals, parents = model.posteriors(evidence), _parents(network)
    heights = {name: _LINE * (1 + len(marginals[name])) for name in parents}
    edges = [(parent, name) for name in parents for parent in sorted(parents[name])]
    layout = lay_out({name: (_BOX, height) for name, height in heights.items()}, edges)
    right, bottom = layout.width + _MARGIN, layout.height + _MARGIN
    inches = (right + _MARGIN) / POINTS_PER_INCH, (bottom + _MARGIN) / POINTS_PER_INCH
    figure = Figure(figsize=inches)
    panel = figure.add_axes((0, 0, 1, 1), xlim=(-_MARGIN, right), ylim=(bottom, -_MARGIN))
    panel.axis("off")

    def write(x: float, y: float, text: str, align: str, weight: str = "normal") -> None:
        text = text if len(text) <= 24 else f"{text[:23]}…"
        panel.text(x, y, text, ha=align, va="center", size=8, weight=weight, parse_math=False)

    # The edges of a Markov network have no direction, and arrows would suggest causes.
    directed = all(factor.conditional for factor in network.factors)
    for route in layout.routes:
        panel.add_patch(_arrow(route, directed))
    for name, (x, middle) in layout.centres.items():
        left, y = x - _BOX / 2, middle - heights[name] / 2
        panel.add_patch(Rectangle((left, y), _BOX, heights[name], fc="white", ec="0.4"))
        write(x, y + _LINE / 2, name, "center", "bold")
        for row, (state, p) in enumerate(marginals[name].items(), 1):
            colour = "#fbc98e" if name in evidence else "#b5d3f0"
            panel.add_patch(Rectangle((left, y + row * _LINE), _BOX * p, 0.9 * _LINE, fc=colour))
            write(left + _PAD, y + (row + 0.5) * _LINE, state, "left")
            write(left + _BOX - _PAD, y + (row + 0.5) * _LINE, f"{p:.3g}", "right")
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
