"""A project's own mistakes, and replies from the papers' authors."""

from pathlib import Path
from typing import Any, Literal

from attnproof.errors import InputError, unknown
from attnproof.ledger.entries import Ledger, Text
from attnproof.ledger.schema import Entry, read_entry, read_toml

KINDS = ("withdrawn", "mistake", "reply")


class Erratum(Entry, frozen=True):
    #: `withdrawn` makes citations of `fingerprint` fail. The other kinds only inform.
    kind: str
    claim: Text
    date: Text
    text: Text
    fingerprint: str = ""
    #: The claim to cite instead of a withdrawn statement.
    replacement: str = ""
    #: Who replied.
    author: str = ""

    def __str__(self) -> str:
        by = f" by {self.author}" if self.author else ""
        instead = f" Cite {self.replacement} as it now stands." if self.replacement else ""
        return f"{self.kind}{by}, {self.date}: {self.text}{instead}"


class _File(Entry, frozen=True):
    version: Literal[1]
    erratum: tuple[dict[str, Any], ...] = ()


def read_errata(path: Path, ledger: Ledger) -> list[Erratum]:
    if not path.exists():
        return []
    errata = []
    for number, table in enumerate(read_entry(_File, read_toml(path), str(path)).erratum, 1):
        place = f"{path}: erratum {number}"
        erratum = read_entry(Erratum, table | {"date": str(table.get("date", ""))}, place)
        if erratum.kind not in KINDS:
            raise InputError(f"{place}: {unknown('kind', erratum.kind, KINDS)}")
        for name in filter(None, (erratum.claim, erratum.replacement)):
            if name not in ledger.claims:
                raise InputError(f"{place}: {unknown('claim', name, ledger.claims)}")
        if erratum.kind == "withdrawn" and len(erratum.fingerprint) != 64:
            raise InputError(f"{place}: a withdrawal needs the whole fingerprint, from the lock")
        errata.append(erratum)
    return errata
