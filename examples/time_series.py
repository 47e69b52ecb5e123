"""Preisach attention beside a GRU on two tasks, from training to a step in ONNX Runtime.

Usage: python examples/time_series.py        (needs onnxscript and onnxruntime)

In `hysteresis` the target depends on the input's past extrema, however long ago. In `forecast` it
is the next value of a sum of waves, which depends on how fast the input moves.
"""

import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import onnxruntime
import torch
from torch import Tensor, nn

from attnproof import preisach

WIDTH, LENGTH, BATCH, SECONDS, SEEDS = 32, 256, 16, 8, 3

Task = Callable[[int], tuple[Tensor, Tensor]]


def waves(count: int, length: int, slowest: float) -> Tensor:
    rates = (1 + 9 * torch.rand(count, 1, 3)) / slowest
    phases, sizes = 7 * torch.rand(count, 1, 3), torch.rand(count, 1, 3)
    return (sizes * (rates * torch.arange(length)[:, None] + phases).sin()).sum(2, keepdim=True) / 2


def hysteresis(count: int) -> tuple[Tensor, Tensor]:
    """A gear train with three amounts of backlash, which is written with no Preisach operator."""
    x, slack = waves(count, LENGTH, 40), torch.tensor([0.1, 0.3, 0.6])
    followers = [torch.zeros(count, 3)]
    for sample in x.unbind(1):
        followers.append(followers[-1].clamp(sample - slack, sample + slack))
    return x, torch.stack(followers[1:], 1).sum(2, keepdim=True).tanh()


def forecast(count: int) -> tuple[Tensor, Tensor]:
    x = waves(count, LENGTH + 1, 20)
    return x[:, :-1], x[:, 1:]


class Preisach(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.read, self.write = nn.Linear(1, WIDTH), nn.Linear(WIDTH, 1)
        self.memory = preisach.PreisachAttention(WIDTH, heads=16, levels=16)

    def forward(self, x: Tensor) -> Tensor:
        return self.write(self.memory(self.read(x)))

    def step(self, x: Tensor, state: tuple[Tensor, ...]) -> tuple[Tensor, tuple[Tensor, ...]]:
        y, state = self.memory.step(self.read(x), state)
        return self.write(y), state


class GRU(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.memory, self.write = nn.GRU(1, WIDTH, batch_first=True), nn.Linear(WIDTH, 1)

    def forward(self, x: Tensor) -> Tensor:
        return self.write(self.memory(x)[0])


def train(model: nn.Module, task: Task) -> None:
    """Both models get the same CPU time, and the same schedule over it."""
    inputs, targets = task(2_048)
    optimiser = torch.optim.Adam(model.parameters())
    model(inputs[:1]).sum().backward()
    started = time.process_time()
    while (spent := (time.process_time() - started) / SECONDS) < 1:
        optimiser.param_groups[0]["lr"] = 0.02 * (1 - spent)
        rows = torch.randint(len(inputs), (BATCH,))
        optimiser.zero_grad()
        nn.functional.mse_loss(model(inputs[rows]), targets[rows]).backward()
        optimiser.step()


@torch.no_grad()
def error(model: nn.Module, task: Task) -> float:
    """On new sequences, as a share of the target's standard deviation."""
    inputs, targets = task(256)
    return float((model(inputs) - targets).square().mean().sqrt() / targets.std())


@torch.no_grad()
def deployed_error(model: Preisach, x: Tensor) -> float:
    """How far the exported step, fed one sample at a time, is from the whole pass."""
    start = model.memory.initial_state(1)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "step.onnx"
        torch.onnx.export(
            preisach.Step(model).eval(), (x[:, 0], *start), path, dynamo=True, verbose=False
        )
        session = onnxruntime.InferenceSession(path)
    names, state = [i.name for i in session.get_inputs()], [part.numpy() for part in start]
    outputs = []
    for sample in x.unbind(1):
        y, *state = session.run(None, dict(zip(names, [sample.numpy(), *state], strict=True)))
        outputs.append(torch.from_numpy(y))
    return float((torch.stack(outputs, 1) - model(x)).abs().max())


if __name__ == "__main__":
    torch.set_num_threads(1)
    for task in (hysteresis, forecast):
        for kind in (GRU, Preisach):
            errors = []
            for seed in range(SEEDS):
                torch.manual_seed(seed)
                train(model := kind(), task)
                errors.append(100 * error(model, task))
            mean, spread = statistics.mean(errors), statistics.stdev(errors)
            print(f"{task.__name__}, {kind.__name__}: an error of {mean:.2f} ± {spread:.2f}%")
        print(f"  in ONNX Runtime, off by {deployed_error(model, task(1)[0]):.1g}")
