"""The paper's own model: softmax heads gather two beliefs, and the weighted update combines them.

It follows `AttnProof.BP.SigmoidLayer`, for any weights.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from attnproof.errors import InputError, require
from attnproof.nn import Tap


def cross_project(source: int, target: int, width: int = 8) -> Tensor:
    """The matrix that reads coordinate `source` and writes coordinate `target`."""
    matrix = torch.zeros(width, width, dtype=torch.float64)
    matrix[target, source] = 1
    return matrix


def project_dim(coordinate: int, width: int = 8) -> Tensor:
    return cross_project(coordinate, coordinate, width)


def weighted_update(a: Tensor, b: Tensor, weights: Tensor) -> Tensor:
    """U_w(a, b) = σ(w₀ logit a + w₁ logit b + c)."""
    return (weights[0] * a.logit() + weights[1] * b.logit() + weights[2]).sigmoid()


def update(a: Tensor, b: Tensor) -> Tensor:
    """U, the paper's `updateBelief`."""
    return (a.logit() + b.logit()).sigmoid()


@dataclass(frozen=True)
class ImplicitGraph:
    """G(W, x). Each token is a binary variable with one bundle of incoming edges for each head."""

    #: (..., 2, n, n): in each bundle, the weight of the edge into variable i from variable j.
    edges: Tensor
    #: (..., 2, n): the probability of `true` that each variable sends into each bundle.
    sent: Tensor
    #: (2,): how many times each bundle's message counts.
    powers: Tensor
    #: (2,): every variable's own potential, for `false` and `true`.
    potential: Tensor

    def round(self) -> Tensor:
        """One round of weighted belief propagation: the normalised product of powered messages."""
        messages = self.edges @ torch.stack([1 - self.sent, self.sent], -1)
        scores = self.potential * (messages ** self.powers.view(2, 1, 1)).prod(-3)
        return scores[..., 1] / scores.sum(-1)


class SigmoidLayer(nn.Module):
    """One layer of the paper's model, on tokens (..., n, `width`) of float64.

    Two heads each gather a number into one of the coordinates `scratch`. The weighted update of the
    two then replaces the coordinate `belief`. `sharpness` multiplies the attention scores. Raises
    InputError unless these are three different coordinates.

    The four matrices hold one slice for each head. Queries and keys start random, and both heads
    start by gathering the belief. Taps: `pattern` (..., 2, n, n) and `out`.
    """

    def __init__(
        self,
        width: int = 8,
        belief: int = 0,
        scratch: tuple[int, int] = (4, 5),
        sharpness: float = 1.0,
    ) -> None:
        super().__init__()
        if len({belief, *scratch} & set(range(width))) != 3:
            raise InputError(f"belief and scratch must be three coordinates below {width}")
        self.belief, self.scratch, self.sharpness = belief, scratch, sharpness
        self.query = nn.Parameter(torch.randn(2, width, width, dtype=torch.float64) / width)
        self.key = nn.Parameter(torch.randn(2, width, width, dtype=torch.float64) / width)
        self.value = nn.Parameter(torch.stack([cross_project(belief, s, width) for s in scratch]))
        self.output = nn.Parameter(torch.eye(width, dtype=torch.float64).repeat(2, 1, 1))
        self.update = nn.Parameter(torch.tensor([1, 1, 0], dtype=torch.float64))
        self.pattern, self.out = Tap(), Tap()

    @classmethod
    def as_published(cls, sharpness: float) -> "SigmoidLayer":
        """Q = K = projectDim on coordinates 1 and 2. It misroutes: see `bp.routing-product`."""
        layer = cls(sharpness=sharpness)
        with torch.no_grad():
            for matrix in (layer.query, layer.key):
                matrix.copy_(torch.stack([project_dim(1), project_dim(2)]))
        return layer

    def implicit_graph(self, x: Tensor) -> ImplicitGraph:
        """G(W, x). Raises InputError unless `x` is (..., n, width), of the weights' type."""
        require(x, Tensor, "SigmoidLayer")
        if x.dtype != self.query.dtype:
            raise InputError(f"tokens are {x.dtype}, and the weights {self.query.dtype}")
        if x.ndim < 2 or x.shape[-1] != self.query.shape[-1]:
            width = self.query.shape[-1]
            raise InputError(f"tokens have shape {tuple(x.shape)}; expected (..., n, {width})")
        x = x.unsqueeze(-3)
        scores = (x @ self.query.mT) @ (x @ self.key.mT).mT
        written = x @ self.value.mT @ self.output.mT
        sent = torch.stack([written[..., h, :, s] for h, s in enumerate(self.scratch)], -2)
        potential = torch.stack([torch.ones_like(self.update[2]), self.update[2].exp()])
        edges = self.pattern((self.sharpness * scores).softmax(-1))
        return ImplicitGraph(edges, sent, self.update[:2], potential)

    def forward(self, x: Tensor) -> Tensor:
        """From tokens `x` (..., n, width) to the same shape.

        Raises InputError for another shape or type, and if a head gathers a value that is not
        strictly between 0 and 1.
        """
        graph = self.implicit_graph(x)
        gathered = (graph.edges @ graph.sent.unsqueeze(-1)).squeeze(-1)
        if (outside := ~((gathered > 0) & (gathered < 1))).any():
            *_, head, token = outside.nonzero()[0].tolist()
            raise InputError(
                f"head {head} gathers {gathered[outside][0].item():.6g} for token {token}; "
                "the update needs a value strictly between 0 and 1"
            )
        first, second = gathered.unbind(-2)
        x = x.clone()
        x[..., self.scratch[0]], x[..., self.scratch[1]] = first, second
        x[..., self.belief] = weighted_update(first, second, self.update)
        result: Tensor = self.out(x)
        return result


class SigmoidTransformer(nn.Module):
    """The `layers`, one after another. Raises InputError unless each is a `SigmoidLayer`."""

    def __init__(self, layers: Iterable[SigmoidLayer]) -> None:
        super().__init__()
        self.layers = nn.ModuleList(layers)
        for layer in self.layers:
            require(layer, SigmoidLayer, "SigmoidTransformer")

    def forward(self, x: Tensor) -> Tensor:
        """From tokens `x` (..., n, width) to the same shape. Raises as `SigmoidLayer` does."""
        for layer in self.layers:
            x = layer(x)
        return x

    def implicit_graph(self, x: Tensor, layer: int = 0) -> ImplicitGraph:
        """The graph G(W, x) on which this `layer` does a round of belief propagation.

        `x` (..., n, width) is the input of the whole model. Raises InputError if there is no such
        layer.
        """
        layers = [module for module in self.layers if isinstance(module, SigmoidLayer)]
        if not -len(layers) <= layer < len(layers):
            raise InputError(f"there is no layer {layer}; use 0 to {len(layers) - 1}")
        for earlier in layers[:layer]:
            x = earlier(x)
        return layers[layer].implicit_graph(x)
