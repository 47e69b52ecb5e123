"""Asking for some variables runs only the tables that bear on them."""

import json
import math
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given

from attnproof import bp
from attnproof.bp.contraction import passes
from attnproof.errors import InputError
from support import attnproof_here, masses, networks_with_evidence, random_bayesian


def grid(side):
    """Each cell depends on those above it and to its left, so the corner has no ancestor."""
    factors = []
    for v in range(side * side):
        parents = [v - side] * (v >= side) + [v - 1] * (v % side > 0)
        chances = [Fraction(1 + 2 * row, 10) for row in range(2 ** len(parents))]
        factors.append(bp.Factor((*parents, v), tuple(x for p in chances for x in (p, 1 - p))))
    return bp.Network({f"v{v}": ("a", "b") for v in range(side * side)}, tuple(factors))


def check_targets(network, evidence, names, by_gates):
    model = bp.compile(network)
    model.engines.by_gates = by_gates
    if not any(masses(network, evidence, []).values()):
        with pytest.raises(bp.ImpossibleEvidence):
            model.infer(evidence, targets=names)
        return
    answer = model.infer(evidence, targets=names)
    assert list(answer.marginals) == names
    assert answer.log_evidence == pytest.approx(model.infer(evidence).log_evidence, abs=1e-9)
    for name in names:
        exact = masses(network, evidence, [name])
        for state, p in answer.marginals[name].items():
            assert abs(Fraction(p) - exact[state,] / sum(exact.values())) <= answer.error_bound


@pytest.mark.parametrize("by_gates", [True, False])
def test_targets_of_a_bayesian_network_against_brute_force(by_gates):
    for seed in range(25):
        names = [f"v{seed % 7}", f"v{(seed + 3) % 7}"][: 1 + seed % 2]
        evidence = {"v2": "s0"} if seed % 3 else {}
        check_targets(random_bayesian(seed, 7), evidence, names, by_gates)


@given(networks_with_evidence())
def test_targets_of_any_network_against_brute_force(drawn):
    network, evidence = drawn
    check_targets(network, evidence, [network.names[-1]], by_gates=False)


def test_tables_that_do_not_bear_on_the_targets_are_not_run(monkeypatch):
    model, work, pass_up = bp.compile(grid(12)), [], passes.pass_up
    monkeypatch.setattr(
        passes, "pass_up", lambda t, *rest: work.append(t.work) or pass_up(t, *rest)
    )
    cases, frame = [model.network.encode({"v13": "a"})], pd.DataFrame({"v13": ["a"]})
    whole = model.posteriors_batch(cases)
    for found in (
        model.posteriors_batch(cases, targets=["v2", "v0"]),
        model.predict_proba(frame, targets=["v2", "v0"])[["v2=a", "v2=b", "v0=a", "v0=b"]],
        [model.infer({"v13": "a"}, targets=["v2", "v0"]).row],
    ):
        np.testing.assert_allclose(found, whole[:, [4, 5, 0, 1]], atol=1e-14)
    assert len(work) == 4
    assert max(work[1:]) < work[0] / 1000


def test_the_commands_answer_a_small_question_of_a_network_that_is_too_large(capfd, tmp_path):
    bp.write(grid(40), path := tmp_path / "grid.bif")
    seen = ["-e", "v41=a", "--do", "v40=b", "--json"]

    def answer(command, *question):
        return json.loads(attnproof_here(capfd, "bp", command, path, *seen, *question).stdout)

    small = bp.compile(grid(2))
    joint = small.joint(["v0", "v1"], {"v3": "a"}, do={"v2": "b"})
    assert answer("infer", "--target", "v0")["marginals"]["v0"]["a"] == pytest.approx(
        joint[0].sum()
    )
    assert answer("infer", "--joint", "v0,v1")["joint"]["probabilities"] == pytest.approx(joint)
    best = small.explain({"v3": "a"}, ["v0"], do={"v2": "b"})
    assert math.isclose(answer("explain", "--over", "v0")["log_probability"], best.log_probability)
    for question in (
        [],
        ["--target", "v1599"],
        ["--target", "v0", "--certify", tmp_path / "c.json"],
    ):
        refused = attnproof_here(capfd, "bp", "infer", path, *question)
        assert (refused.returncode, "table entries" in refused.stderr) == (2, True)


def test_faulty_targets():
    model = bp.compile(bp.read("asia"))
    markov = bp.Network({"x": ("a",)}, (bp.Factor((0,), (2,), conditional=False),))
    for ask, cause in (
        (lambda: model.infer(targets="lung"), "a list of names"),
        (lambda: model.infer(targets=["lungs"]), "lungs"),
        (lambda: model.infer_batch([[-1] * 8], targets=["tub", "tub"]), "named twice"),
        (lambda: bp.with_ancestors(model.network, "lung"), "a list of names"),
        (lambda: bp.with_ancestors(markov, ["x"]), "no directions"),
    ):
        with pytest.raises(InputError, match=cause):
            ask()
