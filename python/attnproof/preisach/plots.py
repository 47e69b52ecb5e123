"""A fit at a glance: the loops, the error, and the Preisach plane."""

import numpy as np
from matplotlib.figure import Figure

from attnproof.preisach.hysteresis import Hysteresis
from attnproof.preisach.measurements import Measurement


def plot_fit(model: Hysteresis, data: Measurement) -> Figure:
    figure = Figure(figsize=(15, 4.6), layout="constrained")
    loops, errors, plane = figure.subplots(1, 3)
    predicted = model.predict(data.input, model.start, saturate=True)
    predicted[~data.recorded] = np.nan
    loops.plot(data.input, data.output, color="0.6", lw=1.5, label="measured")
    loops.plot(data.input, predicted, color="C0", lw=0.4, label="model")
    loops.legend(loc="upper left")
    spread = np.ptp(data.output[data.recorded])
    errors.plot(data.input, 100 * (predicted - data.output) / spread, color="C3", lw=0.4)
    errors.set(ylabel="model less measured (% of the range)", title="Error")
    for panel in (loops, errors):
        panel.set_xlabel(model.names[0], parse_math=False)
    loops.set_ylabel(model.names[1], parse_math=False)
    loops.set_title("Loops")
    widths = np.diff(model.levels)
    areas = np.outer(widths, widths) * (1 - np.eye(len(widths)) / 2)
    density = np.where(np.tri(len(widths), dtype=bool), model.measure[1:, :-1] / areas, np.nan)
    # A few cells at the edges stand for all the relays beyond them, and would set the scale.
    top = np.nanquantile(density, 0.99) or None
    mesh = plane.pcolormesh(model.levels, model.levels, density, cmap="magma_r", vmin=0, vmax=top)
    figure.colorbar(mesh, label="density", extend="max")
    title = "Preisach plane" if model.loops == "lag" else "Preisach plane, of relays taken away"
    plane.set(xlabel="turns off at β", ylabel="turns on at α", title=title)
    plane.set(xlim=model.input_range, ylim=model.input_range)
    for panel in (loops, errors, plane):
        panel.locator_params(nbins=5)
    return figure
