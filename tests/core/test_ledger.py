import json
import pkgutil
import re
import shutil
from dataclasses import asdict

import pytest

from attnproof import __version__
from attnproof.errors import InputError
from attnproof.ledger.entries import load_ledger
from attnproof.ledger.lock import read_lock, read_lock_file
from attnproof.ledger.project import open_project, own_project
from core.projects import Folder
from support import ROOT, attnproof

PROJECT = own_project()
LEDGER = load_ledger(PROJECT.ledger_files())
LOCK = read_lock(LEDGER)
RELEASED = ROOT / "tests/stored/claims.v1.lock"
BP = "bridge/AttnProofBridge/BP"


def test_the_released_lock_opens_whole():
    stored, opened = json.loads(RELEASED.read_text("utf-8")), asdict(read_lock_file(RELEASED))
    for part in ("claims", "checks", "declarations"):
        assert list(opened[part]) == list(stored[part])
        for name, fields in stored[part].items():
            assert {key: opened[part][name][key] for key in fields} == fields
    assert opened["superseded"] == stored["superseded"]
    # A result's message held rounding errors, and is the one thing that is not kept.
    kept = [{k: v for k, v in result.items() if k != "message"} for result in stored["results"]]
    assert opened["results"] == kept


def test_every_released_token_still_verifies():
    pins = {name: p for name, p in read_lock_file(RELEASED).claims.items() if p.status != "open"}
    tokens = [f"attnproof:{name}@{pin.fingerprint[:16]}" for name, pin in pins.items()]
    cited = Folder(ROOT).passes(*tokens, "--quick")["citations"]
    assert len(cited) > 50
    assert {c["id"]: c["status"] for c in cited} == {name: p.status for name, p in pins.items()}


def test_citations_name_this_release():
    assert PROJECT.settings.release == __version__


def test_the_core_names_none_of_our_papers():
    words = [*LEDGER.papers, *(p.arxiv for p in LEDGER.papers.values() if p.arxiv), "asia"]
    # These are ordinary words as well, so they count only as the start of a name.
    ordinary = ("rank", "symbols", "forward")
    forms = [rf"{word}\.\w" if word in ordinary else rf"{word}\b" for word in words]
    named = re.compile(rf"\b({'|'.join(forms)})", re.IGNORECASE)
    assert named.search("attnproof.bp.weights")
    found = [
        f"{path}: {match[0]}"
        for folder in ("core", "ledger")
        for path in (ROOT / "python/attnproof" / folder).rglob("*")
        if path.suffix in (".py", ".lean", ".html", ".js", ".css")
        for match in named.finditer(path.read_text(encoding="utf-8"))
    ]
    assert found == []


def test_an_id_with_no_dot_selects_only_its_claim(sorting):
    sorting.edit("claims.toml", '"sort.sorted"', '"main"')
    ledger = load_ledger([sorting.root / "claims.toml"])
    assert [claim.id for claim in ledger.select(["main"])] == ["main"]


def test_all_that_the_ledger_names_in_python_exists():
    names = [check.export for check in LEDGER.checks.values()]
    names += [name for c in LEDGER.claims.values() for name in (*c.code, c.experiment) if name]
    assert all(pkgutil.resolve_name(name) for name in names)


def test_a_refutation_points_to_claims_that_are_proved():
    refuted = [c for c in LEDGER.listed() if LOCK.claims[c.id].status == "refuted"]
    assert {LOCK.claims[other].status for claim in refuted for other in claim.instead} == {"proved"}


def test_exactly_the_open_claims_say_what_is_missing():
    for claim in LEDGER.claims.values():
        assert bool(claim.missing) == (LOCK.claims[claim.id].status == "open"), claim.id


@pytest.fixture
def copy(tmp_path):
    shutil.copytree(ROOT / "bridge", tmp_path / "bridge")
    shutil.copy(ROOT / "attnproof.toml", tmp_path)
    return tmp_path


def replace_once(path, old, new):
    path.write_text(path.read_text(encoding="utf-8").replace(old, new, 1), encoding="utf-8")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('id = "bp.update"', 'id = "bp.update"\nstatus = "proved"', "computed, never typed"),
        ('relation = "as published"', 'relation = "as-published"', "Did you mean 'as published'"),
        ("does_not_show =", "does_not_shew =", "Did you mean 'does_not_show'"),
        ('instead = ["bp.routing"]', 'instead = ["bp.rooting"]', "Did you mean 'bp.routing'"),
        ('id = "bp.any-weights"', 'id = "bp.update"', "repeated"),
        ("[[claim]]", "[[claim]", "line"),
    ],
)
def test_a_faulty_entry_is_named(copy, old, new, cause):
    replace_once(copy / BP / "claims.toml", old, new)
    with pytest.raises(InputError, match=rf"BP/claims\.toml.*{cause}"):
        load_ledger(open_project(copy).ledger_files())


def test_a_reworded_claim_does_not_keep_its_recorded_status(copy):
    replace_once(copy / BP / "claims.toml", "conditionally independent", "any")
    finished = attnproof("claims", "bp", "--project", copy)
    assert finished.returncode == 1
    assert re.search(r"bp\.update +stale", finished.stdout)


def test_a_damaged_lock_is_bad_input(copy):
    (copy / BP / "claims.lock").write_text('{"format": "attnproof.lock", "ver')
    finished = attnproof("claims", "--project", copy)
    assert finished.returncode == 2
    assert "claims.lock: the lock is damaged" in finished.stderr
