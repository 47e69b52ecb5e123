"""The last layer's neurons at CLS: a sparse circuit, the best neuron's weights, and L(E, 1)."""

from functools import partial

import numpy as np
import torch
from scipy.stats import pearsonr, rankdata, spearmanr
from sklearn.metrics import roc_auc_score
from torch import Tensor

from attnproof import interpret
from attnproof.experiments.experiment import Subject
from attnproof.rank import table
from attnproof.rank.experiments.sample import PRIMES, Floats, Sample, model_of, percent, untrained
from attnproof.rank.features import mestre_nagao
from attnproof.rank.model import RankTransformer
from attnproof.rank.training import logits_of

CIRCUIT_SIZE = 20
PROFILES = {
    "log p / p": np.log(PRIMES) / PRIMES,
    "1 / √p": PRIMES**-0.5,
    "1 / p": 1 / PRIMES,
    "exp(−p / 30)": np.exp(-PRIMES / 30),
}


def _circuit(neurons: Floats, sample: Sample) -> interpret.Probe:
    return interpret.sparse_probe(neurons, sample.ranks, CIRCUIT_SIZE, sample.held_out)


def _accuracy_with(
    model: RankTransformer, sample: Sample, chosen: list[int], values: Floats
) -> float:
    """On the test rows, with the chosen neurons set to `values` (test rows, chosen)."""

    def overwrite(batch: Tensor, neurons: Tensor) -> Tensor:
        return neurons.index_copy(2, torch.tensor(chosen), batch.unsqueeze(1))

    logits, tap = [], f"layers.{len(model.layers) - 1}.neurons"
    batches = sample.test_inputs.split(128), torch.tensor(values).float().split(128)
    for inputs, batch in zip(*batches, strict=True):
        with interpret.patched(model, {tap: partial(overwrite, batch)}):
            logits.append(logits_of(model, inputs))
    return percent((torch.cat(logits) > 0).numpy() == sample.ranks[sample.held_out])


def sparse_circuit(subject: Subject) -> dict[str, float]:
    sample, model = Sample.of(subject), model_of(subject)
    neurons, test = sample.at_cls(model)[0], sample.held_out
    probe, ranks = _circuit(neurons, sample), sample.ranks[test]
    batches = [
        interpret.logit_attribution(model, [batch], model.readout, 0, model.norm)
        for batch in sample.test_inputs.split(128)
    ]
    parts = {name: torch.cat([b[name] for b in batches]).double().numpy() for name in batches[0]}
    totals = {name: part.reshape(len(ranks), -1).sum(1) for name, part in parts.items()}
    logit = np.sum(list(totals.values()), 0)
    direct = parts[f"layers.{len(model.layers) - 1}.neurons"][:, probe.selected]
    totals["circuit"] = direct.sum(1)
    alive = np.flatnonzero(neurons[~test].std(0) > 0)
    drawn = np.random.default_rng(subject.seed).permutation(alive)[:CIRCUIT_SIZE]
    active = [neurons[test][ranks == rank][:, probe.selected].mean(0) for rank in (0, 1)]
    means = np.tile(neurons[~test][:, probe.selected].mean(0), (len(ranks), 1))
    return {
        "probe": probe.score,
        "own readout": roc_auc_score(ranks, totals["circuit"]),
        "whole model": roc_auc_score(ranks, logit),
        "random neurons": interpret.linear_probe(neurons[:, drawn], sample.ranks, test).score,
        "untrained": _circuit(sample.at_cls(untrained(model, subject.seed))[0], sample).score,
        "detect rank 0": (active[0] > active[1]).sum(),
        "detect rank 1": (active[0] < active[1]).sum(),
        "push to rank 0": (direct.mean(0) < 0).sum(),
        "pull to rank 1": (direct.mean(0) > 0).sum(),
        "accuracy": percent((logit > 0) == ranks),
        "accuracy without": _accuracy_with(model, sample, probe.selected, means),
        # Each part's covariance with the logit, as a share of its variance.
        **{
            f"share {n}": np.cov(part, logit)[0, 1] / logit.var(ddof=1)
            for n, part in totals.items()
        },
    }


