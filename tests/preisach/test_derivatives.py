"""Every way that torch differentiates must agree with finite differences."""

import pytest
import torch
from torch.autograd import forward_ad

from attnproof import preisach
from attnproof.errors import InputError

LAYERS = [preisach.PreisachAttention, preisach.VectorPreisachAttention, preisach.PALTransformer]
LEVELS = torch.tensor([-2.0, -0.5, 0.3, 2.0], dtype=torch.float64)


def random(*shape, seed=0):
    return torch.randn(*shape, generator=torch.Generator().manual_seed(seed), dtype=torch.float64)


def build(kind=preisach.PreisachAttention, relays="smooth"):
    torch.manual_seed(0)
    return kind(4, 3, 6, relays=relays).double(), random(2, 12, 4), random(2, 12, 4, seed=1)


def by_dual_numbers(function, inputs, tangents):
    with forward_ad.dual_level():
        return forward_ad.unpack_dual(function(*map(forward_ad.make_dual, inputs, tangents)))


@pytest.mark.parametrize("kind", LAYERS)
@pytest.mark.parametrize("jvp", [torch.func.jvp, torch.autograd.functional.jvp, by_dual_numbers])
def test_a_jvp_is_the_finite_difference(kind, jvp):
    layer, x, direction = build(kind)
    expected = (layer(x + 1e-6 * direction) - layer(x - 1e-6 * direction)) / 2e-6
    value, tangent = jvp(layer, (x,), (direction,))
    assert expected.abs().max() > 0.05
    torch.testing.assert_close((value, tangent), (layer(x), expected), atol=1e-6, rtol=0)


@pytest.mark.parametrize("relays", ["smooth", "hard"])
def test_forward_and_backward_jacobians_agree(relays):
    layer, x, _ = build(relays=relays)
    expected = torch.autograd.functional.jacobian(layer, x[:1, :5])
    assert expected.any()
    for jacobian in (torch.func.jacfwd, torch.func.jacrev):
        torch.testing.assert_close(jacobian(layer)(x[:1, :5]), expected)


def test_the_levels_the_measure_and_second_derivatives():
    u, measure = random(9).requires_grad_(), random(4, 4).requires_grad_()

    def smooth(u, measure, levels=LEVELS):
        return preisach.scan(u, levels, measure, "smooth")

    levels = LEVELS.clone().requires_grad_()
    assert torch.autograd.gradcheck(smooth, (u, measure, levels), check_forward_ad=True)
    assert torch.autograd.gradgradcheck(smooth, (u, measure))
    assert torch.autograd.gradgradcheck(lambda m: preisach.scan(u.detach(), LEVELS, m), measure)


def test_vmap_gives_each_samples_gradient_and_still_checks_the_input():
    layer, x, _ = build()
    slopes = torch.func.vmap(torch.func.grad(lambda row: layer(row[None]).square().sum()))
    expected = torch.autograd.grad(layer(x.requires_grad_()).square().sum(), x)[0]
    torch.testing.assert_close(slopes(x.detach()), expected)
    with pytest.raises(InputError, match="the input is nan"):
        slopes(x.detach() * torch.nan)
