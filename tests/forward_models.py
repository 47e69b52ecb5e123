"""Small models for the tests of forward passes."""

import math

import torch
from torch import nn
from torch.nn import functional


class Applying(nn.Module):
    """`function(*inputs, *weights)`."""

    def __init__(self, function, *weights):
        super().__init__()
        self.function, self.weights = function, nn.ParameterList(weights)

    def forward(self, *inputs):
        return self.function(*inputs, *self.weights)


class Block(nn.Module):
    def __init__(self, width, heads, fused, approximate):
        super().__init__()
        self.heads, self.fused = heads, fused
        self.first, self.second = nn.LayerNorm(width), nn.LayerNorm(width, bias=False)
        self.qkv, self.out = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.mlp = nn.Sequential(
            nn.Linear(width, 4 * width),
            nn.GELU(approximate),
            nn.Linear(4 * width, width),
            nn.Dropout(0.1),
        )
        self.register_buffer("allowed", torch.ones(16, 16).tril())

    def forward(self, x):
        length = x.shape[1]
        parts = self.qkv(self.first(x)).split(x.shape[2], 2)
        q, k, v = (part.unflatten(2, (self.heads, -1)).transpose(1, 2) for part in parts)
        if self.fused:
            mixed = functional.scaled_dot_product_attention(q, k, v, is_causal=True)
        else:
            scores = q @ k.mT / math.sqrt(k.shape[3])
            mixed = (
                scores.masked_fill(self.allowed[:length, :length] == 0, -math.inf).softmax(3) @ v
            )
        x += self.out(mixed.transpose(1, 2).contiguous().view(x.shape))
        return x + self.mlp(self.second(x))


class TinyGPT(nn.Module):
    """In the style of nanoGPT: tied embeddings, and a pair of logits and loss."""

    def __init__(self, fused=True, approximate="none"):
        super().__init__()
        self.tokens, self.places = nn.Embedding(11, 8), nn.Embedding(16, 8)
        self.blocks = nn.Sequential(*(Block(8, 2, fused, approximate) for _ in range(2)))
        self.norm, self.head = nn.LayerNorm(8), nn.Linear(8, 11, bias=False)
        self.head.weight = self.tokens.weight

    def forward(self, ids):
        x = self.tokens(ids) + self.places(torch.arange(ids.shape[1]))
        return self.head(self.norm(self.blocks(x))[:, [-1], :]), None