def _best_neuron(neurons: Floats, sample: Sample) -> int:
    """The neuron whose activity best separates the ranks on the fitting rows, with either sign."""
    order, ranks = rankdata(neurons[~sample.held_out], axis=0), sample.ranks[~sample.held_out]
    return int(np.abs(order[ranks == 1].mean(0) - order[ranks == 0].mean(0)).argmax())


def _profile(activity: Floats, traces: Floats, sample: Sample) -> dict[str, float]:
    """The neuron has no weight of its own for a prime, so its activity is regressed on the a_p."""
    fit = interpret.linear_probe(traces[:, PRIMES - 1], activity, sample.held_out)
    weights = fit.weights * np.sign(fit.weights.sum())
    found = {f"pearson {name}": pearsonr(weights, p).statistic for name, p in PROFILES.items()}
    exponents = np.linspace(0, 3, 301)
    family = np.log(PRIMES) / PRIMES ** exponents[:, None]
    # Compared per normalised trace, in which every prime's weight is as well measured.
    cosines = family @ (PRIMES * weights) / np.sqrt(family**2 @ PRIMES)
    scale = weights @ PROFILES["log p / p"] / (PROFILES["log p / p"] ** 2).sum()
    return found | {
        "spearman": spearmanr(weights, PROFILES["log p / p"]).statistic,
        "pearson normalised": pearsonr(weights * PRIMES**0.5, PROFILES["log p / p"]).statistic,
        "exponent": exponents[cosines.argmax()],
        "linear r2": fit.score,
        **{f"weight {p}": value / scale for p, value in zip(PRIMES, weights, strict=True)},
    }


def best_neuron(subject: Subject) -> dict[str, float]:
    sample, model = Sample.of(subject), model_of(subject)
    traces, test = table.classes().traces(sample.rows).astype(np.float64), sample.held_out
    neurons = sample.at_cls(model)[0]
    found = _profile(neurons[:, _best_neuron(neurons, sample)], traces, sample)
    if subject.variant != "class":
        return found
    blank = sample.at_cls(untrained(model, subject.seed))[0]
    control = _profile(blank[:, _best_neuron(blank, sample)], traces, sample)
    found |= {f"untrained {name}": control[name] for name in ("spearman", "pearson log p / p")}
    # The best that any function of the sum can do: each neuron's mean in 20 bins of it.
    sums = mestre_nagao(traces)
    bins = np.searchsorted(np.quantile(sums[~test], np.arange(1, 20) / 20), sums)
    means = np.array([neurons[~test & (bins == k)].mean(0) for k in range(20)])[bins[test]]
    best = _best_neuron(neurons, sample)
    unexplained = np.mean((neurons[test, best] - means[:, best]) ** 2) / neurons[test, best].var()
    return found | {
        "sum r2": 1 - unexplained,
        "accuracy": _accuracy_with(model, sample, [best], neurons[test][:, [best]]),
        "accuracy one replaced": _accuracy_with(model, sample, [best], means[:, [best]]),
        "accuracy all replaced": _accuracy_with(model, sample, [*range(means.shape[1])], means),
    }


def l_value(subject: Subject) -> dict[str, float]:
    """How well log L(E, 1) can be read from the model, controlling for the conductor N.

    Only curves of rank 0 count, where the value is not 0. Each probe also gets log N. All but the
    first are scored on the variance that log N leaves, which is the partial R².
    """
    sample, model, classes = Sample.drawn(subject), model_of(subject), table.classes()
    neurons, final = sample.at_cls(model)
    zero = sample.ranks == 0
    rows, test = sample.rows[zero], sample.held_out[zero]
    target, size = np.log(classes.l_value[rows]), np.log(classes.conductor[rows])[:, None]
    features = {
        "cls": final,
        "circuit": neurons[:, _circuit(neurons, sample).selected],
        "all neurons": neurons,
        "raw input": sample.inputs.numpy(),
        "untrained": sample.at_cls(untrained(model, subject.seed))[1],
    }
    alone = interpret.linear_probe(size, target, test).score
    joint = {
        name: interpret.linear_probe(np.hstack([x[zero], size]), target, test).score
        for name, x in features.items()
    }
    partial_scores = {name: (score - alone) / (1 - alone) for name, score in joint.items()}
    return {"cls and conductor": joint["cls"], **partial_scores, "conductor": alone}
