"""The citations in a document, each with its place and its sentence."""

import io
import json
import logging
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from attnproof.citations.latex import Manuscript, without_comments
from attnproof.citations.tokens import Token, find_tokens
from attnproof.errors import InputError
from attnproof.files import read_bytes, read_text

SUFFIXES = (".tex", ".bib", ".bbl", ".md", ".ipynb", ".pdf", ".txt", ".rst", ".ltx", ".markdown")

_REACH = 700
_SENTENCE_END = re.compile(r"(?<!\bal)(?<!e\.g)(?<!i\.e)(?<!\bcf)[.!?]\s+|\n\s*\n|\\begin\{\w+\}")
_REFERENCE_LABEL = re.compile(r"^ ?\[(\d+)\]", re.MULTILINE)
_BIB_ENTRY = re.compile(
    r"^[ \t]*@\w+\s*[{(]\s*([^,\s]+)|\\bibitem\s*(?:\[.*?\])?\s*\{(.*?)\}", re.M | re.S
)


@dataclass(frozen=True)
class Citation:
    token: Token
    #: Such as `paper.tex:12`, or `paper.pdf, page 3, line 7`.
    place: str
    sentence: str


def read_citations(path: Path, note: Callable[[str], None] = lambda text: None) -> list[Citation]:
    """All of them, and at least one. `note` hears of included files that could not be followed."""
    suffix, data = path.suffix.lower(), read_bytes(path)
    if suffix == ".pdf" or data.startswith(b"%PDF-"):
        found = list(_in_pdf(path, data))
    elif suffix == ".ipynb":
        found = list(_in_notebook(path))
    elif suffix in (".tex", ".ltx"):
        found = list(_in_manuscript(Manuscript.read(path, note)))
    else:
        text = read_text(path)
        text = without_comments(text) if suffix == ".bbl" else text
        found = list(_in_text(text, _by_line(f"{path}:", text), suffix in (".bib", ".bbl")))
    if not found:
        raise InputError(
            f"{path}: holds no citation token (attnproof:ID@FINGERPRINT), so nothing was checked. "
            "`attnproof cite ID` prints one."
        )
    return found


def _by_line(prefix: str, text: str) -> Callable[[int], str]:
    return lambda position: prefix + str(text.count("\n", 0, position) + 1)


def _sentence(text: str, start: int, end: int) -> str:
    left = max(0, start - _REACH)
    before = [found.end() for found in _SENTENCE_END.finditer(text, left, start)]
    after = _SENTENCE_END.search(text, end, end + _REACH)
    words = text[before[-1] if before else left : after.start() + 1 if after else end + _REACH]
    return "".join(c for c in " ".join(words.split()) if c.isprintable())


def _key_at(text: str, position: int) -> str:
    entries = list(_BIB_ENTRY.finditer(text, 0, position))
    return (entries[-1][1] or entries[-1][2]) if entries else ""


def _in_text(text: str, place: Callable[[int], str], entries: bool = False) -> Iterator[Citation]:
    for token, start, end in find_tokens(text):
        key = _key_at(text, start) if entries else ""
        yield Citation(
            token, place(start), f"the entry {key}" if key else _sentence(text, start, end)
        )


def _in_manuscript(manuscript: Manuscript) -> Iterator[Citation]:
    """A token in a bibliography counts where its entry is cited."""
    for path, text in manuscript.texts.items():
        yield from _in_text(text, _by_line(f"{path}:", text))
    for path, entries in manuscript.bibliographies.items():
        for token, start, _ in find_tokens(entries):
            key = _key_at(entries, start)
            for file, first, last in manuscript.cites.get(key) or manuscript.cites.get("*", []):
                text = manuscript.texts[file]
                place = (
                    f"{_by_line(f'{file}:', text)(first)} ({_by_line(f'{path}:', entries)(start)})"
                )
                yield Citation(token, place, _sentence(text, first, last))


def _in_notebook(path: Path) -> Iterator[Citation]:
    source = read_text(path)
    try:
        for number, cell in enumerate(json.loads(source)["cells"], 1):
            parts = [("", cell.get("source", ""))]
            for output in cell.get("outputs", []):
                shown = [v for k, v in output.get("data", {}).items() if k.startswith("text/")]
                parts += [(", output", lines) for lines in (output.get("text", ""), *shown)]
            for label, lines in parts:
                text = "".join(lines)
                yield from _in_text(text, _by_line(f"{path}, cell {number}{label}, line ", text))
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(f"{path}: not a readable notebook ({error})") from None


def _in_pdf(path: Path, data: bytes) -> Iterator[Citation]:
    import pypdf

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    try:
        pages = [page.extract_text() for page in pypdf.PdfReader(io.BytesIO(data)).pages]
    # A damaged file can make the library raise nearly anything.
    except Exception as error:
        raise InputError(f"{path}: the PDF is damaged, cut off or encrypted ({error})") from None
    # The page number would split a token that runs on to the next page.
    text = "\n\f".join(re.sub(r"\n\d{1,4}\s*\Z", "", page.replace("\f", "fi")) for page in pages)

    def place(position: int) -> str:
        *earlier, page = text[:position].split("\f")
        return _by_line(f"{path}, page {len(earlier) + 1}, line ", page)(len(page))

    flat = text.replace("\f", " ")
    for token, start, end in find_tokens(flat):
        yield Citation(token, place(start), _sentence(flat, *_mention(flat, start) or (start, end)))


def _mention(text: str, position: int) -> tuple[int, int] | None:
    """If a numbered reference is at this position, where the text first cites its number."""
    labels = list(_REFERENCE_LABEL.finditer(text, max(0, position - _REACH), position))
    if not labels:
        return None
    cited = re.compile(rf"\[(?:\d+,\s*)*{labels[-1][1]}(?:,[^\]]{{0,40}})?\]")
    found = cited.search(text, 0, labels[-1].start())
    return found.span() if found else None
