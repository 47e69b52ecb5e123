import json
import re
from fractions import Fraction

import pytest
import torch
from hypothesis import assume, given, settings

from attnproof import bp
from attnproof.bp.bridge.certificates import posterior_certificate, weights_certificate
from attnproof.bp.transformer import GateTransformer
from attnproof.core.checker import read_certificate
from attnproof.errors import CheckFailed, InputError
from support import by_enumeration, changed, networks_with_evidence, nudged, shared

EVIDENCE = {"xray": "yes", "smoke": "no"}


def certify(model, evidence, engine="routed"):
    return posterior_certificate(model, evidence, model.infer(evidence, engine))


@pytest.fixture(scope="module")
def valid(asia):
    return certify(asia, EVIDENCE, "dense")


@pytest.mark.parametrize("kernel", [False, True])
def test_the_weights_and_a_true_answer_are_accepted(checker, valid, kernel):
    for certificate in (weights_certificate(GateTransformer()), valid):
        verdict = checker.check(certificate, kernel)
        assert verdict.ok
        assert verdict.level == ("kernel" if kernel else "checked")


@pytest.mark.parametrize("name", ["alarm", "hepar2", "win95pts", "insurance"])
def test_public_networks_are_certified(checker, name):
    evidence = json.loads(shared(f"networks/{name}.answers.json").read_text())["cases"][1][
        "evidence"
    ]
    model = bp.compile(bp.read(shared(f"networks/{name}.bif")))
    assert checker.check(certify(model, evidence), kernel=name == "alarm").ok


@settings(max_examples=25)
@given(networks_with_evidence())
def test_lean_agrees_on_random_networks(checker, drawn):
    network, evidence = drawn
    assume(by_enumeration(network, evidence)[1] > 0)
    certificate = certify(bp.compile(network), evidence)
    assert checker.check(certificate).ok
    assert not checker.check(changed(certificate, ("marginals", "v0", "s0"), nudged("1e-40"))).ok


@pytest.mark.parametrize("name", [name for name, _ in GateTransformer().named_parameters()])
def test_one_bit_of_any_weight_is_refused_by_place(checker, name):
    transformer = GateTransformer()
    weight = transformer.get_parameter(name)
    weight[1, 1] = torch.nextafter(weight[1, 1], weight.new_tensor(9))
    verdict = checker.check(weights_certificate(transformer))
    assert not verdict.ok
    assert re.search(rf"{name}.*row 1, column 1", verdict.message)


def test_another_sharpness_is_refused(checker):
    transformer = GateTransformer()
    transformer.sharpness.fill_(8)
    verdict = checker.check(weights_certificate(transformer))
    assert (verdict.ok, "sharpness" in verdict.message) == (False, True)


@pytest.mark.parametrize(
    ("path", "value", "place"),
    [
        (("network", "factors", 3, "entries", 2), "1/50", r"(?=.*lung)(?=.*smoke=no)"),
        (("network", "factors", 7, "entries"), lambda e: [*e[:6], e[7], e[6]], "dysp="),
        (("network", "factors", 0, "entries"), ["-1/2", "3/2"], r"(?=.*asia)(?=.*negative)"),
        (("evidence", "smoke"), "yes", "smoke=yes"),
        (("evidence", "smoke"), None, "smoke="),
        (("evidence", "dysp"), "no", "dysp=no"),
        (("evidence",), {"lung": "yes", "either": "no"}, "lung|either|zero"),
        (("evidence_mass",), nudged("1e-30"), "mass"),
        (("marginals", "tub", "yes"), nudged("1e-30"), "tub=yes"),
        (("transformer", "marginals", "bronc", "no"), nudged("2e-9"), "bronc=no"),
        (("tolerance",), "0/1", "tolerance"),
        (("plan", "steps", -1), ["multiply", 0, 0], "step"),
        (("plan", "outputs"), lambda outputs: outputs[::-1], "output"),
    ],
)
def test_a_planted_fault_is_refused_by_place(checker, valid, path, value, place):
    verdict = checker.check(changed(valid, path, value), kernel=True)
    assert not verdict.ok
    assert re.search(place, verdict.message), verdict.message


def test_the_kernel_refuses_what_a_faulty_compiled_checker_would_pass(checker, valid, monkeypatch):
    lie = {"verdict": "accepted", "format": "", "theorem": "", "message": ""}
    monkeypatch.setattr(checker, "_answer", lambda finished, source: lie)
    with pytest.raises(CheckFailed, match="kernel did not confirm"):
        checker.check(changed(valid, ("marginals", "tub", "yes"), nudged("1e-30")), kernel=True)


@pytest.mark.parametrize(
    ("path", "value", "place"),
    [
        (("marginals",), None, "marginals"),
        (("marginals", "tub"), None, "tub"),
        (("marginals", "tub", "yes"), "1/0", "tub"),
        (("marginals", "tub", "yes"), 0.5, "tub"),
        (("evidence", "smok"), "no", "smok"),
        (("network", "factors", 0, "entries"), ["1/1"], "entries"),
        (("version",), 3, "newer"),
        (("format",), "other", "unknown format"),
    ],
)
def test_a_damaged_certificate_is_bad_input(checker, valid, path, value, place):
    with pytest.raises(InputError, match=place):
        checker.check(changed(valid, path, value))


@pytest.mark.parametrize(
    ("text", "cause"),
    [('{"format": "a', "cut off"), ("[]", "not a certificate"), ('{"a": 1, "a": 2}', "twice")],
)
def test_a_damaged_file_is_named(tmp_path, text, cause):
    (tmp_path / "c.json").write_text(text)
    with pytest.raises(InputError, match=rf"c\.json.*{cause}"):
        read_certificate(tmp_path / "c.json")


def test_names_never_reach_lean_as_code(checker):
    name, half = '" -/ #eval 1 /- \\ é😀\n', Fraction(1, 2)
    model = bp.compile(bp.Network({name: (name, "b")}, (bp.Factor((0,), (half, half)),)))
    assert checker.check(certify(model, {name: name}), kernel=True).ok


def test_numbers_of_many_thousand_digits_are_certified(checker):
    tiny = Fraction(1, 10**20_000)
    model = bp.compile(bp.Network({"a": ("x", "y")}, (bp.Factor((0,), (tiny, 1 - tiny)),)))
    assert checker.check(certify(model, {"a": "x"})).ok
