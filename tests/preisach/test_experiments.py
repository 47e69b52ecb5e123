import itertools

import numpy as np
import pytest
import torch

from attnproof.preisach.experiments import criticality
from attnproof.preisach.experiments.classifiers import KINDS, Classifier
from attnproof.preisach.experiments.problems import PROBLEMS


def dispatch(tokens, asked):
    left = [
        1 if t > 10 + 2 * asked else 2 for t in tokens if not 6 - 2 * asked < t <= 10 + 2 * asked
    ]
    return (left or [0])[-1]


ANSWERS = {
    "entity state": lambda tokens, asked: [(t - 1) % 4 for t in tokens if (t - 1) // 4 == asked][
        -1
    ],
    "range anomaly": lambda tokens, _: max(tokens) - min(tokens) > 8,
    "ordered events": lambda tokens, _: [*itertools.permutations([1, 2, 3])].index(
        tuple(t for t in tokens if t < 4)
    ),
    "threshold dispatch": dispatch,
    "random access": lambda tokens, asked: tokens[asked] - 1,
}


@pytest.mark.parametrize("name", PROBLEMS)
def test_each_label_follows_from_the_tokens(name):
    tokens, labels = PROBLEMS[name](300, 40, torch.Generator().manual_seed(0))
    assert [ANSWERS[name](row[:-1], row[-1] - 24) for row in tokens.tolist()] == labels.tolist()
    assert labels.bincount().max() < 200


def test_the_classifiers_are_of_one_size_and_evaluate_as_they_train():
    models, tokens = [Classifier(kind, False) for kind in KINDS], torch.randint(20, (2, 9))
    sizes = [sum(p.numel() for p in model.parameters()) for model in models]
    assert max(sizes) < 1.1 * min(sizes)
    for model in models:
        training = model(tokens)
        with torch.no_grad():
            torch.testing.assert_close(model.eval()(tokens), training)


def test_the_ising_sweep_ends_each_step_stable():
    local, fields = np.random.default_rng(0).normal(0, 2, (5, 5, 5)), np.linspace(-4, 6, 30)
    spins, expected = -np.ones((5, 5, 5)), []
    for field in fields:
        for _ in range(125):
            force = sum(np.roll(spins, step, axis) for step in (1, -1) for axis in range(3))
            spins = np.where(force + local + field > 0, 1, spins)
        expected.append((spins > 0).sum())
    assert criticality.ising_sweep(local.ravel(), 5, 1.0, fields).tolist() == expected


def test_relays_are_spins_without_coupling():
    local = np.random.default_rng(0).normal(0, 2, 125)
    uncoupled = criticality.ising_sweep(local - 6, 5, 0.0, criticality.FIELDS)
    assert criticality.relay_sweep(local).tolist() == uncoupled.tolist()
