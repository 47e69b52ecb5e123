import json
import math
from contextlib import suppress
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from attnproof import bp
from attnproof.bp.engines import ENGINES
from attnproof.bp.exact import exact_posteriors
from attnproof.bp.fused.engine import DIRECT_CASES
from attnproof.errors import InputError
from support import by_enumeration, largest_error, networks_with_evidence, shared

SMALL = ["asia", "cancer", "earthquake", "survey", "sachs"]
LARGE = ["hepar2", "win95pts", "insurance"]
AWKWARD = sorted(
    path
    for path in (Path(__file__).parent / "awkward").iterdir()
    if path.suffix in (".bif", ".uai", ".xmlbif")
)
OUR_WORDING = {
    "the evidence has probability zero": "impossible evidence",
    "the evidence names a state that the variable does not have": "unknown state",
}


def public(name):
    cases = json.loads(shared(f"networks/{name}.answers.json").read_text())["cases"]
    return bp.compile(bp.read(shared(f"networks/{name}.bif"))), cases


@pytest.mark.parametrize(
    ("name", "engine"),
    [(name, "routed") for name in [*SMALL, "child", "alarm", *LARGE]]
    + [(name, "fused") for name in [*SMALL, "child", "alarm", *LARGE, "andes", "pigs"]]
    + [(name, "dense") for name in SMALL],
)
def test_public_networks_give_their_stored_answers(name, engine):
    model, cases = public(name)
    for case in cases:
        assert largest_error(model.posteriors(case["evidence"], engine), case["marginals"]) < 1e-9


@pytest.mark.parametrize("name", ["child", "alarm"])
def test_real_attention_reaches_thousands_of_tokens(name):
    model, cases = public(name)
    found = model.posteriors(cases[-1]["evidence"], "dense")
    assert largest_error(found, cases[-1]["marginals"]) < 1e-9


@pytest.mark.parametrize("name", LARGE)
def test_dense_refuses_past_its_limit_and_names_routed(name):
    with pytest.raises(InputError, match=r"at most 10,000.*routed"):
        public(name)[0].posteriors({}, "dense")


@pytest.mark.parametrize("path", AWKWARD, ids=lambda path: path.stem)
def test_awkward_files_give_their_answer_or_their_refusal(path):
    for case in json.loads(path.with_suffix(".answers.json").read_text())["cases"]:
        if "refuse" in case:
            cause = OUR_WORDING.get(case["refuse"], case["refuse"])
            with pytest.raises(InputError) as refusal:
                bp.compile(bp.read(path)).posteriors(case["evidence"])
            assert cause in str(refusal.value)
        else:
            for engine in ("routed", "fused"):
                found = bp.compile(bp.read(path)).posteriors(case["evidence"], engine)
                assert largest_error(found, case["marginals"]) < 1e-9


@given(networks_with_evidence())
def test_every_engine_equals_the_sum_over_all_assignments(drawn):
    network, evidence = drawn
    model, (expected, mass) = bp.compile(network), by_enumeration(network, evidence)
    total = by_enumeration(network, {})[1]
    for engine in ENGINES:
        if expected is None:
            with pytest.raises(bp.ImpossibleEvidence):
                model.infer(evidence, engine)
        else:
            answer = model.infer(evidence, engine)
            assert largest_error(answer.marginals, expected) < 1e-12
            assert answer.log_evidence == pytest.approx(math.log(mass / total), abs=1e-11)
    if expected is not None:
        row = [p for states in expected.values() for p in states.values()]
        assert exact_posteriors(network, model.plan, network.encode(evidence)) == (row, mass)


