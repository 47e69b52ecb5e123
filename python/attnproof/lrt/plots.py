"""The plot of each experiment."""

from matplotlib.figure import Figure

from attnproof.experiments import plots
from attnproof.ledger.record import Record
from attnproof.lrt.measures import LENS_TAPS, SHIFTS
from attnproof.lrt.tasks import TASKS


def _for_both_tasks(*metrics: str) -> plots.Series:
    return {f"{task}: {metric}": (task, metric) for task in TASKS for metric in metrics}


def accuracy(record: Record) -> Figure:
    figure, (left, right) = plots.panels(record, 2)
    series = {"mean-as-published": ("mean-as-published", "model")}
    series |= _for_both_tasks("model", "plug-in", "ceiling", "oracle")
    plots.dots(left, record, series, "accuracy (%)")
    plots.learning_curves(right, record, "accuracy")
    return figure


def correlation(record: Record) -> Figure:
    figure, (panel,) = plots.panels(record, 1)
    series = _for_both_tasks("model pearson", "ideal pearson", "model spearman", "ideal spearman")
    plots.dots(panel, record, series, "correlation of the logit with the true ratio")
    return figure


def shift(record: Record) -> Figure:
    figure, (panel,) = plots.panels(record, 1)
    series = {
        "mean": ("mean", "model "),
        "mean-robust": ("mean-robust", "model "),
        "ceiling": ("mean", "ceiling "),
    }
    plots.lines(panel, record, series, {spread: str(spread) for spread in SHIFTS})
    panel.set(xlabel="σ_k at test time (3 in training)", ylabel="accuracy (%)")
    return figure


def depth(record: Record) -> Figure:
    figure, (lens, alignment, ablation) = plots.panels(record, 3)
    series = {task: (task, "lens label ") for task in TASKS}
    plots.lines(lens, record, series, dict(enumerate(LENS_TAPS)))
    lens.set_xticks(range(len(LENS_TAPS)), list(LENS_TAPS))
    lens.set(ylabel="logit lens: correlation with the label")
    series = dict(_for_both_tasks("ov layer 1", "ov layer 2"))
    series["untrained"] = ("mean", "untrained ov layer 1")
    plots.dots(alignment, record, series, "largest OV alignment")
    heads = [metric for metric in record.measurements["mean"] if "head" in metric]
    series = {metric: ("mean", metric) for metric in ("intact", *heads)}
    plots.dots(ablation, record, series, "accuracy on mean (%)")
    return figure


def kernels(record: Record) -> Figure:
    figure, (left, right) = plots.panels(record, 2)
    series = _for_both_tasks("model accuracy", "raw accuracy", "centred accuracy")
    plots.dots(left, record, series, "accuracy (%)")
    series = _for_both_tasks(
        "raw with model", "raw with ideal", "centred with model", "centred with ideal"
    )
    plots.dots(right, record, series, "correlation of the kernel with a logit")
    return figure


def ablations(record: Record) -> Figure:
    figure, (left, right) = plots.panels(record, 2)
    plots.dots(
        left, record, {name: (name, "model") for name in record.measurements}, "accuracy (%)"
    )
    plots.learning_curves(right, record, "accuracy")
    return figure
