"""A network's tables as parameters, with gradients through the `routed` transformer."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from typing import Self

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor, nn

from attnproof.bp.evidence import checked_cases
from attnproof.bp.model import Model
from attnproof.bp.network import UNOBSERVED, Factor, ImpossibleEvidence, Network
from attnproof.bp.prompt import build_prompt, indicator_weights
from attnproof.bp.transformer import GateTransformer
from attnproof.bp.weights import Slot
from attnproof.errors import require


class TrainableNetwork(nn.Module):
    """The tables of a compiled `model`, as parameters that a torch optimiser can train.

    `logits` holds one number for each non-zero table entry. Entries that are zero stay zero, and
    the rows of conditional tables stay normalised.

    `float()` and the like change the type of `logits` and of the results. The transformer inside is
    a copy of its own, and stays in float64, which it needs.

    Raises InputError if the model is too large for the `routed` engine.
    """

    def __init__(self, model: Model) -> None:
        super().__init__()
        require(model, Model, "TrainableNetwork")
        model.engines.check("routed")
        self.model, self.transformer = model, GateTransformer()
        self._entries = slice(model.circuit.indicators.stop, len(model.circuit.leaf_logs))
        self.logits = nn.Parameter(torch.tensor(model.circuit.leaf_logs[self._entries]))

    def _apply(self, fn: Callable[[Tensor], Tensor], recurse: bool = True) -> Self:
        # Every cast and move of a module comes through here.
        super()._apply(fn, recurse=False)  # type: ignore[no-untyped-call]
        self.transformer.to(self.logits.device)
        return self

    def _log_tables(self) -> Iterator[tuple[Factor, Tensor, Tensor]]:
        """Each factor, the mask of its non-zero entries, and the logs of all its entries."""
        network, start = self.model.network, 0
        for factor in network.factors:
            present = torch.tensor(list(map(bool, factor.entries)), device=self.logits.device)
            logits = self.logits[start : (start := start + int(present.sum()))].double()
            logs = logits.new_full(present.shape, -math.inf).masked_scatter(present, logits)
            if factor.conditional:
                logs = logs.view(-1, network.sizes[factor.scope[-1]]).log_softmax(1).flatten()
            yield factor, present, logs

    def forward(self, cases: ArrayLike) -> tuple[Tensor, Tensor]:
        """The posteriors (rows, all states) and the log-evidence (rows,), with gradients.

        `cases` is (rows, variables) of state indices, with -1 for unobserved. Raises
        ImpossibleEvidence for a row of probability zero, and InputError for other input.
        """
        network, circuit = self.model.network, self.model.circuit
        # A last row with no evidence gives the partition function.
        rows = np.vstack([checked_cases(network, cases), np.full(len(network.sizes), UNOBSERVED)])
        prompt = build_prompt(circuit, indicator_weights(network, rows))
        tokens = torch.from_numpy(prompt).to(self.logits.device)
        entries = [logs[present] for _, present, logs in self._log_tables()]
        tokens[:, self._entries, Slot.LOG] = torch.cat([tokens.new_zeros(0), *entries])
        final = self.transformer.run(tokens, circuit, "routed")
        read = final[:, [*circuit.outputs.tolist(), circuit.total]]
        logs = read[..., Slot.LOG].masked_fill(read[..., Slot.FLAG] < 0.5, -math.inf)
        if len(impossible := logs[:, -1].isinf().nonzero()):
            raise ImpossibleEvidence(f"impossible evidence: row {int(impossible[0])} is ruled out")
        posteriors = (logs[:-1, :-1] - logs[:-1, -1:]).exp()
        return posteriors.to(self.logits), (logs[:-1, -1] - logs[-1, -1]).to(self.logits)

    @torch.no_grad()
    def network(self) -> Network:
        """A new `Network` whose tables are the present values of the parameters."""
        factors, sizes = [], self.model.network.sizes
        for factor, _, logs in self._log_tables():
            entries = [Fraction(repr(entry)) for entry in logs.exp().tolist()]
            if factor.conditional:
                width = sizes[factor.scope[-1]]
                sums = [sum(entries[i : i + width]) for i in range(0, len(entries), width)]
                entries = [entry / sums[i // width] for i, entry in enumerate(entries)]
            factors.append(replace(factor, entries=tuple(entries)))
        return replace(self.model.network, factors=tuple(factors), origin=None)
