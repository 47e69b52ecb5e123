"""`verify` on a project of one claim, built with the real lakefile and the real audit."""

import json
import shutil

import pytest

from attnproof.ledger.project import LAKE_FILES
from support import ROOT, attnproof

REJECTED = ROOT / "tests" / "rejected"
HONEST = (REJECTED / "Honest.lean").read_text(encoding="utf-8")
CHEATS = sorted(set(REJECTED.glob("*.lean")) - {REJECTED / "Honest.lean"})
DEMO, EXAMPLES, LEDGER = (
    "lean/AttnProof/Demo.lean",
    "lean/AttnProof/Examples.lean",
    "bridge/claims/demo.toml",
)
WITNESS = (
    "theorem AttnProof.three_grows : True := (fun _ => trivial) (double_grows (n := 3) (by decide))"
)
IMPORT = "import AttnProof.Demo\nopen AttnProof\n"


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")


def edit(root, name, old, new):
    text = (root / name).read_text(encoding="utf-8")
    assert old in text
    write(root, {name: text.replace(old, new)})


def verify(root, *options):
    finished = attnproof("verify", "--json", "--project", root, *options)
    report = json.loads(finished.stdout)
    assert finished.returncode == (0 if report["ok"] else 1)
    return report, finished.stderr


@pytest.fixture(scope="module")
def honest(tmp_path_factory, workspace):
    root = tmp_path_factory.mktemp("honest")
    write(root, {name: (ROOT / name).read_text(encoding="utf-8") for name in LAKE_FILES})
    audit = "bridge/AttnProofBridge/Audit"
    shutil.copytree(ROOT / audit, root / audit)
    write(
        root,
        {
            "bridge/AttnProofBridge/Main.lean": "def main : IO Unit := pure ()",
            "lean/AttnProof.lean": "",
            DEMO: HONEST,
            EXAMPLES: IMPORT + WITNESS,
            LEDGER: (REJECTED / "demo.toml").read_text(),
        },
    )
    report, errors = verify(root, "--update-lock")
    assert report["ok"], errors
    return root, report["claims"][0]


@pytest.fixture
def project(honest, tmp_path):
    return shutil.copytree(honest[0], tmp_path / "project")


def test_the_honest_project_is_proved(honest):
    report, _ = verify(honest[0])
    assert report["ok"]
    assert report["claims"][0]["status"] == "proved"
    assert set(report["claims"][0]["axioms"]) <= {"propext", "Classical.choice", "Quot.sound"}


@pytest.mark.parametrize("cheat", CHEATS, ids=lambda path: path.stem)
def test_a_cheat_is_refused_with_the_claim_and_the_cause(project, cheat):
    source = cheat.read_text(encoding="utf-8")
    write(project, {DEMO: source})
    if cheat.stem in ("Exit", "UnsafeProof"):
        write(project, {EXAMPLES: IMPORT})
    report, errors = verify(project)
    cause = source.splitlines()[0].removeprefix("-- ")
    assert not report["claims"][0]["ok"]
    assert any("demo.grows" in line and cause in line for line in errors.splitlines()), errors


def test_a_cheat_cannot_be_written_to_the_lock(project):
    before = (project / "bridge/claims.lock").read_text(encoding="utf-8")
    write(project, {DEMO: (REJECTED / "CustomAxiom.lean").read_text(encoding="utf-8")})
    report, _ = verify(project, "--update-lock")
    assert (report["ok"], report["claims"][0]["status"]) == (False, "open")
    assert (project / "bridge/claims.lock").read_text(encoding="utf-8") == before


def test_a_file_that_nobody_imports_is_built_and_audited(project):
    stray = """
        set_option warn.sorry false in theorem AttnProof.stray : False := sorry
        def Nat.intruder := 1
        instance AttnProof.addsBooleans : Add Bool := ⟨or⟩
    """
    write(project, {"lean/AttnProof/Stray.lean": stray})
    report, errors = verify(project)
    assert not report["ok"]
    assert "AttnProof.stray: uses `sorry`" in errors
    assert "`Nat.intruder` is outside the namespace" in errors
    assert "`AttnProof.addsBooleans` is a global instance on a core type" in errors


def test_a_skipped_kernel_is_found_in_a_folder_that_is_replayed_whole(project):
    cheat = (REJECTED / "SkippedKernel.lean").read_text(encoding="utf-8")
    write(
        project,
        {
            "lean/AttnProof/New/Cheat.lean": cheat.replace("double", "twice"),
            "lean/AttnProof/New/Fine.lean": "theorem AttnProof.fine : True := trivial",
        },
    )
    for _ in range(2):  # The second run must not remember the folder as passed.
        report, errors = verify(project)
        assert not report["ok"]
        assert "the kernel refuses the module AttnProof.New.Cheat" in errors
        assert "refuses the module AttnProof.New.Fine" not in errors


