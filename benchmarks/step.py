"""One step of Preisach attention against one of `nn.GRU`, and what its fixed state costs.

Usage: python benchmarks/step.py
"""

import math
import statistics
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn

from attnproof import preisach

SAMPLES = 40_000


def seconds(work: Callable[[], object], calls: int = 200) -> float:
    started = time.process_time()
    for _ in range(calls):
        work()
    return (time.process_time() - started) / calls


def ring(period: float, decay: Callable[[Tensor], Tensor]) -> Tensor:
    """A ring-down, and then a ring-up."""
    times = torch.arange(SAMPLES, dtype=torch.float64)
    return (decay((2 * times / SAMPLES - 1).abs()) * (2 * math.pi * times / period).sin()).float()


def stepped(layer: preisach.PreisachAttention, x: Tensor) -> tuple[Tensor, tuple[Tensor, ...]]:
    state, outputs = layer.initial_state(1), []
    for token in x.unbind(1):
        y, state = layer.step(token, state)
        outputs.append(y)
    return torch.stack(outputs, 1), state


def accuracy() -> None:
    torch.manual_seed(0)
    rings = {
        "linear, period 4": ring(4, lambda size: size),
        "linear, period 20": ring(20, lambda size: size),
        "exponential, period 8.37": ring(8.37, lambda size: (5 * size - 5).exp()),
    }
    for name, signal in rings.items():
        layer, x = preisach.PreisachAttention(32, 8), 2 * signal[None, :, None] * torch.randn(32)
        wanted = layer(x)
        errors = (stepped(layer, x)[0] - wanted).abs().amax(1) / (wanted.amax(1) - wanted.amin(1))
        print(f"{name}: the worst output is off by {errors.max():.1g} of its own range")


def _steps(
    step: Callable[[Tensor, Any], tuple[Tensor, Any]], tokens: list[Tensor], state: Any
) -> None:
    for token in tokens:
        state = step(token, state)[1]


def speed() -> None:
    """Over the last four tokens. In the ring-down that is one swing, and forgets one loop."""
    for width, heads in ((32, 8), (128, 32), (512, 64), (512, 512)):
        layer, gru = preisach.PreisachAttention(width, heads), nn.GRU(width, width)
        ringing = ring(4, lambda size: size)[None, :3_000, None] * torch.randn(width)
        for name, x in (("noise", torch.randn(1, 200, width)), ("a full stack", ringing)):
            tokens = [token.clone() for token in x[:, -4:].unbind(1)]
            ours = partial(_steps, layer.step, tokens, stepped(layer, x[:, :-4])[1])
            theirs = partial(_steps, gru, [t[None] for t in tokens], torch.zeros(1, 1, width))
            ratios = [seconds(ours) / seconds(theirs) for _ in range(9)]
            spread = f"{statistics.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"
            print(f"width {width}, {heads} heads, after {name}: {spread} times the GRU")


if __name__ == "__main__":
    torch.manual_seed(0)
    torch.set_num_threads(1)
    with torch.no_grad():
        speed()
        accuracy()
