import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from torch.nn import functional

from attnproof import bp
from attnproof.bp import transformer
from attnproof.bp.bridge.certificates import trace_certificate
from attnproof.bp.bridge.sigmoid import random_run, sigmoid_trace_certificate
from attnproof.bp.weights import Slot
from attnproof.lrt import tasks
from attnproof.lrt.bridge import ratios_certificate
from support import changed, networks_with_evidence, nudged


def refusal(checker, certificate):
    verdict = checker.check(certificate)
    assert not verdict.ok
    return verdict.message


@settings(max_examples=20)
@given(networks_with_evidence(variables=4, factors=3))
def test_the_forward_pass_matches_the_proved_layer_on_random_networks(checker, drawn):
    network, evidence = drawn
    verdict = checker.check(trace_certificate(bp.compile(network), evidence))
    assert verdict.ok, verdict.message


def test_a_mismatch_names_the_first_layer_token_and_coordinate_and_its_size(checker, asia):
    trace = changed(trace_certificate(asia, {}), ("streams", 3, 100, Slot.LOG), nudged("1e-6"))
    message = refusal(checker, changed(trace, ("streams", 9, 5, Slot.LOG), nudged(1)))
    assert re.search(r"layer 3, token 100.*log.*(1e-6|0\.000001)", message), message


def test_torchs_own_softplus_would_be_caught(checker, monkeypatch):
    monkeypatch.setattr(transformer, "softplus", functional.softplus)
    tiny = bp.formats.tables.parse_entry("1e-9")
    model = bp.compile(bp.Network({"a": ("x", "y")}, (bp.Factor((0,), (tiny, 1 - tiny)),)))
    assert "layer" in refusal(checker, trace_certificate(model, {}))


def test_a_blunter_softmax_is_caught_in_the_first_layer(checker, asia):
    blunt = bp.compile(asia.network)
    blunt.transformer.sharpness.fill_(16)
    assert "layer 1," in refusal(checker, trace_certificate(blunt, {}))


@settings(max_examples=8)
@given(st.integers(0, 1000), st.integers(1, 6), st.integers(1, 3))
def test_the_sigmoid_transformer_is_weighted_belief_propagation(checker, seed, tokens, depth):
    verdict = checker.check(sigmoid_trace_certificate(*random_run(seed, tokens, depth)))
    assert verdict.ok, verdict.message


@pytest.mark.parametrize(
    ("path", "place"),
    [
        (("streams", 2, 3, 0), "layer 2, token 3"),
        (("layers", 0, "update", 2), "layer 1, token 0"),
        (("layers", 1, "graph", 0, 2, 1), "layer 2"),
    ],
)
def test_a_fault_in_a_sigmoid_trace_is_refused_by_place(checker, path, place):
    certificate = sigmoid_trace_certificate(*random_run(0, 4, 2))
    assert place in refusal(checker, changed(certificate, path, nudged("1e-9")))


@pytest.mark.parametrize("features", [1, 3, 16])
def test_pythons_ratios_are_those_of_the_densities(checker, features):
    assert checker.check(ratios_certificate(20, features, seed=features)).ok


@pytest.mark.parametrize("task", tasks.TASKS)
def test_a_wrong_ratio_formula_is_refused(checker, monkeypatch, task):
    right = getattr(tasks, f"{task}_log_ratio")
    monkeypatch.setattr(tasks, f"{task}_log_ratio", lambda **given: right(**given) + 1e-8)
    assert task in refusal(checker, ratios_certificate(5, 16, seed=0))
