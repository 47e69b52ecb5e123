"""Dependency graphs, from what the audit read off Lean's environment."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from attnproof.layout import Layout, lay_out
from attnproof.ledger.entries import Claim
from attnproof.ledger.library import Library

_HEIGHT, _LETTER = 22, 7.3


@dataclass(frozen=True)
class Node:
    label: str
    kind: str
    link: str = ""

    @property
    def width(self) -> float:
        return round(len(self.label) * _LETTER + 14)


@dataclass(frozen=True)
class Graph:
    nodes: dict[str, Node]
    #: Its routes run rightwards, from what depends to what it depends on.
    layout: Layout


def claim_graph(library: Library, claim: Claim) -> Graph:
    """The claim's theorems, and the definitions under them."""
    pin = library.lock.claims[claim.id]
    nodes = {
        name: Node(
            _short(name, library.project.settings.namespace),
            pin.status if name in pin.theorems else "definition",
            f"#{name}",
        )
        for name in pin.theorems + pin.definitions
    }
    uses = {name: [u for u in library.lock.declarations[name].uses if u in nodes] for name in nodes}
    return _laid_out(nodes, _direct(_without_cycles(nodes, uses)))


def paper_graph(library: Library, paper: str) -> Graph:
    """The claims, the claims that their proofs use, and the files that their statements read."""
    lock, nodes, uses = library.lock, dict[str, Node](), {}
    owners = {theorem: name for name, pin in lock.claims.items() for theorem in pin.theorems}
    shared = _files(library, [c for c in library.ledger.claims.values() if c.paper != paper])
    for claim in library.ledger.of_paper(paper):
        pin = lock.claims[claim.id]
        if not pin.theorems:
            continue
        used = {owners.get(t) for name in pin.theorems for t in lock.declarations[name].builds_on}
        claims = [claim.id, *sorted(name for name in used if name and name != claim.id)]
        files = sorted(_files(library, [claim]) - shared)
        nodes |= {c: Node(c, lock.claims[c].status, f"claims/{c}.html") for c in claims}
        nodes |= {
            f: Node("/".join(f.removesuffix(".lean").split("/")[-2:]), "definition") for f in files
        }
        uses[claim.id] = claims[1:] + files
    return _laid_out(nodes, [(name, used) for name in uses for used in uses[name]])


def _short(name: str, namespace: str) -> str:
    """Without the project's namespace, and the paper's inside it."""
    return name.removeprefix(f"{namespace}.").split(".", 1)[-1] if namespace else name


def _files(library: Library, claims: Sequence[Claim]) -> set[str]:
    """Where the definitions under these claims are."""
    lock = library.lock
    names = (name for claim in claims for name in lock.claims[claim.id].definitions)
    return {lock.declarations[name].file for name in names}


def _laid_out(nodes: dict[str, Node], edges: list[tuple[str, str]]) -> Graph:
    sizes = {name: (node.width, _HEIGHT) for name, node in nodes.items()}
    return Graph(nodes, lay_out(sizes, edges, rightwards=True))


def _without_cycles(
    nodes: Mapping[str, Node], uses: Mapping[str, Sequence[str]]
) -> list[tuple[str, str]]:
    """Two definitions may each use the other. The later edge is left out."""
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
