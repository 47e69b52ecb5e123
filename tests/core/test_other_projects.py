"""Starting to use attnproof in a Lake project, in the shapes that such projects have."""

import json
import re
import subprocess
import sys
import tomllib

import pytest

from core.projects import LAKEFILE, LEAST, TOOLCHAIN, Folder

THEOREM = "theorem Sorting.sort_sort : 1 < 2 := by decide\n"
IN_LEAN = 'import Lake\nopen Lake DSL\npackage sorting\nlean_lib Sorting where\n  srcDir := "src"\n'
OURS = re.compile(
    r"transformer|preisach|asia|\b(bp|lrt)\b|\bmake (setup|verify|test)|AttnProof\b|bridge/"
)


@pytest.fixture
def project(tmp_path):
    """Its path has a space and a letter that is not ASCII."""
    files = LEAST | {"lakefile.toml": LAKEFILE, "Sorting.lean": THEOREM}
    return Folder(tmp_path / "my études").write(files)


def test_the_least_files_are_enough_with_either_lakefile_and_from_anywhere(project, tmp_path):
    (claim,) = Folder(tmp_path).passes("--update-lock", "--project", project.root)["claims"]
    assert (claim["status"], claim["where"]) == ("proved", "Theorem 2")

    other = Folder(tmp_path / "in lean").write(LEAST | {"lakefile.lean": IN_LEAN})
    other.write({"src/Sorting.lean": THEOREM})
    inside = Folder(other.root / "src")
    assert inside.passes("--update-lock")["claims"] == [claim]
    assert inside.token() == f"sorting:sort.idempotent@{claim['fingerprint'][:16]}"
    assert "-- src/Sorting.lean" in inside.run("show", "sort.idempotent").stdout


def test_no_command_imports_torch_or_speaks_of_our_papers(project):
    (project.root / "attnproof.toml").unlink()
    (project.root / "claims.toml").unlink()
    script = f"""
import contextlib, pathlib, sys
from attnproof.cli import main

def run(*arguments):
    sys.argv[1:] = arguments
    try:
        main()
    except SystemExit as ended:
        return ended.code

assert run("init") == 0
pathlib.Path("claims.toml").write_text({LEAST["claims.toml"]!r})
assert (run("claims"), run("report", "site"), run("show", "sort.nothing")) == (1, 1, 2)
assert run("verify", "--update-lock") == 0
with open("a.bib", "w") as file, contextlib.redirect_stdout(file):
    assert run("cite", "sort.idempotent") == 0
for command in ("verify a.bib", "claims", "show sort.idempotent", "report site"):
    assert run(*command.split()) == 0
assert not {{"torch", "numba", "numpy"}} & set(sys.modules)
"""
    command = [sys.executable, "-c", script]
    finished = subprocess.run(command, cwd=project.root, capture_output=True, encoding="utf-8")
    assert finished.returncode == 0, finished.stderr
    pages = [path.read_text(encoding="utf-8") for path in project.root.glob("site/**/*.html")]
    assert len(pages) == 4
    for text in (finished.stdout, finished.stderr, project.read("a.bib"), *pages):
        assert not OURS.search(text)


@pytest.mark.parametrize("library", ["bridge", "AttnProof"])
def test_a_library_may_be_named_like_a_folder_of_ours(project, library):
    project.edit("lakefile.toml", "Sorting", library).edit("attnproof.toml", "Sorting", library)
    # Lean prints this module's name without the quotes that other names need.
    project.write({f"{library}/Gödel.lean": THEOREM, f"{library}/two words.lean": "def two := 2"})
    project.passes("--update-lock")
    assert f"-- {library}/Gödel.lean" in project.run("show", "sort.idempotent").stdout


def test_modules_that_cannot_be_imported_together_are_all_audited(project):
    main = "def main : IO Unit := pure ()\n"
    project.write(
        {
            "Sorting.lean": "",
            "Sorting/One.lean": main,
            "Sorting/Two.lean": main + THEOREM,
            "Sorting/Exercises.lean": "def answer := 1",
            "Sorting/Solutions.lean": "def answer := 2",
        }
    )
    project.passes("--update-lock")
    project.write({"Sorting/Solutions.lean": "def answer : Nat := sorry"})
    assert "answer: uses `sorry`" in project.fails()


def test_two_definitions_of_one_name_are_never_taken_for_one(project):
    source = (
        "def main : IO Unit := pure ()\ndef size := {}\ntheorem Sorting.{} : size = size := rfl"
    )
    project.write({"Sorting.lean": "", "Sorting/One.lean": source.format(1, "sort_sort")})
    project.write({"Sorting/Two.lean": source.format(2, "other")})
    project.edit("claims.toml", 'sort_sort"]', 'sort_sort", "Sorting.other"]')
    finished = project.run("verify", "--update-lock")
    assert finished.returncode == 1
    assert "two declarations called `size`, in Sorting.One and in Sorting.Two" in finished.stderr


