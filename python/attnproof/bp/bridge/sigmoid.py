"""Exporting a run of the paper's sigmoid transformer, with its weights and its implicit graphs."""

from fractions import Fraction
from typing import Any

import torch
from torch import Tensor

from attnproof.bp.sigmoid import SigmoidLayer, SigmoidTransformer
from attnproof.rationals import exact, exact_nested

TOLERANCE = Fraction(1, 10**12)


@torch.no_grad()
def sigmoid_trace_certificate(model: SigmoidTransformer, tokens: Tensor) -> dict[str, Any]:
    layers = [layer for layer in model.layers if isinstance(layer, SigmoidLayer)]
    streams = [tokens]
    for layer in layers:
        streams.append(layer(streams[-1]))
    return {
        "format": "attnproof.bp.sigmoid-trace",
        "version": 1,
        "tolerance": exact(TOLERANCE),
        "layers": [_describe(layer, x) for layer, x in zip(layers, streams, strict=False)],
        "streams": [exact_nested(stream.tolist()) for stream in streams],
    }


def _describe(layer: SigmoidLayer, x: Tensor) -> dict[str, Any]:
    names = ("query", "key", "value", "output")
    return {
        "heads": [{n: exact_nested(getattr(layer, n)[h].tolist()) for n in names} for h in (0, 1)],
        "sharpness": exact(layer.sharpness),
        "update": exact_nested(layer.update.tolist()),
        "belief": layer.belief,
        "scratch": list(layer.scratch),
        "graph": exact_nested(layer.implicit_graph(x).edges.tolist()),
    }


@torch.no_grad()
def random_run(seed: int, tokens: int, depth: int) -> tuple[SigmoidTransformer, Tensor]:
    """Random weights and input. Values are convex mixtures, so they stay between 0 and 1."""
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        layers = [SigmoidLayer(sharpness=2.0) for _ in range(depth)]
        for layer in layers:
            for weight in (layer.query, layer.key, layer.update):
                weight.normal_(std=0.7)
            for weight in (layer.value, layer.output):
                weight.copy_((3 * torch.randn_like(weight)).softmax(-1))
        return SigmoidTransformer(layers), torch.empty(tokens, 8).uniform_(0.05, 0.95).double()
