"""How often the models and the baselines are right, and how far seeds agree."""

import warnings
from collections.abc import Callable

import numpy as np
import torch
from numpy.typing import NDArray
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from torch.nn.functional import binary_cross_entropy_with_logits

from attnproof.experiments.experiment import Subject
from attnproof.rank import checkpoints, table
from attnproof.rank.experiments.sample import Sample, model_of, percent, some
from attnproof.rank.features import mestre_nagao, normalise
from attnproof.rank.model import RankTransformer
from attnproof.rank.primes import Integers
from attnproof.rank.training import logits_of, training_rows

#: Conductors, in thousands.
BANDS = ((10, 20), (20, 50), (50, 100), (100, 500))

#: From traces a_n to whether the rank is 1.
Classifier = Callable[[Integers], NDArray[np.bool_]]


def _transformer(model: RankTransformer) -> Classifier:
    return lambda a: logits_of(model, torch.from_numpy(normalise(a))).numpy() > 0


def _baseline(name: str, rows: Integers, seed: int) -> Classifier:
    traces, ranks = table.classes().traces(rows), table.classes().rank[rows]
    if name == "mestre-nagao":
        sums = mestre_nagao(traces)
        order = np.argsort(sums)
        threshold = sums[order][np.cumsum(2 * ranks[order] - 1).argmax()]
        return lambda a: mestre_nagao(a) <= threshold
    fit = (
        LogisticRegression(max_iter=1_000)
        if name == "logistic"
        else MLPClassifier((128, 128), alpha=0.05, max_iter=25, random_state=seed)
    )
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        fit.fit(2 * normalise(traces), ranks)
    return lambda a: np.asarray(fit.predict(2 * normalise(a)) == 1)


def accuracies(subject: Subject) -> dict[str, float]:
    classes, count = table.classes(), subject.settings["classes"]
    split = subject.variant if subject.variant in table.SPLITS else "class"
    if subject.checkpoint:
        classify = _transformer(model_of(subject))
    else:
        rows = training_rows(split)[: count and 10 * count]
        classify = _baseline(subject.variant, rows, subject.seed)
    train, test = table.split(split)
    test = some(test, count)
    right = classify(classes.traces(test)) == classes.rank[test]
    related = np.isin(classes.twist_group[test], classes.twist_group[train])
    found = {
        "accuracy": percent(right),
        "rank 0": percent(right[classes.rank[test] == 0]),
        "rank 1": percent(right[classes.rank[test] == 1]),
        "no twin": percent(right[~np.isin(test, train)]),
        "no relative": percent(right[~related]),
        "share with a twin": percent(np.isin(test, train)),
    }
    larger = table.larger_classes()
    for low, high in BANDS:
        inside = (larger.conductor >= 1_000 * low) & (larger.conductor < 1_000 * high)
        rows = some(np.flatnonzero(inside), count)
        found[f"conductor {high}"] = percent(classify(larger.traces(rows)) == larger.rank[rows])
    return found


def between_seeds(subject: Subject) -> dict[str, float]:
    """Compares a model with those of the other seeds: its agreement with all of them, and the loss
    along the straight line from its weights to the next seed's.
    """
    sample, model = Sample.of(subject, fitting=False), model_of(subject)
    peers = [checkpoints.from_bytes(peer) for peer in subject.peers]
    own, *others = ((logits_of(m, sample.inputs) > 0).numpy() for m in (model, *peers))
    own_error, other_error = np.mean(own != sample.ranks), np.mean(np.array(others) != sample.ranks)
    found = {
        "agreement": percent(own == np.array(others)),
        "least agreement": min(percent(own == other) for other in others),
        "independent errors": 100 * (1 - own_error - other_error + 2 * own_error * other_error),
    }
    start, end = model.state_dict(), peers[0].state_dict()
    mixed, few = model_of(subject), slice(len(own) // 4)
    ranks, losses = torch.from_numpy(sample.ranks[few]).float(), []
    for quarter in range(5):
        mixed.load_state_dict({name: start[name].lerp(end[name], quarter / 4) for name in start})
        logits = logits_of(mixed, sample.inputs[few])
        losses.append(binary_cross_entropy_with_logits(logits, ranks).item())
    found |= {f"loss {quarter}": loss for quarter, loss in enumerate(losses)}
    return found | {"barrier": max(losses) - max(losses[0], losses[-1])}
