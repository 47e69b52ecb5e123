"""The entries of `.bib` files and of typeset bibliographies, with the tokens in each."""

import bisect
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from pybtex.database.input.bibtex import LowLevelParser, month_names
from pybtex.scanner import PybtexSyntaxError

from attnproof.core.citations.found import Text
from attnproof.core.citations.latex import cite_commands
from attnproof.core.citations.tokens import Token
from attnproof.errors import InputError
from attnproof.files import MAX_INPUT_BYTES

# Through these fields an entry inherits from others, or brings them into the bibliography.
_LINKS = ("crossref", "xref", "xdata", "entryset", "related")
# biblatex's way to borrow one field: xdata=KEY-FIELD, or xdata=KEY-FIELD-INDEX.
_BORROWED = re.compile(r"xdata=(\S+?)-[a-zA-Z]+(?:-\d+)?(?![\w-])")
_ITEM = re.compile(r"\\(?:bibitem\s*(?:\[.*?\])?|entry)\s*%?\s*\{(.*?)\}", re.DOTALL)


def folded(key: str) -> str:
    """BibTeX ignores a key's letter case, and biber its Unicode form."""
    return unicodedata.normalize("NFC", key.strip()).casefold()


@dataclass(eq=False)
class Entry:
    """An entry, or some other part of a bibliography that can hold a token."""

    #: Such as `the entry doe2026`, or `the string journal`.
    title: str
    text: Text
    start: int
    #: Its key, and then its aliases.
    keys: list[str] = field(default_factory=list)
    #: Each with its position in the text.
    tokens: dict[Token, int] = field(default_factory=dict)
    #: The keys of the entries that it inherits from or cites.
    links: list[str] = field(default_factory=list)
    #: The names of the strings that it uses and that nothing defines.
    undefined: list[str] = field(default_factory=list)
    #: True if it may be printed whatever is cited.
    always: bool = False


@dataclass
class Bibliography:
    entries: list[Entry] = field(default_factory=list)
    #: For each entry that could not be read to its end, the place and the cause.
    damage: list[str] = field(default_factory=list)
    _by_key: dict[str, list[Entry]] = field(default_factory=dict)
    # A string holds for all later files, as in BibTeX.
    _strings: dict[str, tuple[str, Entry]] = field(default_factory=dict)

    def named(self, key: str) -> list[Entry]:
        """All that a key may mean, since BibTeX and biber choose differently among duplicates."""
        return self._by_key.get(folded(key), [])

    def reached(self, entries: Iterable[Entry]) -> list[Entry]:
        """These, and all that they inherit from or cite."""
        found = list(dict.fromkeys(entries))
        seen = set(found)
        for entry in found:
            for linked in (other for key in entry.links for other in self.named(key)):
                if linked not in seen:
                    seen.add(linked)
                    found.append(linked)
        return found

    def add_typeset(self, text: Text) -> None:
        """A `.bbl` file, or any text with `\\bibitem`s. All of it is printed."""
        items = list(_ITEM.finditer(text.content))
        starts = [item.start() for item in items]
        entries = [Entry("the text before the first entry", text, 0, always=True)]
        entries += [Entry(f"the entry {i[1]}", text, i.start(), [i[1]], always=True) for i in items]
        for token, start, _ in text.scheme.find_tokens(text.content):
            entries[bisect.bisect(starts, start)].tokens.setdefault(token, start)
        for entry in entries:
            self._add(entry)

    def add_database(self, text: Text) -> None:
        """A `.bib` file."""
        parser, read_up_to = _Parser(text, self._strings), 0
        for kind, parts in parser:
            self._add_comment(text, read_up_to, parser.command_start)
            start, read_up_to = int(parser.command_start), int(parser.pos)
            entry, values = self._entry(kind.lower(), parts, text, start)
            entry.undefined = parser.undefined
            tokens = [token for value in values for token, _, _ in text.scheme.find_tokens(value)]
            written = _tokens_between(text, start, read_up_to) if tokens or parser.error else {}
            entry.tokens = {token: written.get(token, start) for token in tokens}
            if parser.error:
                entry.tokens |= written
                self.damage.append(f"{text.place(start)}: {entry.title} has a {parser.error}")
            else:
                # A string may hold only the start of a token. The whole one is now the entry's.
                for definition in parser.used:
                    definition.tokens = {}
            self._add(entry)
        self._add_comment(text, read_up_to, len(text.content))

    def _entry(self, kind: str, parts: Any, text: Text, start: int) -> tuple[Entry, list[str]]:
        """One `@` command as the parser gives it, and its values with their strings filled in."""
        if kind == "preamble":
            return Entry("the preamble", text, start, always=True), ["".join(parts[0])]
        name = parts[0] or "with no name"
        if kind == "string":
            entry, value = Entry(f"the string {name}", text, start), "".join(parts[1])
            self._strings[name.lower()] = value, entry
            return entry, [value]
        entry = Entry(f"the entry {name}", text, start, [name])
        fields = [(title.lower(), "".join(pieces)) for title, pieces in parts[1]]
        for title, value in fields:
            if title == "ids":
                entry.keys += value.split(",")
            if title in _LINKS:
                entry.links += value.split(",")
            entry.links += _BORROWED.findall(value)
            entry.links += [key for key, _, _ in cite_commands(value)]
        return entry, [value for _, value in fields]

    def _add_comment(self, text: Text, start: int, end: int) -> None:
        if tokens := _tokens_between(text, start, end):
            self._add(Entry("a comment", text, start, tokens=tokens))

    def _add(self, entry: Entry) -> None:
        self.entries.append(entry)
        for key in entry.keys:
            self._by_key.setdefault(folded(key), []).append(entry)


def _tokens_between(text: Text, start: int, end: int) -> dict[Token, int]:
    return {token: start + at for token, at, _ in text.scheme.find_tokens(text.content[start:end])}


class _Parser(LowLevelParser):  # type: ignore[misc]
    """pybtex's parser, which goes on after an error as BibTeX does. `error`, and the strings that
    are `used` and `undefined`, are those of the command that it gave last."""

    def __init__(self, source: Text, strings: dict[str, tuple[str, Entry]]) -> None:
        super().__init__(source.content, macros={})
        self.source, self.strings, self.expanded = source, strings, 0
        self.error = ""
        self.undefined: list[str] = []
        self.used: list[Entry] = []

    def parse_command(self) -> object:
        self.error, self.undefined, self.used = "", [], []
        return super().parse_command()

    def handle_error(self, error: PybtexSyntaxError) -> None:
        self.error = str(error)

    def substitute_macro(self, name: str) -> str:
        if name.lower() not in self.strings:
            if name.lower() not in month_names:
                self.undefined.append(name)
            return ""
        value, definition = self.strings[name.lower()]
        self.used.append(definition)
        # Strings that double each other would otherwise fill the memory.
        self.expanded += len(value)
        if self.expanded > MAX_INPUT_BYTES:
            raise InputError(
                f"{self.source.place(self.pos)}: the strings expand past the limit of "
                f"{MAX_INPUT_BYTES // 2**20} MiB"
            )
        return value
