"""The `error_bound` of an answer, against its real error in exact fractions."""

import json
import math
import random
import re
from fractions import Fraction

import numpy as np
import pytest

from attnproof import bp
from attnproof.bp import rounding
from attnproof.bp.exact import exact_posteriors
from attnproof.bp.fused import direct
from attnproof.bp.fused.engine import DIRECT_CASES
from attnproof.bp.network import log_of
from support import ROOT, attnproof_here, random_bayesian, shared

LEAN_EXAMPLES = ROOT / "lean/AttnProof/BP/Examples/Rounding.lean"
#: On these small networks, the bound of a plain pass is below this, and that of one in logs above.
BETWEEN_PASSES = 1e-12


def compiled(network, by_gates):
    model = bp.compile(network)
    model.engines.by_gates = by_gates
    return model


def real_error(model, answer, evidence):
    exact, _ = exact_posteriors(model.network, model.plan, model.network.encode(evidence))
    return max(abs(Fraction(found) - p) for found, p in zip(answer.row, exact, strict=True))


def frustrated_ring(seed, penalty):
    """Neighbours want to differ, and on a ring of 7 with two states some pair must pay."""
    rng = random.Random(seed)
    factors = []
    for v in range(7):
        weights = [Fraction(rng.randint(1, 999), 7) * cost for cost in (penalty, 1, 1, penalty)]
        factors.append(bp.Factor((v, (v + 1) % 7), tuple(weights), conditional=False))
    return bp.Network({f"v{v}": ("a", "b") for v in range(7)}, tuple(factors))


@pytest.mark.parametrize("by_gates", [True, False])
def test_the_plain_pass_is_within_its_bound(by_gates):
    errors = []
    for seed in range(20):
        model = compiled(random_bayesian(seed, 9), by_gates)
        rows = model.sample(DIRECT_CASES + 2, seed=seed)
        for row in rows:
            evidence = {f"v{v}": f"s{row[v]}" for v in (0, 4)}
            answer = model.infer(evidence)
            errors.append(real_error(model, answer, evidence))
            assert errors[-1] <= answer.error_bound < BETWEEN_PASSES
    assert max(errors) > rounding.UNIT


@pytest.mark.parametrize("by_gates", [True, False])
@pytest.mark.parametrize("digits", [0, 305, 320, 5000])
def test_a_pass_that_could_underflow_gets_the_bound_for_logs(by_gates, digits):
    errors = []
    for seed in range(5):
        model = compiled(frustrated_ring(seed, Fraction(1, 10**digits)), by_gates)
        answer = model.infer()
        errors.append(real_error(model, answer, {}))
        assert errors[-1] <= answer.error_bound < 1e-6
        assert (answer.error_bound > BETWEEN_PASSES) == (digits > 0)
    if digits:
        # The bound of the plain pass would have been false here.
        assert max(errors) > rounding.plain_error_bound(digits // 50, 2)


@pytest.mark.parametrize("by_gates", [True, False])
def test_soft_evidence_is_inside_the_bound(by_gates):
    model = compiled(bp.Network({"x": ("a", "b")}, (bp.Factor((0,), (1, 2), False),)), by_gates)
    answer = model.infer({"x": {"a": 0.1, "b": 0.7}})
    assert 0 < abs(Fraction(answer.row[0]) - Fraction(1, 15)) <= answer.error_bound < 1e-14
    assert model.infer({"x": {"a": 1e-300, "b": 1e30}}).error_bound is None


def test_roundings_and_sensitivity_are_counted_as_in_lean():
    table = bp.Factor((0,), (Fraction(1, 4), Fraction(3, 4)))
    network = bp.Network({"x": ("a", "b")}, (table,))
    circuit = bp.compile(network).circuit
    leaves, entering = np.array([0, 1, 1, 0.25, 0.75]), np.array([2.0, 2, 2, 1, 1])
    # Each output is a weight times an entry, and the total is their sum.
    assert direct.roundings(circuit, entering) == (2 + 1 + 1) + 1
    outputs = (2 * 0.25 + 1 + 1) + (2 * 0.75 + 1 + 1)
    assert direct.sensitivity(circuit, leaves, entering) >= outputs + 2 + (outputs + 1)
    for by_gates in (True, False):
        answer = compiled(network, by_gates).infer({"x": {"a": 0.1, "b": 0.7}})
        assert answer.error_bound >= rounding.plain_error_bound(2 + 1 + 1, 2)


def test_the_formulas_are_leans():
    brackets = re.findall(r"(\S+) < bound ∧ bound < (\S+)", LEAN_EXAMPLES.read_text("utf-8"))
    ours = (
        rounding.plain_error_bound(10_000, 100, rounding.UNDERFLOW * 1e290),
        rounding.log_error_bound(10_000, 100, 1000),
    )
    for (low, high), bound in zip(brackets, ours, strict=True):
        assert float(low) < bound < float(high)
    exact = 3 * Fraction(10_100, 2**53) + 5 * Fraction(0.01) + Fraction(1, 2**1075)
    assert exact <= rounding.plain_error_bound(10_000, 100, 0.01) <= exact * (1 + 1e-9)


def test_there_is_no_bound_outside_the_theorems():
    assert rounding.plain_error_bound(2**50, 2) == math.inf
    assert rounding.plain_error_bound(10, 2, 0.1) == math.inf
    assert rounding.log_error_bound(10**6, 2, 1e8) == math.inf


def test_the_log_of_a_long_fraction_is_as_accurate_as_assumed():
    long = Fraction(7**50_000 + 1, 7**50_000 * 2**2000)
    assert log_of(long) == pytest.approx(-2000 * math.log(2), rel=rounding.LIBRARY)


@pytest.mark.parametrize("name", ["alarm", "andes", "pigs"])
def test_the_bound_is_small_on_public_networks(name):
    model = bp.compile(bp.read(shared(f"networks/{name}.bif")))
    for case in json.loads(shared(f"networks/{name}.answers.json").read_text())["cases"]:
        assert 0 < model.infer(case["evidence"]).error_bound < 1e-10


def test_the_command_prints_the_bound(capfd):
    printed = attnproof_here(capfd, "bp", "infer", "asia", "-e", "xray=yes", "--json").stdout
    answer = bp.compile(bp.read("asia")).infer({"xray": "yes"})
    assert json.loads(printed)["error_bound"] == answer.error_bound > 0
