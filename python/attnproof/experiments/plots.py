"""Panels that experiments put their plots together from. None needs a display."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from attnproof.ledger.record import Record

Series = Mapping[str, tuple[str, str]]


def panels(record: Record, count: int) -> tuple[Figure, list[Axes]]:
    figure = Figure(figsize=(max(7, 5 * count), 3.8), layout="constrained")
    figure.suptitle(f"{record.claim} ({record.preset} preset, {len(record.seeds)} seeds)")
    axes = list(figure.subplots(1, count, squeeze=False)[0])
    for panel in axes:
        panel.spines[["top", "right"]].set_visible(False)
    return figure, axes


def dots(panel: Axes, record: Record, series: Series, label: str, log: bool = False) -> None:
    """A row for each (variant, metric): a dot for each seed, and a bar at the paper's figure."""
    published = {(f.variant, f.metric): f.paper for f in record.figures if f.paper is not None}
    for row, (variant, metric) in enumerate(series.values()):
        values = record.measurements[variant][metric]
        panel.plot(values, [row] * len(values), "o", color="C0", alpha=0.6, label="a seed")
        if (variant, metric) in published:
            panel.plot(
                published[variant, metric], row, "|", color="C3", ms=16, mew=2, label="paper"
            )
    panel.set_yticks(range(len(series)), list(series))
    panel.set(xlabel=label, ylim=(len(series) - 0.5, -0.5), xscale="log" if log else "linear")
    panel.grid(axis="y", alpha=0.3)
    _legend(panel)


def lines(panel: Axes, record: Record, series: Series, xs: Mapping[float, str]) -> None:
    """A line for each (variant, metric prefix) over `xs`, which gives each x its metric suffix.

    The band spans the seeds.
    """
    for name, (variant, prefix) in series.items():
        values = np.array([record.measurements[variant][prefix + end] for end in xs.values()])
        panel.plot(list(xs), values.mean(1), "o-", label=name)
        panel.fill_between(list(xs), values.min(1), values.max(1), alpha=0.2)
    _legend(panel)


def learning_curves(panel: Axes, record: Record, metric: str, log: bool = False) -> None:
    for colour, (variant, histories) in enumerate(record.histories.items()):
        for history in histories:
            steps, values = ([point[key] for point in history] for key in ("step", metric))
            panel.plot(steps, values, color=f"C{colour}", alpha=0.8, label=variant)
    panel.set(xlabel="step", ylabel=f"validation {metric}", yscale="log" if log else "linear")
    _legend(panel)


def _legend(panel: Axes) -> None:
    handles, labels = panel.get_legend_handles_labels()
    unique = dict(zip(labels, handles, strict=True))
    panel.legend(unique.values(), unique.keys(), fontsize="small")
