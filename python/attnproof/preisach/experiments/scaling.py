"""`preisach.scaling`: time and memory against length. Seeds are repeats."""

import time
from collections.abc import Callable

import numpy as np
import torch
from matplotlib.figure import Figure as Plot
from torch import Tensor, nn
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.nn.functional import scaled_dot_product_attention

from attnproof.experiments import plots
from attnproof.experiments.experiment import Experiment, Figure, Preset, Subject
from attnproof.ledger.record import Record
from attnproof.preisach.layers import PreisachAttention

WIDTH = 64


class CausalAttention(nn.Module):
    """Heads of 64. Unless `fused`, it forms the whole matrix of weights."""

    def __init__(self, width: int, fused: bool = True) -> None:
        super().__init__()
        self.backend = SDPBackend.FLASH_ATTENTION if fused else SDPBackend.MATH
        self.input, self.output = nn.Linear(width, 3 * width), nn.Linear(width, width)

    def forward(self, x: Tensor) -> Tensor:
        query, key, value = self.input(x).unflatten(2, (3, -1, 64)).permute(2, 0, 3, 1, 4)
        with sdpa_kernel(self.backend):
            mixed = scaled_dot_product_attention(query, key, value, is_causal=True)
        result: Tensor = self.output(mixed.transpose(1, 2).flatten(2))
        return result


LAYERS: dict[str, Callable[[], nn.Module]] = {
    "PAL": lambda: PreisachAttention(WIDTH, WIDTH),
    "fused attention": lambda: CausalAttention(WIDTH),
    "plain attention": lambda: CausalAttention(WIDTH, fused=False),
}


def training_step(layer: nn.Module, x: Tensor) -> tuple[float, int]:
    """The processor seconds of a forward and a backward pass, and the bytes kept between them."""
    kept = {}

    def keep(tensor: Tensor) -> Tensor:
        kept[tensor.untyped_storage().data_ptr()] = tensor.untyped_storage().nbytes()
        return tensor

    started = time.process_time()
    with torch.autograd.graph.saved_tensors_hooks(keep, lambda tensor: tensor):
        total = layer(x).sum()
    total.backward()
    return time.process_time() - started, sum(kept.values())


def measure(subject: Subject) -> dict[str, float]:
    layer, lengths, found = (
        LAYERS[subject.variant](),
        subject.settings["lengths"],
        dict[str, float](),
    )
    for length in lengths:
        x = torch.randn(1, length, WIDTH, requires_grad=True)
        seconds, size = min(training_step(layer, x) for _ in range(2))
        found |= {f"time {length}": 1e3 * seconds, f"memory {length}": size / 2**20}
    for name in ("time", "memory"):
        values = [found[f"{name} {length}"] for length in lengths]
        found[f"{name} exponent"] = np.polyfit(np.log(lengths), np.log(values), 1)[0]
        found[f"{name} at the longest"] = values[-1]
    return found


def plot(record: Record) -> Plot:
    figure, panels = plots.panels(record, 2)
    lengths = {n: str(n) for n in record.settings["evaluation"]["lengths"]}
    for panel, name, unit in zip(panels, ("time", "memory"), ("ms", "MiB"), strict=True):
        plots.lines(panel, record, {layer: (layer, f"{name} ") for layer in LAYERS}, lengths)
        panel.set(xlabel="length", ylabel=f"{name} ({unit})", xscale="log", yscale="log")
    return figure


def _preset(seeds: int, lengths: list[int]) -> Preset:
    return Preset(seeds, dict.fromkeys(LAYERS), {"lengths": lengths}, (lengths[-1] / 20_000) ** 2)


EXPERIMENT = Experiment(
    measure=f"{__name__}:measure",
    presets={
        "quick": _preset(2, [128, 256]),
        "cpu": _preset(3, [1_024, 2_048, 4_096, 8_192]),
        "paper": _preset(5, [2_048, 4_096, 8_192, 16_384]),
    },
    figures=tuple(
        Figure(f"{layer}: {label}", layer, metric, control=layer != "PAL")
        for label, metric in (
            ("time grows as length to the", "time exponent"),
            ("memory grows as length to the", "memory exponent"),
            ("ms at the longest", "time at the longest"),
            ("MiB at the longest", "memory at the longest"),
        )
        for layer in LAYERS
    ),
    plot=plot,
)
