import json

from attnproof.bp import weights
from attnproof.core.audit import scope
from attnproof.core.audit.report import run_audit
from attnproof.core.verification.run import verify
from support import attnproof


def test_named_claims_are_verified_with_their_bridge_checks():
    finished = attnproof("verify", "bp.update", "bp.routing-product", "bp.routing", "--json")
    report = json.loads(finished.stdout)
    assert (finished.returncode, report["ok"]) == (0, True)
    assert {claim["id"]: claim["status"] for claim in report["claims"]} == {
        "bp.update": "proved",
        "bp.routing-product": "refuted",
        "bp.routing": "proved",
    }
    assert "audited, 1 certificate accepted by Lean's checker: 2 proved" in report["summary"]
    assert [(check["name"], check["ok"]) for check in report["checks"]] == [("bp.weights", True)]


def test_an_open_claim_fails_only_when_it_is_named():
    finished = attnproof("verify", "bp.ungrounded")
    assert finished.returncode == 1
    assert "bp.ungrounded: the claim is open" in finished.stderr
    assert verify(["rank"]).ok


def test_python_that_drifts_from_the_theorem_fails_its_claim(monkeypatch):
    monkeypatch.setattr(weights, "SHARPNESS", 512.0)
    found = verify(["bp.routing", "bp.update"])
    failed = {result.claim.id: result.problems for result in found.claims if result.problems}
    assert not found.ok
    assert list(failed) == ["bp.routing"]
    assert "sharpness" in failed["bp.routing"][0]


def test_a_deep_verification_uses_the_kernel(monkeypatch):
    # Replaying the whole library takes minutes. The small project of test_audit covers that part.
    monkeypatch.setattr(scope, "run_audit", lambda *given: run_audit(*given[:-1]))
    found = verify(["bp.routing"], deep=True)
    assert [(check.name, check.level) for check in found.checks] == [("bp.weights", "kernel")]
