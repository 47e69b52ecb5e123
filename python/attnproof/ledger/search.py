"""Finding claims by their words. The site's script folds a query in the same way."""

import re
import unicodedata

from attnproof.ledger.entries import Claim, Paper
from attnproof.ledger.lock import Pin


def folded(text: str) -> str:
    """Lower case, with no accents, and a space for each dash, quotation mark and the like."""
    letters = unicodedata.normalize("NFKD", text).lower().replace("ı", "i")
    unaccented = "".join(c for c in letters if unicodedata.category(c)[0] != "M")
    return " ".join(re.findall(r"[^\W_]+", unaccented))


def searchable(claim: Claim, paper: Paper, pin: Pin | None) -> str:
    verdict = [pin.status, pin.outcome or ""] if pin else []
    words = [claim.id, claim.statement, claim.counterexample, claim.does_not_show, claim.where]
    known_by = [paper.title, *paper.authors, paper.arxiv, *claim.theorems]
    return folded(" ".join([*words, *verdict, claim.relation, *known_by]))


def matches(query: str, text: str) -> bool:
    return all(word in text for word in folded(query).split())
