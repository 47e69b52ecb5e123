"""Does gradient descent find the weights of belief propagation in the paper's own layer?

Each token holds a belief and two pointers, and the target is U of the two beliefs pointed at.
Queries, keys and the three weights of U_w start at random. The value path stays fixed, since
any other could leave (0, 1), where U_w is undefined.
"""

import torch
from matplotlib.figure import Figure as Plot
from torch import Tensor
from torch.nn.functional import one_hot

from attnproof.bp.experiments import learning
from attnproof.bp.sigmoid import SigmoidLayer, update
from attnproof.experiments import plots
from attnproof.experiments.experiment import Experiment, Figure, Preset, Subject
from attnproof.experiments.job import Result, Workspace
from attnproof.experiments.training import stream
from attnproof.ledger.record import Record

#: How a position is coded. `scalar` is the paper's code, and `quadratic` that of `bp.routing`.
CODES = ("one-hot", "quadratic", "scalar")
TOKENS, BATCH = 6, 64


def sample(code: str, count: int, generator: torch.Generator) -> tuple[Tensor, Tensor, Tensor]:
    """Tokens, their pointers (count, 2, tokens), and their target beliefs."""
    beliefs = torch.empty(count, TOKENS, dtype=torch.float64).uniform_(
        0.05, 0.95, generator=generator
    )
    pointers = torch.randint(TOKENS, (count, 2, TOKENS), generator=generator)
    indices = torch.stack([torch.arange(TOKENS).expand(count, -1), *pointers.unbind(1)], -1)
    if code == "one-hot":
        features = one_hot(indices, TOKENS).flatten(2)
    else:
        features = 2 * indices / (TOKENS - 1) - 1
        squares = [features[..., :1].square()] if code == "quadratic" else []
        features = torch.cat([features, torch.ones(count, TOKENS, 1), *squares], -1)
    tokens = torch.cat([beliefs.unsqueeze(-1), torch.zeros(count, TOKENS, 2), features], -1)
    return tokens, pointers, update(*(beliefs.gather(1, p) for p in pointers.unbind(1)))


def build(code: str) -> SigmoidLayer:
    layer = SigmoidLayer(sample(code, 1, torch.Generator())[0].shape[-1], scratch=(1, 2))
    layer.value.requires_grad_(False)
    layer.output.requires_grad_(False)
    torch.nn.init.normal_(layer.update)
    return layer


def train(workspace: Workspace) -> Result:
    code, seed, device = workspace.job.settings["code"], workspace.job.seed, workspace.device
    layer = build(code).to(device)

    def errors(count: int, *key: object) -> Tensor:
        tokens, _, target = sample(code, count, stream("weights", *key))
        found: Tensor = layer(tokens.to(device))[..., layer.belief]
        return found - target.to(device)

    return learning.fit(
        workspace,
        layer,
        lambda step: errors(BATCH, "training", seed, step).square().mean(),
        lambda: {"error": errors(500, "validation").abs().mean().item()},
    )


@torch.no_grad()
def measure(subject: Subject) -> dict[str, float]:
    layer = build(subject.variant)
    learning.restore(layer, subject)
    generator = stream("weights", "test", subject.seed)
    tokens, pointers, target = sample(subject.variant, subject.settings["graphs"], generator)
    edges = layer.implicit_graph(tokens).edges
    # U is commutative, so either head may take either pointer, and differently for each token.
    pairings = [edges.gather(3, p.unsqueeze(-1)).mean(1) for p in (pointers, pointers.flip(1))]
    routed = torch.maximum(*pairings).mean().item()
    distance = (layer.update - layer.update.new_tensor([1, 1, 0])).abs().max().item()
    return {
        "error": (layer(tokens)[..., layer.belief] - target).abs().mean().item(),
        "routed": routed,
        "distance": distance,
        "found": float(routed > 0.9 and distance < 0.1),
    }


def plot(record: Record) -> Plot:
    figure, (left, middle, right) = plots.panels(record, 3)
    plots.dots(left, record, {c: (c, "routed") for c in CODES}, "attention on the token pointed at")
    plots.dots(middle, record, {c: (c, "distance") for c in CODES}, "distance from (1, 1, 0)", True)
    plots.learning_curves(right, record, "error", log=True)
    return figure


def _preset(seeds: int, steps: int) -> Preset:
    variants = {c: {"code": c, "steps": steps, "rate": 0.05, "decay": True} for c in CODES}
    return Preset(seeds, variants, {"graphs": 2_000}, steps / 6_000)


def _figures(code: str) -> tuple[Figure, ...]:
    # The paper gives no figure. Its claim is that every run finds the weights.
    control = code == "scalar"
    return (
        Figure(f"{code}: share of runs that find them", code, "found", control=control),
        Figure(f"{code}: attention on the target", code, "routed", control=control),
        Figure(f"{code}: distance from (1, 1, 0)", code, "distance", control=control),
        Figure(f"{code}: mean error", code, "error", control=control),
    )


EXPERIMENT = Experiment(
    train=f"{__name__}:train",
    measure=f"{__name__}:measure",
    presets={"quick": _preset(2, 10), "cpu": _preset(8, 2_000), "paper": _preset(30, 2_000)},
    figures=tuple(figure for code in CODES for figure in _figures(code)),
    plot=plot,
)
