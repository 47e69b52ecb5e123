"""Hugin's NET language, for discrete chance nodes."""

import itertools
import re
from dataclasses import dataclass

from attnproof.bp.formats.builder import NetworkBuilder
from attnproof.bp.formats.scanner import Scanner, Token
from attnproof.bp.formats.tables import name_intervals
from attnproof.bp.network import Network

_FLATTEN = "Save the model from Hugin as one flat network."


@dataclass(frozen=True)
class _Potential:
    start: Token
    family: list[str]
    attributes: dict[str, list[Token]]


def parse(text: str, source: str) -> Network:
    return _Parser(text, source).network()


class _Parser(Scanner):
    BLANK = re.compile(r"(?:\s+|%[^\n]*|//[^\n]*)*")
    TOKEN = re.compile(
        r"""(?P<mark>[{}();|=,])
          | "(?P<quoted>(?:[^"\\]|\\.)*)"
          | [“”](?P<curly>[^“”\n]*)[“”]
          | (?P<word>[^\s{}();|=,"%]+)""",
        re.VERBOSE | re.DOTALL,
    )

    def network(self) -> Network:
        builder, potentials = NetworkBuilder(), []
        in_class = self.peek().keyword == "class"
        if in_class:
            self.until("{", allowed="")
        while (token := self.next()).kind != "end" and not (in_class and token.is_mark("}")):
            if token.kind != "word":
                raise self.unexpected(token, "'net', 'node' or 'potential'")
            if in_class and self.peek().is_mark("="):
                self.until(";", allowed="=(),")
            elif token.keyword == "potential":
                self.expect("(")
                header = self.until(")", allowed="|,")
                self.expect("{")
                family = [name.text for name in header if name.kind != "mark"]
                potentials.append(_Potential(token, family, self._attributes()))
            elif token.keyword == "net":
                self.until("{", allowed="")
                self._attributes()
            elif token.keyword == "instance":
                raise self.error(token, f"an instance of a class is not read. {_FLATTEN}")
            else:
                self._node(builder, [token, *self.until("{", allowed="")])
        if in_class and token.kind == "end":
            raise self.unexpected(token, "'}'")
        if (further := self.next()).kind != "end":
            raise self.error(further, f"only a file of one class is read. {_FLATTEN}")
        for potential in potentials:
            self._define(builder, potential)
        return builder.finish(self.place(token))

    def _attributes(self) -> dict[str, list[Token]]:
        """Each attribute's values, without the parentheses that group them."""
        attributes = {}
        while not (name := self.next()).is_mark("}"):
            if name.kind != "word":
                raise self.unexpected(name, "an attribute or '}'")
            self.expect("=")
            values = self.until(";", allowed="(),|=" if name.keyword.startswith("model") else "(),")
            attributes[name.keyword] = [value for value in values if value.kind != "mark"]
        return attributes

    def _node(self, builder: NetworkBuilder, header: list[Token]) -> None:
        *kind, name = header
        if [word.keyword for word in kind] not in (["node"], ["discrete", "node"]):
            found = " ".join(word.text for word in header)[:60]
            raise self.error(header[0], f"{found!r} is not a discrete chance node, so is not read")
        builder.declare(name.text, self._states(name, self._attributes()), self.place(name))

    def _states(self, name: Token, attributes: dict[str, list[Token]]) -> list[str]:
        """A state with no label is named by its value, or else by its position."""
        labels, values, subtype = (
            [token.text for token in attributes.get(key, [])]
            for key in ("states", "state_values", "subtype")
        )
        if labels and all(labels):
            return labels
        match [word.lower() for word in subtype]:
            case ["interval"]:
                names = name_intervals(values)
            case ["number"]:
                names = values
            case ["boolean"]:
                names = ["false", "true"]
            case _:
                names = values or [str(index) for index in range(len(labels))]
        if labels and len(labels) != len(names):
            message = f"{name.text} has {len(labels)} states, and values for {len(names)}"
            raise self.error(name, message)
        return [label or default for label, default in itertools.zip_longest(labels, names)]

    def _define(self, builder: NetworkBuilder, potential: _Potential) -> None:
        place = self.place(potential.start)
        child, parents = builder.family(potential.family, place)
        if "data" not in potential.attributes:
            raise place(f"the potential of {child} has no `data`. Generate its table in Hugin.")
        entries = [self.number(token, child) for token in potential.attributes["data"]]
        builder.define(child, parents, entries, place, weights=True)