@pytest.mark.parametrize("engine", ["routed", "fused"])
def test_evidence_far_below_the_smallest_float_is_answered(engine):
    rare, count = Fraction(1, 10**10), 2000
    sensor = (rare, 1 - rare, rare, 1 - rare)
    variables = {"cause": ("a", "b")} | {f"t{i}": ("hit", "miss") for i in range(count)}
    prior = bp.Factor((0,), (Fraction(1, 4), Fraction(3, 4)))
    network = bp.Network(variables, (prior, *(bp.Factor((0, i + 1), sensor) for i in range(count))))
    answer = bp.compile(network).infer({f"t{i}": "hit" for i in range(count)}, engine)
    assert answer.marginals["cause"]["a"] == pytest.approx(0.25, abs=1e-9)
    assert answer.log_evidence == pytest.approx(-20_000 * math.log(10))


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("exponent", [150, 160, 320, 20_000])
def test_tables_that_underflow_or_overflow_on_the_way_are_answered(engine, exponent):
    small, large = Fraction(1, 10**exponent), Fraction(10**exponent)
    rows = [(1, small), (1, small), (small, 1), (3 * small, 1), (large, large)]
    factors = tuple(bp.Factor((0,), tuple(map(Fraction, row)), False) for row in rows)
    found = bp.compile(bp.Network({"x": ("a", "b")}, factors)).posteriors({}, engine)
    assert found["x"]["a"] == pytest.approx(0.75, abs=1e-9)


@given(networks_with_evidence(), st.integers(0, 40))
def test_lanes_give_what_the_transformer_gives_for_any_number_of_rows(drawn, count):
    model, sizes = bp.compile(drawn[0]), drawn[0].sizes
    cases = np.random.default_rng(count).integers(-1, sizes, (count, len(sizes)))
    for fused, routed in zip(
        *(model.infer_batch(cases, e) for e in ("fused", "routed")), strict=True
    ):
        np.testing.assert_allclose(fused, routed, rtol=0, atol=1e-11)


def _direct_then_compiled(network, evidence):
    model = bp.compile(network)
    answers = [model.infer(evidence) for _ in range(DIRECT_CASES + 1)]
    return answers[0], answers[-1]


@given(networks_with_evidence())
def test_numpy_and_compiled_code_give_the_same_bits(drawn):
    with suppress(bp.ImpossibleEvidence):
        direct, compiled = _direct_then_compiled(*drawn)
        assert direct == compiled


@pytest.mark.parametrize("name", ["alarm", "child", "hepar2", "insurance"])
def test_numpy_and_compiled_code_give_the_same_bits_on_public_networks(name):
    network = bp.read(shared(f"networks/{name}.bif"))
    (first, states), *_, (last, others) = network.variables.items()
    evidence = {first: states[0], last: {s: 1 / (3 + i) for i, s in enumerate(others)}}
    direct, compiled = _direct_then_compiled(network, evidence)
    assert direct == compiled


def test_threads_change_nothing(asia):
    cases = np.random.default_rng(0).integers(-1, 2, (100_003, 8))
    cases[:, 5] = -1
    one, three = (asia.posteriors_batch(cases, threads=threads) for threads in (1, 3))
    assert np.array_equal(one, three)


@pytest.mark.parametrize("engine", ENGINES)
def test_soft_evidence_is_one_more_factor(asia, engine):
    extra = bp.Factor((6,), (Fraction(8), Fraction(2)), False)
    network = bp.Network(asia.network.variables, (*asia.network.factors, extra))
    expected, mass = by_enumeration(network, {"smoke": "yes"})
    answer = asia.infer({"smoke": "yes", "xray": {"no": 2, "yes": 8}}, engine)
    assert largest_error(answer.marginals, expected) < 1e-12
    assert answer.log_evidence == pytest.approx(math.log(mass))


@pytest.mark.parametrize(
    "likelihoods", [{"yes": 1}, {"yes": -1, "no": 1}, {"yes": 0, "no": 0}, {"yes": "nan", "no": 1}]
)
def test_bad_soft_evidence_is_named(asia, likelihoods):
    with pytest.raises(InputError, match="soft evidence on xray"):
        asia.posteriors({"xray": likelihoods})


