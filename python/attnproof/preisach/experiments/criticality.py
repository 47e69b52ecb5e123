"""`preisach.criticality`: the response to a slowly rising field, against disorder.

Sensitivity is the size of the jump that a spin takes part in, on average, leaving out the largest
jump. That is the susceptibility of percolation, which peaks at a critical point.
"""

import numpy as np
import torch
from matplotlib.figure import Figure as Plot
from numpy.typing import NDArray

from attnproof.experiments import plots
from attnproof.experiments.experiment import Experiment, Figure, Preset, Subject
from attnproof.jit import compiled
from attnproof.ledger.record import Record
from attnproof.preisach.kernels import Array
from attnproof.preisach.operator import scan

DISORDERS = (1.0, 1.5, 1.8, 2.0, 2.2, 2.4, 2.6, 2.8, 3.0, 3.5, 4.0, 5.0)
FIELDS = np.linspace(-30, 30, 1_024)


@compiled
def ising_sweep(local: Array, side: int, coupling: float, fields: Array) -> Array:
    """How many spins of a periodic cube are up at each rising field, from all down."""
    force, up = local - 6 * coupling, np.zeros(len(local), np.bool_)
    counts = np.zeros(len(fields))
    for step in range(len(fields)):
        unstable = list(np.flatnonzero(~up & (force + fields[step] > 0)))
        while unstable:
            spin = unstable.pop()
            if up[spin]:
                continue
            up[spin] = True
            for stride in (1, side, side * side):
                place = spin // stride % side
                for move in (1, side - 1):
                    neighbour = spin + ((place + move) % side - place) * stride
                    force[neighbour] += 2 * coupling
                    if not up[neighbour] and force[neighbour] + fields[step] > 0:
                        unstable.append(neighbour)
        counts[step] = up.sum()
    return counts


def relay_sweep(local: NDArray[np.float64]) -> Array:
    """The same for one PAL head, with a relay for each spin at the field that flips it alone."""
    measure = torch.zeros(len(FIELDS), len(FIELDS), dtype=torch.float64)
    cells = np.searchsorted(FIELDS, 6 - local).clip(1, len(FIELDS) - 1)
    measure[:, 0] = torch.from_numpy(np.bincount(cells, minlength=len(FIELDS)))
    return scan(torch.from_numpy(FIELDS), torch.from_numpy(FIELDS), measure).numpy()


def measure(subject: Subject) -> dict[str, float]:
    side, random, found = subject.settings["side"], np.random.default_rng(subject.seed), {}
    samples = random.standard_normal((subject.settings["samples"], side**3))
    for disorder in DISORDERS:
        sweeps = [
            relay_sweep(local)
            if subject.variant == "PAL"
            else ising_sweep(local, side, 1.0, FIELDS)
            for local in disorder * samples
        ]
        jumps = np.sort(np.diff(sweeps, prepend=0), axis=1) / side**3
        found[f"sensitivity {disorder}"] = (jumps[:, :-1] ** 2).sum(1).mean()
        found[f"largest jump {disorder}"] = jumps[:, -1].mean()
    curve = [found[f"sensitivity {disorder}"] for disorder in DISORDERS]
    return found | {
        "peak": DISORDERS[np.argmax(curve)],
        "prominence": max(curve) / max(curve[0], curve[-1]),
    }


def plot(record: Record) -> Plot:
    figure, panels = plots.panels(record, 2)
    for panel, name in zip(panels, ("sensitivity", "largest jump"), strict=True):
        series = {system: (system, f"{name} ") for system in record.measurements}
        plots.lines(panel, record, series, {disorder: str(disorder) for disorder in DISORDERS})
        panel.set(xlabel="disorder, in couplings", ylabel=f"{name} (share of the spins)")
    return figure


def _preset(seeds: int, side: int, samples: int) -> Preset:
    settings = {"side": side, "samples": samples}
    return Preset(seeds, {"PAL": None, "RFIM": None}, settings, samples * side**3 / 4e6)


EXPERIMENT = Experiment(
    measure=f"{__name__}:measure",
    presets={"quick": _preset(2, 4, 1), "cpu": _preset(3, 32, 5), "paper": _preset(5, 100, 20)},
    figures=tuple(
        Figure(f"{system}: {label}", system, metric, control=system == "RFIM")
        for label, metric in (
            ("most sensitive at the disorder", "peak"),
            ("the peak over the higher end of the sweep", "prominence"),
            ("largest jump at disorder 1.8", "largest jump 1.8"),
        )
        for system in ("PAL", "RFIM")
    ),
    plot=plot,
)
