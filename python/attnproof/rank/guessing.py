"""The transformer's guess between rank 0 and rank 1, with the primes that decide it."""

from dataclasses import dataclass

import numpy as np
import torch

from attnproof.rank.features import normalise
from attnproof.rank.frobenius import TRACES
from attnproof.rank.model import RankTransformer
from attnproof.rank.primes import Integers, sieve

DECIDING_PRIMES = 5


@dataclass(frozen=True)
class Influence:
    p: int
    trace: int
    #: How far the logit of rank 1 falls when a_p is set to 0.
    effect: float


@dataclass(frozen=True)
class Guess:
    #: 0 or 1.
    rank: int
    #: The model's own confidence in it.
    probability: float
    #: The primes that speak most for the guess, or None if they were not asked for.
    primes: list[Influence] | None


@torch.no_grad()
def guess(model: RankTransformer, a: Integers, explain: bool) -> Guess:
    """The model's guess from the traces a_1 .. a_128. To explain it, the model runs once more for
    each prime.
    """
    primes = [p for p in sieve(TRACES).tolist() if a[p - 1]] if explain else []
    inputs = np.tile(normalise(a), (1 + len(primes), 1))
    for row, p in enumerate(primes, 1):
        inputs[row, p - 1] = 0
    logits = model(torch.from_numpy(inputs)).cpu()
    rank, effects = int(logits[0] > 0), (logits[0] - logits[1:]).tolist()
    side = 1 if rank else -1
    influences = [Influence(p, int(a[p - 1]), e) for p, e in zip(primes, effects, strict=True)]
    deciding = sorted((i for i in influences if side * i.effect > 0), key=lambda i: -abs(i.effect))
    probability = logits[0].abs().sigmoid().item()
    return Guess(rank, probability, deciding[:DECIDING_PRIMES] if explain else None)
