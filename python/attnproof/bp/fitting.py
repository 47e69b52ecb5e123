"""A network's tables as parameters, with gradients through the `routed` transformer."""

import math
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor, nn

from attnproof.bp.evidence import checked_cases
from attnproof.bp.model import Model, check_engine
from attnproof.bp.network import UNOBSERVED, Factor, ImpossibleEvidence, Network
from attnproof.bp.prompt import build_prompt, indicator_weights
from attnproof.bp.weights import Slot


class TrainableNetwork(nn.Module):
    """`logits` holds one number for each non-zero table entry. Entries that are zero stay zero,
    and the rows of conditional tables stay normalised."""

    def __init__(self, model: Model) -> None:
        super().__init__()
        check_engine("routed", model.circuit)
        self.model, self.transformer = model, model.transformer
        self._entries = slice(model.circuit.indicators.stop, len(model.circuit.leaf_logs))
        self.logits = nn.Parameter(torch.tensor(model.circuit.leaf_logs[self._entries]))

    def _log_tables(self) -> Iterator[tuple[Factor, Tensor, Tensor]]:
        """Each factor, the mask of its non-zero entries, and the logs of all its entries."""
        network, start = self.model.network, 0
        for factor in network.factors:
            present = torch.tensor(list(map(bool, factor.entries)), device=self.logits.device)
            logits = self.logits[start : (start := start + int(present.sum()))]
            logs = logits.new_full(present.shape, -math.inf).masked_scatter(present, logits)
            if factor.conditional:
                logs = logs.view(-1, network.sizes[factor.scope[-1]]).log_softmax(1).flatten()
            yield factor, present, logs

    def forward(self, cases: ArrayLike) -> tuple[Tensor, Tensor]:
        """As `Model.infer_batch`: posteriors (rows, all states) and log-evidence (rows,)."""
        network, circuit = self.model.network, self.model.circuit
        # A last row with no evidence gives the partition function.
        rows = np.vstack([checked_cases(network, cases), np.full(len(network.sizes), UNOBSERVED)])
        tokens = self.logits.new_tensor(build_prompt(circuit, indicator_weights(network, rows)))
        entries = [logs[present] for _, present, logs in self._log_tables()]
        tokens[:, self._entries, Slot.LOG] = torch.cat([self.logits[:0], *entries])
        final = self.transformer.run(tokens, circuit, "routed")
        read = final[:, [*circuit.outputs.tolist(), circuit.total]]
        logs = read[..., Slot.LOG].masked_fill(read[..., Slot.FLAG] < 0.5, -math.inf)
        if len(impossible := logs[:, -1].isinf().nonzero()):
            raise ImpossibleEvidence(f"impossible evidence: row {int(impossible[0])} is ruled out")
        return (logs[:-1, :-1] - logs[:-1, -1:]).exp(), logs[:-1, -1] - logs[-1, -1]

    @torch.no_grad()
    def network(self) -> Network:
        """The network with today's tables."""
        factors, sizes = [], self.model.network.sizes
        for factor, _, logs in self._log_tables():
            entries = [Fraction(repr(entry)) for entry in logs.exp().tolist()]
            if factor.conditional:
                width = sizes[factor.scope[-1]]
                sums = [sum(entries[i : i + width]) for i in range(0, len(entries), width)]
                entries = [entry / sums[i // width] for i, entry in enumerate(entries)]
            factors.append(replace(factor, entries=tuple(entries)))
        return replace(self.model.network, factors=tuple(factors))
