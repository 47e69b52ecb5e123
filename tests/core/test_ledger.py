import pkgutil
import re
import shutil

import pytest

from attnproof import PAPERS
from attnproof.errors import InputError
from attnproof.ledger.entries import load_ledger
from attnproof.ledger.lock import read_lock
from attnproof.ledger.project import LAKE_FILES, find_project
from support import ROOT, attnproof, shared

PROJECT = find_project()
LEDGER = load_ledger(PROJECT.ledger_files())
LOCK = read_lock(PROJECT.lock_path)


@pytest.mark.parametrize("paper", PAPERS)
def test_every_claim_of_the_paper_is_entered_and_none_has_an_unexpected_status(paper):
    page = shared(f"../papers/{paper}.md").read_text(encoding="utf-8")
    expected = dict(re.findall(rf"^\| `({paper}\.[\w-]+)` \| (\w+) \|", page, re.MULTILINE))
    assert [claim.id for claim in LEDGER.of_paper(paper)][: len(expected)] == list(expected)
    for claim_id, status in expected.items():
        assert LOCK.claims[claim_id].status in (status, "open")


def test_all_that_the_ledger_names_in_python_exists():
    names = [check.export for check in LEDGER.checks.values()]
    names += [name for c in LEDGER.claims.values() for name in (*c.code, c.experiment) if name]
    assert all(pkgutil.resolve_name(name) for name in names)


def test_a_refutation_points_to_claims_that_are_proved():
    refuted = [c for c in LEDGER.claims.values() if LOCK.claims[c.id].status == "refuted"]
    assert {LOCK.claims[other].status for claim in refuted for other in claim.instead} == {"proved"}


def test_exactly_the_open_claims_say_what_is_missing():
    for claim in LEDGER.claims.values():
        assert bool(claim.missing) == (LOCK.claims[claim.id].status == "open"), claim.id


@pytest.fixture
def copy(tmp_path):
    shutil.copytree(ROOT / "bridge", tmp_path / "bridge")
    for name in LAKE_FILES:
        shutil.copy(ROOT / name, tmp_path)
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
    replace_once(copy / "bridge/claims/bp.toml", old, new)
    with pytest.raises(InputError, match=rf"bp\.toml.*{cause}"):
        load_ledger(copy / "bridge/claims")


def test_a_reworded_claim_does_not_keep_its_recorded_status(copy):
    replace_once(copy / "bridge/claims/bp.toml", "conditionally independent", "any")
    finished = attnproof("claims", "bp", "--project", copy)
    assert finished.returncode == 1
    assert re.search(r"bp\.update +stale", finished.stdout)


def test_a_damaged_lock_is_bad_input(copy):
    (copy / "bridge/claims.lock").write_text('{"format": "attnproof.lock", "ver')
    finished = attnproof("claims", "--project", copy)
    assert finished.returncode == 2
    assert "claims.lock: the lock is damaged" in finished.stderr