def test_a_deleted_file_does_not_live_on_in_the_build_folder(project):
    (project / DEMO).unlink()
    (project / EXAMPLES).unlink()
    assert "demo.grows: the project has no theorem" in verify(project)[1]


def test_a_witness_that_assumes_the_hypothesis_does_not_count(project):
    assumed = "theorem AttnProof.maybe (h : 0 < 0) : 0 < double 0 := double_grows h"
    write(project, {EXAMPLES: IMPORT + assumed})
    assert "no witness" in verify(project)[1]


def test_a_fingerprint_survives_proofs_comments_names_and_unrelated_code(project, honest):
    # The new definition takes over the matcher that `double` used to own.
    unrelated = "def triple : Nat → Nat\n  | 0 => 0\n  | n + 1 => triple n + 3\n\n/-- Twice. -/\n"
    edit(project, DEMO, "def double", unrelated + "def double")
    edit(project, DEMO, "rw [double_eq]\n  omega", "grind [double_eq]")
    edit(project, DEMO, "(positive :", "(renamed :")
    report, errors = verify(project, "--update-lock")
    assert report["ok"], errors
    assert report["claims"][0]["fingerprint"] == honest[1]["fingerprint"]


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        (LEDGER, "a positive number", "any number", "the claim's wording"),
        ("bridge/claims.lock", '"proved"', '"refuted"', "it says refuted"),
        ("bridge/claims.lock", "double n + 2", "double n + 7", "another text"),
    ],
)
def test_a_stale_lock_fails(project, file, old, new, cause):
    edit(project, file, old, new)
    report, errors = verify(project)
    assert not report["ok"]
    assert "demo.grows: the lock is stale" in errors
    assert cause in errors


@pytest.mark.parametrize(
    ("statement", "status"),
    [
        (": ¬ Shrinks := by unfold Shrinks; decide", "refuted"),
        (": ¬ Shrinks ∨ True := .inr trivial", "open"),
    ],
)
def test_a_claim_is_refuted_only_by_its_negation(project, statement, status):
    source = f"def Shrinks : Prop := double 1 < 1\ntheorem verdict {statement}\nend AttnProof"
    edit(project, DEMO, "end AttnProof", source)
    settled = '"AttnProof.verdict"]\nproposition = "AttnProof.Shrinks"\ninstead = ["demo.grows"]'
    edit(project, LEDGER, '"AttnProof.double_grows"]', settled)
    report, _ = verify(project, "--update-lock")
    assert (report["claims"][0]["status"], report["ok"]) == (status, status == "refuted")


def test_a_superseded_statement_passes_while_its_theorem_stands(project, honest):
    token = f"attnproof:demo.grows@{honest[1]['fingerprint']}"
    stronger = "theorem double_is_more (n : Nat) : n ≤ double n := by grind [double_eq]"
    edit(project, DEMO, "end AttnProof", f"{stronger}\nend AttnProof")
    edit(project, LEDGER, "double_grows", "double_is_more")
    assert verify(project, "--update-lock")[0]["ok"]
    (cited,) = verify(project, token)[0]["citations"]
    assert (cited["ok"], cited["superseded"]) == (True, True)

    edit(project, DEMO, ": n < double n", ": n ≤ double n")
    for arguments in ([token], ["--update-lock"]):
        report, errors = verify(project, *arguments)
        assert (report["ok"], "no longer builds as it was" in errors) == (False, True)

    erratum = 'kind = "withdrawn"\nclaim = "demo.grows"\ndate = 2027-01-01\ntext = "Oops."'
    errata = f'version = 1\n[[erratum]]\n{erratum}\nfingerprint = "{honest[1]["fingerprint"]}"'
    write(project, {"bridge/errata.toml": errata})
    assert verify(project, "--update-lock")[0]["ok"]
    assert "withdrawn, 2027-01-01: Oops." in verify(project, token, "--quick")[1]


def test_a_deep_verification_trusts_no_earlier_finding(project):
    memory = project / ".lake/attnproof/audit.json"
    memory.write_text(json.dumps(json.loads(memory.read_text()) | {"theorems": {}}))
    assert not verify(project)[0]["ok"]
    assert verify(project, "--deep")[0]["ok"]
