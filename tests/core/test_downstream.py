"""Using the theorems from outside: the worked example, and another Lake project."""

import json
import re
import shutil

import pytest

from support import ROOT

EXAMPLE = (ROOT / "examples" / "Network.lean").read_text(encoding="utf-8")

LAKEFILES = {
    "lakefile.toml": """
name = "downstream"
defaultTargets = ["Downstream"]

[[require]]
name = "attnproof"
path = {path}

[[lean_lib]]
name = "Downstream"

[[lean_lib]]
name = "Own"
""",
    "lakefile.lean": """
import Lake
open Lake DSL

package downstream
require attnproof from {path}

@[default_target] lean_lib Downstream
lean_lib Own
""",
}

# A module of its own, as Mathlib is: a shared name then fails the import.
OWN = """
structure Real where
  digits : Nat → Nat

structure Finset (α : Type) where
  items : List α

def Finset.sum {α : Type} (s : Finset α) (f : α → Nat) : Nat := (s.items.map f).sum

notation:67 "∑ " x:max " ∈ " s ", " body:67 => Finset.sum s fun x => body
"""

USE = """
import Own
import AttnProof
open AttnProof hiding Real
open AttnProof.BP

example : Real := ⟨id⟩
example : ∑ x ∈ Finset.mk [1, 2, 3], x * x = 14 := rfl

noncomputable example : Attention AttnProof.Real 2 := hardAttention

theorem combined : update (3 / 4 : AttnProof.Real) (2 / 3) = {posterior} := by
  rw [update_eq_normalised_product (by grind [Uncertain]) (by grind [Uncertain])]
  grind
"""


def build(workspace, folder, lakefile, posterior):
    path = json.dumps(workspace.folder.as_posix(), ensure_ascii=False)
    files = {
        lakefile: LAKEFILES[lakefile].format(path=path),
        "Own.lean": OWN,
        "Downstream.lean": USE.format(posterior=posterior),
    }
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    shutil.copy(workspace.folder / "lean-toolchain", folder)
    with workspace.locked():
        return workspace.toolchain.lake(["build", "--wfail"], folder)


@pytest.fixture(scope="module")
def built(workspace):
    workspace.build(["AttnProof"])
    return workspace


@pytest.mark.parametrize("lakefile", LAKEFILES)
def test_a_project_with_its_own_reals_and_sums_uses_a_theorem(built, tmp_path, lakefile):
    status, output = build(built, tmp_path, lakefile, "6 / 7")
    assert status == 0, output
    assert "Built Downstream" in output
    assert "Built AttnProof" not in output


def test_a_false_use_does_not_build(built, tmp_path):
    status, output = build(built, tmp_path, "lakefile.toml", "5 / 7")
    errors = [line for line in output.splitlines() if line.startswith("error: Downstream.lean")]
    assert status != 0
    assert errors == ["error: Downstream.lean:14:2: `grind` failed"], output


def compile_elsewhere(workspace, folder, source):
    """As docs/lean.md says to, from a folder that is in no Lake project."""
    (folder / "Network.lean").write_text(source, encoding="utf-8")
    arguments = ["--dir", str(workspace.folder), "env", "lean", "Network.lean"]
    with workspace.locked():
        return workspace.toolchain.lake(arguments, folder)


def test_the_worked_example_prints_what_its_page_shows(built, tmp_path):
    assert re.findall(r"^import (.*)", EXAMPLE, re.MULTILINE) == ["AttnProof"]
    status, output = compile_elsewhere(built, tmp_path, EXAMPLE)
    assert status == 0, output
    assert output.splitlines()[0] == "(9 : Rat)/13"
    page = (ROOT / "docs" / "lean.md").read_text(encoding="utf-8")
    assert output.strip() in page
    shown = re.search(r"```lean\n(.*?)```", page, re.DOTALL)[1]
    assert all(paragraph in EXAMPLE for paragraph in shown.strip().split("\n\n"))


@pytest.mark.parametrize(
    ("right", "wrong"),
    [("ofRat (9 / 13)", "ofRat (8 / 13)"), ("[4 / 5, 1 / 5]", "[4 / 5, 1 / 5, 0]")],
    ids=["a wrong posterior", "a table of the wrong size"],
)
def test_the_worked_example_refuses_a_fault(built, tmp_path, right, wrong):
    assert right in EXAMPLE
    status, output = compile_elsewhere(built, tmp_path, EXAMPLE.replace(right, wrong))
    assert status != 0
    assert "error: Tactic `decide`" in output, output
