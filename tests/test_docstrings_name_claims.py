"""Each claim has its place in the paper, and each cited theorem's docstring begins with both."""

import re

import pytest

from attnproof.ledger.library import open_library
from attnproof.ledger.project import own_project
from support import ROOT

LIBRARY = open_library(own_project())
CLAIMS = LIBRARY.ledger.claims


def source_of(theorem):
    return (ROOT / LIBRARY.lock.declarations[theorem].file).read_text(encoding="utf-8")


def names_its_claim(source, theorem, claim):
    name = re.escape(theorem.rpartition(".")[2])
    found = re.search(rf"/--((?:(?!-/).)*)-/\ntheorem (?:\w+\.)?{name}\s", source, re.DOTALL)
    docstring = " ".join(found[1].split()) if found else ""
    return docstring.startswith(f"`{claim.id}` ({claim.where}).")


def test_every_claim_has_its_place():
    assert [claim.id for claim in CLAIMS.values() if not claim.where] == []


def test_every_cited_theorem_names_its_claim_and_its_place():
    cited = [(theorem, claim) for claim in LIBRARY.ledger.listed() for theorem in claim.theorems]
    assert len(cited) > 100
    assert [t for t, claim in cited if not names_its_claim(source_of(t), t, claim)] == []


@pytest.mark.parametrize(
    ("right", "wrong"),
    [("`lrt.linear`", "`lrt.quadratic`"), ("Equation 7", "Equation 9"), ("/--", "/-")],
    ids=["another claim", "another place", "no docstring"],
)
def test_a_planted_fault_is_found(right, wrong):
    claim = CLAIMS["lrt.linear"]
    (theorem,) = claim.theorems
    assert not names_its_claim(source_of(theorem).replace(right, wrong), theorem, claim)
