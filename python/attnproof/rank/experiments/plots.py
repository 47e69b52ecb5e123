"""The plot of each experiment."""

import numpy as np
from matplotlib.figure import Figure

from attnproof.experiments import plots
from attnproof.ledger.record import Record
from attnproof.rank.experiments.accuracy import BANDS
from attnproof.rank.experiments.circuit import PROFILES
from attnproof.rank.experiments.sample import COMPOSITES, PRIMES

_AT_PRIMES = {float(p): str(p) for p in PRIMES}


def _of_class(*metrics: str) -> plots.Series:
    return {metric: ("class", metric) for metric in metrics}


def accuracy(record: Record) -> Figure:
    figure, (left, middle, right) = plots.panels(record, 3)
    series = {name: (name, "accuracy") for name in record.measurements}
    series["curve, no relative"] = ("curve", "no relative")
    plots.dots(left, record, series, "test accuracy (%)")
    series = {name: (name, "conductor ") for name in ("class", "mlp", "logistic", "mestre-nagao")}
    plots.lines(middle, record, series, {1e3 * high: str(high) for _, high in BANDS})
    middle.set(xscale="log", xlabel="upper end of the band of conductors", ylabel="accuracy (%)")
    middle.set_xticks([1e3 * high for _, high in BANDS], [f"{high},000" for _, high in BANDS])
    middle.minorticks_off()
    plots.learning_curves(right, record, "accuracy")
    return figure


def one_function(record: Record) -> Figure:
    figure, (left, right) = plots.panels(record, 2)
    series = _of_class("agreement", "least agreement", "independent errors")
    plots.dots(left, record, series, "agreement with the other seeds (%)")
    plots.lines(right, record, {"class": ("class", "loss ")}, {k / 4: str(k) for k in range(5)})
    right.set(xlabel="share of the next seed's weights", ylabel="test loss")
    return figure


def attention(record: Record) -> Figure:
    figure, (left, middle, right) = plots.panels(record, 3)
    for name, places in (("primes", PRIMES), ("composites", COMPOSITES)):
        means = [np.mean(record.measurements["class"][f"at {n}"]) for n in places]
        left.semilogy(places, means, ".", label=name)
    left.set(xlabel="n", ylabel="attention from CLS")
    left.legend(fontsize="small")
    series = _of_class(*(f"ratio{end}" for end in ("", " layer 1", " layer 2", " untrained")))
    plots.dots(middle, record, series, "attention on a prime over that on a composite", log=True)
    series = {
        **_of_class("accuracy", "composites blanked"),
        "primes only": ("primes-only", "accuracy"),
    }
    plots.dots(right, record, series, "test accuracy (%)")
    return figure


def patching(record: Record) -> Figure:
    figure, panels = plots.panels(record, 2)
    for panel, name in zip(panels, ("attention", "patching"), strict=True):
        plots.lines(panel, record, {name: ("class", f"{name} ")}, _AT_PRIMES)
        panel.set(xlabel="p", xscale="log")
    return figure


def circuit(record: Record) -> Figure:
    figure, (left, middle, right) = plots.panels(record, 3)
    series = _of_class("whole model", "probe", "own readout", "random neurons", "untrained")
    plots.dots(left, record, series, "AUROC")
    series = _of_class("detect rank 0", "detect rank 1", "push to rank 0", "pull to rank 1")
    plots.dots(middle, record, series, "neurons of the circuit")
    shares = [metric for metric in record.measurements["class"] if metric.startswith("share")]
    plots.dots(right, record, _of_class(*shares), "direct share of the logit's variance")
    return figure


def mestre_nagao(record: Record) -> Figure:
    figure, (left, right) = plots.panels(record, 2)
    left.plot(PRIMES, PROFILES["log p / p"], "k--", label="log p / p")
    plots.lines(left, record, {"best neuron": ("class", "weight ")}, _AT_PRIMES)
    left.set(xlabel="p", ylabel="weight on a_p, scaled", xscale="log")
    series = {name: ("class", f"pearson {name}") for name in PROFILES}
    series["log p / p, untrained"] = ("class", "untrained pearson log p / p")
    series["log p / p, shuffled labels"] = ("shuffled-labels", "pearson log p / p")
    plots.dots(right, record, series, "Pearson correlation with the weights")
    return figure


def l_value(record: Record) -> Figure:
    figure, (panel,) = plots.panels(record, 1)
    plots.dots(panel, record, _of_class(*record.measurements["class"]), "R² for log L(E, 1)")
    return figure
