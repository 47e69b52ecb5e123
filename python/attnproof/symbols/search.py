"""Beam search."""

import math
from collections.abc import Callable

import torch
from torch import Tensor

from attnproof.symbols.architecture import Architecture

#: From the rows of the last call to go on with, and the next token of each, to the
#: log-probability of each column and the token that it stands for.
Advance = Callable[[Tensor, Tensor], tuple[Tensor, Tensor]]


def beam_search(
    advance: Advance, source: Tensor, shape: Architecture, beam: int, max_length: int
) -> Tensor:
    """(batch, beam, length), best first by mean log-probability. Ties go to the earlier column.

    A finished answer keeps its place in the beam, and is no longer computed.
    """
    batch = len(source)
    answers = source.new_zeros((batch, beam, 0), dtype=torch.long)
    scores = torch.full((batch, beam), -math.inf, device=source.device)
    scores[:, 0] = 0
    live, rows = scores == 0, torch.arange(batch, device=source.device)
    tokens = torch.full_like(rows, shape.start)
    while live.any() and answers.shape[2] < max_length:
        found, names = advance(rows, tokens)
        width = found.shape[1]
        steps = scores.new_full((batch, beam, width), -math.inf)
        steps[..., 0] = 0
        offered = answers.new_full((batch, beam, width), shape.pad)
        steps[live], offered[live] = found.to(steps), names.long()
        ranked = (scores.unsqueeze(2) + steps).flatten(1).sort(dim=1, descending=True, stable=True)
        scores, best = ranked.values[:, :beam], ranked.indices[:, :beam]
        chosen = offered.flatten(1).gather(1, best).where(scores.isfinite(), shape.pad)
        parents = best // width
        kept = answers.gather(1, parents.unsqueeze(2).expand_as(answers))
        answers = torch.cat([kept, chosen.unsqueeze(2)], 2)
        computed = (live.flatten().cumsum(0) - 1).view_as(live).gather(1, parents)
        live = (chosen != shape.end) & (chosen != shape.pad)
        rows, tokens = computed[live], chosen[live]
    lengths = (answers != shape.pad).sum(2).clamp(min=1)
    order = (scores / lengths).argsort(dim=1, descending=True, stable=True)
    return answers.gather(1, order.unsqueeze(2).expand_as(answers))
