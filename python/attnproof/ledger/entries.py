"""The ledger as written: one TOML file for each paper. It holds no status."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import quote

from msgspec import Meta

from attnproof.errors import InputError, unknown
from attnproof.ledger.schema import Entry, read_entry, read_toml

#: What a claim may be known from, and how to say so.
SOURCES = {
    "": "",
    "abstract": "its abstract",
    "summary": "a summary of it",
    "code": "its code",
    "notes": "second-hand notes on it",
    "paper": "its full text",
    "translation": "a machine translation of its full text",
}
RELATIONS = ("as published", "narrowed", "repaired", "our reading", "ours")

#: Ids stand in tokens, BibTeX keys and file names, none of which keeps letter case or `_` safe.
_ID = re.compile(r"[a-z0-9]+([.-][a-z0-9]+)*")
_ARXIV = re.compile(r"(?:[a-z-]+(?:\.[A-Z]{2})?/(\d\d)\d{5}|(\d\d)\d\d\.\d{4,5})(?:v\d+)?")

#: The form of each way to find a paper, and an example of it.
_ADDRESSES = {
    "arxiv": (_ARXIV, "2301.01234 or math/0211159"),
    "doi": (re.compile(r"10\.[\d.]+/\S+"), "10.1000/182"),
    "url": (re.compile(r"https?://\S+"), "https://example.org/paper"),
}

Text = Annotated[str, Meta(min_length=1)]


class Paper(Entry, frozen=True):
    #: By default, what its first claim's id has before the dot.
    name: str
    title: Text
    authors: Annotated[tuple[Text, ...], Meta(min_length=1)]
    arxiv: str = ""
    doi: str = ""
    url: str = ""
    #: The version of the paper that each claim's `where` points into, such as `v1`.
    version: str = ""
    #: What its claims add up to, in a few plain sentences.
    verdict: str = ""
    #: By default that of the arXiv id, if there is one.
    year: int | None = None
    #: Papers are listed by this, and then as `attnproof.toml` names them.
    order: int = 0
    #: The Python package with its `assets`, and perhaps its `commands` and `site`.
    package: str = ""
    #: What its commands are for, if it has any.
    commands: str = ""
    #: The Lake target that checks its certificates, and the module that holds its `main`.
    checker: str = ""
    checker_module: str = ""

    @property
    def published(self) -> int | None:
        if self.year or not (found := _ARXIV.fullmatch(self.arxiv)):
            return self.year
        year = int(found[1] or found[2])
        return year + (1900 if year > 90 else 2000)

    @property
    def links(self) -> dict[str, str]:
        """Each way to find the paper: its label, and its address."""
        known = [
            (self.arxiv, f"arXiv:{self.arxiv}", f"https://arxiv.org/abs/{self.arxiv}"),
            (self.doi, f"doi:{self.doi}", f"https://doi.org/{quote(self.doi)}"),
            (self.url, self.url, self.url),
        ]
        return {label: address for given, label, address in known if given}


class Check(Entry, frozen=True):
    """Runs Python code and has Lean check what it exports."""

    name: Text
    summary: Text
    #: `module:function`, which yields pairs of a label and a certificate.
    export: Text
    #: The theorem that says what acceptance means.
    soundness: Text
    #: Filled in from the file that it stands in.
    paper: str = ""


class Criterion(Entry, frozen=True):
    """What one figure of an experiment must be, to agree with the paper."""

    #: Its label in the record.
    figure: Text
    #: The label of a figure to subtract from it first, where the paper predicts a difference.
    minus: str = ""
    #: The published value, unless the prediction is qualitative.
    paper: float | None = None
    at_least: float | None = None
    at_most: float | None = None

    def allows(self, value: float) -> bool:
        too_low = self.at_least is not None and value < self.at_least
        return not too_low and (self.at_most is None or value <= self.at_most)


class Claim(Entry, frozen=True):
    id: str
    statement: Text
    relation: str
    does_not_show: Text
    #: The theorem, equation, table or section of the paper.
    where: str = ""
    #: What the claim is known from.
    source: str = ""
    theorems: tuple[str, ...] = ()
    #: A Lean `Prop` that words the claim, if the theorems may prove or refute it.
    proposition: str = ""
    #: For `our reading`, why that reading is the fairest.
    reading: str = ""
    #: For a refuted claim, what goes wrong, in two or three plain sentences.
    counterexample: str = ""
    #: Why the row has left the lists and the counts, if it has. Its citations still verify.
    retired: str = ""
    #: For a refuted claim, the true ones nearest to it. For a retired one, its successors.
    instead: tuple[str, ...] = ()
    checks: tuple[str, ...] = ()
    #: `module:name` of an `Experiment`.
    experiment: str = ""
    #: `module:name` of the Python that implements it.
    code: tuple[str, ...] = ()
    #: What the outcome is computed from. The first is the headline.
    criteria: tuple[Criterion, ...] = ()
    #: Why its experiment is too unlike the paper's to tell whether the claim holds, if it is.
    inconclusive: str = ""
    #: What an open claim lacks.
    missing: str = ""
    #: Filled in from the file that it stands in.
    paper: str = ""


class _File(Entry, frozen=True):
    version: Literal[1]
    paper: dict[str, Any]
    check: tuple[dict[str, Any], ...] = ()
    claim: tuple[dict[str, Any], ...] = ()


@dataclass(frozen=True)
class Ledger:
    papers: dict[str, Paper]
    claims: dict[str, Claim]
    checks: dict[str, Check]
    #: The file of each paper.
    files: dict[str, Path]

    def claim(self, claim_id: str) -> Claim:
        if claim_id not in self.claims:
            raise InputError(unknown("claim", claim_id, self.claims))
        return self.claims[claim_id]

    def listed(self, paper: str | None = None) -> list[Claim]:
        """The claims that are not retired, of one paper or of all."""
        claims = self.claims.values() if paper is None else self.of_paper(paper)
        return [claim for claim in claims if not claim.retired]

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
        papers = set(wanted) - self.claims.keys() if wanted else set(self.papers)
        return [c for c in self.claims.values() if c.id in wanted or c.paper in papers]


def load_ledger(paths: Iterable[Path]) -> Ledger:
    """The papers of these files. Raises `InputError`, naming the file and entry, for any fault."""
    ledger = Ledger({}, {}, {}, {})
    files = {path: read_entry(_File, read_toml(path), str(path)) for path in paths}
    papers = {path: _paper(path, file) for path, file in files.items()}
    for path in sorted(papers, key=lambda path: papers[path].order):
        _add_paper(ledger, path, papers[path], files[path])
    for claim in ledger.claims.values():
        _check_claim(ledger, claim, f"{ledger.files[claim.paper]}: claim {claim.id}")
    return ledger


def _paper(path: Path, file: _File) -> Paper:
    name = str(file.claim[0].get("id", "")).partition(".")[0] if file.claim else path.stem
    paper = read_entry(Paper, {"name": name} | file.paper, f"{path}: [paper]")
    for key, (form, example) in _ADDRESSES.items():
        if (given := getattr(paper, key)) and not form.fullmatch(given):
            raise InputError(
                f"{path}: [paper]: `{key}` is {given!r}, and must be like {example}. "
                "Leave it out if there is none."
            )
    if file.check and not (paper.checker and paper.checker_module):
        raise InputError(f"{path}: [paper]: a [[check]] needs `checker` and `checker_module` here")
    return paper


def _add_paper(ledger: Ledger, path: Path, paper: Paper, file: _File) -> None:
    if other := ledger.files.get(paper.name):
        raise InputError(f"{path}: its paper is called {paper.name!r}, as in {other}. Set `name`.")
    ledger.papers[paper.name], ledger.files[paper.name] = paper, path
    for table in file.check:
        place = f"{path}: check {table.get('name')}"
        check = read_entry(Check, table | {"paper": paper.name}, place)
        ledger.checks[check.name] = check
    # A token is matched without its hyphens, which typesetting adds and removes.
    taken = {other.replace("-", "") for other in ledger.claims}
    for table in file.claim:
        place = f"{path}: claim {table.get('id')}"
        claim = read_entry(Claim, table | {"paper": paper.name}, place)
        if (bare := claim.id.replace("-", "")) in taken:
            raise InputError(f"{path}: the id {claim.id} is repeated")
        taken.add(bare)
        ledger.claims[claim.id] = claim


def _check_claim(ledger: Ledger, claim: Claim, place: str) -> None:
    if not _ID.fullmatch(claim.id) or len(claim.id) > 80:
        raise InputError(f"{place}: an id is up to 80 of a-z and 0-9, with dots and hyphens inside")
    for what, names, known in (
        ("source", [claim.source], tuple(SOURCES)),
        ("relation", [claim.relation], RELATIONS),
        ("check", claim.checks, tuple(ledger.checks)),
        ("claim", claim.instead, tuple(ledger.claims)),
    ):
        for name in names:
            if name not in known:
                raise InputError(f"{place}: {unknown(what, name, filter(None, known))}")
    for criterion in claim.criteria:
        if criterion.at_least is None and criterion.at_most is None:
            raise InputError(f"{place}: {criterion.figure!r} needs `at_least` or `at_most`")
        if criterion.paper is not None and not criterion.allows(criterion.paper):
            raise InputError(f"{place}: the paper's own {criterion.figure!r} misses its criterion")
    if claim.criteria and not claim.experiment:
        raise InputError(f"{place}: has `criteria`, but no `experiment`")
    if not claim.retired and (gone := [n for n in claim.instead if ledger.claims[n].retired]):
        raise InputError(f"{place}: `instead` names {gone[0]}, which is retired")
    if claim.theorems and claim.experiment:
        raise InputError(f"{place}: has both theorems and an experiment; make it two claims")
    if not (claim.theorems or claim.experiment or claim.missing):
        raise InputError(f"{place}: needs `theorems`, an `experiment`, or what is `missing`")
