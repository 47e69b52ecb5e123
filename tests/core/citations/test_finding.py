import json

import pytest

from attnproof.core.citations.documents import read_citations
from attnproof.errors import InputError

DIGITS = "0123456789abcdef"
TOKEN = f"attnproof:bp.unique-ffn@{DIGITS}"


@pytest.mark.parametrize(
    "written",
    [
        f"({TOKEN}).",
        f"{TOKEN} a bad face",
        TOKEN.upper(),
        rf"this\footnote{{{TOKEN}}}",
        rf"\href{{https://example.org/page}}{{{TOKEN}}}",
        rf"this\newline {TOKEN}",
        f"this`{TOKEN}`",
        f"as shown—{TOKEN}",
        f"as shown---{TOKEN}",
        r"\texttt{attnproof:\allowbreak bp.\allowbreak{}unique-ffn{@}01234567\-89abcdef}",
        "attnproof:bp.uni%\n  que-ffn@0123456789%\nabcdef",
        "attn-\nproof:bp.u-\nnique-\nffn@\n0123456789ab-\ncdef\ndead end",
        "attnproof: bp. unique‐ﬀn @ 01234567 89abcdef",
        rf"`attnproof\:bp\.unique\-ffn`<wbr>&#64;{DIGITS[:9]}" + f"\u200b{DIGITS[9:]}",
        "> attnproof:bp.unique-ffn@01234567\n> 89abcdef",
        rf"attnproof:bp.unique--ffn\penalty0 \string@\hspace{{0pt}}{DIGITS}",
    ],
)
def test_a_token_is_found_where_typesetting_has_touched_it(scheme, written):
    ((found, _, _),) = scheme.find_tokens(f"attnproof: proofs. See {written} here")
    assert found.project == "attnproof"
    assert (found.claim_id.replace("-", ""), found.fingerprint) == ("bp.uniqueffn", DIGITS)


def test_a_damaged_token_is_found_so_that_it_can_fail(scheme):
    text = f"attnproof:bp.update and\n\n, attnproof:bp.update@12 {TOKEN}0 {TOKEN}g "
    text += f"{TOKEN}{'0' * 9}\n{'1' * 39}"
    assert [len(found.fingerprint) for found, _, _ in scheme.find_tokens(text)] == [
        0,
        2,
        17,
        17,
        64,
    ]


def test_a_manuscript_is_followed_through_its_files(scheme, tmp_path):
    files = {
        "main.tex": f"\\input glyphtounicode\n% {TOKEN}\n%\\input{{gone}}\n\\include{{parts/one}}\n"
        "\\input{\\jobname-notes}\\bibliography{refs}",
        "parts/one.tex": f"First. We use 5\\% of\n{TOKEN} here. Last.\n"
        f"\\input{{main}}\\input{{two.tex}}",
        "parts/two.tex": "\n\nAs Doe et al. show~\\citep[p.~3]{other, key}, it holds. Next.",
        "refs.bib": f"@misc{{unused, note={{{TOKEN}0}}}}\n@misc{{key,\n note={{{TOKEN}}}}}",
    }
    (tmp_path / "parts").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_bytes(text.replace("\n", "\r\n").encode("utf-16"))
    notes = []
    direct, cited, in_doubt = read_citations(tmp_path / "main.tex", scheme, notes.append)
    assert direct.place == f"{tmp_path}/parts/one.tex:2"
    assert direct.sentence == f"We use 5\\% of {TOKEN} here."
    assert cited.place == f"{tmp_path}/parts/two.tex:3 ({tmp_path}/refs.bib:3)"
    assert cited.sentence == r"As Doe et al. show~\citep[p.~3]{other, key}, it holds."
    assert "is in a comment" in notes[0]
    assert "name is computed" in notes[1]
    assert in_doubt.sentence == "the entry unused"
    assert [c.sentence for c in read_citations(tmp_path / "refs.bib", scheme)] == [
        "the entry unused",
        "the entry key",
    ]


def test_a_notebook_is_read_cell_by_cell(scheme, tmp_path):
    cells = [
        {"source": ["# Title\n", "attnproof:bp.unique-ffn@01234567\n", "89abcdef"]},
        {"source": "print(x)", "outputs": [{"text": [TOKEN]}, {"data": {"image/png": "AAAA"}}]},
    ]
    (tmp_path / "a.ipynb").write_text(json.dumps({"cells": cells}))
    found = [
        (str(c.token), c.place.partition(", ")[2])
        for c in read_citations(tmp_path / "a.ipynb", scheme)
    ]
    assert found == [(TOKEN, "cell 1, line 2"), (TOKEN, "cell 2, output, line 1")]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.md", "attnproof: a companion. Write to someone@example.org", "holds no citation token"),
        ("a.tex", f"{TOKEN}\n\\input{{gone}}", r"a\.tex:2: cannot find 'gone'"),
        ("a.ipynb", '{"cells": [', "not a readable notebook"),
        ("a.pdf", "%PDF-1.5\n1 0 obj", "damaged"),
    ],
)
def test_a_file_that_cannot_be_checked_is_an_error(scheme, tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=message):
        read_citations(tmp_path / name, scheme)
