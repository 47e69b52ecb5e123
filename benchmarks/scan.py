"""The Preisach scan against attention and against a loop over all relays, on one thread."""

import multiprocessing
import resource
import statistics
import time
from collections.abc import Callable
from functools import partial

import numba
import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention

from attnproof import preisach
from attnproof.preisach.experiments.scaling import CausalAttention, training_step
from attnproof.preisach.kernels import Array

CHANNELS, LENGTH = 512, 16_384


def seconds(work: Callable[[], object], repeats: int = 5) -> float:
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return statistics.median(times)


def _over_relays(u: Array, alphas: Array, betas: Array, weights: Array) -> Array:
    on, out = np.zeros(len(weights), np.float32), np.empty_like(u)
    for t, x in enumerate(u):
        total = np.float32(0)
        for r in range(len(weights)):
            state = np.float32(1) if x >= alphas[r] else np.float32(0) if x <= betas[r] else on[r]
            on[r] = state
            total += state * weights[r]
        out[t] = total
    return out


def signals() -> dict[str, Tensor]:
    noise = torch.rand(CHANNELS, LENGTH) * 2 - 1
    waves = (torch.arange(LENGTH) / (5 + 50 * torch.rand(CHANNELS, 1))).sin()
    return {"noise": noise, "random walk": (noise.cumsum(1) / 10).sin(), "sine": waves}


def against_attention() -> None:
    q, k, v = torch.randn(3, 1, 8, LENGTH, 64)
    attention = seconds(lambda: scaled_dot_product_attention(q, k, v, is_causal=True), 3)
    print(f"causal attention, 8 heads of 64, {LENGTH:,} tokens: {attention * 1e3:.0f} ms")
    for name, u in signals().items():
        for count in (64, 256):
            scan = partial(
                preisach.scan, u, torch.linspace(-1, 1, count), torch.randn(count, count)
            )
            ours = seconds(scan)
            print(
                f"  scan of {CHANNELS} channels, {name}, {count} levels: {ours * 1e3:.0f} ms, "
                f"{ours / u.numel() * 1e9:.1f} ns a sample, {attention / ours:.0f} times faster"
            )


def against_relays() -> None:
    u, levels, measure = signals()["noise"], torch.linspace(-1, 1, 256), torch.rand(256, 256)
    i, j = torch.tril_indices(256, 256, -1)
    arrays = [part.numpy() for part in (u[0], levels[i], levels[j], measure[i, j])]
    loop = partial(numba.njit(fastmath=True)(_over_relays), *arrays)
    np.testing.assert_allclose(loop(), preisach.scan(u[0], levels, measure), rtol=1e-4)
    theirs, ours = seconds(loop) / LENGTH, seconds(lambda: preisach.scan(u, levels, measure))
    ratio = theirs * u.numel() / ours
    print(
        f"a vectorised loop over 32,640 relays: {theirs * 1e9:.0f} ns a sample; {ratio:.0f} times"
    )


def whole_layers() -> None:
    x = torch.randn(1, LENGTH, CHANNELS, requires_grad=True)
    layers = {
        "attention, 8 heads": CausalAttention(CHANNELS),
        "PAL, 512 heads": preisach.PreisachAttention(CHANNELS, CHANNELS),
        "PAL, 8 heads": preisach.PreisachAttention(CHANNELS, 8),
    }
    for name, layer in layers.items():
        with torch.no_grad():
            forward = seconds(partial(layer, x), 1 if name.startswith("attention") else 3)
        training_step(layer, x[:, :8])
        both = training_step(layer, x)[0]
        print(f"layer of width 512, {name}: {forward:.2f} s forward, {both:.2f} s with backward")


def _train_once(length: int) -> tuple[float, float]:
    """Seconds, and the growth of this process's peak memory in MiB."""
    torch.set_num_threads(1)
    levels, measure = torch.linspace(-1, 1, 64), torch.randn(64, 64, requires_grad=True)

    def step(count: int) -> None:
        u = torch.empty(64, count).uniform_(-1, 1).requires_grad_()
        torch.autograd.backward(preisach.scan(u, levels, measure, "smooth").sum())

    step(8)
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    step(length)
    grown = (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before) / 1024
    return seconds(partial(step, length), 3), grown


def growth() -> None:
    with multiprocessing.get_context("forkserver").Pool(1, maxtasksperchild=1) as pool:
        short, long = pool.map(_train_once, [50_000, 500_000], chunksize=1)
    print(
        f"ten times the length, smooth, with backward: {long[0] / short[0]:.1f} times the time "
        f"({long[0]:.2f} s), {long[1] / short[1]:.1f} times the memory ({long[1]:.0f} MiB)"
    )


if __name__ == "__main__":
    torch.manual_seed(0)
    torch.set_num_threads(1)
    growth()
    against_attention()
    against_relays()
    whole_layers()
