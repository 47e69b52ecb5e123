"""`preisach.tasks`: the paper's predicted wins and its predicted loss."""

import torch
from matplotlib.figure import Figure as Plot
from torch import Tensor
from torch.nn.functional import cross_entropy

from attnproof.experiments import plots
from attnproof.experiments.experiment import Experiment, Figure, Preset, Subject
from attnproof.experiments.job import Result, Workspace
from attnproof.experiments.optimisers import Muon, triangle
from attnproof.experiments.training import Trainer, stream
from attnproof.ledger.record import Record
from attnproof.nn import checkpoint
from attnproof.preisach.experiments.classifiers import KINDS, Classifier
from attnproof.preisach.experiments.problems import PROBLEMS

KIND = "attnproof.preisach.classifier"
LENGTH, STRETCH = 32, 16


@torch.no_grad()
def _logits(model: Classifier, tokens: Tensor) -> Tensor:
    device = model.embed.weight.device
    return torch.cat([model(batch.to(device)).cpu() for batch in tokens.split(16)])


def _accuracy(logits: Tensor, labels: Tensor) -> float:
    return 100 * (logits.argmax(1) == labels).double().mean().item()


def _train_at(rate: float, workspace: Workspace) -> tuple[Classifier, list[dict[str, float]]]:
    settings, seed = workspace.job.settings, workspace.job.seed
    problem, steps = PROBLEMS[settings["problem"]], settings["steps"]
    torch.manual_seed(seed)
    model = Classifier(**settings["architecture"]).to(workspace.device)
    tokens, labels = problem(256, LENGTH, stream("preisach", "validation"))

    def loss_at(step: int) -> Tensor:
        batch = problem(settings["batch"], LENGTH, stream("preisach", "training", seed, step))
        return cross_entropy(model(batch[0].to(workspace.device)).cpu(), batch[1])

    def validate() -> dict[str, float]:
        logits = _logits(model, tokens)
        return {"loss": cross_entropy(logits, labels).item(), "accuracy": _accuracy(logits, labels)}

    optimiser = Muon(model, model.body, rate, weight_decay=0.01)
    trainer = Trainer(model, optimiser, triangle(optimiser, steps), stage=f"{rate}-")
    return model, trainer.fit(workspace, steps, loss_at, validate, max(1, steps // 2))


def train(workspace: Workspace) -> Result:
    """Every model tries the same rates, until one is right on all the validation set."""
    tried = []
    for rate in workspace.job.settings["rates"]:
        tried.append(_train_at(rate, workspace))
        if tried[-1][1][-1]["accuracy"] == 100:
            break
    model, history = min(tried, key=lambda run: run[1][-1]["loss"])
    data = checkpoint.pack(model, KIND, workspace.job.settings["architecture"])
    return Result({"history": history}, data)


def measure(subject: Subject) -> dict[str, float]:
    data, problem = subject.checkpoint or b"", PROBLEMS[subject.variant.partition(": ")[0]]
    model = checkpoint.restore(data, KIND, subject.variant, lambda shape: Classifier(**shape))
    found: dict[str, float] = {"parameters": sum(p.numel() for p in model.parameters())}
    for name, length, share in (("trained", LENGTH, 1), ("longer", STRETCH * LENGTH, 8)):
        count, generator = (
            subject.settings["cases"] // share,
            stream("preisach", "test", subject.seed),
        )
        tokens, labels = problem(count, length, generator)
        found[name] = _accuracy(_logits(model, tokens), labels)
        found[f"{name} majority"] = 100 * labels.bincount().max().item() / count
    return found


def plot(record: Record) -> Plot:
    figure, panels = plots.panels(record, 2)
    figure.set_figheight(5)
    for panel, metric, length in zip(panels, ("trained", "longer"), (1, STRETCH), strict=True):
        series = {variant: (variant, metric) for variant in record.measurements}
        plots.dots(panel, record, series, f"accuracy at length {length * LENGTH} (%)")
    return figure


def _preset(seeds: int, steps: int, rates: list[float], cases: int) -> Preset:
    variants = {
        f"{problem}: {kind}": {
            "problem": problem,
            # Only random access asks about a place, and elsewhere the codes hurt at length.
            "architecture": {"kind": kind, "positions": problem == "random access"},
            "steps": steps,
            "batch": 32,
            "rates": rates,
        }
        for problem in PROBLEMS
        for kind in KINDS
    }
    return Preset(seeds, variants, {"cases": cases}, steps * len(rates) * len(variants) / 4_000)


EXPERIMENT = Experiment(
    train=f"{__name__}:train",
    measure=f"{__name__}:measure",
    presets={
        "quick": _preset(2, 2, [0.01], 16),
        "cpu": _preset(2, 600, [0.02, 0.006], 2_000),
        "paper": _preset(5, 10_000, [0.03, 0.01, 0.003, 0.001], 8_000),
    },
    figures=tuple(
        Figure(
            f"{problem}, {label}: {kind} (%)", f"{problem}: {kind}", metric, control=kind != "PAL"
        )
        for problem in PROBLEMS
        for label, metric in (("length 32", "trained"), ("length 512", "longer"))
        for kind in KINDS
    ),
    plot=plot,
)
