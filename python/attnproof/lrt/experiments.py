"""The six experiments."""

from collections.abc import Callable

from matplotlib.figure import Figure as Plot

from attnproof.experiments.experiment import Experiment, Figure, Preset, shipped
from attnproof.ledger.record import Record
from attnproof.lrt import plots, variants
from attnproof.lrt.tasks import TASKS

SHIPPED_SEEDS = {"mean": 0, "variance": 0, "mean-robust": 0}

# Steps times the squared width that one core gets through.
_WORK_PER_MINUTE = 900 * 128**2


def _experiment(
    measure: str,
    plot: Callable[[Record], Plot],
    episodes: int,
    *figures: Figure,
    probes_shipped: bool = False,
) -> Experiment:
    """With `probes_shipped`, the cpu preset takes `mean` and `variance` as they ship."""
    names = list(dict.fromkeys(figure.variant for figure in figures))

    def preset(name: str, seeds: int, count: int) -> Preset:
        training = {variant: variants.settings(variant, name) for variant in names}
        if probes_shipped and name == "cpu":
            training |= {task: shipped("lrt", task) for task in TASKS if task in names}
        work = sum(
            s["recipe"]["steps"] * s["architecture"]["width"] ** 2
            for s in training.values()
            if "recipe" in s
        )
        return Preset(seeds, training, {"episodes": count}, work / _WORK_PER_MINUTE)

    return Experiment(
        train="attnproof.lrt.training:train",
        measure=f"attnproof.lrt.measures:{measure}",
        presets={
            "quick": preset("quick", 2, 128),
            "cpu": preset("cpu", 2, episodes),
            "paper": preset("paper", 3, episodes),
        },
        figures=figures,
        plot=plot,
        ships={name: seed for name, seed in SHIPPED_SEEDS.items() if name in names},
        sample={"episodes": 64},
    )


def _control(label: str, variant: str, metric: str) -> Figure:
    return Figure(label, variant, metric, control=True)


ACCURACY = _experiment(
    "accuracies",
    plots.accuracy,
    40_000,
    Figure("A: accuracy, published recipe (%)", "mean-as-published", "model"),
    Figure("A: accuracy, ramped shift (%)", "mean", "model"),
    Figure("A: points below the ceiling", "mean", "shortfall"),
    _control("A: context-only ceiling (%)", "mean", "ceiling"),
    _control("A: plug-in means (%)", "mean", "plug-in"),
    Figure("A: oracle (%)", "mean", "oracle", control=True),
    Figure("B: accuracy (%)", "variance", "model"),
    Figure("B: points below the ceiling", "variance", "shortfall"),
    _control("B: context-only ceiling (%)", "variance", "ceiling"),
    _control("B: plug-in variances (%)", "variance", "plug-in"),
    Figure("B: oracle (%)", "variance", "oracle", control=True),
)

CORRELATION = _experiment(
    "correlations",
    plots.correlation,
    10_000,
    Figure("A: Pearson", "mean", "model pearson"),
    Figure("A: Spearman", "mean", "model spearman"),
    _control("A: Pearson, ideal learner", "mean", "ideal pearson"),
    _control("A: Spearman, ideal learner", "mean", "ideal spearman"),
    Figure("B: Pearson", "variance", "model pearson"),
    Figure("B: Spearman", "variance", "model spearman"),
    _control("B: Pearson, ideal learner", "variance", "ideal pearson"),
    _control("B: Spearman, ideal learner", "variance", "ideal spearman"),
)

SHIFT = _experiment(
    "under_shift",
    plots.shift,
    10_000,
    Figure("accuracy at σ_k = 9 (%)", "mean", "model 9"),
    Figure("Pearson at σ_k = 9", "mean", "pearson 9"),
    Figure("mean-robust at σ_k = 9 (%)", "mean-robust", "model 9"),
    _control("ceiling at σ_k = 9 (%)", "mean", "ceiling 9"),
    _control("accuracy at σ_k = 3 (%)", "mean", "model 3"),
    _control("ceiling at σ_k = 3 (%)", "mean", "ceiling 3"),
    probes_shipped=True,
)

DEPTH = _experiment(
    "by_depth",
    plots.depth,
    3_000,
    Figure("A: lens against the ratio, layer 1", "mean", "lens ratio layer 1"),
    Figure("A: lens against the ratio, layer 2", "mean", "lens ratio layer 2"),
    Figure("B: lens against the label, layer 1", "variance", "lens label layer 1"),
    Figure("B: lens against the label, layer 2", "variance", "lens label layer 2"),
    Figure("A: largest OV alignment, layer 1", "mean", "ov layer 1"),
    Figure("B: largest OV alignment, layer 1", "variance", "ov layer 1"),
    Figure("A: largest OV alignment, layer 2", "mean", "ov layer 2"),
    Figure("B: largest OV alignment, layer 2", "variance", "ov layer 2"),
    *(
        Figure(f"A: {metric} (%)", "mean", metric)
        for metric in (
            "layer 1 without its most needed head",
            "layer 1 with its best head alone",
            "layer 1 with its worst head alone",
        )
    ),
    _control("A: layer 1 with no head (%)", "mean", "layer 1 with no head"),
    _control("A: all heads (%)", "mean", "intact"),
    _control("A: lens against the ratio, input", "mean", "lens ratio input"),
    _control("largest OV alignment, untrained", "mean", "untrained ov layer 1"),
    probes_shipped=True,
)

NOT_A_KERNEL = _experiment(
    "against_kernels",
    plots.kernels,
    10_000,
    Figure("A: raw kernel against the logit", "mean", "raw with model"),
    Figure("A: centred kernel against the logit", "mean", "centred with model"),
    Figure("B: raw kernel against the logit", "variance", "raw with model"),
    Figure("B: centred kernel against the logit", "variance", "centred with model"),
    _control("A: raw kernel against the ideal learner", "mean", "raw with ideal"),
    _control("A: raw kernel's accuracy (%)", "mean", "raw accuracy"),
    _control("A: centred kernel's accuracy (%)", "mean", "centred accuracy"),
    _control("B: raw kernel's accuracy (%)", "variance", "raw accuracy"),
    _control("B: centred kernel's accuracy (%)", "variance", "centred accuracy"),
    probes_shipped=True,
)

ABLATIONS = _experiment(
    "model_accuracy",
    plots.ablations,
    10_000,
    Figure("the whole model (%)", "whole", "model", control=True),
    Figure("NoPos (%)", "no-positions", "model"),
    Figure("FrozenQK (%)", "frozen-query-key", "model"),
    Figure("ShuffledLabels (%)", "shuffled-labels", "model"),
)
