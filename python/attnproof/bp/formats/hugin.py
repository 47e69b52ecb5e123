"""Hugin's NET language, for discrete chance nodes."""

import re
from dataclasses import dataclass

from attnproof.bp.formats.builder import NetworkBuilder
from attnproof.bp.formats.scanner import Scanner, Token
from attnproof.bp.network import Network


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
        while (token := self.next()).kind != "end":
            if token.keyword == "potential":
                self.expect("(")
                header = self.until(")", allowed="|,")
                self.expect("{")
                family = [name.text for name in header if name.kind != "mark"]
                potentials.append(_Potential(token, family, self._attributes()))
            elif token.keyword == "net":
                self.until("{", allowed="")
                self._attributes()
            elif token.kind == "word":
                self._node(builder, [token, *self.until("{", allowed="")])
            else:
                raise self.unexpected(token, "'net', 'node' or 'potential'")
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
        states = [state.text for state in self._attributes().get("states", [])]
        # Hugin lets states go without a label.
        labels = [state or str(index) for index, state in enumerate(states)]
        builder.declare(name.text, labels, self.place(name))

    def _define(self, builder: NetworkBuilder, potential: _Potential) -> None:
        place = self.place(potential.start)
        child, parents = builder.family(potential.family, place)
        if "data" not in potential.attributes:
            raise place(f"the potential of {child} has no `data`. Generate its table in Hugin.")
        entries = [self.number(token, child) for token in potential.attributes["data"]]
        builder.define(child, parents, entries, place, weights=True)
