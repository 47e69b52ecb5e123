"""Learning tables and rules from cases."""

import itertools
import math
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from attnproof import bp
from attnproof.bp.formats import parse
from attnproof.bp.learning import expectation
from attnproof.errors import InputError
from support import attnproof_here, random_bayesian

RULES = """# A plant.
type pump: a, b, c

proposition worn(pump)   prior {}    # wear
proposition stops(pump)  prior {} fixed
proposition hot          PRIOR {}
proposition alarm
if worn(P) and hot then stops(P) with {}\t# heat
if worn(P) then stops(P) with {}
if stops(P) then alarm
"""
TRUTH, START = (0.3, 0.05, 0.4, 0.7, 0.2), (0.5, 0.05, 0.1, 0.3, 0.5)


def with_holes(network, count, share=0.3):
    cases = bp.compile(network).sample(count, seed=0)
    hidden = [name in network.hidden for name in network.names]
    return np.where((np.random.default_rng(1).random(cases.shape) < share) | hidden, -1, cases)


def one_step(network, cases, prior):
    """By the sum over all assignments."""
    cases = cases[(cases >= 0).any(1)]
    every = np.array(list(itertools.product(*map(range, network.sizes))))
    places = [
        np.ravel_multi_index(every[:, f.scope].T, [network.sizes[v] for v in f.scope])
        for f in network.factors
    ]
    weights = math.prod(f.floats[at] for f, at in zip(network.factors, places, strict=True))
    agreeing = weights * ((cases[:, None] < 0) | (cases[:, None] == every)).all(2)
    expected = (agreeing / agreeing.sum(1, keepdims=True)).sum(0)
    for factor, at in zip(network.factors, places, strict=True):
        counts = np.bincount(at, expected).reshape(-1, network.sizes[factor.scope[-1]]) + prior
        totals, before = counts.sum(1, keepdims=True), factor.floats.reshape(counts.shape)
        yield np.divide(counts, totals, out=before.copy(), where=totals > 0).ravel()


@pytest.mark.parametrize("by_gates", [True, False])
@pytest.mark.parametrize("seed", range(6))
def test_a_step_is_that_of_brute_force_and_the_score_never_falls(monkeypatch, seed, by_gates):
    if not by_gates:
        monkeypatch.setattr(expectation, "small_plan", lambda *_: None)
    network, prior = random_bayesian(seed), seed % 2 / 2
    cases, scores = with_holes(network, 70), []
    fitted = bp.learn(network, cases, prior, steps=1)
    for factor, wanted in zip(fitted.factors, one_step(network, cases, prior), strict=True):
        np.testing.assert_allclose(np.array(factor.entries, float), wanted, atol=1e-12)
    fitted = bp.learn(
        network, cases, prior, steps=8, tolerance=0, report=lambda _, s: scores.append(s)
    )
    assert (len(scores), scores) == (9, sorted(scores))
    log_prior = prior and prior * sum(np.log(f.floats).sum() for f in fitted.factors)
    assert scores[-1] == pytest.approx(bp.compile(fitted).infer_batch(cases)[1].sum() + log_prior)


def test_complete_cases_are_counted_exactly(asia):
    rows = [["no"] * 8] * 2 + [["no", "no", "yes", *["no"] * 5], [None] * 8]
    frame = pd.DataFrame(rows, columns=asia.network.names)
    smoke, tub = (asia.network.index(name) for name in ("smoke", "tub"))
    fitted = bp.learn(asia.network, frame).factors
    assert fitted[smoke].entries == (Fraction(1, 3), Fraction(2, 3))
    assert fitted[tub].entries == (*asia.network.factors[tub].entries[:2], 0, 1)
    assert bp.learn(asia.network, frame, 0.1).factors[smoke].entries[0] == Fraction(11, 32)


def test_a_case_that_the_first_tables_rule_out_is_learned_too(asia):
    case = asia.network.encode({"tub": "yes", "either": "no"})
    assert bp.compile(bp.learn(asia.network, [case])).infer_batch([case])[1][0] > -1e-3


def test_a_knowledge_base_keeps_its_layout_and_finds_its_numbers(tmp_path, capfd):
    truth = parse(RULES.format(*TRUTH), "truth")
    frame = pd.DataFrame(with_holes(truth, 20_000, 0.2), columns=truth.names)[list(truth.declared)]
    rules, cases, out = (tmp_path / name for name in ("plant.kb", "cases.csv", "fitted.kb"))
    frame.replace({-1: "", 0: "False", 1: "1"}).assign(note="x").to_csv(cases)
    rules.write_bytes(RULES.format(*START).replace("\n", "\r\n").encode())
    finished = attnproof_here(
        capfd, "bp", "learn", rules, "--cases", cases, "--ignore", "note", "-o", out
    )
    assert finished.returncode == 0, finished.stderr
    numbers = [float(number.value) for number in bp.read(out).origin.numbers]
    assert out.read_bytes() == RULES.format(*numbers).replace("\n", "\r\n").encode()
    assert (numbers, numbers[1]) == (pytest.approx(TRUTH, abs=0.02), 0.05)


def test_the_rules_numbers_are_a_maximum_of_the_likelihood():
    cases, scores = with_holes(parse(RULES.format(*TRUTH), "truth"), 300), []
    start = parse(RULES.format(*START), "start")
    fitted = bp.learn(start, cases, tolerance=1e-12, report=lambda _, s: scores.append(s))
    numbers = np.array([float(number.value) for number in fitted.origin.numbers])

    def likelihood(values):
        return bp.compile(parse(RULES.format(*values), "")).infer_batch(cases)[1].sum()

    assert (scores, scores[-1]) == (sorted(scores), pytest.approx(likelihood(numbers)))
    for nudge in np.eye(5)[[0, 2, 3, 4]] * 0.003:
        assert max(likelihood(numbers + nudge), likelihood(numbers - nudge)) < scores[-1]


def test_what_cannot_be_learned(asia, tmp_path, capfd):
    rules, cases = tmp_path / "plant.kb", tmp_path / "cases.csv"
    rules.write_text(RULES.format(*START))
    bp.save(bp.compile(bp.read(rules)), tmp_path / "plant.safetensors")
    for network, text, out, cause in (
        (rules, "stops(a),alarm\n1,1\n1,0\n", "a.kb", "cases.csv:3: the rules make this case"),
        (rules, "hot,id\n1,7\n", "a.kb", "pass --ignore 'id'"),
        ("asia", "smoke\nyes\nperhaps\n", "a.bif", "cases.csv:3: unknown state 'perhaps'"),
        ("asia", "smoke,lung\n,\n", "a.bif", "nothing to learn from"),
        ("asia", "smoke\nyes\n", "a.kb", "only a knowledge base"),
        (tmp_path / "plant.safetensors", "hot\n1\n", "a.bif", "compiled from rules"),
    ):
        cases.write_text(text)
        finished = attnproof_here(
            capfd, "bp", "learn", network, "--cases", cases, "-o", tmp_path / out
        )
        assert (finished.returncode, cause in finished.stderr) == (2, True), finished.stderr
        assert not (tmp_path / out).exists()
    with pytest.raises(InputError, match="prior must be"):
        bp.learn(asia.network, [[0] * 8], math.nan)
