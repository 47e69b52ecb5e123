"""The plot of each experiment."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from attnproof.experiments import plots
from attnproof.ledger.record import Record
from attnproof.symbols.experiments.measures import BANDS, COPY_COUNTS, COUNTS


def _each(record: Record, metric: str) -> plots.Series:
    return {variant: (variant, metric) for variant in record.measurements}


def _filled(values: list[float]) -> float:
    """The mean over the seeds that had a formula in the cell. The others give −1."""
    return float(np.mean([value for value in values if value >= 0] or [np.nan]))


def _heat_map(panel: Axes, record: Record, variant: str) -> None:
    cells = record.measurements[variant]
    grid = np.array([[_filled(cells.get(f"cell {c} {b}", [])) for b in BANDS] for c in COUNTS])
    panel.imshow(grid, vmin=0, vmax=100, cmap="viridis", origin="lower", aspect="auto")
    for row, column in zip(*np.isfinite(grid).nonzero(), strict=True):
        colour = "black" if grid[row, column] > 55 else "white"
        panel.text(column, row, f"{grid[row, column]:.0f}", ha="center", va="center", color=colour)
    panel.set_xticks(range(len(BANDS)), [f"{band - 9}–{band}" for band in BANDS])
    panel.set_yticks(range(len(COUNTS)), map(str, COUNTS))
    paper = [f.paper for f in record.figures if (f.variant, f.metric) == (variant, "grid")]
    title = f"{variant}: {np.mean(cells['grid']):.1f}% right"
    title += "".join(f"\n(paper: {figure})" for figure in paper if figure)
    panel.set(xlabel="tokens", ylabel="symbols", title=title)


def shipped(record: Record) -> Figure:
    figure, (*maps, curves) = plots.panels(record, len(record.measurements) + 1)
    for panel, variant in zip(maps, record.measurements, strict=True):
        _heat_map(panel, record, variant)
    for variant, (history,) in record.histories.items():
        minutes = [point["cpu_seconds"] / 60 for point in history]
        curves.plot(minutes, [point["accuracy"] for point in history], "o-", label=variant)
    curves.set(xlabel="core-minutes", ylabel="right on a validation grid, greedy (%)")
    curves.legend(fontsize="small")
    return figure


def comparison(record: Record) -> Figure:
    figure, (left, middle, right) = plots.panels(record, 3)
    plots.dots(left, record, _each(record, "familiar"), "right, up to 5 symbols (%)")
    plots.dots(middle, record, _each(record, "more symbols"), "right, 6 to 10 symbols (%)")
    _heat_map(right, record, next(iter(record.measurements)))
    return figure


def covariance(record: Record) -> Figure:
    figure, (left, right) = plots.panels(record, 2)
    plots.dots(left, record, _each(record, "covariance"), "alpha-covariance (%)")
    plots.dots(right, record, _each(record, "right"), "right (%)")
    return figure


def copying(record: Record) -> Figure:
    figure, panels = plots.panels(record, 2)
    labels = {"exact ": "copied exactly (%)", "edits ": "edit distance"}
    for panel, (prefix, label) in zip(panels, labels.items(), strict=True):
        plots.lines(panel, record, _each(record, prefix), {n: str(n) for n in COPY_COUNTS})
        panel.set(xlabel="distinct symbols (at most 5 in training)", ylabel=label)
    return figure


def cost(record: Record) -> Figure:
    figure, panels = plots.panels(record, 2)
    for panel, (name, sizes) in zip(panels, record.settings["evaluation"].items(), strict=True):
        plots.lines(panel, record, _each(record, f"{name} "), {n: str(n) for n in sizes})
        panel.set(xlabel=name, ylabel="forward pass (ms)", xscale="log", yscale="log")
    return figure
