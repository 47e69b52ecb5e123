import json
import re
import shutil
import subprocess
import sys

import pytest

from attnproof import __version__
from attnproof.core.citations import writing
from attnproof.core.verification.referee import referee
from attnproof.errors import CheckFailed
from attnproof.testing import assert_citation_holds
from core.citations.typesetting import needs_latex, typeset
from support import ROOT, attnproof


def citable(library):
    return [c.id for c in library.ledger.listed() if library.lock.claims[c.id].status != "open"]


def cited_ids(path):
    report = referee([str(path)], "recorded")
    assert report.ok, [(str(c.token), s.problem) for c, s in report.citations if s.problem]
    return sorted(standing.claim.id for _, standing in report.citations)


@pytest.mark.parametrize(
    ("style", "suffix"), [("bibtex", "bib"), ("latex", "tex"), ("markdown", "md")]
)
def test_every_citation_verifies(library, tmp_path, style, suffix):
    text = writing.cite(library, citable(library), style)
    (tmp_path / f"a.{suffix}").write_text(text, encoding="utf-8")
    assert cited_ids(tmp_path / f"a.{suffix}") == sorted(citable(library))
    assert text.isascii() or style == "markdown"


@needs_latex
@pytest.mark.parametrize("style", ["plainnat", "alpha", "biblatex", "by hand"])
def test_every_token_survives_real_latex(library, tmp_path, style):
    names = citable(library)
    entries, text = writing.cite(library, names), writing.cite(library, names, "latex")
    for path in typeset(tmp_path, style, text, entries):
        assert cited_ids(path) == sorted(names), path.name


def test_a_pdf_that_cites_an_earlier_release_still_verifies():
    assert cited_ids(ROOT / "tests/stored/cited.v1.pdf") == ["bp.construction", "preisach.efo"]
    cited = referee([str(ROOT / "tests/stored/cited.v1.pdf")], "recorded").citations[1][0]
    assert "refutes in Lean 4" in cited.sentence


def test_the_sentence_says_how_far_the_claim_goes(library):
    for claim_id, words in {
        "lrt.neyman-pearson": "proves in Lean 4 a narrowed form of a claim of Chaudhry and Gadkari",
        "preisach.max-not-ac0": "refutes in Lean 4 its own reading of a claim of Frydrych",
        "symbols.ltl": "too unlike the paper's to tell",
        "lrt.shift": "not all of its figures agree",
    }.items():
        sentence = writing.cite(library, [claim_id], "markdown").splitlines()[0]
        assert words in sentence
        assert re.search(
            "The wording is attnproof's, not the paper's: “.*” It does not show", sentence
        )
    with pytest.raises(CheckFailed, match="is open, so it cannot be cited"):
        writing.cite(library, ["bp.ungrounded"])
    assert writing.latex_text(r"\input{x} 5% $_#") == r"{\textbackslash}input\{x\} 5\% \$\_\#"
    assert f"version: {__version__}\n" in (ROOT / "CITATION.cff").read_text()


def test_citing_and_the_quick_check_need_neither_lean_nor_torch(token):
    script = (
        "import sys; from attnproof.cli import app\n"
        f"for a in (['cite', 'bp.update'], ['verify', '--quick', {token('bp.update')!r}]):\n"
        "    app(a, standalone_mode=False)\n"
        "assert not {'torch', 'numpy', 'attnproof.core.lake.toolchain'} & set(sys.modules)"
    )
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout
    assert b"as recorded in the lock, and not rechecked" in printed


def test_a_file_is_rechecked_and_a_refutation_is_no_plain_success(token, tmp_path):
    (tmp_path / "a.md").write_text(
        f"Title\n\nWe rely on {token('preisach.all-functionals')} here. Other words."
    )
    finished = attnproof("verify", "a.md", cwd=tmp_path)
    assert finished.returncode == 0
    for words in ("a.md:3", "We rely on", "REFUTED, as worded", "preisach.minimal", "1 refuted."):
        assert words in finished.stdout
    assert " audited" in finished.stdout.splitlines()[-1]


def test_bad_citations_fail_one_by_one(library, token, tmp_path):
    causes = {
        token("bp.update"): "",
        token("bp.update").replace("update", "updat"): "Did you mean 'bp.update'",
        token("bp.update").replace("update", "routing"): "unknown fingerprint",
        token("bp.update")[:-8] + ",": "cut short",
        f"attnproof:bp.ungrounded@{library.lock.claims['bp.ungrounded'].fingerprint}": "is open",
    }
    (tmp_path / "a.md").write_text("\n\n".join(causes))
    finished = attnproof("verify", tmp_path / "a.md", "--quick", "--json")
    report = json.loads(finished.stdout)
    assert (finished.returncode, report["ok"]) == (1, False)
    for cited, cause in zip(report["citations"], causes.values(), strict=True):
        assert (cited["ok"], cause in cited["problem"]) == (not cause, True)


def test_errata_withdraw_a_statement_and_carry_replies(library, token, tmp_path):
    shutil.copytree(ROOT / "bridge", tmp_path / "bridge")
    shutil.copy(ROOT / "attnproof.toml", tmp_path)
    (tmp_path / "bridge/errata.toml").write_text(
        f"""version = 1
        [[erratum]]
        kind = "withdrawn"
        claim = "bp.update"
        date = 2027-01-02
        fingerprint = "{library.lock.claims["bp.update"].fingerprint}"
        text = "It was misworded."
        replacement = "bp.routing"
        [[erratum]]
        kind = "reply"
        claim = "bp.routing"
        date = 2027-01-03
        author = "The paper's author"
        text = "Agreed."
        """
    )
    both = attnproof(
        "verify", token("bp.update"), token("bp.routing"), "--quick", "--project", tmp_path
    )
    assert both.returncode == 1
    assert "withdrawn, 2027-01-02: It was misworded. Cite bp.routing" in both.stderr
    assert "2027-01-03: Agreed." in both.stdout
    assert attnproof("cite", "bp.update", "--project", tmp_path).returncode == 1


def test_another_project_can_assert_a_citation(token):
    assert_citation_holds(token("bp.update"), status="proved")
    assert_citation_holds(token("preisach.all-functionals"), status="refuted")
    for citation, message in (
        (token("preisach.all-functionals"), "the claim is refuted"),
        (token("bp.update") + "0000", "unknown fingerprint"),
        ("bp.update", "neither a token nor a document"),
    ):
        with pytest.raises(AssertionError, match=message):
            assert_citation_holds(citation)
