import itertools
import json
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import assume, given, settings

from attnproof import bp
from attnproof.bp.experiments.loopy import CLIQUES, clique, draw
from attnproof.bp.loopy import LoopyModel
from support import by_enumeration, largest_error, networks_with_evidence, shared


def textbook_beliefs(network, evidence, rounds):
    """Synchronous sum-product in exact fractions, written without the circuit."""
    case, sizes = network.encode(evidence), network.sizes
    edges = [(f, v) for f, factor in enumerate(network.factors) for v in factor.scope]
    messages = {(f, v): [Fraction(1)] * sizes[v] for f, v in edges}

    def support(v, state, without=None):
        heard = [messages[f, u][state] for f, u in edges if u == v and f != without]
        return np.prod([Fraction(case[v] in (-1, state)), *heard])

    for _ in range(rounds):
        fresh = {(f, v): [Fraction(0)] * sizes[v] for f, v in edges}
        for f, v in edges:
            factor = network.factors[f]
            joint = itertools.product(*(range(sizes[u]) for u in factor.scope))
            for entry, states in zip(factor.entries, joint, strict=True):
                x = dict(zip(factor.scope, states, strict=True))
                fresh[f, v][x[v]] += np.prod([entry, *(support(u, x[u], f) for u in x if u != v)])
        messages = fresh
    rows = [[support(v, state) for state in range(size)] for v, size in enumerate(sizes)]
    return bp.model.by_name(network, [value / sum(row) for row in rows for value in row])


@settings(max_examples=30)
@given(networks_with_evidence(variables=4, factors=4))
def test_the_cyclic_prompt_runs_textbook_rounds_on_both_engines(drawn):
    network, evidence = drawn
    assume(by_enumeration(network, evidence)[1] > 0)
    for engine in ("dense", "routed"):
        answer = LoopyModel(network).infer(evidence, engine, max_rounds=3, tolerance=-1)
        assert largest_error(answer.marginals, textbook_beliefs(network, evidence, 3)) < 1e-12


def test_it_is_exact_on_a_tree():
    network = bp.read(shared("networks/earthquake.bif"))
    answer = LoopyModel(network).infer({"JohnCalls": "True"})
    assert answer.converged
    assert (
        largest_error(answer.marginals, by_enumeration(network, {"JohnCalls": "True"})[0]) < 1e-12
    )


def test_damping_keeps_the_fixed_point():
    network = draw("two-loops", np.random.default_rng(0))
    plain, damped = (LoopyModel(network, d).infer(tolerance=1e-12) for d in (0, 0.5))
    assert damped.rounds > plain.rounds
    assert largest_error(damped.marginals, plain.marginals) < 1e-10


def test_it_can_converge_to_a_wrong_answer_or_not_at_all():
    attracting, repelling = (LoopyModel(clique(table)).infer() for table in CLIQUES.values())
    assert attracting.converged
    assert attracting.marginals["x0"]["1"] > 0.99
    assert by_enumeration(clique(CLIQUES["attracting-clique"]), {})[0]["x0"]["1"] < 0.53
    assert not repelling.converged


def test_it_converges_on_alarm_and_is_far_off():
    prior = json.loads(shared("networks/alarm.answers.json").read_text())["cases"][0]
    answer = LoopyModel(bp.read(shared("networks/alarm.bif"))).infer(prior["evidence"])
    assert answer.converged
    assert largest_error(answer.marginals, prior["marginals"]) > 0.1


def test_impossible_evidence_is_refused(asia):
    with pytest.raises(bp.ImpossibleEvidence):
        LoopyModel(asia.network, 0.5).infer({"lung": "yes", "either": "no"})
