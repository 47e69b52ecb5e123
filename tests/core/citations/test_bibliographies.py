"""Every way for a token to reach a paper ends in a check, and no token is left out in silence."""

from pathlib import Path

import pytest

from attnproof.cli import app
from attnproof.core.citations.documents import read_citations
from attnproof.core.verification.referee import referee
from attnproof.errors import InputError
from attnproof.testing import assert_citation_holds

BAD = "attnproof:preisach.efo@0123456789abcdef"
ENTRY = f"@misc{{logic, note = {{{BAD}}}}}"


@pytest.fixture
def write(tmp_path, token):
    """A paper with one good citation, and more text, more entries and more files."""

    def write(text="", entries="", bibliography=r"\bibliography{refs}", **others):
        files = {
            "paper.tex": f"See~\\cite{{good}}.\n{text}\n{bibliography}",
            "refs.bib": f"@misc{{good, note = {{{token('bp.update')}}}}}\n{entries}",
        }
        for name, content in (files | {n.replace("_", "."): c for n, c in others.items()}).items():
            (tmp_path / name).write_text(content, encoding="utf-8")
        return tmp_path / "paper.tex"

    return write


def check(path):
    report = referee([str(path)], "recorded")
    return {str(c.token): s.problem for c, s in report.citations if s.problem}, report.warnings


@pytest.mark.parametrize("name", ["ids_alias", "key_case", "string_macro"])
def test_the_reported_papers_fail(name, capsys):
    paper = Path(__file__).parent / f"samples/bib_{name}.tex"
    assert app(["verify", "--quick", str(paper)], standalone_mode=False) == 1
    assert (
        capsys.readouterr().out.splitlines()[-1].startswith("Verification FAILED for 1 citation.")
    )


@pytest.mark.parametrize(
    ("text", "entries"),
    [
        (r"\cite{LOGIC}", ENTRY),
        ("\\cite{cafe\u0301}", ENTRY.replace("logic", "café")),
        (r"\autocite{b}", f"@MISC(logic, IDS = {{a,\n b}}, note = {{{BAD}}})"),
        (r"\cite{a}", f'@String{{T = "{BAD}"}} @string{{u = t}} @misc{{a, note = "See " # U}}'),
        (r"\cite{a}", f'@string{{t = "{BAD[:25]}"}} @misc{{a, note = t # "{BAD[25:]}"}}'),
        *[
            (r"\cite{a}", f"@misc{{a, {link} = {{b}}}} @misc{{b, {link} = {{a, Logic}}}} {ENTRY}")
            for link in ("crossref", "xref", "xdata", "entryset", "related")
        ],
        (r"\cite{a}", f"@misc{{a, note = {{xdata=logic-note}}}} {ENTRY}"),
        (r"\cite{a}", rf"@misc{{a, note = {{Also \cite{{logic}}}}}} {ENTRY}"),
        (r"\cite{logic}", f"@misc{{logic, title = {{First}}}} {ENTRY}"),
        (r"\cite{logic}", f"@misc{{logic, note = {{a}}, note = {{{BAD}}}}}"),
        (r"\cite{logic}", f"@misc{{logic, title = {{\n@home, at last}}, note = {{{BAD}}}}}"),
        (r"\cite{logic}", f"% ask me@example.org\n{ENTRY}"),
        (r"\cite{a}", f"@misc{{b, % renamed\n ids = {{a}}, note = {{{BAD}}}}}"),
        (r"\cite{a}", f'@string{{t = "{BAD}"}} @misc{{a, note = t # {{open'),
        (r"\cite{logic}", f"@misc{{open, title = {{{{open}}\n{ENTRY}"),
        ("", rf'@preamble{{"\def\t{{{BAD}}}"}}'),
        (r"\nocite{*}", ENTRY),
        ("\\cites(see)()[{p.~[3]}]{good}%\n{logic}", ENTRY),
        ("\\cite{good,% the first\n logic}", ENTRY),
        (r"\see{logic}", ENTRY),
        (r"\newcommand{\see}[1]{\cite{log#1}} \see{ic}", ENTRY),
        (r"\input{\chapter}", ENTRY),
        (rf"\lstinline|%| {BAD}", ""),
        (rf"\tool{{}}:{BAD.removeprefix('attnproof:')}", ""),
    ],
)
def test_a_bad_token_fails_however_it_is_reached(write, text, entries):
    assert list(check(write(text, entries))[0]) == [BAD]


