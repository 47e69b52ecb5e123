"""Directed graphs laid out by Graphviz's `dot`, whose edges go around the boxes."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import pygraphviz

#: In points, from the top left corner.
Point = tuple[float, float]

POINTS_PER_INCH = 72


@dataclass(frozen=True)
class Route:
    start: str
    end: str
    #: The first point, and then three for each cubic Bézier piece.
    curve: list[Point]
    #: Where the arrowhead, which begins at the curve's last point, touches the box.
    tip: Point


@dataclass(frozen=True)
class Layout:
    centres: dict[str, Point]
    routes: list[Route]
    width: float
    height: float


def lay_out(sizes: Mapping[str, Point], edges: Iterable[tuple[str, str]]) -> Layout:
    """Place boxes of these widths and heights, in points, so that edges run down."""
    # Graphviz sees only numbers, so no name can be read as part of its language.
    names = list(sizes)
    numbers = {name: str(number) for number, name in enumerate(names)}
    graph = pygraphviz.AGraph(directed=True, nodesep=0.2)
    graph.node_attr.update(shape="box", fixedsize=True, label="")
    graph.edge_attr.update(arrowsize=0.6)
    for name, (width, height) in sizes.items():
        graph.add_node(
            numbers[name], width=width / POINTS_PER_INCH, height=height / POINTS_PER_INCH
        )
    graph.add_edges_from((numbers[start], numbers[end]) for start, end in edges)
    graph.layout("dot")
    left, bottom, right, top = map(float, graph.graph_attr["bb"].split(","))

    def point(text: str) -> Point:
        x, y = text.removeprefix("e,").split(",")
        return float(x) - left, top - float(y)

    routes = []
    for edge in graph.edges():
        tip, *curve = map(point, edge.attr["pos"].split())
        routes.append(Route(names[int(edge[0])], names[int(edge[1])], curve, tip))
    centres = {names[int(node)]: point(node.attr["pos"]) for node in graph.nodes()}
    return Layout(centres, routes, right - left, top - bottom)
