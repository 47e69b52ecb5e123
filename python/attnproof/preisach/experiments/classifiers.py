"""Three sequence classifiers of about 19,000 parameters each: PAL, attention and a GRU."""

import torch
from torch import Tensor, nn

from attnproof.nn import sinusoids
from attnproof.preisach.experiments.problems import CLASSES, TOKENS
from attnproof.preisach.transformer import PALTransformer

KINDS = ("PAL", "attention", "GRU")

_WIDTH = 32


class _Attention(nn.Module):
    """Causal. Half the heads prefer recent tokens (ALiBi), and half see no order at all, since
    those are the two schemes known to carry over to longer inputs."""

    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.ModuleList(
            nn.TransformerEncoderLayer(_WIDTH, 4, 64, 0, batch_first=True, norm_first=True)
            for _ in range(2)
        )
        self.norm = nn.LayerNorm(_WIDTH)

    def forward(self, x: Tensor) -> Tensor:
        times = torch.arange(x.shape[1], device=x.device)
        lag = times.unsqueeze(1) - times
        bias = -x.new_tensor([0.25, 0.03, 0, 0]).view(4, 1, 1) * lag
        mask = bias.masked_fill(lag < 0, -torch.inf).repeat(len(x), 1, 1)
        # Torch's fused path for evaluation would read this mask as booleans.
        for layer in self.layers.train():
            x = layer(x, mask)
        result: Tensor = self.norm(x)
        return result


class _Recurrent(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.gru, self.down = nn.GRU(_WIDTH, 38, 2, batch_first=True), nn.Linear(38, _WIDTH)

    def forward(self, x: Tensor) -> Tensor:
        result: Tensor = self.down(self.gru(x)[0])
        return result


class Classifier(nn.Module):
    def __init__(self, kind: str, positions: bool) -> None:
        super().__init__()
        self.positions = positions
        self.embed, self.readout = nn.Embedding(TOKENS, _WIDTH), nn.Linear(_WIDTH, CLASSES)
        self.body = (
            PALTransformer(_WIDTH, 32, 8, hidden=64)
            if kind == "PAL"
            else {"attention": _Attention, "GRU": _Recurrent}[kind]()
        )

    def forward(self, tokens: Tensor) -> Tensor:
        x = self.embed(tokens)
        if self.positions:
            x = x + sinusoids(torch.arange(x.shape[1], device=x.device), _WIDTH)
        logits: Tensor = self.readout(self.body(x)[:, -1])
        return logits
