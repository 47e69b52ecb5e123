"""`verify ID` builds, audits and replays only what the claim needs."""

import json
import shutil

import pytest

from core.projects import LAKEFILE, LEAST, Folder

SECOND = """
[[claim]]
id = "sort.other"
statement = "Two is less than three."
relation = "ours"
does_not_show = "More."
theorems = ["Sorting.other"]
"""
THEOREM = "theorem Sorting.sort_sort : 1 < 2 := Sorting.step\n"
SKIPPED = """import Lean
set_option debug.skipKernelTC true in
run_meta do
  let (type, value) := (Lean.mkConst ``False, Lean.mkConst ``True.intro)
  Lean.addDecl (.thmDecl { name := `Sorting.absurdity, levelParams := [], type, value })
theorem Sorting.step : 1 < 2 := Sorting.absurdity.elim
"""


@pytest.fixture(scope="module")
def locked(tmp_path_factory):
    project = Folder(tmp_path_factory.mktemp("scope")).write(LEAST)
    project.write(
        {
            "lakefile.toml": LAKEFILE,
            "claims.toml": LEAST["claims.toml"] + SECOND,
            "Sorting.lean": "import Sorting.Twice\nimport Sorting.Other\n",
            "Sorting/Step.lean": "theorem Sorting.step : 1 < 2 := by decide\n",
            "Sorting/Twice.lean": f"import Sorting.Step\n{THEOREM}",
            "Sorting/Other.lean": "theorem Sorting.other : 2 < 3 := by decide\n",
        }
    )
    project.passes("--update-lock")
    return project


@pytest.fixture
def project(locked, tmp_path):
    return locked.copy(tmp_path / "project")


def test_nothing_else_is_built_or_replayed(project):
    shutil.rmtree(project.root / ".lake")
    project.write({"Sorting/Other.lean": "This does not compile.", "a.md": project.token()})
    for target in ("sort.idempotent", "a.md"):
        assert [claim["id"] for claim in project.passes(target)["claims"]] == ["sort.idempotent"]
    assert {path.stem for path in project.root.rglob("*.olean")} == {"Step", "Twice"}
    replayed = json.loads(project.read(".lake/attnproof/replayed.json"))
    assert set(replayed) == {"Sorting.Step", "Sorting.Twice"}
    assert "Sorting/Other.lean:1" in project.fails()


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("theorem Sorting.step : 1 < 2 := sorry", "uses `sorry`"),
        (SKIPPED, "the kernel refuses the module Sorting.Step"),
    ],
    ids=["sorry", "skipped kernel"],
)
def test_a_cheat_in_an_imported_module_is_still_refused(project, source, cause):
    assert cause in project.write({"Sorting/Step.lean": source}).fails("sort.idempotent")


def test_a_moved_theorem_is_found_and_keeps_its_token(project):
    token = project.token()
    project.write({"Sorting/Moved.lean": project.read("Sorting/Twice.lean")})
    report, errors = project.edit("Sorting/Twice.lean", THEOREM, "").verify("sort.idempotent")
    assert report["claims"][0]["status"] == "proved"
    assert "another text or file for Sorting.sort_sort" in errors
    project.passes("--update-lock")
    assert not project.passes(token)["citations"][0]["superseded"]


def test_what_lies_in_the_folder_of_a_modules_name_does_not_stand_in_its_way(project):
    # The replay of Sorting.Step takes in every compiled module under Sorting/Step/.
    later = "import Sorting.Other\ntheorem Sorting.{} : 2 < 3 := Sorting.other\n"
    project.write({f"Sorting/Step/{name}.lean": later.format(name) for name in ("Gone", "Old")})
    project.passes()
    (project.root / "Sorting/Step/Gone.lean").unlink()
    project.write({"Sorting/Step/Old.lean": "", "Sorting/Other.lean": ""})
    project.edit("Sorting/Step.lean", "by decide", "Nat.le.refl")
    project.edit("Sorting/Twice.lean", "import", "import Sorting.Other\nimport")
    project.passes("sort.idempotent")

    project.write({"Sorting/Step/New.lean": "This does not compile."})
    project.passes("sort.idempotent")
