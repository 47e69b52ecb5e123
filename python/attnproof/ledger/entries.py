"""The ledger as written: one TOML file a paper. It holds no status."""

import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import MISSING, dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from attnproof import PAPERS
from attnproof.errors import InputError, unknown
from attnproof.files import read_text

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

VERSION = 1
SOURCES = ("abstract", "summary", "code")
RELATIONS = ("as published", "narrowed", "repaired", "our reading", "ours")


@dataclass(frozen=True)
class Paper:
    name: str
    title: str
    authors: tuple[str, ...]
    arxiv: str


@dataclass(frozen=True)
class Check:
    """Runs Python code and has Lean check what it exports."""

    name: str
    summary: str
    #: `module:function`, which yields pairs of a label and a certificate.
    export: str
    #: The theorem that says what acceptance means.
    soundness: str


@dataclass(frozen=True)
class Claim:
    id: str
    statement: str
    source: str
    relation: str
    does_not_show: str
    theorems: tuple[str, ...] = ()
    #: A Lean `Prop` that words the claim, if the theorems may prove or refute it.
    proposition: str = ""
    #: For a refuted claim, the true ones nearest to it.
    instead: tuple[str, ...] = ()
    checks: tuple[str, ...] = ()
    #: `module:name` of an `Experiment`.
    experiment: str = ""
    #: `module:name` of the Python that implements it.
    code: tuple[str, ...] = ()
    #: What an open claim lacks.
    missing: str = ""

    @property
    def paper(self) -> str:
        return self.id.partition(".")[0]


@dataclass(frozen=True)
class Ledger:
    papers: dict[str, Paper]
    claims: dict[str, Claim]
    checks: dict[str, Check]

    def claim(self, claim_id: str) -> Claim:
        if claim_id not in self.claims:
            raise InputError(unknown("claim", claim_id, self.claims))
        return self.claims[claim_id]

    def of_paper(self, paper: str) -> list[Claim]:
        if paper not in self.papers:
            raise InputError(unknown("paper", paper, self.papers))
        return [claim for claim in self.claims.values() if claim.paper == paper]

    def select(self, names: Iterable[str]) -> list[Claim]:
        """The claims named by id or by paper, in the ledger's order. No name selects all."""
        wanted = list(names)
        for name in wanted:
            if name not in self.papers and name not in self.claims:
                raise InputError(unknown("claim or paper", name, [*self.papers, *self.claims]))
        return [c for c in self.claims.values() if not wanted or {c.id, c.paper} & set(wanted)]


Entry = TypeVar("Entry", bound="DataclassInstance")


def load_ledger(folder: Path) -> Ledger:
    ledger = Ledger({}, {}, {})
    rank = {name: position for position, name in enumerate(PAPERS)}
    for path in sorted(folder.glob("*.toml"), key=lambda p: (rank.get(p.stem, len(rank)), p.stem)):
        _add_paper(ledger, path)
    if not ledger.claims:
        raise InputError(f"{folder}: no claims found")
    for claim in ledger.claims.values():
        _check_claim(ledger, claim, f"{folder / claim.paper}.toml: claim {claim.id}")
    return ledger


def _add_paper(ledger: Ledger, path: Path) -> None:
    try:
        document = tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path}: {error}") from None
    if document.get("version") != VERSION:
        raise InputError(f"{path}: needs `version = {VERSION}`")
    for key in document.keys() - {"version", "paper", "check", "claim"}:
        raise InputError(f"{path}: {unknown('table', key, ['paper', 'check', 'claim'])}")
    paper = {**document.get("paper", {}), "name": path.stem}
    ledger.papers[path.stem] = read_entry(Paper, paper, f"{path}: [paper]")
    for table in document.get("check", []):
        check = read_entry(Check, table, f"{path}: check {table.get('name')}")
        ledger.checks[check.name] = check
    for table in document.get("claim", []):
        claim = read_entry(Claim, table, f"{path}: claim {table.get('id')}")
        if claim.paper != path.stem or claim.id in ledger.claims:
            raise InputError(f"{path}: the id {claim.id} is repeated or not of this paper")
        ledger.claims[claim.id] = claim


def read_entry(kind: type[Entry], table: Mapping[str, Any], place: str) -> Entry:
    known = {field.name: field for field in fields(kind)}
    values: dict[str, Any] = {}
    for key, value in table.items():
        if key not in known:
            hint = "a status is computed, never typed" if key == "status" else None
            raise InputError(f"{place}: {hint or unknown('key', key, known)}")
        if known[key].type is str and isinstance(value, str):
            values[key] = " ".join(value.split())
        elif known[key].type is not str and isinstance(value, list):
            values[key] = tuple(map(str, value))
        else:
            raise InputError(f"{place}: `{key}` has the wrong type")
    for name, field in known.items():
        if field.default is MISSING and not values.get(name):
            raise InputError(f"{place}: `{name}` is missing")
    return kind(**values)


def _check_claim(ledger: Ledger, claim: Claim, place: str) -> None:
    for what, names, known in (
        ("source", [claim.source], SOURCES),
        ("relation", [claim.relation], RELATIONS),
        ("check", claim.checks, tuple(ledger.checks)),
        ("claim", claim.instead, tuple(ledger.claims)),
    ):
        for name in names:
            if name not in known:
                raise InputError(f"{place}: {unknown(what, name, known)}")
    if claim.theorems and claim.experiment:
        raise InputError(f"{place}: has both theorems and an experiment; make it two claims")
    if not (claim.theorems or claim.experiment or claim.missing):
        raise InputError(f"{place}: needs `theorems`, an `experiment`, or what is `missing`")
