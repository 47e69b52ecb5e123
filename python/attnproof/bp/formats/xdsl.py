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
        builder.declare(name, _states(node, name), node.error)
    for node in nodes.children:
        child, parents = builder.family([node.attributes["id"], *node.words("parents")], node.error)
        if node.tag == "cpt":
            if len(parents) > 1 and _first_parent_runs_fastest(root):
                parents.reverse()
            entries = node.one("probabilities").numbers(child)
        elif node.tag == "deterministic":
            entries = _deterministic(node.one("resultingstates"), child, builder.variables[child])
        else:
            sizes = [len(builder.variables[parent]) for parent in parents]
            entries = _noisy_max(node, child, len(builder.variables[child]), sizes)
        builder.define(child, parents, entries, node.error)
    return builder.finish(nodes.error)


def _states(node: Element, name: str) -> list[str]:
    """A state with no id is named by its interval or its point."""
    ids = [state.attributes.get("id", "") for state in node.all("state")]
    values = tables.name_intervals(node.words("intervals")) or node.words("points")
    if all(ids) or not values:
        return ids
    if len(values) != len(ids):
        raise node.error(f"{name} has {len(ids)} states, and values for {len(values)}")
    return [given or value for given, value in zip(ids, values, strict=True)]


def _first_parent_runs_fastest(root: Element) -> bool:
    """Whether the tables list the first parent fastest, against the format.

    pyAgrum writes them so, and can be recognised because it signs the file.
    """
    for genie in (found for part in root.all("extensions") for found in part.all("genie")):
        if "agrum" in (writer := genie.attributes.get("app", "")).lower():
            if writer != "aGrUM 3.3.1":
                raise genie.error(
                    f"{writer} wrote this file. pyAgrum 3.3.1 orders a table's parents against the "
                    "format, and the order of this version is not known. Save it as BIF instead."
                )
            return True
    return False


def _deterministic(results: Element, child: str, states: tuple[str, ...]) -> list[Fraction]:
    with at(results.error):
        chosen = [tables.resolve(word, states, f"{child} state") for word in results.text.split()]
    return [Fraction(state == result) for result in chosen for state in states]


def _noisy_max(node: Element, child: str, width: int, sizes: list[int]) -> list[Fraction]:
    """Each parent and the leak draw a state on their own, and the child takes the earliest.

    `parameters` has a column for each state of each parent, then the leak's. `strengths` says
    which of the parent's states each column is for; without it they come in order.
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
    strengths = iter(node.words("strengths") or [str(k) for size in sizes for k in range(size)])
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
