"""The seven experiments. All but the first study the models trained on the split by class."""

from collections.abc import Callable

from matplotlib.figure import Figure as Plot

from attnproof.experiments.experiment import Experiment, Figure, Preset, shipped
from attnproof.ledger.record import Record
from attnproof.rank.experiments import plots, variants

# Steps times the width that one core gets through.
_WORK_PER_MINUTE = 420 * 48


def _experiment(
    measure: str,
    plot: Callable[[Record], Plot],
    classes: int | None,
    *figures: Figure,
    seeds: int = 5,
    sample: int | None = 160,
    probes_shipped: bool = False,
) -> Experiment:
    """`classes` and `sample` limit the classes measured on. With no sample, it compares seeds.

    With `probes_shipped`, the cpu preset takes the model as it ships.
    """

    def preset(name: str, seeds: int, count: int | None) -> Preset:
        training = {figure.variant: variants.settings(figure.variant, name) for figure in figures}
        work = sum(
            s["recipe"]["steps"] * s["architecture"]["width"] for s in training.values() if s
        )
        if probes_shipped and name == "cpu":
            training, work = {"class": shipped("rank", "class")}, 0
        return Preset(seeds, training, {"classes": count}, work / _WORK_PER_MINUTE)

    return Experiment(
        train="attnproof.rank.training:train",
        measure=f"attnproof.rank.experiments.{measure}",
        presets={
            "quick": preset("quick", 2, sample or 64),
            "cpu": preset("cpu", seeds, classes),
            "paper": preset("paper", 10 * seeds, classes),
        },
        figures=figures,
        plot=plot,
        ships={"class": 0} if sample else {},
        sample={"classes": sample},
        compares_seeds=not sample,
    )


def _figure(label: str, metric: str) -> Figure:
    return Figure(label, "class", metric)


def _control(label: str, metric: str, variant: str = "class") -> Figure:
    return Figure(label, variant, metric, control=True)


_BASELINES = {"mestre-nagao": "Mestre-Nagao sum", "logistic": "logistic regression", "mlp": "MLP"}

ACCURACY = _experiment(
    "accuracy:accuracies",
    plots.accuracy,
    None,
    *(
        Figure(f"split by curve: {metric} (%)", "curve", metric)
        for metric in ("accuracy", "rank 0", "rank 1")
    ),
    Figure("split by curve: no relative (%)", "curve", "no relative"),
    _control("split by curve: share with a twin (%)", "share with a twin", "curve"),
    _figure("split by class (%)", "accuracy"),
    Figure("split by twist (%)", "twist", "accuracy"),
    *(_control(f"split by class: {n} (%)", "accuracy", v) for v, n in _BASELINES.items()),
    _figure("conductor 10,000 to 20,000 (%)", "conductor 20"),
    _figure("conductor 20,000 to 50,000 (%)", "conductor 50"),
    _figure("conductor 100,000 to 500,000 (%)", "conductor 500"),
    *(_control(f"20,000 to 50,000: {n} (%)", "conductor 50", v) for v, n in _BASELINES.items()),
    seeds=2,
    sample=96,
)

ONE_FUNCTION = _experiment(
    "accuracy:between_seeds",
    plots.one_function,
    3_000,
    Figure("agreement between seeds (%)", "class", "agreement"),
    _figure("loss barrier", "barrier"),
    _control("agreement if errors were independent (%)", "independent errors"),
    _control("loss at the seed's own weights", "loss 0"),
    sample=None,
)

ATTENDS_TO_PRIMES = _experiment(
    "attention:on_primes",
    plots.attention,
    4_000,
    Figure("attention on a prime over a composite", "class", "ratio"),
    _figure("the same, first layer", "ratio layer 1"),
    _figure("the same, second layer", "ratio layer 2"),
    _figure("the same, most selective head", "ratio best head"),
    _control("the same, untrained", "ratio untrained"),
    _control("accuracy (%)", "accuracy"),
    _figure("accuracy with the composites blanked (%)", "composites blanked"),
    Figure("accuracy, trained on primes only (%)", "primes-only", "accuracy"),
    sample=64,
)

PATCHING = _experiment(
    "attention:patching",
    plots.patching,
    1_200,
    _figure("Spearman, patching against attention", "spearman"),
    _figure("primes shared by their top fives", "shared of the top five"),
    _control("Spearman, patching against itself", "patching reliability"),
    _control("Spearman, attention against itself", "attention reliability"),
    sample=24,
)

SPARSE_CIRCUIT = _experiment(
    "circuit:sparse_circuit",
    plots.circuit,
    3_000,
    Figure("AUROC, probe on 20 neurons", "class", "probe"),
    _figure("AUROC, the model's own readout of them", "own readout"),
    _figure("neurons that detect rank 0", "detect rank 0"),
    _figure("neurons that push the logit to rank 0", "push to rank 0"),
    _figure("their direct share of the logit", "share circuit"),
    _figure("accuracy with them held at their means (%)", "accuracy without"),
    _control("accuracy (%)", "accuracy"),
    _control("AUROC, probe on 20 random neurons", "random neurons"),
    _control("AUROC, probe on 20 untrained neurons", "untrained"),
)

MESTRE_NAGAO = _experiment(
    "circuit:best_neuron",
    plots.mestre_nagao,
    3_000,
    _figure("Spearman with log p / p", "spearman"),
    Figure("Pearson with log p / p", "class", "pearson log p / p"),
    _figure("the same, per normalised trace", "pearson normalised"),
    _figure("best s in log p / p^s", "exponent"),
    _figure("R² of the neuron, by any function of the sum", "sum r2"),
    _figure("accuracy, that neuron replaced by it (%)", "accuracy one replaced"),
    _figure("accuracy, all 512 so replaced (%)", "accuracy all replaced"),
    _control("accuracy (%)", "accuracy"),
    *(_control(f"Pearson with {n}", f"pearson {n}") for n in ("1 / √p", "1 / p", "exp(−p / 30)")),
    _control("Pearson with log p / p, untrained", "untrained pearson log p / p"),
    _control("Pearson with log p / p, shuffled labels", "pearson log p / p", "shuffled-labels"),
)

L_VALUE = _experiment(
    "circuit:l_value",
    plots.l_value,
    3_000,
    _figure("R², from CLS and the conductor", "cls and conductor"),
    _figure("R², from CLS, of what the conductor leaves", "cls"),
    _figure("the same, from the circuit's 20 neurons", "circuit"),
    _figure("the same, from all 512 neurons", "all neurons"),
    _control("the same, linear in the raw input", "raw input"),
    _control("the same, from an untrained CLS", "untrained"),
    _control("R², from the conductor alone", "conductor"),
    probes_shipped=True,
)
