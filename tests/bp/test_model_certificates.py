import dataclasses
import json
import re
from pathlib import Path

import pytest
from hypothesis import given, settings

from attnproof import bp
from attnproof.bp.bridge.certificates import model_certificate
from attnproof.bp.engines import Engines
from attnproof.errors import CheckFailed, InputError
from support import changed, networks_with_evidence, nudged, shared


@pytest.fixture(scope="module")
def valid(asia):
    return model_certificate(asia)


@pytest.mark.parametrize("name", ["alarm", "hepar2", "insurance"])
def test_public_networks_are_right_for_all_evidence(checker, name):
    certificate = model_certificate(bp.compile(bp.read(shared(f"networks/{name}.bif"))))
    assert checker.check(certificate).ok
    if name != "alarm":
        with pytest.raises(InputError, match=r"6000 .* compiled checker"):
            checker.check(certificate, kernel=True)


def test_the_kernel_confirms_five_thousand_gates(checker):
    certificate = model_certificate(bp.compile(bp.read(shared("networks/alarm.bif"))))
    assert len(certificate["prompt"]["gates"]) > 5_000
    verdict = checker.check(certificate, kernel=True)
    assert (verdict.ok, verdict.level) == (True, "kernel")


@pytest.mark.parametrize(
    ("path", "value"),
    [(("prompt", "gates", 90, 1), lambda p: p - 1), (("prompt", "logs", 20), nudged("2e-10"))],
)
def test_the_kernel_refuses_what_a_faulty_compiled_checker_would_pass(
    checker, valid, monkeypatch, path, value
):
    lie = {"verdict": "accepted", "format": "", "theorem": "", "message": ""}
    monkeypatch.setattr(checker, "_answer", lambda finished, source: lie)
    with pytest.raises(CheckFailed, match=r"kernel did not confirm.*decide"):
        checker.check(changed(valid, path, value), kernel=True)


@settings(max_examples=25)
@given(networks_with_evidence())
def test_whatever_python_compiles_is_accepted(checker, drawn):
    verdict = checker.check(model_certificate(bp.compile(drawn[0])))
    assert verdict.ok, verdict.message


def test_changing_any_one_pointer_is_refused_with_its_token(checker, valid):
    leaves = len(valid["prompt"]["leaves"])
    for gate in range(0, len(valid["prompt"]["gates"]), 7):
        verdict = checker.check(
            changed(valid, ("prompt", "gates", gate, 1 + gate % 2), lambda p: p - 1)
        )
        assert not verdict.ok
        assert re.search(rf"tokens? [\d, ]*\b{leaves + gate}\b", verdict.message), verdict.message


@pytest.mark.parametrize(
    ("path", "value", "place"),
    [
        (("network", "factors", 3, "entries", 2), "1/50", "lung"),
        (("network", "factors", 3, "entries"), lambda e: [e[1], e[0], *e[2:]], "lung"),
        (("network", "factors", 5, "entries"), lambda e: ["1/2", "1/2", *e[2:]], "either"),
        (("prompt", "logs", 20), nudged("1e-8"), "token 20"),
        (("prompt", "gates", 0, 0), "quotient", "token"),
        (("prompt", "gates"), lambda gates: [*gates, ["sum", 1, 2]], "does not need"),
        (("prompt", "outputs", 2), lambda tokens: tokens[::-1], "smoke"),
        (("prompt", "depth"), lambda depth: depth - 1, "depth"),
        (("weights", "tensors", "feed_forward.up", 0, 0), "1/1", "feed_forward.up"),
    ],
)
def test_a_planted_fault_is_refused_by_place(checker, valid, path, value, place):
    verdict = checker.check(changed(valid, path, value))
    assert not verdict.ok
    assert re.search(place, verdict.message), verdict.message


def test_the_certificate_is_of_the_circuit_that_runs(checker, asia):
    right = asia.circuit.right.copy()
    right[-1] -= 1
    stored = asia.plan, dataclasses.replace(asia.circuit, right=right)
    broken = bp.Model(Engines(asia.network, None, stored))
    assert not checker.check(model_certificate(broken)).ok


@pytest.mark.parametrize("kind", ["posterior", "model", "trace"])
def test_certificates_stored_in_format_1_are_accepted(checker, kind):
    stored = Path(__file__).parents[1] / "stored" / f"{kind}.v1.json"
    assert checker.check(json.loads(stored.read_text())).ok
