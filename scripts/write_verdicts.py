"""Copy each paper's verdict and counts from the ledger into the README and the paper's page.

Usage: python scripts/write_verdicts.py
"""

import textwrap
from pathlib import Path

from attnproof.files import read_text, write_atomically
from attnproof.ledger.library import open_library
from attnproof.ledger.project import own_project
from attnproof.ledger.wording import paper_tally, sources_of

START, END = "<!-- From the ledger, by scripts/write_verdicts.py -->\n", "<!-- End -->\n"


def _wrapped(text: str) -> str:
    return textwrap.fill(text, 100, break_long_words=False, break_on_hyphens=False) + "\n"


def _with_block(path: Path, block: str) -> str:
    before, rest = read_text(path).split(START)
    return before + START + block + END + rest.split(END)[1]


def pages() -> dict[Path, str]:
    """Each page as it should be."""
    library = open_library(own_project())
    root, written, summaries = library.project.root, {}, []
    for name, paper in library.ledger.papers.items():
        claims = library.ledger.listed(name)
        counts = paper_tally(map(library.lock.current, claims))
        page = root / "docs" / f"{name}.md"
        known = f"`attnproof show {name}` lists its claims. We know it from {sources_of(claims)}."
        written[page] = _with_block(
            page, f"{_wrapped(paper.verdict)}\n{_wrapped(f'{known} {counts}')}"
        )
        heading = f"**[{paper.title}](docs/{name}.md)**"
        summaries.append(f"{heading}\n{_wrapped(paper.verdict)}{_wrapped(f'*{counts}*')}")
    return written | {root / "README.md": _with_block(root / "README.md", "\n".join(summaries))}


if __name__ == "__main__":
    for path, text in pages().items():
        write_atomically(path, text)
