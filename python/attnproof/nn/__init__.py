"""Transformer parts that several papers share, with every activation named."""

from attnproof.nn.encoder import EncoderLayer, SelfAttention
from attnproof.nn.positions import sinusoids
from attnproof.nn.tap import Tap

__all__ = ["EncoderLayer", "SelfAttention", "Tap", "sinusoids"]
