"""The transformer: one weight-tied layer of two heads, the same for every network."""

import itertools
from collections.abc import Mapping, Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import linear, scaled_dot_product_attention

from attnproof.bp import weights
from attnproof.bp.circuit import Circuit
from attnproof.errors import InputError, require
from attnproof.nn import Tap

# Tokens that go through the feed-forward at once, so that its hidden layer stays in cache.
_BLOCK = 8192


def _parameters(matrices: Mapping[str, weights.Matrix], *names: str) -> list[nn.Parameter]:
    return [nn.Parameter(torch.tensor(matrices[name].copy()), False) for name in names]


def softplus(x: Tensor) -> Tensor:
    """log(1 + eˣ) to full precision. torch's own turns linear at 20, which errs by 2e-9."""
    return torch.logaddexp(x, x.new_zeros(()))


class Head(nn.Module):
    def __init__(self, matrices: Mapping[str, weights.Matrix]) -> None:
        super().__init__()
        self.query, self.key, self.value, self.output = _parameters(
            matrices, "query", "key", "value", "output"
        )

    def forward(self, tokens: Tensor, sharpness: Tensor) -> Tensor:
        """Softmax attention of every token over every token."""
        x = tokens.reshape(-1, 1, *tokens.shape[-2:])
        mixed = scaled_dot_product_attention(
            sharpness * linear(x, self.query), linear(x, self.key), linear(x, self.value), scale=1
        )
        return linear(mixed, self.output).view_as(tokens)

    def route(self, asking: Tensor, tokens: Tensor) -> Tensor:
        """The gather that `bp.routing` proves this head to be: query (2t, -1) reads token t."""
        target = (asking.detach() @ self.query[0] / 2).round().long()
        # Unlike `gather`, indexing keeps no hold on `tokens`, which `route` goes on to overwrite.
        sequences = tokens.reshape(-1, *tokens.shape[-2:])
        rows = torch.arange(len(sequences), device=tokens.device).unsqueeze(1)
        fetched = sequences[rows, target.view(len(sequences), -1)].view_as(asking)
        return linear(linear(fetched, self.value), self.output)


class FeedForward(nn.Module):
    def __init__(self, matrices: Mapping[str, weights.Matrix]) -> None:
        super().__init__()
        self.gate, self.up, self.down = _parameters(matrices, "gate", "up", "down")

    def forward(self, x: Tensor) -> Tensor:
        return linear(linear(x, self.gate).relu() * softplus(linear(x, self.up)), self.down)


class GateTransformer(nn.Module):
    """Each pass evaluates every gate of the circuit in the prompt once. It needs float64.

    Taps, which fire once a pass: `attended` and `out`, the residual stream after each block.
    """

    sharpness: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.heads = nn.ModuleList(Head(matrices) for matrices in weights.heads())
        self.feed_forward = FeedForward(weights.feed_forward())
        self.register_buffer("sharpness", torch.tensor(weights.SHARPNESS, dtype=torch.float64))
        self.attended, self.out = Tap(), Tap()

    def _check(self, tokens: Tensor) -> None:
        require(tokens, Tensor, "the transformer")
        if {tokens.dtype, self.sharpness.dtype} != {torch.float64}:
            raise InputError("the transformer and its tokens must stay in float64, or it misroutes")
        if tokens.ndim < 2 or tokens.shape[-1] != weights.WIDTH:
            shape = tuple(tokens.shape)
            raise InputError(f"tokens have shape {shape}; expected (..., n, {weights.WIDTH})")

    def forward(self, tokens: Tensor, depth: int) -> Tensor:
        """`depth` passes of real softmax attention, from `tokens` (..., n, 14) to the same shape.

        Raises InputError for another shape, and unless the tokens and the module are float64.
        """
        self._check(tokens)
        for _ in range(depth):
            x = self.attended(tokens + sum(head(tokens, self.sharpness) for head in self.heads))
            tokens = self.out(x + self.feed_forward(x))
        return tokens

    def patterns(self, tokens: Tensor) -> Tensor:
        """The attention weights (heads, ..., n, n), which the forward pass never holds whole."""
        self._check(tokens)
        heads = [head for head in self.heads if isinstance(head, Head)]
        scores = [linear(tokens, head.query) @ linear(tokens, head.key).mT for head in heads]
        return (self.sharpness * torch.stack(scores)).softmax(-1)

    def run(self, tokens: Tensor, circuit: Circuit, engine: str) -> Tensor:
        """As many passes as the circuit is deep, by the `dense` or the `routed` engine."""
        if engine == "routed":
            return self.route(tokens, circuit.stages.tolist())
        result: Tensor = self(tokens, circuit.depth)
        return result

    def route(self, tokens: Tensor, stages: Sequence[int]) -> Tensor:
        """The same result in linear time, for a circuit whose gates are in order of depth.

        Each head is a gather, and pass d visits only the gates of depth d: shallower ones are
        final, and deeper ones are overwritten later.
        """
        self._check(tokens)
        tokens = tokens.clone()
        heads = [head for head in self.heads if isinstance(head, Head)]
        for first, last in itertools.pairwise(stages[1:]):
            for start in range(first, last, _BLOCK):
                block = slice(start, min(start + _BLOCK, last))
                asking = tokens[..., block, :]
                x = asking + sum(head.route(asking, tokens) for head in heads)
                tokens[..., block, :] = x + self.feed_forward(x)
        return tokens
