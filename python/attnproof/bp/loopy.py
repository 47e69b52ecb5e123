"""Loopy belief propagation on the same weights. It is approximate, and may not converge."""

from dataclasses import dataclass

import numpy as np
import torch

from attnproof.bp.answers import by_name
from attnproof.bp.engines import check_engine
from attnproof.bp.evidence import (
    Evidence,
    hard_part,
    split_evidence,
    weights_underflow,
    with_likelihoods,
)
from attnproof.bp.loopy_circuit import build_loopy_circuit
from attnproof.bp.network import ImpossibleEvidence, Network
from attnproof.bp.prompt import build_prompt, indicator_weights, read_logs, softmax_by_variable
from attnproof.bp.transformer import GateTransformer
from attnproof.bp.weights import Slot
from attnproof.errors import InputError, require


@dataclass(frozen=True)
class LoopyAnswer:
    engine: str
    marginals: dict[str, dict[str, float]]
    converged: bool
    rounds: int


class LoopyModel:
    """Synchronous sum-product from uniform messages. `damping` is the old message's share."""

    def __init__(self, network: Network, damping: float = 0.0) -> None:
        require(network, Network, "LoopyModel")
        if not 0 <= damping < 1:
            raise InputError(f"the damping must be at least 0 and below 1, not {damping}")
        self.network, self._damping, self.transformer = network, damping, GateTransformer()
        self.circuit, self._messages = build_loopy_circuit(network, damping)

    @torch.no_grad()
    def infer(
        self,
        evidence: Evidence | None = None,
        engine: str = "routed",
        max_rounds: int = 200,
        tolerance: float = 1e-6,
    ) -> LoopyAnswer:
        """The beliefs once no message moves by more than `tolerance`, or after `max_rounds`."""
        check_engine(engine, self.circuit)
        if engine == "fused":
            raise InputError("loopy belief propagation runs on the routed or the dense engine")
        case, soft, _ = split_evidence(self.network, evidence)
        if evidence and weights_underflow(self.network, evidence):
            model = LoopyModel(with_likelihoods(self.network, evidence), self._damping)
            return model.infer(hard_part(evidence), engine, max_rounds, tolerance)
        start = build_prompt(self.circuit, indicator_weights(self.network, case, soft))
        start[:, self._messages, Slot.FLAG] = 1
        tokens = self.transformer.run(torch.from_numpy(start), self.circuit, engine)
        rounds, converged = 0, False
        # The outputs hold the beliefs of the round before, so the loop runs one round ahead.
        while rounds < max_rounds and not converged:
            before, tokens = tokens, self.transformer.run(tokens, self.circuit, engine)
            old, new = (np.exp(read_logs(t[0, self._messages].numpy())) for t in (before, tokens))
            rounds, converged = rounds + 1, bool(np.abs(new - old).max(initial=0) <= tolerance)
        logs = read_logs(tokens.numpy()[:, self.circuit.outputs])
        marginals = by_name(self.network, softmax_by_variable(self.network, logs)[0].tolist())
        for name, states in marginals.items():
            if not any(states.values()):
                raise ImpossibleEvidence(f"impossible evidence: it leaves {name} no state")
        return LoopyAnswer(engine, marginals, converged, rounds)