def test_private_proofs_of_the_module_system_are_walked_and_replayed(project):
    source = """module
meta import Lean
public def Sorting.one : Nat := 1
theorem step : Sorting.one < 2 := by decide
public theorem Sorting.sort_sort : Sorting.one < 2 := step
"""
    project.write({"Sorting.lean": source}).passes("--update-lock")
    project.write({"Sorting.lean": source.replace("Nat := 1", "Nat := 0")})
    assert "the fingerprint changed with Sorting.one" in project.fails()
    project.write({"Sorting.lean": source.replace("by decide", "sorry")})
    assert "Sorting.sort_sort: uses `sorry`" in project.fails()
    skipped = """set_option debug.skipKernelTC true in
theorem step : Sorting.one < 2 := by
  run_tac (← Lean.Elab.Tactic.getMainGoal).assign (Lean.mkConst ``True.intro)"""
    project.write({"Sorting.lean": re.sub("theorem step.*", skipped, source)})
    assert "the kernel refuses the module Sorting" in project.fails()


@pytest.mark.parametrize(
    "pinned", ["leanprover/lean4:v4.9.0", "leanprover/lean4:nightly-2024-01-01", "stable"]
)
def test_an_unsupported_toolchain_is_named_before_any_work(sorting, pinned):
    finished = sorting.write({"lean-toolchain": pinned}).run("verify")
    assert finished.returncode == 3
    assert f"lean-toolchain: the audit does not support the toolchain '{pinned}'" in finished.stderr
    assert not (sorting.root / ".lake").exists()
    sorting.passes("--quick")


@pytest.mark.parametrize(
    ("name", "lakefile", "libraries"),
    [
        ("lakefile.toml", LAKEFILE.replace("sorting", "My_Sorting"), ["Sorting"]),
        (
            "lakefile.lean",
            "package «My_Sorting»\n-- lean_lib Old\n@[default_target]\nlean_lib «Sorting»\n"
            "lean_lib More where\n  roots := #[`A, `B.C]\n",
            ["Sorting", "A", "B.C"],
        ),
    ],
)
def test_init_reads_the_lakefile_and_replaces_nothing(tmp_path, name, lakefile, libraries):
    project = Folder(tmp_path).write({name: lakefile, "lean-toolchain": TOOLCHAIN})
    assert (project.run("init").returncode, project.run("claims").returncode) == (0, 0)
    settings = tomllib.loads(project.read("attnproof.toml"))
    assert (settings["name"], settings["libraries"]) == ("my-sorting", libraries)
    empty = project.run("verify")
    assert (empty.returncode, "claims.toml: has no [[claim]] yet" in empty.stderr) == (2, True)

    filled = re.sub(r"^# (?=\[|\w+ =)", "", project.read("claims.toml"), flags=re.MULTILINE)
    assert project.write({"claims.toml": filled}).run("init").returncode == 2
    (claim,) = json.loads(project.run("claims", "--json").stdout)["claims"]
    assert claim["id"] == "my-sorting.main"


def test_init_says_what_is_wrong_with_the_folder(tmp_path):
    project = Folder(tmp_path)
    assert "has no lakefile" in project.run("init").stderr
    project.write({"lakefile.toml": LAKEFILE, "lean-toolchain": "leanprover/lean4:v4.9.0"})
    assert "does not support the toolchain" in project.run("init").stderr


@pytest.mark.parametrize(
    ("file", "old", "new", "command", "cause"),
    [
        ("attnproof.toml", '"sorting"', '"My Sorting"', "claims", "`name` is 'My Sorting'"),
        ("attnproof.toml", "libraries", "library", "claims", "Did you mean 'libraries'"),
        ("attnproof.toml", "claims.toml", "gone.toml", "claims", "there is no ledger gone.toml"),
        ("attnproof.toml", '"Sorting"', '"Sortin"', "verify", "has no module Sortin"),
        ("claims.toml", "[paper]", '[paper]\ndoi = "doi:1"', "claims", "must be like 10.1000/182"),
        ("claims.toml", "[paper]", '[paper]\nurl = "javascript:x"', "claims", "`url` is"),
        ("claims.toml", "The Sorting project", " ", "claims", "authors[0]"),
        ("claims.toml", "where =", 'code = ["gone:f"]\nwhere =', "report site", "'gone:f'"),
    ],
)
def test_a_faulty_setting_is_named(sorting, file, old, new, command, cause):
    finished = sorting.edit(file, old, new).run(*command.split())
    assert (finished.returncode, cause in finished.stderr) == (2, True), finished.stderr
