"""Certificates that `verify` has Lean check."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import torch
from torch import nn

from attnproof.forward.certificate import as_tolerance, certify, statement, write
from attnproof.forward.tracing import trace


def of_checkpoint(
    label: str,
    model: nn.Module,
    checkpoint: Path,
    args: Sequence[Any],
    run: Callable[..., object] | None = None,
    tolerance: float = 1e-4,
) -> Iterator[tuple[str, Path]]:
    """One certificate, whose weights file is the checkpoint itself, byte for byte."""
    traced = trace(model, args, run=run)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "run.json"
        write(path, statement(traced, as_tolerance(tolerance)), checkpoint.read_bytes(), traced)
        yield label, path


def pytorch_layers() -> Iterator[tuple[str, Path]]:
    """A small `nn.Transformer`, with a causal mask and padding."""
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        model = nn.Transformer(8, 2, 1, 1, 16, activation="gelu", batch_first=True).eval()
        source, target = torch.randn(2, 4, 8), torch.randn(2, 3, 8)
    masks = {
        "tgt_mask": torch.ones(3, 3, dtype=torch.bool).triu(1),
        "src_key_padding_mask": torch.tensor([[0, 0, 0, 0], [0, 0, 1, 1]], dtype=torch.bool),
    }
    with tempfile.TemporaryDirectory() as folder:
        certify(model, (source, target), Path(folder) / "run.json", masks)
        yield "nn.Transformer", Path(folder) / "run.json"
