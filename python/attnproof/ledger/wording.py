"""Our words for a verdict, with what each means, as the terminal and the site give them."""

from collections import Counter
from collections.abc import Iterable

from attnproof.ledger.entries import SOURCES, Claim, Paper
from attnproof.ledger.lock import Pin

STATUSES = {
    "proved": "Lean accepts a proof of the statement.",
    "refuted": "Lean accepts a proof that the statement is false.",
    "measured": "We ran an experiment. Its outcome says what came of it.",
    "open": "Not settled. The claim says what is missing.",
}
OUTCOMES = {
    "agrees": "Our figures meet every criterion.",
    "partly": "Our figures meet some of the criteria.",
    "disagrees": "Our figures meet none, in a run that was fit to tell.",
    "inconclusive": "Our run is too unlike the paper's to tell.",
    "ours": "The source gives no figure or prediction to compare with.",
}
RELATIONS = {
    "as published": "The statement is the paper's.",
    "narrowed": "It is a special case or a part of the paper's.",
    "repaired": "It is the paper's idea, with the changes that make it true.",
    "our reading": "It is one precise meaning of a sentence that allows several.",
    "ours": "It is not in the paper.",
}


def status_of(pin: Pin) -> str:
    """The status, with the outcome if there is one."""
    return f"{pin.status}, {pin.outcome}" if pin.outcome else pin.status


def verdict_of(pin: Pin) -> str:
    """Status, outcome and relation, which travel together."""
    return f"{status_of(pin)} ({pin.relation})"


def tally(pins: Iterable[Pin | None]) -> str:
    """Such as `2 proved, 3 measured (2 agrees, 1 partly)`. None counts as stale."""
    pins = list(pins)
    statuses = Counter[str](pin.status if pin else "stale" for pin in pins)
    outcomes = Counter[str | None](pin.outcome for pin in pins if pin)
    parts = {word: f"{statuses[word]} {word}" for word in (*STATUSES, "stale") if statuses[word]}
    if known := ", ".join(f"{outcomes[word]} {word}" for word in OUTCOMES if outcomes[word]):
        parts["measured"] += f" ({known})"
    return ", ".join(parts.values()) or "none"


def paper_tally(pins: Iterable[Pin | None]) -> str:
    """Keeps a paper's own claims apart from those that we add, so neither flatters the other."""
    pins = list(pins)
    added: list[Pin | None] = [pin for pin in pins if pin and pin.relation == "ours"]
    theirs = [pin for pin in pins if not pin or pin.relation != "ours"]
    parts = [("From the paper", theirs), ("Our own", added)]
    return " ".join(f"{whose}: {tally(part)}." for whose, part in parts if part)


def place_of(claim: Claim, paper: Paper) -> str:
    """Where the claim stands, and in which version of the paper."""
    return f"{claim.where} ({paper.version})" if claim.where and paper.version else claim.where


def sources_of(claims: Iterable[Claim]) -> str:
    """All that these claims are known from."""
    return " and ".join(dict.fromkeys(SOURCES[claim.source] for claim in claims if claim.source))
