"""The `error_bound` of an answer, against its real error in exact fractions."""

import itertools
import json
import math
import pickle
import random
import re
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from attnproof import bp
from attnproof.bp import rounding
from attnproof.bp.exact import exact_posteriors
from attnproof.bp.fused import direct
from attnproof.bp.fused.engine import DIRECT_CASES
from attnproof.bp.loopy import LoopyModel
from attnproof.bp.network import log_of
from attnproof.errors import InputError
from support import ROOT, attnproof_here, masses, random_bayesian, shared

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


def two_that_agree():
    same = bp.Factor((0, 1), (1, 0, 0, 1))
    return bp.Network(
        dict.fromkeys("xy", ("a", "b")), (bp.Factor((0,), (Fraction(1, 2),) * 2), same)
    )


@pytest.mark.parametrize(("small", "large"), [(1e-300, 1e30), (1e-300, 1e22), (1e-320, 1.0)])
def test_likelihoods_whose_ratio_no_float_holds_are_answered(small, large):
    model = bp.compile(two_that_agree())
    evidence = {"x": {"a": small, "b": large}, "y": {"a": large, "b": Fraction(str(small)) * 3}}
    log_mass = log_of(2 * Fraction(str(small)) * Fraction(str(large)))
    for engine in ("fused", "routed", "dense"):
        answer = model.infer(evidence, engine)
        assert answer.marginals["x"]["a"] == pytest.approx(1 / 4, abs=1e-10)
        assert answer.log_evidence == pytest.approx(log_mass, abs=1e-9)
    answer = model.infer(evidence)
    assert abs(answer.row[0] - 1 / 4) <= answer.error_bound < 1e-8
    assert model.joint(["x", "y"], evidence) == pytest.approx(np.diag([1 / 4, 3 / 4]))
    assert model.explain(evidence).log_probability == pytest.approx(log_mass + math.log(3 / 4))
    assert model.sample(2000, evidence, seed=0).mean() == pytest.approx(3 / 4, abs=0.04)
    assert LoopyModel(model.network).infer(evidence).marginals["x"]["a"] == pytest.approx(1 / 4)
    assert model.posteriors({**evidence, "y": "a"}, do={"x": "a"})["x"]["a"] == 1


@pytest.mark.parametrize("tiny", ["1e-400", Fraction(1, 10**400)])
def test_a_likelihood_that_would_become_zero_is_refused(tiny):
    model = bp.compile(two_that_agree())
    assert model.posteriors({"x": {"a": "0.0e-400", "b": 1}})["y"]["a"] == 0
    with pytest.raises(InputError, match="likelihood of a is too small for a float"):
        model.infer({"x": {"a": tiny, "b": 1}})


@pytest.mark.parametrize("digits", [0, 320])
def test_a_joint_posterior_is_within_its_bound(digits):
    errors, names = [], ["v3", "v0", "v5"]
    for seed in range(5):
        network = frustrated_ring(seed, Fraction(1, 10**digits))
        answer = bp.compile(network).infer_joint(names, {"v1": "a"})
        exact = masses(network, {"v1": "a"}, names)
        cells = zip(itertools.product("ab", repeat=3), answer.probabilities.flat, strict=True)
        errors.append(max(abs(Fraction(p) - exact[c] / sum(exact.values())) for c, p in cells))
        assert errors[-1] <= answer.error_bound < 1e-6
        assert (answer.error_bound > BETWEEN_PASSES) == (digits > 0)
    assert max(errors) > 0


@pytest.mark.parametrize("by_gates", [True, False])
def test_each_case_of_a_batch_has_the_bound_of_its_own_answer(by_gates):
    rare = Fraction(1, 10**295)
    tables = [bp.Factor((v,), (rare, 1 - rare, 0)) for v in range(2)]
    model = compiled(bp.Network(dict.fromkeys("xy", ("a", "b", "c")), tuple(tables)), by_gates)
    batch = pickle.loads(pickle.dumps(model.infer_batch([[1, 1], [0, 0], [2, -1]])))
    single = [model.infer(dict.fromkeys("xy", state)).error_bound for state in "ba"]
    assert (len(batch), batch.error_bound.tolist()) == (2, [*single, math.inf])
    assert single[0] < single[1]
    frame = model.predict_proba(pd.DataFrame({"x": ["b", "a"], "y": ["b", "a"]}))
    assert frame.attrs["error_bound"] == single[1]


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
    printed = attnproof_here(capfd, "bp", "infer", "asia", "--joint", "tub,lung", "--json").stdout
    assert 0 < json.loads(printed)["error_bound"] < 1e-13


@pytest.mark.parametrize("engine", ["fused", "routed"])
def test_a_file_of_cases_is_given_its_bound_where_there_is_one(capfd, tmp_path, engine):
    (cases := tmp_path / "cases.csv").write_text("tub,either\nyes,no\nno,no\n")
    finished = attnproof_here(capfd, "bp", "infer", "asia", "--evidence", cases, "--engine", engine)
    stated = re.findall(r"off by more than (\S+)\.", finished.stderr)
    bound = bp.compile(bp.read("asia")).infer().error_bound
    assert [bound <= float(text) < 1.1 * bound for text in stated] == [True] * (engine == "fused")
