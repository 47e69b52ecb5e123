from dataclasses import replace

import numpy as np
import pytest
import sympy as sp
import torch

from attnproof import lrt
from attnproof.errors import InputError
from attnproof.lrt.training import accuracy


def episodes(task, count, **options):
    return lrt.sample(task, count, torch.Generator().manual_seed(1), **options)


def density(x, mean, sigma):
    factors = (sp.exp(-((a - m) ** 2) / (2 * sigma**2)) for a, m in zip(x, mean, strict=True))
    return sp.prod(factors) / (sigma * sp.sqrt(2 * sp.pi)) ** len(x)


def test_sympy_derives_both_ratios_from_the_densities():
    x, mu, k = (sp.Matrix(sp.symbols(f"{name}:3", real=True)) for name in ("x", "mu", "k"))
    s0, s1 = sp.symbols("s0 s1", positive=True)
    linear = sp.expand(sp.log(density(x, k + mu, 1) / density(x, k - mu, 1)))
    assert sp.expand(linear - 2 * mu.dot(x - k)) == 0
    quadratic = sp.expand(sp.log(density(x, [0] * 3, s1) / density(x, [0] * 3, s0)))
    assert sp.expand(quadratic - 3 * sp.log(s0 / s1) - (s0**-2 - s1**-2) * x.dot(x) / 2) == 0

    values = torch.rand(11, dtype=torch.float64, generator=torch.Generator().manual_seed(0)) + 0.5
    point = dict(zip([*x, *mu, *k, s0, s1], values.tolist(), strict=True))
    assert lrt.mean_log_ratio(*values[:9].view(3, 3)) == pytest.approx(float(linear.subs(point)))
    found = lrt.variance_log_ratio(values[:3], values[9], values[10])
    assert found == pytest.approx(float(quadratic.subs(point)))


@pytest.mark.parametrize(
    ("task", "options", "oracle", "ceiling"),
    [("mean", {}, 84.13, 79.0), ("mean", {"shift": 9}, 84.13, 78.9), ("variance", {}, 84.0, 83.5)],
)
def test_the_oracle_and_the_ceiling_are_calibrated_posteriors(task, options, oracle, ceiling):
    drawn = episodes(task, 20_000, **options)
    best = lrt.context_only_logits(task, drawn, **options)
    for logits, expected in ((drawn.log_ratio, oracle), (best, ceiling)):
        assert accuracy(logits, drawn.label) == pytest.approx(expected, abs=1)
        assert 100 * logits.abs().sigmoid().mean() == pytest.approx(expected, abs=0.4)
    assert accuracy(lrt.plug_in_logits(task, drawn), drawn.label) == pytest.approx(ceiling, abs=1)


def test_the_ceiling_equals_brute_force_integration():
    drawn = episodes("mean", 4, context=3, features=2, shift=1)
    x = torch.cat([drawn.context_x, drawn.query.unsqueeze(1)], 1).double()
    angles, grid = torch.arange(60) * torch.pi / 30, torch.linspace(-6, 6, 61)
    mu = torch.stack([angles.cos(), angles.sin()], -1).view(-1, 1, 1, 1, 2)
    k = torch.cartesian_prod(grid, grid).view(-1, 1, 1, 2)

    def log_evidence(label):
        signs = 2 * torch.cat([drawn.context_y, torch.full((4, 1), label)], 1).unsqueeze(-1) - 1
        energy = (x - k - signs * mu).square().sum((-1, -2)) + k.square().sum((-1, -2))
        return (-energy / 2).logsumexp((0, 1))

    expected = log_evidence(1.0) - log_evidence(0.0)
    torch.testing.assert_close(
        lrt.context_only_logits("mean", drawn, 1), expected, atol=1e-4, rtol=0
    )


def test_dot_products_help_on_the_mean_task_once_centred_and_never_on_the_variance_task():
    def score(task, centred):
        drawn = episodes(task, 5_000)
        return accuracy(lrt.kernel_scores(drawn, centred), drawn.label)

    assert score("mean", False) + 5 < score("mean", True)
    assert max(score("variance", False), score("variance", True)) < 58


@pytest.mark.parametrize(
    ("slip", "cause"),
    [
        (lambda e: lrt.sample("mean", 5, 0), "generator must be"),
        (lambda e: lrt.sample("mean", 2.5), "count must be a whole number"),
        (lambda e: lrt.sample("mean", 5, shift=float("nan")), "shift must be"),
        (lambda e: lrt.context_only_logits("variance", e), "of the task 'mean'"),
        (lambda e: lrt.plug_in_logits("mean", e.inputs), "expected the Episodes"),
        (lambda e: replace(e, context_y=2 * e.context_y - 1), "neither 0 nor 1"),
        (lambda e: lrt.variance_log_ratio(e.query, torch.ones(5, 1), 2), r"expected \(5,\)"),
        (lambda e: lrt.variance_log_ratio(e.query, -1, -2), "must be positive"),
        (lambda e: lrt.mean_log_ratio(e.query, e.query[:, None], 0), "mu has shape"),
        (
            lambda e: lrt.load("mean")(*e.inputs[:2], np.ma.masked_less(e.query.numpy(), 0)),
            "masked",
        ),
        (lambda e: lrt.Architecture(layers=0), "layers must be"),
    ],
)
def test_slips_are_refused(slip, cause):
    with pytest.raises(InputError, match=cause):
        slip(lrt.sample("mean", 5))


def test_the_ceiling_knows_the_shift_of_its_episodes():
    episodes = lrt.sample("mean", 5, shift=0.1)
    ceiling = lrt.context_only_logits("mean", episodes)
    assert torch.equal(ceiling, lrt.context_only_logits("mean", episodes, 0.1))
    assert not torch.allclose(ceiling, lrt.context_only_logits("mean", episodes, 3))
