"""The paper's in-context classifier."""

import copy
from dataclasses import dataclass

import torch
from numpy.typing import ArrayLike
from torch import Tensor, nn

from attnproof.errors import InputError
from attnproof.lrt.tasks import check_inputs
from attnproof.nn import EncoderLayer, Tap
from attnproof.nn.arguments import as_real_tensor, check_counts


@dataclass(frozen=True)
class Architecture:
    """The sizes of a classifier. The defaults are the paper's, of 405,505 parameters.

    It reads up to `context` points of `features` numbers. It has `layers` layers of this `width`,
    each with `heads` heads and `hidden` neurons. `positions` adds learned position codes. Raises
    InputError for a size below 1.
    """

    features: int = 16
    context: int = 32
    width: int = 128
    heads: int = 4
    hidden: int = 512
    layers: int = 2
    positions: bool = True
    #: Subtract the context's mean from every point, so that a common shift changes nothing.
    centred: bool = False

    def __post_init__(self) -> None:
        sizes = ("features", "context", "width", "heads", "hidden", "layers")
        check_counts(**{name: getattr(self, name) for name in sizes})


class InContextClassifier(nn.Module):
    """Reads labelled points and a query, and returns the logit that the query's label is 1.

    `architecture` gives its sizes, by default the paper's. It starts untrained.

    Taps: `query_embedding` (batch, 1, width), `embedding` (batch, points + 1, width), and those of
    each `EncoderLayer` under `layers.N`. The query is the last token.
    """

    def __init__(self, architecture: Architecture | None = None) -> None:
        super().__init__()
        self.architecture = shape = architecture or Architecture()
        self.embed_point = nn.Linear(shape.features, shape.width)
        self.embed_label = nn.Linear(1, shape.width)
        self.embed_query = nn.Linear(shape.features, shape.width)
        codes = 0.02 * torch.randn(shape.context + 1, shape.width)
        self.positions = nn.Parameter(codes) if shape.positions else None
        # PyTorch's encoder, which the paper uses, starts all layers as copies of one.
        layer = EncoderLayer(shape.width, shape.heads, shape.hidden)
        self.layers = nn.ModuleList(copy.deepcopy(layer) for _ in range(shape.layers))
        self.readout = nn.Linear(shape.width, 1)
        self.query_embedding, self.embedding = Tap(), Tap()

    def forward(
        self,
        context_x: Tensor | ArrayLike,
        context_y: Tensor | ArrayLike,
        query: Tensor | ArrayLike,
    ) -> Tensor:
        """The logits (batch,) that each query's label is 1.

        `context_x` is (batch, points, features), `context_y` is (batch, points) of 0 or 1, and
        `query` is (batch, features). Raises InputError for other shapes or labels, for values that
        are not finite, and for more points than the model has position codes, if it has any.
        """
        given = {"context_x": context_x, "context_y": context_y, "query": query}
        x, y, q = (as_real_tensor(v, name).to(self.readout.weight) for name, v in given.items())
        self._check(x, y, q)
        if self.architecture.centred:
            centre = x.mean(1)
            x, q = x - centre.unsqueeze(1), q - centre
        context = self.embed_point(x) + self.embed_label(y.unsqueeze(-1))
        tokens = torch.cat([context, self.query_embedding(self.embed_query(q).unsqueeze(1))], 1)
        if self.positions is not None:
            # The query keeps the code it was trained with, however short the context.
            tokens = tokens + torch.cat([self.positions[: x.shape[1]], self.positions[-1:]])
        tokens = self.embedding(tokens)
        *early, last = self.layers
        for layer in early:
            tokens = layer(tokens)
        logits: Tensor = self.readout(last(tokens, slice(-1, None)))
        return logits[:, 0, 0]

    def _check(self, x: Tensor, y: Tensor, q: Tensor) -> None:
        features, longest = self.architecture.features, self.architecture.context
        if x.ndim != 3 or x.shape[2] != features:
            raise InputError(
                f"context_x has shape {tuple(x.shape)}; expected (batch, points, {features})"
            )
        # Only the position codes limit the context.
        if x.shape[1] < 1 or (x.shape[1] > longest and self.positions is not None):
            raise InputError(f"the context has {x.shape[1]} points; the model takes 1 to {longest}")
        check_inputs(x, y, q)
