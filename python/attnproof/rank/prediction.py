"""A guess at one curve's rank, with what lies behind it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import torch

from attnproof.rank import table
from attnproof.rank.curve import Curve
from attnproof.rank.frobenius import TRACES, equation_traces, mestre_nagao, normalise
from attnproof.rank.model import RankTransformer
from attnproof.rank.reduction import FACTOR_BOUND, conductor, minimal_model, primes_up_to

DECIDING_PRIMES = 5


@dataclass(frozen=True)
class Influence:
    p: int
    trace: int
    #: How far the logit of rank 1 falls when a_p is set to 0.
    effect: float


@dataclass(frozen=True)
class Prediction:
    #: 0 or 1, whatever the true rank is.
    rank: int
    probability: float
    mestre_nagao: float
    #: None if it is above `FACTOR_BOUND` and was not factored.
    conductor: int | None
    #: The primes that speak most for the guess.
    primes: list[Influence]
    #: The class and its true rank, if the table has it.
    label: str | None
    known_rank: int | None
    warnings: list[str]


@torch.no_grad()
def predict(model: RankTransformer, curve: Curve) -> Prediction:
    a = np.array(equation_traces(minimal_model(curve, TRACES), TRACES))
    primes = np.array(primes_up_to(TRACES))
    inputs = np.tile(normalise(a), (1 + len(primes), 1))
    inputs[1 + np.arange(len(primes)), primes - 1] = 0
    logits = model(torch.from_numpy(inputs)).cpu()
    rank, effects = int(logits[0] > 0), (logits[0] - logits[1:]).tolist()
    side = 1 if rank else -1
    influences = [Influence(int(p), int(a[p - 1]), e) for p, e in zip(primes, effects, strict=True)]
    influences.sort(key=lambda influence: -side * influence.effect)
    size, classes = conductor(curve), table.classes()
    rows = np.flatnonzero(classes.conductor == size)
    row = next((r for r, b in zip(rows, classes.traces(rows), strict=True) if (a == b).all()), None)
    known = None if row is None else int(classes.rank[row])
    return Prediction(
        rank=rank,
        probability=logits[0].abs().sigmoid().item(),
        mestre_nagao=float(mestre_nagao(a)),
        conductor=size,
        primes=[i for i in influences[:DECIDING_PRIMES] if i.trace and side * i.effect > 0],
        label=None if row is None else classes.labels[row],
        known_rank=known,
        warnings=list(_warnings(size, known)),
    )


def _warnings(size: int | None, known_rank: int | None) -> Iterator[str]:
    if size is None or size > table.TRAINING_CONDUCTOR:
        shown = f"above {FACTOR_BOUND:,}" if size is None else f"{size:,}"
        yield (
            f"the conductor, {shown}, is outside the training range (up to "
            f"{table.TRAINING_CONDUCTOR:,}). Past 20,000 the guess is no better than a coin."
        )
    if known_rank is not None and known_rank > 1:
        yield f"this curve has rank {known_rank}, which the model cannot answer."
