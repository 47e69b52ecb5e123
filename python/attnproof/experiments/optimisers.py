"""Muon for a transformer's matrices, with AdamW for all else."""

from collections import defaultdict
from typing import Any

import torch
from torch import Tensor, nn
from torch.optim.lr_scheduler import LambdaLR

_NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)


class Muon(torch.optim.AdamW):
    """The matrices of `body` take orthogonalised momentum steps of the size of AdamW's.

    `torch.optim.Muon` works in bfloat16 and one matrix at a time. On a CPU without bfloat16 that
    costs as much as a step of these small models.
    """

    def __init__(
        self, model: nn.Module, body: nn.Module, rate: float, weight_decay: float = 0.1
    ) -> None:
        matrices = {id(p): p for p in body.parameters() if p.ndim == 2}
        others = [p for p in model.parameters() if id(p) not in matrices]
        groups = [{"params": list(matrices.values())}, {"params": others}]
        super().__init__(groups, rate, (0.9, 0.99), weight_decay=weight_decay, fused=True)

    def step(self, closure: Any = None) -> Any:
        group, by_shape = self.param_groups[0], defaultdict(list)
        for matrix in group["params"]:
            if matrix.grad is not None:
                by_shape[matrix.shape].append(matrix)
        with torch.no_grad():
            for shape, matrices in by_shape.items():
                updates = _orthogonalised(torch.stack([self._momentum(m) for m in matrices]))
                for matrix, update in zip(matrices, updates, strict=True):
                    matrix.mul_(1 - group["lr"] * group["weight_decay"])
                    matrix.sub_(update, alpha=0.2 * max(shape) ** 0.5 * group["lr"])
                    matrix.grad = None  # so that AdamW passes it by
        return super().step(closure)

    def _momentum(self, matrix: Tensor, decay: float = 0.95) -> Tensor:
        assert matrix.grad is not None
        state = self.state[matrix]
        if not state:
            # AdamW expects a step count in every state that it loads.
            state.update(step=matrix.new_zeros(()), momentum=torch.zeros_like(matrix))
        return matrix.grad.lerp(state["momentum"].lerp_(matrix.grad, 1 - decay), decay)


def _orthogonalised(matrices: Tensor) -> Tensor:
    """Bring every singular value near 1."""
    if matrices.shape[1] > matrices.shape[2]:
        return _orthogonalised(matrices.mT).mT
    a, b, c = _NEWTON_SCHULZ
    x: Tensor = matrices / torch.linalg.matrix_norm(matrices, keepdim=True).clamp(min=1e-7)
    for _ in range(5):
        gram = x @ x.mT
        x = torch.baddbmm(x, torch.baddbmm(gram, gram, gram, beta=b, alpha=c), x, beta=a)
    return x


def triangle(optimiser: torch.optim.Optimizer, steps: int, warm_up: float = 0.05) -> LambdaLR:
    """A rate that rises over the first `warm_up` of the steps, and then falls to 0."""
    rise = max(1.0, warm_up * steps)
    return LambdaLR(optimiser, lambda s: min((s + 1) / rise, (steps - s) / max(1, steps - rise), 1))
