"""Dependency graphs, from what the audit read off Lean's environment, laid out in columns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from attnproof.ledger.entries import Claim
from attnproof.ledger.library import Library

_ROW, _GAP, _LETTER = 28, 70, 7.3


@dataclass
class Node:
    label: str
    kind: str
    link: str = ""
    x: float = 0
    y: float = 0

    @property
    def width(self) -> float:
        return round(len(self.label) * _LETTER + 14)


@dataclass(frozen=True)
class Graph:
    nodes: dict[str, Node]
    #: From what depends to what it depends on, which lies further right.
    edges: list[tuple[str, str]]
    width: float
    height: float


def claim_graph(library: Library, claim: Claim) -> Graph:
    """The claim's theorems, and the definitions under them."""
    pin = library.lock.claims[claim.id]
    nodes = {
        name: Node(
            name.removeprefix("AttnProof.").split(".", 1)[-1],
            pin.status if name in pin.theorems else "definition",
            f"#{name}",
        )
        for name in pin.theorems + pin.definitions
    }
    uses = {name: [u for u in library.lock.declarations[name].uses if u in nodes] for name in nodes}
    return _laid_out(nodes, uses)


def paper_graph(library: Library, paper: str) -> Graph:
    """The claims, the claims that their proofs use, and the files that their statements read."""
    lock, nodes, uses = library.lock, dict[str, Node](), {}
    owners = {theorem: name for name, pin in lock.claims.items() for theorem in pin.theorems}
    for claim in library.ledger.of_paper(paper):
        pin = lock.claims[claim.id]
        if not pin.theorems:
            continue
        used = {owners.get(t) for name in pin.theorems for t in lock.declarations[name].builds_on}
        claims = [claim.id, *sorted(name for name in used if name and name != claim.id)]
        files = sorted({lock.declarations[name].file for name in pin.definitions})
        files = [file for file in files if "/Foundation/" not in file]
        nodes |= {c: Node(c, lock.claims[c].status, f"claims/{c}.html") for c in claims}
        nodes |= {f: Node(f.split("/", 2)[2].removesuffix(".lean"), "definition") for f in files}
        uses[claim.id] = claims[1:] + files
    return _laid_out(nodes, uses, last="definition")


def _laid_out(nodes: dict[str, Node], uses: Mapping[str, Sequence[str]], last: str = "") -> Graph:
    """Each node stands right of all that use it, and those of the kind `last` in one column."""
    edges = _without_cycles(nodes, uses)
    column = dict.fromkeys(nodes, 0)
    while late := [(a, b) for a, b in edges if column[b] <= column[a]]:
        for a, b in late:
            column[b] = max(column[b], column[a] + 1)
    final = max(column.values(), default=0)
    column |= {name: final for name, node in nodes.items() if node.kind == last}
    x, height = 2.0, 0.0
    for depth in range(final + 1):
        names = [name for name in nodes if column[name] == depth]
        pull = {name: fmean([nodes[a].y for a, b in edges if b == name] or [0]) for name in names}
        for row, name in enumerate(sorted(names, key=pull.__getitem__)):
            nodes[name].x, nodes[name].y = x, _ROW * (row + 0.5)
        x += max((nodes[name].width for name in names), default=0) + _GAP
        height = max(height, _ROW * len(names))
    return Graph(nodes, edges if last else _direct(edges), x - _GAP + 2, height)


def _without_cycles(
    nodes: Mapping[str, Node], uses: Mapping[str, Sequence[str]]
) -> list[tuple[str, str]]:
    """Two claims may each use a theorem of the other. The later edge is left out."""
    edges: list[tuple[str, str]] = []
    for name in nodes:
        edges += [(name, used) for used in uses.get(name, ()) if name not in _below(used, edges)]
    return edges


def _below(start: str, edges: Sequence[tuple[str, str]]) -> list[str]:
    found = [start]
    for name in found:
        found += [b for a, b in edges if a == name and b not in found]
    return found


def _direct(edges: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """Without the edges that a longer path implies."""
    under = {name: set(_below(name, edges)[1:]) for _, name in edges}
    return [(a, b) for a, b in edges if not any(b in under[c] for d, c in edges if d == a)]
