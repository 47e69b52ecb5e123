import json
import os
import shutil
import sys

import pytest

from attnproof.core import dojo
from attnproof.core.site.pages import write_site
from attnproof.errors import InputError
from attnproof.ledger.library import open_library
from attnproof.ledger.project import find_project, open_project
from support import ROOT, attnproof, attnproof_here

NO_NETWORK = """
import os, sys

def refuse(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.sendto"):
        os._exit(99)

sys.addaudithook(refuse)
"""

CLAIM = """
[[claim]]
id = "tiny.{name}"
statement = "A claim that is {name}."
relation = "ours"
does_not_show = "Much."
theorems = {theorems}
"""

TINY = {
    "lakefile.toml": 'name = "tiny"\n[[lean_lib]]\nname = "Tiny"\n',
    "attnproof.toml": 'name = "tiny"\nlibraries = ["Tiny"]\nledgers = ["claims.toml"]\n',
    "claims.toml": 'version = 1\n[paper]\ntitle = "Tiny"\nauthors = ["The tiny project"]\n'
    + CLAIM.format(name="main", theorems=["Outer.mixed", "Outer.Inner.term", "Outer.stated"])
    + CLAIM.format(name="stale", theorems=["Outer.stated"]),
    "Tiny/Lemmas.lean": """
private theorem hidden : 2 < 3 := by omega
theorem helper : 2 < 3 := by exact hidden
theorem unused : 3 < 4 := by omega
""",
    "Tiny.lean": """
import Tiny.Lemmas
namespace Outer
namespace Inner
theorem term : 1 = 1 := rfl
end Inner
section Named
theorem stated : (⟨0, by decide⟩ : Fin 1) = 0 := rfl
end Named
section
theorem mixed : 1 < 2 ∧ 2 < 3 := ⟨by decide, helper⟩
end
end Outer
""",
}


@pytest.fixture
def lean_dojo(monkeypatch, tmp_path):
    monkeypatch.setenv("GITHUB_ACCESS_TOKEN", "")
    monkeypatch.setenv("CACHE_DIR", str(tmp_path / "cache"))
    return pytest.importorskip("lean_dojo")


def with_module(folder, name, source):
    """A PYTHONPATH on which `name` is a module with this source."""
    (folder / f"{name}.py").write_text(source)
    return os.pathsep.join(filter(None, [str(folder), os.environ.get("PYTHONPATH")]))


def test_an_export_follows_the_lemmas_offline_and_keeps_the_other_claims(lean_dojo, tmp_path):
    earlier = {"lrt.linear": {"fingerprint": "kept", "theorems": {}}, "preisach.wiping": "replaced"}
    file = tmp_path / "tactics.json"
    file.write_text(json.dumps({"format": "attnproof.dojo", "version": 1, "claims": earlier}))
    path = with_module(tmp_path, "sitecustomize", NO_NETWORK)
    names = ["preisach.wiping", "bp.ungrounded"]
    finished = attnproof("dojo", "export", tmp_path, *names, PYTHONPATH=path)
    assert finished.returncode == 0, finished.stderr
    assert finished.stderr == "note: bp.ungrounded: skipped, since it has no theorem.\n"

    claims = dojo.read_tactics(tmp_path)
    assert claims["lrt.linear"] == earlier["lrt.linear"]
    pin = open_library(find_project()).lock.claims["preisach.wiping"]
    assert claims["preisach.wiping"]["fingerprint"] == pin.fingerprint
    proofs = claims["preisach.wiping"]["theorems"]
    assert list(proofs)[:2] == pin.theorems
    assert sum(map(len, proofs.values())) > 20
    (steps,) = (steps for name, steps in proofs.items() if name.endswith(".state_stack"))
    assert "⊢" in steps[0]["before"]
    assert steps[-1]["after"] == "no goals"


def test_an_installed_project_with_sections_terms_and_private_lemmas(
    lean_dojo, monkeypatch, tmp_path, capfd
):
    root, out = tmp_path / "tiny", tmp_path / "out"
    (root / "Tiny").mkdir(parents=True)
    for name, text in TINY.items():
        (root / name).write_text(text, encoding="utf-8")
    shutil.copy(ROOT / "lean-toolchain", root)
    monkeypatch.chdir(root)
    locked = attnproof_here(capfd, "verify", "--update-lock")
    assert locked.returncode == 0, locked
    library = open_library(open_project(root))
    reworded = TINY["claims.toml"].replace("is stale", "is reworded")
    (root / "claims.toml").write_text(reworded, encoding="utf-8")
    shutil.rmtree(root / ".lake")
    monkeypatch.setattr("attnproof.core.lake.workspace.cache_folder", lambda: tmp_path / "builds")

    exported = dojo.export(out, [], open_project(root, installed=True))
    assert list(exported.claims["tiny.main"]["theorems"].items()) == [
        ("Outer.mixed", [{"tactic": "decide", "before": "⊢ 1 < 2", "after": "no goals"}]),
        ("Outer.Inner.term", []),
        ("Outer.stated", []),
        (
            "_private.Tiny.Lemmas.0.hidden",
            [{"tactic": "omega", "before": "⊢ 2 < 3", "after": "no goals"}],
        ),
        ("helper", [{"tactic": "exact hidden", "before": "⊢ 2 < 3", "after": "no goals"}]),
    ]
    assert [note.partition(": skipped")[0] for note in exported.notes] == ["tiny.stale"]
    assert not (root / ".lake").exists()

    write_site(library, out)
    page = (out / "claims" / "tiny.main.html").read_text(encoding="utf-8")
    cited, lemmas = page.split('<details class="lemmas">')
    assert "<code>decide</code>" in cited
    assert "<summary>hidden, in 1 tactic steps" in lemmas
    assert "<code>exact hidden</code>" in lemmas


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
