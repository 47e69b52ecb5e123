"""Where CLS looks, and which traces move the answer."""

import numpy as np
import torch
from scipy.stats import spearmanr
from torch import Tensor

from attnproof import interpret
from attnproof.experiments.experiment import Subject
from attnproof.rank.experiments.sample import (
    COMPOSITES,
    PRIMES,
    Floats,
    Sample,
    model_of,
    percent,
    untrained,
)
from attnproof.rank.model import RankTransformer
from attnproof.rank.training import logits_of


def _cls_attention(model: RankTransformer, inputs: Tensor) -> Floats:
    """(layers, heads, positions), on average. Position n is the trace a_n."""
    sums = [
        torch.stack([p[:, :, 0].sum(0) for p in interpret.attention_maps(model, [batch]).values()])
        for batch in inputs.split(32)
    ]
    return np.asarray(torch.stack(sums).sum(0).double() / len(inputs))


def _prime_ratio(attention: Floats) -> float:
    return float(attention[..., PRIMES].mean() / attention[..., COMPOSITES].mean())


def on_primes(subject: Subject) -> dict[str, float]:
    sample, model = Sample.of(subject, fitting=False), model_of(subject)
    found = {"accuracy": percent((logits_of(model, sample.inputs) > 0).numpy() == sample.ranks)}
    if model.architecture.primes_only:
        return found
    blanked = sample.inputs.index_fill(1, torch.from_numpy(COMPOSITES - 1), 0)
    found["composites blanked"] = percent((logits_of(model, blanked) > 0).numpy() == sample.ranks)
    few = sample.inputs[: len(sample.inputs) // 8]
    attention = _cls_attention(model, few)
    found |= {f"ratio layer {n}": _prime_ratio(layer) for n, layer in enumerate(attention, 1)}
    found |= {
        "ratio": _prime_ratio(attention),
        "ratio best head": max(_prime_ratio(head) for layer in attention for head in layer),
        "ratio untrained": _prime_ratio(_cls_attention(untrained(model, subject.seed), few)),
    }
    return found | {f"at {n}": value for n, value in enumerate(attention.mean((0, 1))) if n}


def patching(subject: Subject) -> dict[str, float]:
    """Copy one prime's token from a curve of rank 0 into one of rank 1.

    Both rankings are made on two halves of the curves, which shows how much of a difference
    between them is noise.
    """
    sample, model = Sample.of(subject, fitting=False), model_of(subject)
    zero, one = (sample.inputs[sample.ranks == rank] for rank in (0, 1))
    pairs = min(len(zero), len(one))
    effects, looks = [], []
    for half in torch.arange(pairs).tensor_split(2):
        shares = interpret.activation_patching(
            model, [zero[half]], [one[half]], "embedded", indices=PRIMES.tolist()
        )
        effects.append(shares.double().numpy())
        looks.append(_cls_attention(model, torch.cat([zero[half], one[half]])).mean((0, 1))[PRIMES])
    effect, look = np.mean(effects, 0), np.mean(looks, 0)
    top_effect, top_look = (set(np.argsort(values)[-5:]) for values in (effect, look))
    return {
        "spearman": spearmanr(effect, look).statistic,
        "patching reliability": spearmanr(*effects).statistic,
        "attention reliability": spearmanr(*looks).statistic,
        "shared of the top five": len(top_effect & top_look),
        "top by patching": PRIMES[effect.argmax()],
        "top by attention": PRIMES[look.argmax()],
        **{f"patching {p}": value for p, value in zip(PRIMES, effect, strict=True)},
        **{f"attention {p}": value for p, value in zip(PRIMES, look, strict=True)},
    }
