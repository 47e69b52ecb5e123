"""Checking a language model's next token, against PyTorch's float64 forward pass on one thread.

Usage: python benchmarks/forward.py [MODEL ...]

It downloads the models, and needs the extra `hf`. Times are CPU seconds.
"""

import resource
import statistics
import sys
import tempfile
import time
from pathlib import Path

import torch

from attnproof import forward
from attnproof.core.checker import own_checker
from attnproof.forward import certificate, language

MODELS = ["distilbert/distilgpt2", "openai-community/gpt2"]
PROMPT = "The Eiffel Tower stands in the"


def pytorch_seconds(module: torch.nn.Module, ids: torch.Tensor) -> float:
    def once() -> float:
        started = time.process_time()
        with torch.no_grad():
            module(ids)
        return time.process_time() - started

    return statistics.median(once() for _ in range(7))


def children() -> tuple[float, float]:
    """The CPU seconds of all child processes so far, and the most GB that one has used."""
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime, used.ru_maxrss * 1024 / 1e9


def measure(name: str, path: Path) -> None:
    module, tokenizer = language.load(name)
    ids = language.encode(module, tokenizer, PROMPT)
    started = time.process_time()
    forward.certify(module, (ids,), path, tolerance=1e-3)
    certifying, weights = time.process_time() - started, sum(map(torch.numel, module.parameters()))
    theirs = pytorch_seconds(module.double(), ids)
    del module
    before, _ = children()
    verdict = forward.check(path)
    after, memory = children()
    if not verdict.ok:
        raise SystemExit(f"{name}: {verdict.message}")
    ours = after - before
    print(f"{name}, {ids.shape[1]} tokens: {verdict.message}")
    print(
        f"  certify {certifying:.1f} s; check {ours:.1f} s, {1e6 * ours / weights:.2f} µs a "
        f"weight, at most {memory:.1f} GB; PyTorch {theirs:.3f} s; ratio {ours / theirs:.0f}"
    )


if __name__ == "__main__":
    torch.set_num_threads(1)
    own_checker().program(certificate.FORMAT, "benchmark")
    for model in sys.argv[1:] or MODELS:
        with tempfile.TemporaryDirectory() as folder:
            measure(model, Path(folder) / "run.json")
