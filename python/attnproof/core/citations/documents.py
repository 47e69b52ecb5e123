"""The citations in a document, each with its place and its sentence."""

import io
import json
import logging
import re
from collections.abc import Iterator
from pathlib import Path

from attnproof.core.citations.found import REACH, Citation, Text, Warn
from attnproof.core.citations.latex import Manuscript, without_comments
from attnproof.core.citations.tokens import Scheme
from attnproof.errors import InputError
from attnproof.files import decode, read_bytes

SUFFIXES = (".tex", ".bib", ".bbl", ".md", ".ipynb", ".pdf", ".txt", ".rst", ".ltx", ".markdown")

_REFERENCE_LABEL = re.compile(r"^ ?\[(\d+)\]", re.MULTILINE)


def read_citations(
    path: Path, scheme: Scheme, warn: Warn = lambda text: None, encoding: str | None = None
) -> list[Citation]:
    """All of them, and at least one. `warn` hears of each token that is left out, and of each part
    that could not be read. Raises InputError for a file that cannot be read or has no token."""
    warnings = list[str]()
    found = list(dict.fromkeys(_in_file(path, scheme, warnings.append, encoding)))
    warnings += [
        f"{cited.place}: {cited.token.claim_id}@{cited.token.fingerprint} looks like the end of "
        "another project's token, and is not checked"
        for cited in found
        if not cited.token.project
    ]
    found = [cited for cited in found if cited.token.project]
    if not found:
        raise InputError(
            f"{path}: holds no citation token ({scheme.project}:ID@FINGERPRINT), so nothing was "
            "checked. `attnproof cite ID` prints one."
            + "".join(f"\n  {text}" for text in warnings[:5])
        )
    for text in dict.fromkeys(warnings):
        warn(text)
    return found


def _in_file(path: Path, scheme: Scheme, warn: Warn, encoding: str | None) -> Iterator[Citation]:
    # pybtex takes a while to load, and a bare token does not need it.
    from attnproof.core.citations.bibliography import Bibliography
    from attnproof.core.citations.resolving import in_bibliography, in_manuscript

    suffix, data = Path(path.name.lower().removesuffix(".gz")).suffix, read_bytes(path)
    if suffix == ".pdf" or data.startswith(b"%PDF-"):
        yield from _in_pdf(path, scheme, data, warn)
        return
    text, bibliography = Text(f"{path}:", decode(data, str(path), encoding), scheme), Bibliography()
    if suffix in (".tex", ".ltx"):
        yield from in_manuscript(Manuscript.read(path, text, encoding, warn), warn)
    elif suffix == ".bib":
        bibliography.add_database(text)
        yield from in_bibliography(bibliography, warn)
    elif suffix == ".bbl":
        bibliography.add_typeset(without_comments(text, warn))
        yield from in_bibliography(bibliography, warn)
    else:
        yield from _in_prose(_cells(path, text) if suffix == ".ipynb" else [text], warn)


def _in_prose(texts: list[Text], warn: Warn) -> list[Citation]:
    """Pandoc and Sphinx cite by key too, from a bibliography that is not followed."""
    found = [citation for text in texts for citation in text.citations()]
    claimed = {(citation.token.project, citation.token.claim_id) for citation in found}
    for text in texts:
        for key in re.finditer(rf"{text.scheme.key_prefix}[\w.-]*\w", text.content):
            claim_id = text.scheme.claim_of_key(key[0])
            if claim_id and (text.scheme.project, claim_id) not in claimed:
                warn(
                    f"{text.place(key.start())}: {key[0]} has no token in this file. "
                    "Verify its .bib file too."
                )
    return found


def _cells(path: Path, notebook: Text) -> list[Text]:
    """The source of each cell, and each of its outputs that is text."""
    texts = []
    try:
        for number, cell in enumerate(json.loads(notebook.content)["cells"], 1):
            parts = [("", cell.get("source", ""))]
            for output in cell.get("outputs", []):
                shown = [v for k, v in output.get("data", {}).items() if k.startswith("text/")]
                parts += [(", output", lines) for lines in (output.get("text", ""), *shown)]
            texts += [
                Text(f"{path}, cell {number}{label}, line ", "".join(lines), notebook.scheme)
                for label, lines in parts
            ]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(f"{path}: not a readable notebook ({error})") from None
    return texts


def _in_pdf(path: Path, scheme: Scheme, data: bytes, warn: Warn) -> Iterator[Citation]:
    import pypdf

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    try:
        pages = [page.extract_text() for page in pypdf.PdfReader(io.BytesIO(data)).pages]
    # A damaged file can make the library raise nearly anything.
    except Exception as error:
        raise InputError(f"{path}: the PDF is damaged, cut off or encrypted ({error})") from None
    if empty := [str(number) for number, page in enumerate(pages, 1) if not page.strip()]:
        warn(f"{path}: these pages have no text to search, as in a scan: {', '.join(empty)[:100]}")
    # The page number would split a token that runs on to the next page.
    text = "\n\f".join(re.sub(r"\n\d{1,4}\s*\Z", "", page.replace("\f", "fi")) for page in pages)

    def place(position: int) -> str:
        *earlier, page = text[:position].split("\f")
        return Text(f"{path}, page {len(earlier) + 1}, line ", page, scheme).place(len(page))

    flat = Text("", text.replace("\f", " "), scheme)
    for token, start, end in scheme.find_tokens(flat.content):
        cited_at = _mention(flat.content, start) or (start, end)
        yield Citation(token, place(start), flat.sentence(*cited_at))


def _mention(text: str, position: int) -> tuple[int, int] | None:
    """If a numbered reference is at this position, where the text first cites its number."""
    labels = list(_REFERENCE_LABEL.finditer(text, max(0, position - REACH), position))
    if not labels:
        return None
    cited = re.compile(rf"\[(?:\d+,\s*)*{labels[-1][1]}(?:,[^\]]{{0,40}})?\]")
    found = cited.search(text, 0, labels[-1].start())
    return found.span() if found else None