@pytest.mark.parametrize(
    "files",
    [
        {"bibliography": r"\addglobalbib{refs.bib}\addsectionbib[label=x]{b.bib}", "b_bib": ENTRY},
        {"bibliography": r"\bibliography{refs,\jobname}", "paper_bib": ENTRY},
        {
            "bibliography": r"\bibliography{strings,refs}",
            "strings_bib": f'@string{{t = "{BAD}"}}',
            "entries": "@misc{logic, note = t}",
        },
        {
            "bibliography": f"\\begin{{filecontents*}}{{b.bib}}\n{ENTRY}\n\\end{{filecontents*}}"
            r"\bibliography{refs,b}"
        },
        {
            "bibliography": r"\usepackage[x]{amsmath, ours}",
            "ours_sty": r"\input{size10.clo}\addbibresource{refs.bib}",
            "entries": ENTRY,
        },
        {"entries": "@misc{logic, title = {Mended}}", "paper_bbl": rf"\bibitem{{logic}} {BAD}"},
        {"bibliography": r"\bibliography{refs,gone}", "paper_bbl": rf"\entry{{logic}}{{}} {BAD}"},
    ],
)
def test_a_bad_token_fails_whichever_file_holds_it(write, files):
    assert list(check(write(r"\cite{logic}", **files))[0]) == [BAD]


@pytest.mark.parametrize(
    ("text", "entries", "problem"),
    [
        (r"\cite{attnproof-bp.routing}", "", "attnproof-bp.routing has no entry"),
        (r"\citep{good, Attnproof-typo}", "", "Attnproof-typo has no entry"),
        (r"\see{attnproof-bp.routing}", "", "has no entry"),
        (r"\cite{attnproof-bp.routing}", "@misc{attnproof-bp.routing, note = gone}", "no token"),
        (r"\cite{attnproof-bp.routing} \bibitem{attnproof-bp.routing} Us.", "", "no token"),
        (r"\newcommand{\t}[2]{attnproof:#1@#2}", "", "a macro puts this token together"),
    ],
)
def test_a_citation_with_no_token_to_check_fails(write, text, entries, problem):
    (found,) = check(write(text, entries))[0].values()
    assert problem in found


@pytest.mark.parametrize(
    ("text", "entries", "warning"),
    [
        ("The logic holds.", ENTRY, f"refs.bib:2: {BAD} is not checked, since it is in the entry"),
        ("", f'@string{{t = "{BAD}"}}', "in the string t, which is not cited"),
        ("", f"% was {BAD}", "in a comment, which is not cited"),
        (f"% {BAD}", "", f"paper.tex:2: {BAD} is in a comment"),
        (r"\cite{other}", "", "paper.tex:2: no entry was found for other"),
        (r"\cite{a}", "@misc{a, month = jan, note = elsewhere}", "no @string defines elsewhere"),
        (r"\bibliography{IEEEabrv}", "", "cannot find the bibliography 'IEEEabrv'"),
    ],
)
def test_what_is_not_checked_gets_a_warning(write, text, entries, warning):
    paper = write(text, entries)
    failed, (found,) = check(paper)
    assert not failed
    assert warning in found
    with pytest.warns(UserWarning, match="refs.bib|paper.tex"):
        assert_citation_holds(paper)


def test_a_good_token_passes_in_pieces_and_by_inheritance(write, token, scheme):
    start, end = token("bp.routing")[:24], token("bp.routing")[24:]
    entries = f"""@string{{t = "{start}"}} @xdata{{b, note = t # "{end}"}}
        @misc{{attnproof-bp.routing, xdata = {{b}}}} @misc{{attnproof-tool, title = {{Us}}}}"""
    paper = write(r"\setcitestyle{round}\cite{attnproof-bp.routing, attnproof-tool}", entries)
    for path in (paper, paper.with_name("refs.bib")):
        assert check(path) == ({}, [])
        assert len(read_citations(path, scheme)) == 2


def test_a_bib_file_on_its_own_is_checked_whole(write):
    entries = f'% {BAD}0\n@string{{t = "{BAD}1"}}\n@misc{{attnproof-bp.routing, note = {{None}}}}'
    failed = check(write("", entries).with_name("refs.bib"))[0]
    assert list(failed) == [f"{BAD}0", f"{BAD}1", "attnproof:bp.routing@"]


def test_a_missing_bibliography_that_may_be_cited_is_an_error(write):
    with pytest.raises(InputError, match=r"paper\.tex:2: .*'gone', so logic cannot be checked"):
        check(write(r"\cite{logic}\bibliography{gone}"))


def test_strings_may_not_fill_the_memory(write, monkeypatch):
    monkeypatch.setattr("attnproof.core.citations.bibliography.MAX_INPUT_BYTES", 10_000)
    with pytest.raises(InputError, match="expand past the limit"):
        check(write("", '@string{a = "x"}' + "@string{a = a # a}" * 20))


def test_a_key_in_markdown_gets_a_warning(tmp_path, token):
    (tmp_path / "a.md").write_text(f"{token('bp.update')} and [@attnproof-bp.routing].")
    assert "attnproof-bp.routing has no token in this file" in check(tmp_path / "a.md")[1][0]


def test_every_file_is_read_in_the_named_encoding(write, capsys):
    paper = write(r"\input{part}")
    paper.with_name("part.tex").write_bytes("Дождь~\\cite{good}.".encode("cp1251"))
    with pytest.raises(InputError, match=r"part\.tex:1: .*--encoding"):
        check(paper)
    app(["verify", "--quick", str(paper), "--encoding", "cp1251"], standalone_mode=False)
    assert "Дождь" in capsys.readouterr().out
    assert_citation_holds(paper, encoding="cp1251")
