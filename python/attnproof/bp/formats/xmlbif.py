"""XMLBIF 0.3."""

from attnproof.bp.formats.builder import NetworkBuilder
from attnproof.bp.formats.xml_tree import Element
from attnproof.bp.network import Network


def from_tree(root: Element) -> Network:
    network, builder = root.one("network"), NetworkBuilder()
    for variable in network.all("variable"):
        name, kind = variable.one("name").text, variable.attributes.get("type", "nature")
        if kind.lower() not in ("nature", "discrete", "chance"):
            raise variable.error(f"{name} is a {kind} node, and only chance nodes are read")
        builder.declare(name, [outcome.text for outcome in variable.all("outcome")], variable.error)
    for definition in network.all("definition"):
        written = [member.text for member in (definition.one("for"), *definition.all("given"))]
        child, parents = builder.family(written, definition.error)
        table = definition.one("table")
        builder.define(child, parents, table.numbers(child), table.error)
    return builder.finish(network.error)
