"""`verify FILE` never passes silently over a token of another project."""

import pytest

from attnproof.core.citations.tokens import Scheme
from attnproof.testing import assert_citation_holds
from core.citations.typesetting import needs_latex, typeset
from core.projects import Folder
from support import ROOT

DIGITS = "0123456789abcdef"


def document(folder, suffix, own, foreign):
    """A file that cites both tokens."""
    text = rf"We use \texttt{{{own}}} and also \texttt{{{foreign}}} here."
    entries = f"@misc{{a, note = {{{own}}}}}\n@misc{{b, note = {{{foreign}}}}}"
    if suffix == "pdf":
        return typeset(folder, "by hand", text, "")[1]
    files = {"a.tex": text, "a.bib": entries, "a.md": f"We use `{own}` and _{foreign}_."}
    Folder(folder).write(files | {"a.cited.tex": r"\cite{a,b}\bibliography{a}"})
    return folder / f"a.{suffix}"


def refused_until_excepted(project, path, name):
    report, errors = project.verify(path, "--quick")
    assert [cited["ok"] for cited in report["citations"]] == [True, False]
    assert f"of another project, {name}," in errors
    report, errors = project.verify(path, "--quick", "--except", name)
    assert (report["ok"], len(report["citations"])) == (True, 1)
    assert "is not checked, as was asked" in errors


each_suffix = pytest.mark.parametrize(
    "suffix", ["tex", "cited.tex", "bib", "md", pytest.param("pdf", marks=needs_latex)]
)


@each_suffix
def test_in_either_direction(sorting, token, tmp_path, suffix):
    ours, theirs = token("bp.update"), sorting.token()
    refused_until_excepted(sorting, document(tmp_path, suffix, theirs, ours), "attnproof")
    refused_until_excepted(Folder(ROOT), document(tmp_path, suffix, ours, theirs), "sorting")


@each_suffix
@pytest.mark.parametrize(
    ("own", "other"),
    [("sorting", "resorting"), ("sorting", "re-sorting"), ("re-sorting", "sorting")],
)
def test_when_one_name_ends_with_the_other(sorting, tmp_path, suffix, own, other):
    # Even the id and the fingerprint are the same, as in a fork.
    token = sorting.edit("attnproof.toml", '"sorting"', f'"{own}"').token()
    path = document(tmp_path, suffix, token, token.replace(own, other, 1))
    refused_until_excepted(sorting, path, other)


@pytest.mark.parametrize(
    ("written", "project"),
    [
        (f"Release 1.0.graphs:tree.count@{DIGITS}", "graphs"),
        (f"graphs: tree. count @ {DIGITS[:8]} {DIGITS[8:]}", "graphs"),
        (f"graphs:\ntree.co-\nunt@{DIGITS[:5]}\n{DIGITS[5:]}", "graphs"),
        (f"re-\nsorting:sort.sorted@{DIGITS}", "re-sorting"),
        (rf"\emph{{re\-sorting:sort.sorted@{DIGITS}}}", "resorting"),
        (rf"graphs:\allowbreak{{}}main@{DIGITS}", "graphs"),
    ],
)
def test_typesetting_does_not_hide_one(written, project):
    ((found, _, _),) = Scheme("sorting", frozenset({"sort"})).find_tokens(written)
    assert (found.project, found.fingerprint) == (project, DIGITS)


def test_one_that_has_lost_its_project_gets_a_warning_and_prose_gets_none(sorting):
    prose = f"Built: tool@{DIGITS * 2}01234567. Mail: me@example.org. On sorting: see @roe."
    sorting.write({"a.md": f"{sorting.token()}\n\n{prose}\n\nSee tree.count@{DIGITS}."})
    (warning,) = sorting.passes("a.md", "--quick")["warnings"]
    assert f"a.md:5: tree.count@{DIGITS} looks like the end of another project's token" in warning


def test_a_file_with_only_foreign_tokens_never_passes(sorting, token):
    sorting.write({"a.md": token("bp.update")})
    assert "of another project" in sorting.fails("a.md")
    assert sorting.run("verify", "a.md", "--except", "attnproof").returncode == 2


def test_a_test_can_assert_both_projects_tokens(sorting, token, tmp_path):
    path = document(tmp_path, "md", sorting.token(), token("bp.update"))
    with pytest.raises(AssertionError, match="of another project, attnproof"):
        assert_citation_holds(path, project=sorting.root)
    with pytest.warns(UserWarning, match="is not checked"):
        assert_citation_holds(path, project=sorting.root, other_projects=["attnproof"])
