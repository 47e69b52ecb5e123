"""What rests on what, from what the audit read off Lean's environment.

The claims stand in one column with their arrows in the margin. So the drawing fits a phone, and no
arrow can pass behind a claim.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from attnproof.ledger.entries import Claim
from attnproof.ledger.library import Library


class Edge(NamedTuple):
    start: str
    end: str
    #: `uses` if a proof uses the other claim's theorem. `instead` leads from a refuted claim.
    kind: Literal["uses", "instead"]


@dataclass(frozen=True)
class Graph:
    claims: list[str]
    edges: list[Edge]


def edges_of(library: Library) -> list[Edge]:
    """Between all listed claims."""
    lock, claims = library.lock, library.ledger.listed()
    # A theorem that a refutation shares with a proved claim belongs to the proved one.
    refuted_first = sorted(claims, key=lambda claim: lock.claims[claim.id].status != "refuted")
    owners = {theorem: claim.id for claim in refuted_first for theorem in claim.theorems}
    edges = []
    for claim in claims:
        lemmas = (used for name in claim.theorems for used in lock.declarations[name].builds_on)
        used = {owners[name] for name in lemmas if name in owners and name not in claim.theorems}
        edges += [Edge(claim.id, other, "uses") for other in sorted(used - set(claim.instead))]
        edges += [Edge(claim.id, other, "instead") for other in claim.instead]
    return edges


def graph_around(claims: Iterable[Claim], edges: Iterable[Edge]) -> Graph:
    """The edges that touch these claims. A claim that has none is left out."""
    names = {claim.id for claim in claims}
    kept = [edge for edge in edges if names & {edge.start, edge.end}]
    # Listed so that joined claims stand near each other, which keeps the arrows short.
    order: list[str] = []

    def visit(name: str) -> None:
        if name not in order:
            order.append(name)
            for edge in kept:
                if name in (edge.start, edge.end):
                    visit(edge.end if edge.start == name else edge.start)

    for edge in kept:
        visit(edge.start)
    return Graph(order, kept)
