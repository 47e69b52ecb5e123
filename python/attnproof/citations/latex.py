"""A LaTeX manuscript, with the files that it includes and its bibliographies."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from attnproof.errors import InputError
from attnproof.files import read_text

MAX_FILES = 500

_COMMENT = re.compile(
    r"\\begin\{(verbatim|lstlisting)\}.*?\\end\{\1\}|\\verb(\W)[^\n]*?\2|\\(?:url|href)\{[^}]*\}"
    r"|\\[%\\]|(?P<line>%[^\n]*)|(?P<block>\\begin\{comment\}.*?\\end\{comment\})",
    re.DOTALL,
)
_INCLUDE = re.compile(
    r"\\(?:sub)?(?:import|inputfrom|includefrom)\*?\s*\{(?P<folder>[^{}]*)\}\s*\{(?P<inside>[^{}]*)\}"
    r"|\\(?:input|include|subfile)(?:\s*\{(?P<braced>[^{}]*)\}|[ \t]+(?P<bare>[^\s{}%]+))"
)
_BIBLIOGRAPHY = re.compile(r"\\(?:bibliography|addbibresource)\s*(?:\[[^\]]*\])?\s*\{([^{}]*)\}")
_CITE = re.compile(r"\\[a-zA-Z]*[cC]ite[a-zA-Z]*\*?((?:\s*\[[^\]]*\]|\s*\([^)]*\)|\s?\{[^{}]*\})+)")
# These come with TeX itself.
_STANDARD_INPUTS = ("glyphtounicode", "epsf", "xy", "xypic", "pdfcolor", "supp-pdf")


def without_comments(text: str) -> str:
    """Lines keep their numbers. A `%` stays, since it joins its line to the next."""

    def kept(found: re.Match[str]) -> str:
        return "%" if found["line"] else "\n" * found[0].count("\n") if found["block"] else found[0]

    return _COMMENT.sub(kept, text)


@dataclass
class Manuscript:
    root: Path
    note: Callable[[str], None]
    texts: dict[Path, str] = field(default_factory=dict)
    bibliographies: dict[Path, str] = field(default_factory=dict)
    #: For each key: the file, start and end of every command that cites it.
    cites: dict[str, list[tuple[Path, int, int]]] = field(default_factory=dict)
    _seen: set[Path] = field(default_factory=set)

    @classmethod
    def read(cls, path: Path, note: Callable[[str], None]) -> "Manuscript":
        manuscript, waiting = cls(path, note), [path]
        for file in waiting:
            if file.resolve() not in manuscript._seen:
                waiting += manuscript._add(file)
        return manuscript

    def _add(self, path: Path) -> list[Path]:
        """Read one file, and return those that it includes."""
        self._seen.add(path.resolve())
        if len(self._seen) > MAX_FILES:
            raise InputError(f"{self.root}: includes more than the limit of {MAX_FILES} files")
        text = self.texts[path] = without_comments(read_text(path))
        for found in _CITE.finditer(text):
            for key in ",".join(re.findall(r"\{(.*?)\}", found[1], re.DOTALL)).split(","):
                self.cites.setdefault(key.strip("% \t\n"), []).append((path, *found.span()))
        for found in _BIBLIOGRAPHY.finditer(text):
            for name in found[1].split(","):
                self._add_bibliography(path, name)
        included = []
        for found in _INCLUDE.finditer(text):
            name = found["braced"] or found["bare"] or f"{found['folder'] or '.'}/{found['inside']}"
            place = f"{path}:{text.count(chr(10), 0, found.start()) + 1}"
            if file := self._locate(path, name, ".tex"):
                included.append(file)
            elif re.search(r"[\\#|]", name):
                self.note(f"{place}: did not follow {found[0]}, whose name is computed")
            elif Path(name).stem not in _STANDARD_INPUTS:
                raise InputError(f"{place}: cannot find {name!r}, so its citations go unchecked")
        return included

    def _add_bibliography(self, path: Path, name: str) -> None:
        typeset = self.root.with_suffix(".bbl")
        if file := self._locate(path, name, ".bib") or (typeset if typeset.is_file() else None):
            self.bibliographies[file] = read_text(file)
        else:
            self.note(f"{path}: cannot find the bibliography {name.strip()!r}, nor {typeset.name}")

    def _locate(self, including: Path, name: str, suffix: str) -> Path | None:
        name = name.strip('% \t\n"')
        folders = self.root.parent, including.parent
        candidates = (folder / (name + end) for folder in folders for end in (suffix, ""))
        return next((candidate for candidate in candidates if os.path.isfile(candidate)), None)
