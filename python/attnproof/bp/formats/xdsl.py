"""GeNIe's XDSL, for table, deterministic and noisy-MAX nodes."""

import itertools
from fractions import Fraction

from attnproof.bp.formats import tables
from attnproof.bp.formats.builder import NetworkBuilder, at
from attnproof.bp.formats.xml_tree import Element
from attnproof.bp.network import Network

_KINDS = ("cpt", "deterministic", "noisymax")


def from_tree(root: Element) -> Network:
    nodes, builder = root.one("nodes"), NetworkBuilder()
    for dynamic in root.all("dynamic"):
        raise dynamic.error("this is a dynamic network. Unroll it in GeNIe first.")
    for node in nodes.children:
        name = node.attributes.get("id", "")
        if node.tag not in _KINDS:
            raise node.error(f"{name} is a {node.tag} node; only {', '.join(_KINDS)} are read")
        states = [state.attributes.get("id", "") for state in node.all("state")]
        builder.declare(name, states, node.error)
    for node in nodes.children:
        written = [name for listed in node.all("parents") for name in listed.text.split()]
        child, parents = builder.family([node.attributes["id"], *written], node.error)
        if node.tag == "cpt":
            entries = node.one("probabilities").numbers(child)
        elif node.tag == "deterministic":
            entries = _deterministic(node.one("resultingstates"), child, builder.variables[child])
        else:
            sizes = [len(builder.variables[parent]) for parent in parents]
            entries = _noisy_max(node, child, len(builder.variables[child]), sizes)
        builder.define(child, parents, entries, node.error)
    return builder.finish(nodes.error)


def _deterministic(results: Element, child: str, states: tuple[str, ...]) -> list[Fraction]:
    with at(results.error):
        chosen = [tables.resolve(word, states, f"{child} state") for word in results.text.split()]
    return [Fraction(state == result) for result in chosen for state in states]


def _noisy_max(node: Element, child: str, width: int, sizes: list[int]) -> list[Fraction]:
    """Each parent and the leak draw a state on their own, and the child takes the earliest.

    `parameters` has a column for each state of each parent, then the leak's. `strengths` says
    which of the parent's states each column is for.
    """
    parameters = node.one("parameters").numbers(child)
    if len(parameters) != (expected := width * (sum(sizes) + 1)):
        raise node.error(f"{child} has {len(parameters)} parameters, not {expected}")
    with at(node.error):
        columns = [
            tables.normalise_row(parameters[start : start + width], f"a column of {child}")
            for start in range(0, expected, width)
        ]
    # For each column, the chance of drawing each state or a later one.
    tails = iter([[sum(column[k:], Fraction(0)) for k in range(width + 1)] for column in columns])
    strengths = iter(word for listed in node.all("strengths") for word in listed.text.split())
    rows = [[Fraction(1)] * (width + 1)]
    for size in sizes:
        by_state = dict(zip(itertools.islice(strengths, size), tails, strict=False))
        if by_state.keys() != set(map(str, range(size))):
            raise node.error(f"the strengths of {child} must list each state of each parent once")
        rows = [_times(row, by_state[str(state)]) for row in rows for state in range(size)]
    leak = next(tails)
    return [a - b for row in rows for a, b in itertools.pairwise(_times(row, leak))]


def _times(a: list[Fraction], b: list[Fraction]) -> list[Fraction]:
    return [x * y for x, y in zip(a, b, strict=True)]
