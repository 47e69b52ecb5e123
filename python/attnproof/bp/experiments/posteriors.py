"""Can a trained transformer predict the marginals of a chain with unseen tables?"""

import torch
from matplotlib.figure import Figure as Plot
from torch import Tensor, nn

from attnproof.bp.experiments import learning
from attnproof.experiments import plots
from attnproof.experiments.experiment import Experiment, Figure, Preset, Subject
from attnproof.experiments.job import Result, Workspace
from attnproof.experiments.training import stream
from attnproof.ledger.record import Record

VARIANTS = ("pair-transformer", "pair-mlp", "chain-transformer", "chain-mlp")
TRAINING_GRAPHS, BATCH = 18_000, 256


def chain_marginals(tables: Tensor) -> Tensor:
    """P(x_i = 1) on a chain with tables (batch, factors, 2, 2), from the full joint."""
    joint = tables[:, 0]
    for index in range(1, tables.shape[1]):
        joint = joint.unsqueeze(-1) * tables[:, index].view(-1, *[1] * index, 2, 2)
    ones = [joint.select(axis, 1).flatten(1).sum(1) for axis in range(1, joint.ndim)]
    return torch.stack(ones, 1) / joint.flatten(1).sum(1, keepdim=True)


def sample(variant: str, count: int, generator: torch.Generator) -> tuple[Tensor, Tensor]:
    """Tokens (count, nodes, 8), variables and factors in turn, and the variables' marginals.

    In a `pair`, as in the paper, every token holds the table. In a `chain` of three variables
    only a factor's own token does, so attention has to fetch it.
    """
    factors = 1 if variant.startswith("pair") else 2
    tables = torch.empty(count, factors, 2, 2).uniform_(0.05, 1, generator=generator)
    nodes = torch.arange(2 * factors + 1)
    tokens = torch.zeros(count, len(nodes), 8)
    tokens[..., 0] = 0.5
    tokens[:, slice(None) if factors == 1 else slice(1, None, 2), 1:5] = tables.flatten(2)
    first_neighbour = (nodes - 1).abs()
    tokens[..., 5:] = torch.stack([nodes % 2, nodes / nodes[-1], first_neighbour / nodes[-1]], -1)
    return tokens, chain_marginals(tables)


def build(variant: str) -> nn.Sequential:
    """The paper's 26,785 parameters, or a per-token MLP of 4,801 with no attention."""
    if variant.endswith("mlp"):
        trunk, width = nn.Sequential(nn.Linear(8, 64), nn.ReLU()), 64
    else:
        trunk, width = learning.encoder(8), learning.WIDTH
    return nn.Sequential(
        trunk, nn.Linear(width, width), nn.ReLU(), nn.Linear(width, 1), nn.Sigmoid()
    )


def _errors(model: nn.Module, tokens: Tensor, marginals: Tensor) -> Tensor:
    errors: Tensor = model(tokens)[:, ::2, 0] - marginals
    return errors


def train(workspace: Workspace) -> Result:
    variant, seed, device = workspace.job.settings["variant"], workspace.job.seed, workspace.device
    model = build(variant).to(device)
    tokens, marginals = sample(variant, TRAINING_GRAPHS, stream("posteriors", "training", seed))
    validation = [t.to(device) for t in sample(variant, 2_000, stream("posteriors", "validation"))]

    def loss_at(step: int) -> Tensor:
        rows = torch.randint(TRAINING_GRAPHS, (BATCH,), generator=stream("posteriors", seed, step))
        return _errors(model, tokens[rows].to(device), marginals[rows].to(device)).square().mean()

    return learning.fit(
        workspace,
        model,
        loss_at,
        lambda: {"error": _errors(model, *validation).abs().mean().item()},
    )


@torch.no_grad()
def measure(subject: Subject) -> dict[str, float]:
    model = build(subject.variant)
    learning.restore(model, subject)
    generator = stream("posteriors", "test", subject.seed)
    tokens, marginals = sample(subject.variant, subject.settings["graphs"], generator)
    errors = _errors(model, tokens, marginals).abs()
    half = (marginals - 0.5).abs().mean().item()
    return {"mean": errors.mean().item(), "worst": errors.max().item(), "half": half}


def plot(record: Record) -> Plot:
    figure, (left, right) = plots.panels(record, 2)
    series = {variant: (variant, "mean") for variant in VARIANTS}
    series["pair, always 1/2"] = ("pair-transformer", "half")
    plots.dots(left, record, series, "mean absolute error", log=True)
    plots.learning_curves(right, record, "error", log=True)
    return figure


def _preset(seeds: int, steps: int, graphs: int) -> Preset:
    recipe = {"steps": steps, "rate": 1e-3, "decay": True}
    variants = {variant: {"variant": variant, **recipe} for variant in VARIANTS}
    return Preset(seeds, variants, {"graphs": graphs}, steps / 1_500)


# The paper's 50 epochs.
_FULL = _preset(3, 50 * TRAINING_GRAPHS // BATCH, 10_000)

EXPERIMENT = Experiment(
    train=f"{__name__}:train",
    measure=f"{__name__}:measure",
    presets={"quick": _preset(2, 10, 100), "cpu": _FULL, "paper": _FULL},
    figures=(
        Figure("pair: mean error", "pair-transformer", "mean"),
        Figure("pair: worst error", "pair-transformer", "worst"),
        Figure("pair: MLP without attention", "pair-mlp", "mean", control=True),
        Figure("pair: always 1/2", "pair-transformer", "half", control=True),
        Figure("chain: mean error", "chain-transformer", "mean"),
        Figure("chain: MLP without attention", "chain-mlp", "mean", control=True),
    ),
    plot=plot,
)
