"""A LaTeX manuscript: the files that it includes, the keys that it cites, its bibliographies."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from attnproof.core.citations.found import Text, Warn
from attnproof.core.citations.tokens import Scheme
from attnproof.errors import InputError
from attnproof.files import read_text

MAX_FILES = 500

_COMMENT = re.compile(
    r"\\begin\{([vV]erbatim\*?|lstlisting|minted|alltt|filecontents\*?)\}.*?\\end\{\1\}"
    r"|\\(?:verb\*?|lstinline)([^\w\s{[])[^\n]*?\2|\\(?:url|href)\{[^}]*\}|\\[%\\]"
    r"|(?P<line>%[^\n]*)|(?P<block>\\begin\{comment\}.*?\\end\{comment\})",
    re.DOTALL,
)
_INCLUDE = re.compile(
    r"\\(?:sub)?(?:import|inputfrom|includefrom)\*?\s*\{(?P<folder>[^{}]*)\}\s*\{(?P<inside>[^{}]*)\}"
    r"|\\(?:input|include|subfile|subfileinclude|includestandalone|(?P<optional>InputIfFileExists))"
    r"(?:\[[^\]]*\])?(?:[%\s]*\{(?P<braced>[^{}]*)\}|[ \t]+(?P<bare>[^\s{}%]+))"
)
_PACKAGE = re.compile(
    r"\\(?:usepackage|RequirePackage|(?P<class>documentclass|LoadClass))"
    r"\s*(?:\[[^\]]*\])?\s*\{(?P<names>[^{}]*)\}"
)
_BIBLIOGRAPHY = re.compile(
    r"\\(?:(?:no)?bibliography(?!style|page|font)[a-zA-Z]*|add(?:bibresource|globalbib|sectionbib)"
    r"|defaultbibliography)[%\s]*(?:\[[^\]]*\])?\s*\{([^{}]*)\}|\\putbib\s*\[([^\]]*)\]"
)
_EMBEDDED = re.compile(
    r"\\begin\{(filecontents\*?)\}\s*(?:\[[^\]]*\])?\s*\{(?P<name>[^{}]*\.bib)\}"
    r"(?P<content>.*?)\\end\{\1\}",
    re.DOTALL,
)
_CITE = re.compile(
    r"\\(?!Declare|AtEvery|AtNext|newcites|(?:set)?cite(?:style|text|authoryear|name))"
    r"[a-zA-Z]*[cC]ite[a-zA-Z]*\*?((?:[%\s]*\[[^\]]*\]|\s*\([^)]*\)|(?:%\s*|\s)?\{[^{}]*\})+)"
)
_NOTES = re.compile(r"\[[^\]]*\]|\([^)]*\)|(?P<keys>\{[^{}]*\})")
_ARGUMENT = re.compile(r"(?<=[{,])[%\s]*([^\s{},%]+)[%\s]*(?=[,}])")
_COMPUTED = re.compile(r"[\\#|]")
# These come with TeX itself.
_STANDARD_INPUTS = ("glyphtounicode", "epsf", "xy", "xypic", "pdfcolor", "supp-pdf")


def without_comments(text: Text, warn: Warn) -> Text:
    """Lines keep their numbers. A `%` stays, since it joins its line to the next."""

    def kept(found: re.Match[str]) -> str:
        if not (found["line"] or found["block"]):
            return found[0]
        for token, start, _ in text.scheme.find_tokens(found[0]):
            warn(f"{text.place(found.start() + start)}: {token} is in a comment, so not checked")
        return "%" if found["line"] else _blank(found[0])

    return replace(text, content=_COMMENT.sub(kept, text.content))


def _blank(text: str) -> str:
    return "\n" * text.count("\n")


def cite_commands(text: str) -> Iterator[tuple[str, int, int]]:
    """Each key of each citing command, with where the command starts and ends."""
    for found in _CITE.finditer(text):
        for argument in filter(None, _NOTES.findall(found[1])):
            keys = (key.strip("% \t\n") for key in argument[1:-1].split(","))
            yield from ((key, *found.span()) for key in keys if key)


@dataclass(frozen=True)
class Mention:
    key: str
    text: Text
    start: int
    end: int

    @property
    def place(self) -> str:
        return self.text.place(self.start)

    @property
    def sentence(self) -> str:
        return self.text.sentence(self.start, self.end)

    @property
    def is_computed(self) -> bool:
        return bool(_COMPUTED.search(self.key))


@dataclass
class Manuscript:
    root: Path
    scheme: Scheme
    encoding: str | None
    warn: Warn
    #: Without their comments.
    texts: list[Text] = field(default_factory=list)
    #: The `.bib` files, in the order named.
    databases: list[Text] = field(default_factory=list)
    #: The `.bbl` file, if there is one.
    typeset: Text | None = None
    #: For each bibliography that is named and not found, a sentence that says so.
    missing: list[str] = field(default_factory=list)
    cites: list[Mention] = field(default_factory=list)
    #: Every word that stands as an argument, since any macro may cite it.
    arguments: list[Mention] = field(default_factory=list)
    #: False if a file could not be followed.
    whole: bool = True
    _seen: set[Path] = field(default_factory=set)
    _named: list[tuple[Path, Mention]] = field(default_factory=list)
    _embedded: set[str] = field(default_factory=set)

    @classmethod
    def read(cls, path: Path, text: Text, encoding: str | None, warn: Warn) -> "Manuscript":
        """`text` is that of the main file, at `path`."""
        manuscript = cls(path, text.scheme, encoding, warn)
        manuscript._is_new(path)
        waiting = manuscript._add(path, text)
        for file in waiting:
            if manuscript._is_new(file):
                waiting += manuscript._add(file, manuscript._read(file))
        for file, name in manuscript._named:
            manuscript._add_database(file, name)
        if os.path.isfile(typeset := path.with_suffix(".bbl")) and manuscript._is_new(typeset):
            manuscript.typeset = without_comments(manuscript._read(typeset), warn)
        return manuscript

    def _read(self, path: Path) -> Text:
        return Text(f"{path}:", read_text(path, encoding=self.encoding), self.scheme)

    def _is_new(self, path: Path) -> bool:
        known = len(self._seen)
        self._seen.add(path.resolve())
        if len(self._seen) > MAX_FILES:
            raise InputError(f"{self.root}: includes more than the limit of {MAX_FILES} files")
        return len(self._seen) > known

    def _add(self, path: Path, whole_text: Text) -> list[Path]:
        """Take in one file, and return those that it includes."""
        text = self._without_embedded(without_comments(whole_text, self.warn))
        self.texts.append(text)
        self.cites += [Mention(key, text, *span) for key, *span in cite_commands(text.content)]
        self.arguments += [Mention(a[1], text, *a.span()) for a in _ARGUMENT.finditer(text.content)]
        for found in _BIBLIOGRAPHY.finditer(text.content):
            names = (found[1] or found[2] or "").split(",")
            self._named += [(path, Mention(n, text, *found.span())) for n in names if n.strip()]
        included = [self._included(path, text, found) for found in _INCLUDE.finditer(text.content)]
        for found in _PACKAGE.finditer(text.content):
            suffix = ".cls" if found["class"] else ".sty"
            names = [self._file_name(name) + suffix for name in found["names"].split(",")]
            included += [self._locate(path, name, "") for name in names]
        return [file for file in included if file]

    def _without_embedded(self, text: Text) -> Text:
        """A `filecontents` environment may hold a `.bib` file."""

        def taken_out(found: re.Match[str]) -> str:
            above = _blank(text.content[: found.start("content")])
            self.databases.append(replace(text, content=above + found["content"]))
            self._embedded.add(self._file_name(found["name"]).removesuffix(".bib"))
            return _blank(found[0])

        return replace(text, content=_EMBEDDED.sub(taken_out, text.content))

    def _included(self, path: Path, text: Text, found: re.Match[str]) -> Path | None:
        name = found["braced"] or found["bare"] or f"{found['folder'] or '.'}/{found['inside']}"
        file, place = self._locate(path, name, ".tex"), text.place(found.start())
        # What a package includes is a part of TeX's own tree.
        if file or path.suffix in (".sty", ".cls") or Path(name).stem in _STANDARD_INPUTS:
            return file
        if _COMPUTED.search(name):
            self.whole = False
            self.warn(f"{place}: did not follow {found[0]}, whose name is computed")
        elif not found["optional"]:
            raise InputError(f"{place}: cannot find {name!r}, so its citations go unchecked")
        return None

    def _add_database(self, including: Path, named: Mention) -> None:
        name = self._file_name(named.key)
        if file := self._locate(including, name, ".bib"):
            if self._is_new(file):
                self.databases.append(self._read(file))
        elif name.removesuffix(".bib") not in self._embedded and "#" not in name:
            self.missing.append(f"{named.place}: cannot find the bibliography {name!r}")

    def _file_name(self, name: str) -> str:
        return re.sub(r"\\jobname\b ?", lambda _: self.root.stem, name).strip('% \t\n"')

    def _locate(self, including: Path, name: str, suffix: str) -> Path | None:
        name, folders = self._file_name(name), (self.root.parent, including.parent)
        candidates = (folder / (name + end) for folder in folders for end in (suffix, ""))
        return next((candidate for candidate in candidates if os.path.isfile(candidate)), None)