def test_the_weights_are_the_same_for_every_network(asia):
    other = bp.compile(bp.read(AWKWARD[0])).transformer
    assert isinstance(other, torch.nn.Module)
    assert len(other.heads) == 2
    torch.testing.assert_close(other.state_dict(), asia.transformer.state_dict(), rtol=0, atol=0)


@pytest.mark.parametrize("engine", ["dense", "routed"])
@pytest.mark.parametrize("weight", ["feed_forward.down", "heads.1.value"])
def test_the_answer_comes_from_the_weights(asia, engine, weight):
    broken = bp.compile(asia.network)
    broken.transformer.get_parameter(weight)[..., :9] *= 1.001
    assert largest_error(broken.posteriors({}, engine), asia.posteriors({}, engine)) > 1e-6


def test_dense_is_a_real_softmax(asia):
    blurred = bp.compile(asia.network)
    blurred.transformer.sharpness.fill_(20)
    assert 1e-12 < largest_error(blurred.posteriors({}, "dense"), asia.posteriors({})) < 1e-2


def test_evidence_changes_only_flags(asia):
    changed = np.argwhere(asia.prompt({}) != asia.prompt({"xray": "no", "smoke": "yes"}))
    assert changed[:, 1].tolist() == [bp.weights.Slot.FLAG] * 2


def test_a_batch_equals_its_rows(asia):
    cases = [{}, {"xray": "yes"}, {"smoke": "no", "dysp": "yes"}]
    rows = asia.posteriors_batch(np.array([asia.network.encode(case) for case in cases]))
    for row, case in zip(rows, cases, strict=True):
        single = [p for states in asia.posteriors(case).values() for p in states.values()]
        assert row == pytest.approx(single, abs=1e-15)
    assert asia.posteriors_batch(np.empty((0, 8), int)).shape == (0, 16)


def test_an_impossible_row_is_named_or_marked(asia):
    rows = [asia.network.encode(case) for case in ({}, {"lung": "yes", "either": "no"})]
    with pytest.raises(bp.ImpossibleEvidence, match="row 1"):
        asia.posteriors_batch(rows)
    marginals, log_evidence = asia.infer_batch(rows)
    assert marginals.sum(1) == pytest.approx([8, 0])
    assert log_evidence == pytest.approx([0, -math.inf])


@pytest.mark.parametrize(
    ("cases", "cause"),
    [
        ([[0] * 7], r"shape \(rows, 8\)"),
        ([[0.5] * 8], "must be integers"),
        ([[0] * 8, [0] * 7], "differ in length"),
        ([[0] * 8, [0, 2] + [0] * 6], "row 1: tub has no state 2"),
    ],
)
def test_bad_cases_are_named(asia, cases, cause):
    with pytest.raises(InputError, match=cause):
        asia.posteriors_batch(cases)


@pytest.mark.parametrize(
    ("factor", "cause"),
    [
        (bp.Factor((1,), (1, 0)), "undeclared"),
        (bp.Factor((0,), (1,)), "1 of 2 entries"),
        (bp.Factor((0,), (0.5, 0.5)), "must be Fractions"),
        (bp.Factor((0,), (2, -1)), "negative"),
        (bp.Factor((0,), (1, 3)), "conditional=False"),
    ],
)
def test_a_faulty_factor_is_named(factor, cause):
    with pytest.raises(InputError, match=cause):
        bp.Network({"x": ("a", "b")}, (factor,))


def test_a_network_past_the_limit_is_refused_before_anything_is_allocated():
    count, table = 60, tuple(map(Fraction, (2, 1, 1, 2)))
    pairs = [bp.Factor((a, b), table, False) for a in range(count) for b in range(a)]
    network = bp.Network({f"v{v}": ("0", "1") for v in range(count)}, tuple(pairs))
    with pytest.raises(bp.TooLarge, match="500,000,000"):
        bp.compile(network)
