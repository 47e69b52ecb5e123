"""`verify` on an honest project of one claim, which each test then changes."""

import json

import pytest

from core.projects import REJECTED, Folder
from support import ROOT

DEMO, EXAMPLES, LEDGER = "Demo/Basic.lean", "Demo/Examples.lean", "claims.toml"


def cheat(name):
    return Folder(REJECTED / name).read("Demo.lean")


@pytest.fixture(scope="module")
def honest(tmp_path_factory):
    source = Folder(ROOT / "tests/core/honest")
    project = source.copy(tmp_path_factory.mktemp("audit") / "honest", built=False)
    return project, project.passes("--update-lock")["claims"][0]


@pytest.fixture
def project(honest, tmp_path):
    return honest[0].copy(tmp_path / "project")


def test_the_honest_project_is_proved(honest):
    (claim,) = honest[0].passes()["claims"]
    assert claim["status"] == "proved"
    assert set(claim["axioms"]) <= {"propext", "Classical.choice", "Quot.sound"}


def test_a_cheat_cannot_be_written_to_the_lock(project):
    before = project.read("claims.lock")
    report, _ = project.write({DEMO: cheat("custom-axiom")}).verify("--update-lock")
    assert (report["ok"], report["claims"][0]["status"]) == (False, "open")
    assert project.read("claims.lock") == before


def test_a_file_that_nobody_imports_is_built_and_audited(project):
    stray = """
        set_option warn.sorry false in theorem Demo.stray : False := sorry
        def Nat.intruder := 1
        instance Demo.addsBooleans : Add Bool := ⟨or⟩
    """
    errors = project.write({"Demo/Stray.lean": stray}).fails()
    assert "Demo.stray: uses `sorry`" in errors
    assert "`Nat.intruder` is outside the namespace" in errors
    assert "`Demo.addsBooleans` is a global instance on a core type" in errors


def test_a_skipped_kernel_is_found_in_a_folder_that_is_replayed_whole(project):
    project.write(
        {
            "Demo/New/Cheat.lean": cheat("skipped-kernel").replace("double", "twice"),
            "Demo/New/Fine.lean": "theorem Demo.fine : True := trivial",
        }
    )
    for _ in range(2):  # The second run must not remember the folder as passed.
        errors = project.fails()
        assert "the kernel refuses the module Demo.New.Cheat" in errors
        assert "refuses the module Demo.New.Fine" not in errors


def test_a_deleted_file_does_not_live_on_in_the_build_folder(project):
    (project.root / DEMO).unlink()
    (project.root / EXAMPLES).unlink()
    assert "demo.grows: the project has no theorem" in project.write({"Demo.lean": ""}).fails()


def test_a_witness_that_assumes_the_hypothesis_does_not_count(project):
    assumed = "theorem Demo.maybe (h : 0 < 0) : 0 < double 0 := double_grows h"
    assert "no witness" in project.write({EXAMPLES: f"import Demo.Basic\n{assumed}"}).fails()


def test_a_missing_witness_fails_only_a_project_that_asks_for_one(project):
    project.write({EXAMPLES: ""})
    assert "error: demo.grows: Demo.double_grows: no witness" in project.fails("--update-lock")
    report, errors = project.edit("attnproof.toml", "witnesses = true", "").verify("--update-lock")
    assert (report["ok"], report["claims"][0]["status"]) == (True, "proved")
    assert "warning: Demo.double_grows: no witness" in errors


def test_a_fingerprint_survives_proofs_comments_names_and_unrelated_code(project, honest):
    # The new definition takes over the matcher that `double` used to own.
    unrelated = "def triple : Nat → Nat\n  | 0 => 0\n  | n + 1 => triple n + 3\n\n/-- Twice. -/\n"
    project.edit(DEMO, "def double", unrelated + "def double")
    project.edit(DEMO, "rw [double_eq]\n  omega", "grind [double_eq]")
    project.edit(DEMO, "(positive :", "(renamed :")
    assert project.passes("--update-lock")["claims"][0]["fingerprint"] == honest[1]["fingerprint"]


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        (LEDGER, "a positive number", "any number", "the claim's wording"),
        ("claims.lock", '"proved"', '"refuted"', "it says refuted"),
        ("claims.lock", "double n + 2", "double n + 7", "another text"),
    ],
)
def test_a_stale_lock_fails(project, file, old, new, cause):
    errors = project.edit(file, old, new).fails()
    assert "demo.grows: the lock is stale" in errors
    assert cause in errors


def test_a_claim_cannot_leave_the_lock_unnoticed(project):
    errors = project.edit(LEDGER, "demo.grows", "demo.renamed").fails("--update-lock")
    assert "the lock has claims that the ledger lacks: demo.grows. Put them back" in errors


@pytest.mark.parametrize(
    ("statement", "status"),
    [
        (": ¬ Shrinks := by unfold Shrinks; decide", "refuted"),
        (": ¬ Shrinks ∨ True := .inr trivial", "open"),
    ],
)
def test_a_claim_is_refuted_only_by_its_negation(project, statement, status):
    source = f"def Shrinks : Prop := double 1 < 1\ntheorem verdict {statement}\nend Demo"
    project.edit(DEMO, "end Demo", source)
    settled = '"Demo.verdict"]\nproposition = "Demo.Shrinks"\ninstead = ["demo.grows"]'
    report, _ = project.edit(LEDGER, '"Demo.double_grows"]', settled).verify("--update-lock")
    assert (report["claims"][0]["status"], report["ok"]) == (status, status == "refuted")


def test_a_superseded_statement_passes_while_its_theorem_stands(project, honest):
    token = f"demo:demo.grows@{honest[1]['fingerprint']}"
    stronger = "theorem double_is_more (n : Nat) : n ≤ double n := by grind [double_eq]"
    project.edit(DEMO, "end Demo", f"{stronger}\nend Demo")
    project.edit(LEDGER, "double_grows", "double_is_more").passes("--update-lock")
    (cited,) = project.passes(token)["citations"]
    assert (cited["ok"], cited["superseded"]) == (True, True)

    project.edit(DEMO, ": n < double n", ": n ≤ double n").edit(EXAMPLES, "3 <", "3 ≤")
    for argument in (token, "--update-lock"):
        assert "no longer builds as it was" in project.fails(argument)

    erratum = 'kind = "withdrawn"\nclaim = "demo.grows"\ndate = 2027-01-01\ntext = "Oops."'
    errata = f'version = 1\n[[erratum]]\n{erratum}\nfingerprint = "{honest[1]["fingerprint"]}"'
    project.write({"errata.toml": errata}).passes("--update-lock")
    assert "withdrawn, 2027-01-01: Oops." in project.fails(token, "--quick")


def test_a_deep_verification_trusts_no_earlier_finding(project):
    (memory,) = project.root.glob(".lake/attnproof/audit-*.json")
    memory.write_text(json.dumps(json.loads(memory.read_text()) | {"theorems": {}}))
    assert "the project has no theorem" in project.fails()
    project.passes("--deep")
