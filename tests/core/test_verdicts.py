"""Status, outcome and relation travel together, for a claim and for a whole paper."""

import json
import runpy
import shutil
from dataclasses import replace

import msgspec
import pytest

from attnproof.cli import app
from attnproof.core.citations.reference import reference
from attnproof.core.verification.referee import referee
from attnproof.errors import CheckFailed, InputError
from attnproof.ledger.entries import Criterion
from attnproof.ledger.library import open_library
from attnproof.ledger.lock import fingerprint, read_lock_file
from attnproof.ledger.outcome import outcome, with_spread
from attnproof.ledger.project import open_project, own_project
from support import ROOT

LIBRARY = open_library(own_project())
LEDGER, PINS = LIBRARY.ledger, LIBRARY.lock.claims
RELEASED = read_lock_file(ROOT / "tests/stored/claims.v1.lock").claims


@pytest.fixture
def run(capsys):
    def printed(*arguments):
        app(list(arguments), standalone_mode=False)
        return capsys.readouterr().out

    return printed


def released(claim_id):
    return f"attnproof:{claim_id}@{RELEASED[claim_id].fingerprint[:16]}"


def test_the_fingerprint_pins_status_outcome_relation_and_criteria():
    claim, pin = LEDGER.claims["rank.l-value"], PINS["rank.l-value"]
    edit = msgspec.structs.replace
    variants = [
        (claim, pin),
        (claim, replace(pin, status="proved")),
        (claim, replace(pin, outcome="agrees")),
        (edit(claim, relation="narrowed"), pin),
        (edit(claim, criteria=claim.criteria[:1]), pin),
        (edit(claim, inconclusive="Too small."), pin),
    ]
    assert len({fingerprint(*variant) for variant in variants}) == len(variants)


def test_the_outcome_follows_the_criteria():
    claim = LEDGER.claims["lrt.accuracy"]
    record, figure = LIBRARY.record_of(claim), "B: accuracy (%)"
    met, missed = Criterion(figure, paper=60, at_least=59), Criterion(figure, at_most=80)
    behind = Criterion(figure, minus="B: oracle (%)", at_least=-1.5, at_most=0)

    def of(*criteria, **changes):
        return outcome(msgspec.structs.replace(claim, criteria=criteria, **changes), record)

    assert [of(met, behind), of(met, missed), of(missed), of(), of(met, inconclusive="Small.")] == [
        "agrees",
        "partly",
        "disagrees",
        "ours",
        "inconclusive",
    ]
    with pytest.raises(InputError, match="Did you mean 'B: accuracy"):
        of(Criterion("B: acuracy (%)", at_least=0))


@pytest.mark.parametrize(
    ("mean", "spread", "text"),
    [
        (436.5, 123.0, "440 ± 120"),
        (0.0007502, 2.4e-5, "0.000750 ± 0.000024"),
        (0.00004, None, "0.00004"),
        (100.0, 0.0, "100"),
        (0.5, 1e-17, "0.500000 ± 0.000000"),
    ],
)
def test_figures_have_no_exponent(mean, spread, text):
    assert with_spread(mean, spread) == text


def test_claims_filters_and_shows_the_outcome(run):
    found = json.loads(run("claims", "--status", "measured", "--outcome", "disagrees", "--json"))
    assert [claim["id"] for claim in found["claims"]] == ["rank.l-value"]
    assert "measured, inconclusive" in run("claims", "--search", "IŞIK ablations")
    assert "measured, disagrees (as published)" in run("cite", "rank.l-value")
    with pytest.raises(InputError, match="Did you mean 'refuted'"):
        run("claims", "--status", "refutd")


def test_every_row_says_what_a_reader_needs():
    for claim in LEDGER.listed():
        pin = PINS[claim.id]
        assert claim.where, claim.id
        assert claim.source, claim.id
        assert bool(claim.counterexample) == (pin.status == "refuted"), claim.id
        assert claim.reading or claim.relation != "our reading", claim.id
        assert (pin.status, claim.relation) != ("refuted", "ours"), claim.id


def test_show_leads_with_the_counterexample_and_keeps_definitions_for_a_request(run):
    short, long = (run("show", "bp.routing-product", *more) for more in ([], ["--definitions"]))
    assert short.index("Why it fails") < short.index("True instead") < short.index("theorem ")
    assert ("def " in short, "def " in long) == (False, True)


def test_a_released_token_of_an_unchanged_statement_is_not_superseded():
    assert RELEASED["lrt.linear"].fingerprint != PINS["lrt.linear"].fingerprint
    ((_, standing),) = referee([released("lrt.linear")], "recorded").citations
    assert (standing.problem, standing.superseded) == ("", False)


def test_a_retired_row_leaves_the_lists_and_its_token_names_its_successor(run):
    for command in (["claims"], ["verify", "--quick"], ["show", "bp"]):
        assert "bp.unique-weights" not in run(*command)
    printed = run("verify", "--quick", released("bp.unique-weights"))
    successor = str(reference(LIBRARY, LEDGER.claims["bp.unique-weights"].instead[0]).token)
    places = [printed.index(words) for words in ("REFUTED", "RETIRED", "Errata", successor)]
    assert places == sorted(places)
    with pytest.raises(CheckFailed, match=r"is retired.* Cite bp\."):
        run("cite", "bp.unique-weights")


def test_a_whole_paper_is_shown_cited_and_verified(run, tmp_path):
    assert LEDGER.papers["rank"].verdict in " ".join(run("show", "rank").split())
    (tmp_path / "a.bib").write_text(run("cite", "preisach"))
    report = referee([str(tmp_path / "a.bib")], "recorded")
    settled = [c.id for c in LEDGER.listed("preisach") if PINS[c.id].status != "open"]
    assert report.ok
    assert [result.claim.id for result in report.verification.claims] == settled
    assert not referee(["attnproof:preisach@0123456789abcdef"], "recorded").ok


def test_a_papers_token_fails_with_a_reworded_verdict_or_a_withdrawn_claim(tmp_path):
    shutil.copytree(ROOT / "bridge", tmp_path / "bridge")
    shutil.copy(ROOT / "attnproof.toml", tmp_path)
    ledger = tmp_path / "bridge/AttnProofBridge/Rank/claims.toml"
    ledger.write_text(ledger.read_text("utf-8").replace("do tell", "cannot tell"), "utf-8")
    (tmp_path / "bridge/errata.toml").write_text(
        f"""version = 1
        [[erratum]]
        kind = "withdrawn"
        claim = "lrt.linear"
        date = 2027-01-02
        text = "Wrong."
        fingerprint = "{PINS["lrt.linear"].fingerprint}"
        """
    )
    tokens = [str(reference(LIBRARY, name).token) for name in ("rank", "lrt", "symbols")]
    report = referee(tokens, "recorded", open_project(tmp_path))
    problems = [standing.problem[:24] for _, standing in report.citations]
    assert problems == ["the ledger has changed s", "lrt.linear was withdrawn", ""]


def test_the_docs_give_the_ledgers_verdicts_and_counts():
    pages = runpy.run_path(str(ROOT / "scripts/write_verdicts.py"))["pages"]()
    assert len(pages) == 1 + len(LEDGER.papers)
    for path, text in pages.items():
        assert path.read_text("utf-8") == text, "run scripts/write_verdicts.py"
