import json
import os
import shutil
import sys
from dataclasses import replace

import pytest

from attnproof.core import dojo
from attnproof.errors import InputError
from attnproof.ledger.lock import Lock, read_lock, write_lock
from attnproof.ledger.project import LAKE_FILES, Project, find_project
from support import attnproof

NO_NETWORK = """
import os, sys

def refuse(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.sendto"):
        os._exit(99)

sys.addaudithook(refuse)
"""

SCOPES = """
namespace Outer
namespace Inner
theorem term : 1 = 1 := rfl
end Inner
section Named
theorem stated : (⟨0, by decide⟩ : Fin 1) = 0 := rfl
end Named
section
theorem mixed : 1 < 2 ∧ True := ⟨by decide, trivial⟩
end
end Outer
"""


@pytest.fixture
def lean_dojo(monkeypatch, tmp_path):
    monkeypatch.setenv("GITHUB_ACCESS_TOKEN", "")
    monkeypatch.setenv("CACHE_DIR", str(tmp_path / "cache"))
    return pytest.importorskip("lean_dojo")


def with_module(folder, name, source):
    """A PYTHONPATH on which `name` is a module with this source."""
    (folder / f"{name}.py").write_text(source)
    return os.pathsep.join(filter(None, [str(folder), os.environ.get("PYTHONPATH")]))


def test_an_export_is_offline_and_keeps_the_other_claims(lean_dojo, tmp_path):
    earlier = {"lrt.linear": {"fingerprint": "kept", "theorems": {}}, "bp.update": "replaced"}
    file = tmp_path / "tactics.json"
    file.write_text(json.dumps({"format": "attnproof.dojo", "version": 1, "claims": earlier}))
    path = with_module(tmp_path, "sitecustomize", NO_NETWORK)
    names = ["bp.update", "bp.update-is-or", "bp.ungrounded"]
    finished = attnproof("dojo", "export", tmp_path, *names, PYTHONPATH=path)
    assert finished.returncode == 0, finished.stderr
    assert "bp.ungrounded: skipped, since it has no theorem" in finished.stderr

    claims = dojo.read_tactics(tmp_path)
    assert claims.pop("lrt.linear") == earlier["lrt.linear"]
    pins = read_lock(find_project().lock_path).claims
    assert {name: (c["fingerprint"], list(c["theorems"])) for name, c in claims.items()} == {
        name: (pins[name].fingerprint, pins[name].theorems) for name in names[:2]
    }
    steps = claims["bp.update"]["theorems"]["AttnProof.BP.update_eq_normalised_product"]
    assert steps[0]["tactic"] == "have ha' : 0 < 1 - a := by grind [Uncertain]"
    assert steps[0]["before"].endswith("⊢ update a b = a * b / (a * b + (1 - a) * (1 - b))")
    assert "ha' : 0 < 1 - a" in steps[0]["after"].splitlines()
    assert (steps[-1]["tactic"], steps[-1]["after"]) == ("grind", "no goals")


def test_an_installed_copy_with_sections_and_terms(lean_dojo, workspace, monkeypatch, tmp_path):
    project = Project(tmp_path / "installed", installed=True)
    shutil.copytree(workspace.project.ledger_files(), project.ledger_files())
    for name in LAKE_FILES:
        shutil.copy(workspace.project.root / name, project.root)
    source = project.root / "lean" / "AttnProof" / "Scopes.lean"
    source.parent.mkdir(parents=True)
    source.write_text(SCOPES, encoding="utf-8")
    lock = read_lock(workspace.project.lock_path)
    cited = lock.claims["bp.update"].theorems
    ours = ["Outer.Inner.term", "Outer.stated", "Outer.mixed"]
    ledger = project.ledger_files() / "bp.toml"
    text = ledger.read_text(encoding="utf-8")
    for old, new in zip(cited, ours, strict=False):
        text = text.replace(f'"{old}"', f'"{new}"')
    ledger.write_text(text, encoding="utf-8")
    pin = replace(lock.claims["bp.update"], theorems=[*ours, *cited[3:]])
    place = replace(lock.declarations[cited[0]], file="lean/AttnProof/Scopes.lean")
    write_lock(project.lock_path, Lock({"bp.update": pin}, {}, dict.fromkeys(ours, place)))
    monkeypatch.setenv("PATH", str(workspace.toolchain.bin), prepend=os.pathsep)
    monkeypatch.setenv("ATTNPROOF_CACHE", str(tmp_path / "builds"))

    exported = dojo.export(tmp_path / "out", ["bp.update", "bp.routing"], project)
    assert exported.claims["bp.update"]["theorems"] == {
        "Outer.Inner.term": [],
        "Outer.stated": [],
        "Outer.mixed": [{"tactic": "decide", "before": "⊢ 1 < 2", "after": "no goals"}],
    }
    assert [note.partition(": skipped")[0] for note in exported.notes] == ["bp.routing", *cited[3:]]
    assert not (project.root / ".lake").exists()


def test_without_the_extra_it_says_how_to_install_it(tmp_path):
    path = with_module(tmp_path, "lean_dojo", "raise ModuleNotFoundError")
    finished = attnproof("dojo", "export", tmp_path / "out", "bp.update", PYTHONPATH=path)
    assert finished.returncode == 2
    assert "pip install '.[dojo]'" in finished.stderr
    assert not (tmp_path / "out").exists()


def test_a_python_too_new_for_the_extra_is_named(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "lean_dojo", None)
    monkeypatch.setattr(sys, "version_info", (3, 13, 0))
    with pytest.raises(InputError, match=r"Python below 3\.13"):
        dojo.export(tmp_path, ["bp.update"], find_project())


def test_lean_dojo_is_given_no_token_to_log_in_with(tmp_path):
    stand_in = "import os\nraise ImportError(f'token={os.environ[\"GITHUB_ACCESS_TOKEN\"]!r}')"
    path = with_module(tmp_path, "lean_dojo", stand_in)
    finished = attnproof(
        "dojo", "export", tmp_path, "bp.update", PYTHONPATH=path, GITHUB_ACCESS_TOKEN="made-up"
    )
    assert "token=''" in finished.stderr


@pytest.mark.parametrize("text", ["", "[]", '{"format": "attnproof.dojo", "version": 2}'])
def test_a_foreign_file_is_left_alone(text, tmp_path):
    (tmp_path / "tactics.json").write_text(text)
    with pytest.raises(InputError, match=r"not of format attnproof\.dojo, version 1"):
        dojo.export(tmp_path, ["bp.update"], find_project())
    assert (tmp_path / "tactics.json").read_text() == text


def test_a_claim_without_theorems_is_nothing_to_export(tmp_path):
    with pytest.raises(InputError, match="no theorem to export"):
        dojo.export(tmp_path, ["bp.ungrounded"], find_project())
