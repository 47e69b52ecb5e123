"""sympy derives each closed form from its definition, and the code must agree with it."""

import pytest
import sympy as sp
import torch

from attnproof.bp import sigmoid, weights
from attnproof.bp.transformer import GateTransformer

Slot = weights.Slot
a, b, p, r, s = sp.symbols("a b p r s", positive=True)


def logistic(x):
    return 1 / (1 + sp.exp(-x))


def logit(x):
    return sp.log(x / (1 - x))


def softplus(x):
    return sp.log(1 + sp.exp(x))


def test_the_update_is_bayes_rule_for_independent_observations():
    def posterior(*likelihood_ratios):
        true = p * sp.prod(likelihood_ratios)
        return true / (true + 1 - p)

    combined = logistic(logit(posterior(r)) + logit(posterior(s)) - logit(p))
    assert sp.simplify(combined - posterior(r, s)) == 0
    closed = a * b / (a * b + (1 - a) * (1 - b))
    assert sp.simplify(logistic(logit(a) + logit(b)) - closed) == 0
    found = sigmoid.update(*torch.tensor([0.8, 0.4], dtype=torch.float64))
    assert found.item() == pytest.approx(float(closed.subs({a: 0.8, b: 0.4})))


def test_the_weighted_update_is_a_normalised_product_of_powers():
    true, false = sp.exp(p) * a**r * b**s, (1 - a) ** r * (1 - b) ** s
    point = {a: 0.8, b: 0.4, r: 1.5, s: -0.5, p: 0.3}
    values = torch.tensor(list(point.values()), dtype=torch.float64)
    found = sigmoid.weighted_update(values[0], values[1], values[2:])
    assert found.item() == pytest.approx(float((true / (true + false)).subs(point)))


def test_three_probes_fix_the_weights_and_no_weights_give_or():
    w = sp.symbols("w0 w1 c")

    def solutions(target, points):
        errors = [w[0] * logit(x) + w[1] * logit(y) + w[2] - logit(target(x, y)) for x, y in points]
        return sp.solve([sp.expand_log(error, force=True, factor=True) for error in errors], w)

    half, two_thirds = sp.Rational(1, 2), sp.Rational(2, 3)
    grid = [(x, y) for x in (half, two_thirds) for y in (half, two_thirds)]
    found = solutions(lambda x, y: x * y / (x * y + (1 - x) * (1 - y)), grid[:3])
    assert [sp.simplify(found[weight]) for weight in w] == [1, 1, 0]
    assert not solutions(lambda x, y: x + y - x * y, grid)


def test_a_factor_message_is_two_softplus_units():
    f00, f01, f10, f11 = sp.symbols("f00 f01 f10 f11", positive=True)
    incoming = sp.log(r)
    closed = sp.log(f01 / f00)
    closed += softplus(incoming + sp.log(f11 / f01)) - softplus(incoming + sp.log(f10 / f00))
    assert sp.simplify(sp.exp(closed) - (f01 + r * f11) / (f00 + r * f10)) == 0


def exact(parameter):
    return sp.Matrix(parameter.tolist()).applyfunc(sp.Rational)


def test_the_modules_heads_score_a_parabola_that_peaks_at_the_pointer():
    j, t = sp.symbols("j t")
    pointers = (Slot.LEFT_POINTER, Slot.RIGHT_POINTER)
    for head, pointer in zip(GateTransformer().heads, pointers, strict=True):
        asking, asked = sp.zeros(14, 1), sp.zeros(14, 1)
        asking[Slot.ONE], asking[pointer], asked[Slot.POSITION], asked[Slot.SQUARE] = 1, t, j, j**2
        score = (exact(head.query) * asking).dot(exact(head.key) * asked)
        assert sp.expand(score - (t**2 - (j - t) ** 2)) == 0


@pytest.mark.parametrize(
    ("kind", "expected"),
    [(Slot.IS_SUM, a + b), (Slot.IS_PRODUCT, a * b), (Slot.IS_QUOTIENT, a / b)],
)
def test_the_modules_feed_forward_computes_each_gate_symbolically(kind, expected):
    x, block = sp.zeros(14, 1), GateTransformer().feed_forward
    for slot in (Slot.ONE, kind, Slot.FLAG, Slot.LEFT_FLAG, Slot.RIGHT_FLAG):
        x[slot] = 1
    x[Slot.LOG], x[Slot.LEFT_LOG], x[Slot.RIGHT_LOG] = sp.log(r), sp.log(a), sp.log(b)
    gates = (exact(block.gate) * x).applyfunc(lambda g: sp.Max(g, 0))
    hidden = gates.multiply_elementwise((exact(block.up) * x).applyfunc(softplus))
    after = x + exact(block.down) * hidden
    assert sp.simplify(sp.exp(after[Slot.LOG]) - expected) == 0
    assert sp.simplify(sp.exp(after[Slot.LEFT_LOG])) == 1
