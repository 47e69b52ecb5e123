"""Our own mistakes, and replies from the papers' authors."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

from attnproof.errors import InputError, unknown
from attnproof.files import read_text
from attnproof.ledger.entries import Ledger, read_entry

VERSION = 1
KINDS = ("withdrawn", "mistake", "reply")


@dataclass(frozen=True)
class Erratum:
    #: `withdrawn` makes citations of `fingerprint` fail. The other kinds only inform.
    kind: str
    claim: str
    date: str
    text: str
    fingerprint: str = ""
    #: The claim to cite instead of a withdrawn statement.
    replacement: str = ""
    #: Who replied.
    author: str = ""

    def __str__(self) -> str:
        by = f" by {self.author}" * bool(self.author)
        instead = f" Cite {self.replacement} as it now stands." * bool(self.replacement)
        return f"{self.kind}{by}, {self.date}: {self.text}{instead}"


def read_errata(path: Path, ledger: Ledger) -> list[Erratum]:
    if not path.exists():
        return []
    try:
        document = tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path}: {error}") from None
    if document.get("version") != VERSION or document.keys() - {"version", "erratum"}:
        raise InputError(f"{path}: needs `version = {VERSION}`, and then only [[erratum]] tables")
    errata = []
    for number, table in enumerate(document.get("erratum", []), 1):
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
