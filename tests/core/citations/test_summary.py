import json

from attnproof.cli import app
from attnproof.core.verification.referee import Report
from attnproof.core.verification.results import CheckResult, ClaimResult, Verification
from attnproof.core.verification.summary import summary


def quick(capsys, *targets):
    app(["verify", "--quick", *targets], standalone_mode=False)
    return capsys.readouterr().out


def test_a_measurement_that_disagrees_is_never_said_to_hold(capsys, token):
    for target in ("rank.l-value", token("rank.l-value")):
        *earlier, last = quick(capsys, target).splitlines()
        assert "1 claim, as recorded in the lock, and not rechecked" in last
        assert last.endswith("Some of our figures DISAGREE with the paper's for rank.l-value.")
        assert any("DISAGREE" in line for line in earlier)
    assert "measured claims" in quick(capsys).splitlines()[-1]
    assert "DISAGREE" not in quick(capsys, "rank.mestre-nagao", "rank.patching", "bp.update")
    report = json.loads(quick(capsys, "rank.l-value", "rank.mestre-nagao", "--json"))
    outcomes = {claim["id"]: claim["outcome"] for claim in report["claims"]}
    assert outcomes == {"rank.l-value": "disagrees", "rank.mestre-nagao": "agrees"}
    assert "DISAGREE" in report["summary"]


def test_a_run_that_is_too_small_neither_agrees_nor_disagrees(capsys):
    printed = quick(capsys, "symbols.ablations")
    assert printed.endswith("Our runs are INCONCLUSIVE for symbols.ablations.\n")
    assert "DISAGREE" not in printed
    app(["claims", "--json"], standalone_mode=False)
    outcomes = {c["id"]: c["outcome"] for c in json.loads(capsys.readouterr().out)["claims"]}
    names = "symbols.ablations", "lrt.shift", "preisach.tasks", "bp.update"
    assert [outcomes[name] for name in names] == ["inconclusive", "partly", "agrees", None]


def test_the_last_line_counts_only_the_work_that_was_done(library):
    claims = [
        ClaimResult(library.ledger.claims[name], library.lock.claims[name], [])
        for name in ("rank.traces", "rank.mestre-nagao")
    ]
    checks = [
        CheckResult("rank.traces", "curves", True, "checked", ""),
        CheckResult("rank.mestre-nagao", "class", True, "sampled", ""),
    ]
    done = Verification(claims, checks, audited=True)
    assert summary(Report("rechecked", done, [], ["a"])) == (
        "Checked 2 claims, with 3 theorems audited, 1 certificate accepted by Lean's checker, "
        "1 experiment record read, 1 checkpoint rerun on a sample: 1 proved, 1 measured "
        "(1 agrees). "
        "See the 1 warning."
    )
    unbuilt = summary(Report("rechecked", Verification(claims, [], ["no build"]), [], []))
    assert unbuilt.startswith("Verification FAILED.")
    assert "audited" not in unbuilt
