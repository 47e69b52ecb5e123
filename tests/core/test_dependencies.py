"""A dependency is walked for axioms, is not held to the project's rules, and is pinned."""

import json
import subprocess

import pytest

from core.projects import LAKEFILE, LEAST, TOOLCHAIN, Folder

# All but the last two lines would be refused in the project itself.
BASE = """
axiom Base.unused : False
theorem Base.unfinished : 1 = 2 := sorry
def slow (n : Nat) : Nat := n
@[implemented_by slow] def Base.same (n : Nat) : Nat := n
theorem Base.same_same (n : Nat) : same (same n) = same n := rfl
"""
OURS = """import Base
theorem Sorting.sort_sort (n : Nat) : Base.same (Base.same n) = Base.same n := Base.same_same n
"""


def package(root, source):
    lakefile = 'name = "base"\n[[lean_lib]]\nname = "Base"\n'
    files = {"lakefile.toml": lakefile, "lean-toolchain": TOOLCHAIN, "Base.lean": source}
    return Folder(root).write(files | {".gitignore": ".lake\n"})


def requiring(root, source, where):
    lakefile = f'{LAKEFILE}[[require]]\nname = "base"\n{where}\n'
    project = Folder(root).write(LEAST | {"lakefile.toml": lakefile, "Sorting.lean": source})
    return project.edit("attnproof.toml", "ledgers", 'namespace = "Sorting"\nledgers')


def commit(repository):
    git = ["git", "-C", repository.root, "-c", "user.name=test", "-c", "user.email=t@example.org"]
    for command in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Change"]):
        subprocess.run([*git, *command], check=True, capture_output=True)
    return subprocess.check_output([*git, "rev-parse", "HEAD"], text=True).strip()


@pytest.mark.parametrize(
    ("proof", "cause"),
    [("unused.elim", "rests on the axiom `Base.unused`"), ("sorry", "same_same: uses `sorry`")],
)
def test_a_cheat_in_a_dependency_is_refused(tmp_path, proof, cause):
    package(tmp_path / "the base", BASE.replace(":= rfl", f":= {proof}"))
    project = requiring(tmp_path / "sorting", OURS, 'path = "../the base"')
    report, errors = project.verify("--update-lock")
    assert (report["ok"], report["claims"][0]["status"]) == (False, "open")
    assert cause in errors


def test_a_dependency_in_a_folder_is_pinned_by_its_sources(tmp_path):
    base = package(tmp_path / "sorting/vendor/base", BASE)
    project = requiring(tmp_path / "sorting", OURS, 'path = "vendor/base"')
    project.passes("--update-lock")
    base.edit("Base.lean", "Base.same (n : Nat) : Nat := n", "Base.same (_ : Nat) : Nat := 0")
    assert "the fingerprint changed with the revision of base" in project.fails()


def test_a_new_revision_supersedes_a_citation_and_verify_names_the_old_one(tmp_path):
    base = package(tmp_path / "base", BASE)
    first = commit(base)
    project = requiring(tmp_path / "sorting", OURS, f'git = "{base.root}"\nrev = "{first}"')
    project.passes("--update-lock")
    token = project.token()
    assert f"base at {first}" in project.run("show", "sort.idempotent").stdout

    second = commit(base.write({"README.md": "Base"}))
    project.edit("lakefile.toml", first, second).edit("lake-manifest.json", first, second)
    assert "the fingerprint changed with the revision of base" in project.fails(token)
    project.passes("--update-lock")
    assert project.token() != token
    (cited,) = project.passes(token)["citations"]
    assert (cited["superseded"], cited["cited_at"]) == (True, {"base": first})
    assert f"base {first}" in project.run("verify", token, "--quick").stdout

    # An edit in Lake's checkout would change what the statement means, and not the revision.
    project.edit(".lake/packages/base/Base.lean", "Nat := n\ntheorem", "Nat := 0\ntheorem")
    finished = project.run("verify", token)
    assert finished.returncode == 1
    assert "the dependency base has local changes" in finished.stderr


def test_a_private_proof_in_a_dependency_is_walked_again_when_it_changes(tmp_path):
    # Under the module system Lake does not rebuild what imports a changed proof.
    base = package(tmp_path / "base", "module\npublic theorem Base.fact : 1 < 2 := by decide\n")
    ours = "module\nimport Base\npublic theorem Sorting.sort_sort : 1 < 2 := Base.fact\n"
    project = requiring(tmp_path / "sorting", ours, 'path = "../base"')
    project.passes("--update-lock")
    base.edit("Base.lean", "by decide", "by sorry")
    assert "Base.fact: uses `sorry`" in project.fails("--update-lock")
    assert json.loads(project.read("claims.lock"))["superseded"] == {}
