"""Does a small transformer learn a Turing machine's step, on configurations it has never seen?"""

from collections import Counter
from dataclasses import dataclass

import torch
from matplotlib.figure import Figure as Plot
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, one_hot

from attnproof.bp.experiments import learning
from attnproof.bp.experiments.machines import CELLS, HALT, MACHINES, Configuration, Machine
from attnproof.experiments import plots
from attnproof.experiments.experiment import Experiment, Figure, Preset, Subject
from attnproof.experiments.job import Result, Workspace
from attnproof.experiments.training import stream
from attnproof.ledger.record import Record

BATCH = 32
#: The paper's four epochs of 9,000 samples.
PAPER_STEPS = 4 * 9_000 // BATCH


@dataclass(frozen=True)
class Split:
    training: list[Configuration]
    validation: list[Configuration]
    test: list[Configuration]


def split(machine: Machine, seed: int) -> Split:
    """The distinct configurations of the runs on 0 to 255, split 70:10:20 within each rule.

    A rule's first configuration goes to training, so that no rule has to be guessed.
    """
    distinct = sorted({now for n in range(256) for now in machine.run(n) if now.state != HALT})
    parts, seen = Split([], [], []), Counter[tuple[str, int]]()
    turns = [parts.training] * 10
    turns[1], turns[6], turns[3] = parts.test, parts.test, parts.validation
    for index in torch.randperm(len(distinct), generator=stream("turing", "split", seed)).tolist():
        now = distinct[index]
        turns[seen[_rule(now)] % 10].append(now)
        seen[_rule(now)] += 1
    return parts


def _rule(now: Configuration) -> tuple[str, int]:
    return now.state, now.tape[now.head]


def _as_rows(machine: Machine, configurations: list[Configuration]) -> Tensor:
    """Each configuration as a row of numbers: the tape, then the head, then the state."""
    states = machine.states
    return torch.tensor([[*c.tape, c.head, states.index(c.state)] for c in configurations])


def _pairs(machine: Machine, configurations: list[Configuration]) -> tuple[Tensor, Tensor]:
    return _as_rows(machine, configurations), _as_rows(
        machine, [*map(machine.step, configurations)]
    )


class StepModel(nn.Module):
    """A cell's token holds its symbol, its position in five bits, a head flag and the state."""

    def __init__(self, states: int) -> None:
        super().__init__()
        self.states, self.trunk = states, learning.encoder(9 + states)
        self.readout = nn.Linear(learning.WIDTH, 4 + states)

    def forward(self, rows: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The logits of the next symbols, head and state."""
        cells = torch.arange(CELLS, device=rows.device)
        features = [
            one_hot(rows[:, :CELLS], 3),
            (2 * (cells.unsqueeze(1) >> cells[:5] & 1) - 1).expand(len(rows), -1, -1),
            one_hot(rows[:, CELLS], CELLS).unsqueeze(-1),
            one_hot(rows[:, CELLS + 1], self.states).unsqueeze(1).expand(-1, CELLS, -1),
        ]
        logits = self.readout(self.trunk(torch.cat(features, -1).float()))
        return logits[..., :3], logits[..., 3], logits[..., 4:].mean(1)

    def loss(self, rows: Tensor, following: Tensor) -> Tensor:
        symbols, head, state = self(rows)
        tape = CELLS * cross_entropy(symbols.mT, following[:, :CELLS])
        return tape + cross_entropy(head, following[:, -2]) + cross_entropy(state, following[:, -1])

    def accuracy(self, rows: Tensor, following: Tensor) -> float:
        """In percent. The tape, the head and the state must all be right."""
        predicted = torch.column_stack([logits.argmax(-1) for logits in self(rows)])
        return 100 * (predicted == following).all(1).double().mean().item()


def train(workspace: Workspace) -> Result:
    machine, seed = MACHINES[workspace.job.settings["machine"]], workspace.job.seed
    parts, model = split(machine, seed), StepModel(len(machine.states)).to(workspace.device)
    rows, following = (t.to(workspace.device) for t in _pairs(machine, parts.training))
    validation = [t.to(workspace.device) for t in _pairs(machine, parts.validation)]
    # Every rule is drawn equally often, however rarely it fires.
    counts = Counter(map(_rule, parts.training))
    chances = torch.tensor([1 / counts[_rule(now)] for now in parts.training])

    def loss_at(step: int) -> Tensor:
        batch = chances.multinomial(BATCH, True, generator=stream("turing", seed, step))
        return model.loss(rows[batch], following[batch])

    return learning.fit(
        workspace, model, loss_at, lambda: {"accuracy": model.accuracy(*validation)}
    )


@torch.no_grad()
def measure(subject: Subject) -> dict[str, float]:
    machine = MACHINES[subject.variant]
    parts, model = split(machine, subject.seed), StepModel(len(machine.states))
    untrained = model.accuracy(*_pairs(machine, parts.test))
    learning.restore(model, subject)
    halting = [now for now in parts.test if machine.step(now).state == HALT]
    rows, following = _pairs(machine, parts.test)
    known, known_following = _pairs(machine, parts.training)
    nearest = (rows.unsqueeze(1) != known).sum(-1).argmin(1)
    return {
        "unseen": model.accuracy(rows, following),
        "halting": model.accuracy(*_pairs(machine, halting)),
        "untrained": untrained,
        "lookup": 100 * (known_following[nearest] == following).all(1).double().mean().item(),
    }


def plot(record: Record) -> Plot:
    figure, (left, right) = plots.panels(record, 2)
    series = {f"{m}: {metric}": (m, metric) for m in MACHINES for metric in ("unseen", "halting")}
    plots.dots(left, record, series, "accuracy on unseen configurations (%)")
    plots.learning_curves(right, record, "accuracy")
    return figure


def _preset(seeds: int, steps: int) -> Preset:
    variants = {m: {"machine": m, "steps": steps, "rate": 1e-3, "decay": False} for m in MACHINES}
    return Preset(seeds, variants, {}, steps / 1_200)


EXPERIMENT = Experiment(
    train=f"{__name__}:train",
    measure=f"{__name__}:measure",
    presets={
        "quick": _preset(1, 10),
        "cpu": _preset(3, PAPER_STEPS),
        "paper": _preset(5, PAPER_STEPS),
    },
    figures=(
        *(Figure(f"{m}: unseen steps (%)", m, "unseen") for m in MACHINES),
        *(Figure(f"{m}: halting steps (%)", m, "halting") for m in MACHINES),
        Figure("increment: untrained (%)", "increment", "untrained", control=True),
        Figure("increment: nearest training case (%)", "increment", "lookup", control=True),
    ),
    plot=plot,
)
