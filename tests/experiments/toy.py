"""An experiment that trains in a second, and can wait at one step for a test to kill it."""

import os
import time
from pathlib import Path

import torch

from attnproof.experiments import plots
from attnproof.experiments.experiment import Experiment, Figure, Preset
from attnproof.experiments.job import Result
from attnproof.experiments.training import Trainer, stream
from attnproof.ledger.entries import Claim, Criterion
from attnproof.nn import checkpoint

STEPS, PAUSE_AT = 60, 35


def build():
    return torch.nn.Sequential(torch.nn.Linear(4, 8), torch.nn.Dropout(0.2), torch.nn.Linear(8, 1))


def error(model, *key):
    x = torch.randn(16, 4, generator=stream(*key))
    return (model(x) - x.sum(1, keepdim=True)).square().mean()


def train(workspace):
    model, seed = build(), workspace.job.seed
    optimiser = torch.optim.AdamW(model.parameters())
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, workspace.job.settings["rate"], STEPS)

    def loss_at(step):
        if "TOY_LOG" in os.environ and seed == 0 and workspace.job.name == "fast":
            log = Path(os.environ["TOY_LOG"])
            with open(log / "steps", "a") as file:
                print(step, file=file)
            if step == PAUSE_AT and not (log / "pid").exists():
                (log / "pid").write_text(str(os.getpid()))
                time.sleep(300)
        return error(model, seed, step)

    history = Trainer(model, optimiser, schedule).fit(
        workspace, STEPS, loss_at, lambda: {"error": error(model, "validation").item()}, 10
    )
    return Result({"history": history}, checkpoint.pack(model, "toy", {}))


def measure(subject):
    model = build().eval()
    model.load_state_dict(checkpoint.unpack(subject.checkpoint, "toy", "toy")[1])
    return {"error": error(model, subject.settings["data"], subject.seed).item()}


def plot(record):
    figure, (panel,) = plots.panels(record, 1)
    plots.learning_curves(panel, record, "error")
    return figure


PRESET = Preset(2, {"fast": {"rate": 0.1}, "slow": {"rate": 1e-4}}, {"data": "test"}, 0.1)
EXPERIMENT = Experiment(
    train="toy:train",
    measure="toy:measure",
    presets={"quick": PRESET, "cpu": PRESET},
    figures=(
        Figure("error", "fast", "error"),
        Figure("barely trained", "slow", "error", control=True),
    ),
    plot=plot,
    ships={"fast": 0},
    sample={"data": "sample"},
)
CLAIM = Claim(
    "toy.learns",
    "It learns.",
    "ours",
    "Much.",
    experiment="toy:EXPERIMENT",
    paper="toy",
    criteria=(
        Criterion("error", paper=1.0, at_most=1.0),
        Criterion("barely trained", paper=0.0, at_most=0.1),
    ),
)
