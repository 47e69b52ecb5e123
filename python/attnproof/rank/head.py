"""The head of `rank.construction`, whose softmax weights are those of the Mestre-Nagao sum."""

import math

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from attnproof.errors import InputError
from attnproof.rank.frobenius import TRACES
from attnproof.rank.model import as_normalised
from attnproof.rank.primes import primes_up_to


class MestreNagaoHead(nn.Module):
    """One softmax head that computes the Mestre-Nagao sum of the first `bound` traces.

    The first token, CLS, attends to the others, and the answer is read there. A token has three
    numbers: its normalised trace, the score that CLS gives it, and 1 if it is CLS. Tokens that are
    not at a prime score −`gap`, so without a mask they still get a little attention.

    Raises InputError for a bound below 2, or a gap that is not finite.
    """

    is_prime: Tensor

    def __init__(self, bound: int = TRACES, gap: float = 30.0) -> None:
        super().__init__()
        if not isinstance(bound, int | np.integer) or bound < 2:
            raise InputError(f"the sum needs an integer bound of at least 2, not {bound!r}")
        if not math.isfinite(gap):
            raise InputError(f"the gap must be finite, not {gap}")
        primes = torch.tensor(primes_up_to(bound))
        weights = primes.double().log() / primes.double().sqrt()
        positions, axes = weights.new_zeros(bound + 1, 3), torch.eye(3, dtype=torch.float64)
        positions[:, 1], positions[0, 2] = -gap, 1
        positions[primes, 1] = weights.log()
        self.direction, self.positions = nn.Parameter(axes[0].clone()), nn.Parameter(positions)
        self.value, self.key, self.query = (nn.Parameter(row.clone()) for row in axes.split(1))
        self.output = nn.Parameter(axes[:, :1] * 2 * weights.sum() / math.log(bound))
        self.register_buffer("is_prime", torch.isin(torch.arange(bound + 1), primes))

    def forward(self, normalised_traces: Tensor, masked: bool = True) -> Tensor:
        """From `normalised_traces` (batch, bound), which are a_n / (2 √n), to the sums (batch,).

        If `masked`, only primes are attended to, and the sum is exact. Raises InputError for
        another shape, and for values that no normalised traces can have.
        """
        values = as_normalised(normalised_traces, len(self.positions) - 1)
        x = pad(values, (1, 0)).unsqueeze(2) * self.direction + self.positions
        scores = (x[:, :1] @ self.query.T) @ (x @ self.key.T).mT
        if masked:
            scores = scores.masked_fill(~self.is_prime, -math.inf)
        return (scores.softmax(2) @ (x @ self.value.T) @ self.output.T)[:, 0, 0]
