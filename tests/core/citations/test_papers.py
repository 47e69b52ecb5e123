"""A paper with a DOI, a URL, an old arXiv id or none of them, and with text that is not tame."""

import html
import json
from dataclasses import replace

import pypdf
import pytest

from attnproof.ledger.library import open_library
from attnproof.ledger.lock import Lock, fingerprint, write_lock
from attnproof.ledger.project import open_project
from core.citations.typesetting import STYLES, needs_latex, typeset
from core.projects import SORTING, Folder

URL = "https://example.org/~a_b/c--d%20e?f=1&g=2#h"
#: What the ledger says, and the address that it must lead to.
PAPERS = {
    "doi": ('doi = "10.1002/(SICI)1_2<3>#4"', "https://doi.org/10.1002/%28SICI%291_2%3C3%3E%234"),
    "url": (f'url = "{URL}"', URL),
    "old": ('arxiv = "math/0211159"', "https://arxiv.org/abs/math/0211159"),
    "none": ("", ""),
}
WILD = r"<b>100% of {ℕ & $x_1^2 \input{z} #3 @home ~ α ≤ β"


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """The example project, with one of its claims under each kind of paper."""
    made = Folder(SORTING).copy(tmp_path_factory.mktemp("papers") / "sorting", built=False)
    before = open_library(open_project(made.root)).lock
    for name, (line, _) in PAPERS.items():
        ledger = f"""version = 1
            [paper]
            title = {json.dumps(f"{name} {WILD}")}
            authors = ["Roe, Zoë", "Sorting and Searching"]
            {line}
            [[claim]]
            id = "{name}.sorted"
            statement = {json.dumps(WILD)}
            relation = "as published"
            does_not_show = {json.dumps(WILD)}
            theorems = ["Sorting.sorted_sort"]"""
        made.write({f"papers/{name}.toml": ledger})
    made.edit("attnproof.toml", "claims.toml", "papers/*.toml")
    ledger, pin = open_library(open_project(made.root)).ledger, before.claims["sort.sorted"]
    pins = {
        claim.id: replace(pin, fingerprint=fingerprint(claim, pin), statement=WILD)
        for claim in ledger.claims.values()
    }
    write_lock(ledger, Lock(pins, declarations=before.declarations))
    return made


def cite(project, style, names=PAPERS):
    finished = project.run("cite", *(f"{name}.sorted" for name in names), "--format", style)
    assert finished.returncode == 0, finished.stderr
    return finished.stdout


@pytest.mark.parametrize("name", PAPERS)
def test_each_format_says_what_is_known_of_the_paper_and_no_more(project, name):
    for style, suffix in (("bibtex", "bib"), ("latex", "tex"), ("markdown", "md")):
        text = cite(project, style, [name])
        assert "Roe and Sorting and Searching" in text
        assert ("arXiv:math/0211159" in text, "2002" in text) == (name == "old", name == "old")
        assert ("doi:10.1002" in text, "example.org" in text) == (name == "doi", name == "url")
        assert "None" not in text
        project.write({f"a.{suffix}": text}).passes(f"a.{suffix}", "--quick")
    assert r"\<b\>100% of" in text
    assert f"]({PAPERS[name][1]})" in text or name == "none"


@needs_latex
@pytest.mark.parametrize("style", STYLES)
def test_they_survive_real_latex(project, tmp_path, style):
    for path in typeset(tmp_path, style, cite(project, "latex"), cite(project, "bibtex")):
        report = project.passes(path, "--quick")
        assert len(report["claims"]) == len(PAPERS), path.name
    pages = pypdf.PdfReader(tmp_path / "paper.pdf").pages
    shown = "".join("".join(page.extract_text().split()) for page in pages)
    for words in ("arXiv:math/0211159", "doi:10.1002/(SICI)1", "c--d%20e?f=1&g=2#h", "100%of"):
        assert words in shown
    assert "[?]" not in shown


def test_the_site_links_to_each_paper_and_shows_text_as_text(project):
    assert project.run("report", "site").returncode == 0
    for name, (_, address) in PAPERS.items():
        page = project.read(f"site/claims/{name}.sorted.html")
        assert (f'href="{html.escape(address)}"' in page) == bool(address)
        assert html.escape(WILD) in page
    for page in project.root.glob("site/**/*.html"):
        assert "<b>100%" not in page.read_text(encoding="utf-8")
