"""An encoder that reads normalised traces, and tells rank 0 from rank 1 at a CLS token."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from attnproof.errors import InputError
from attnproof.nn import EncoderLayer, Tap
from attnproof.rank.features import normalised_bounds
from attnproof.rank.frobenius import TRACES
from attnproof.rank.primes import primes_up_to

CLS = slice(0, 1)


def as_normalised(traces: Tensor, count: int) -> Tensor:
    """The input of a model as a tensor, if it can be a batch of `count` normalised traces."""
    try:
        values = torch.as_tensor(traces)
    except (TypeError, ValueError, RuntimeError):
        raise InputError(f"the traces must be numbers, of shape (batch, {count})") from None
    if values.ndim != 2 or values.shape[1] != count:
        raise InputError(f"the traces must be (batch, {count}); got {tuple(values.shape)}")
    if not values.isfinite().all():
        raise InputError("the traces hold NaN or an infinity")
    bounds = torch.tensor(normalised_bounds(count), dtype=torch.float32, device=values.device)
    # The slack is for half precision and for finite differences.
    outside = values.abs() > 1.01 * bounds
    if outside.any():
        row, column = outside.nonzero()[0].tolist()
        raise InputError(
            f"the traces are not normalised: a_{column + 1} of row {row} is "
            f"{values[row, column].item():g}, where a_n / (2 √n) is at most {bounds[column]:g} in "
            "size. Pass them through rank.normalise."
        )
    return values


@dataclass(frozen=True)
class Architecture:
    """The sizes of a rank model: tokens of `width` numbers, and `heads` heads a layer.

    With `primes_only`, it reads only the traces at primes.
    """

    width: int = 48
    heads: int = 4
    #: The feed-forward width of each layer. The last runs on CLS alone, so it costs little.
    hidden: tuple[int, ...] = (96, 512)
    primes_only: bool = False


class RankTransformer(nn.Module):
    """An encoder that tells rank 0 from rank 1, with the sizes of `architecture`.

    Token n is the trace a_n times a learned vector, plus a learned position code. The answer is
    read at an extra first token, CLS. It starts untrained; `rank.load` gives a trained one.

    Taps: `embedded`, `cls` (what the readout reads), and those of each `EncoderLayer`.
    """

    columns: Tensor

    def __init__(self, architecture: Architecture | None = None) -> None:
        super().__init__()
        self.architecture = shape = architecture or Architecture()
        read = primes_up_to(TRACES) if shape.primes_only else range(1, TRACES + 1)
        self.register_buffer("columns", torch.tensor(read) - 1, persistent=False)
        self.directions = nn.Parameter(0.3 * torch.randn(len(read), shape.width))
        self.positions = nn.Parameter(0.1 * torch.randn(1 + len(read), shape.width))
        self.layers = nn.ModuleList(
            EncoderLayer(shape.width, shape.heads, hidden, functional.relu, norm_first=True)
            for hidden in shape.hidden
        )
        self.norm, self.readout = nn.LayerNorm(shape.width), nn.Linear(shape.width, 1)
        self.embedded, self.cls = Tap(), Tap()

    def forward(self, normalised_traces: Tensor) -> Tensor:
        """From `normalised_traces` (batch, 128), which are a_n / (2 √n), to logits (batch,).

        A positive logit means rank 1. Raises InputError for another shape, and for values that no
        normalised traces can have.
        """
        values = as_normalised(normalised_traces, TRACES).to(self.directions)
        tokens = values[:, self.columns, None] * self.directions
        x = self.embedded(functional.pad(tokens, (0, 0, 1, 0)) + self.positions)
        *early, last = self.layers
        for layer in early:
            x = layer(x)
        logits: Tensor = self.readout(self.cls(self.norm(last(x, CLS)[:, 0])))
        return logits[:, 0]
