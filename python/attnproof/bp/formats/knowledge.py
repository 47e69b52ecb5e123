"""Knowledge bases of propositions and weighted rules. The language is in docs/inference.md."""

import itertools
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from attnproof.bp.formats import tables
from attnproof.bp.formats.builder import NetworkBuilder, Place, at
from attnproof.bp.network import Network
from attnproof.errors import InputError, unknown

STATES = ("false", "true")
MAX_GROUND_GATES = 200_000

_NAME = r"[^\W\d][\w-]*"
_ATOM = re.compile(rf"(?P<not>not\s+)?(?P<name>{_NAME})\s*(?:\((?P<arguments>[^()]*)\))?", re.I)
_TYPE = re.compile(rf"type\s+({_NAME})\s*:(.*)", re.I)
_PROPOSITION = re.compile(r"proposition\s+(.+?)(?:\s+prior\s+(\S+))?", re.I)
_RULE = re.compile(r"if\s+(.+?)\s+then\s+(.+?)(?:\s+with\s+(\S+))?", re.I)

#: A ground proposition or a gate, and whether it is negated.
Literal = tuple[str, bool]


@dataclass(frozen=True)
class _Atom:
    name: str
    arguments: tuple[str, ...]
    negated: bool = False

    def ground(self, binding: dict[str, str]) -> str:
        arguments = ",".join(binding.get(argument, argument) for argument in self.arguments)
        return f"{self.name}({arguments})" if arguments else self.name


def parse(text: str, source: str) -> Network:
    base = _KnowledgeBase()
    for number, line in enumerate(text.split("\n"), 1):
        if statement := " ".join(line.partition("#")[0].split()):
            place = _line(source, number)
            with at(place):
                base.read(statement, number, place)
    return base.network(_line(source, 1))


def _line(source: str, number: int) -> Place:
    return lambda message: InputError(f"{source}:{number}: {message}")


def _atom(text: str) -> _Atom:
    if not (match := _ATOM.fullmatch(text.strip())):
        raise InputError(f"expected a proposition such as likes(X, bob), found {text[:60]!r}")
    arguments = match["arguments"].split(",") if match["arguments"] else []
    return _Atom(match["name"], tuple(a.strip() for a in arguments), bool(match["not"]))


def _probability(text: str) -> Fraction:
    value = tables.parse_entry(text)
    if value > 1:
        raise InputError(f"the probability {text} is above 1")
    return value


class _KnowledgeBase:
    def __init__(self) -> None:
        self.types: dict[str, list[str]] = {}
        self.signatures: dict[str, tuple[str, ...]] = {}
        self.priors: dict[str, tuple[Fraction | None, Place]] = {}
        #: For each ground proposition, the conditions that may make it true, with their weights.
        self.causes: dict[str, list[tuple[Literal, Fraction, Place]]] = {}
        #: Each hidden gate: whether it is an AND, and its two inputs.
        self.gates: dict[str, tuple[bool, Literal, Literal, Place]] = {}
        self.size = 0

    def read(self, statement: str, number: int, place: Place) -> None:
        if match := _TYPE.fullmatch(statement):
            self._type(match[1], match[2].replace(",", " ").split())
        elif match := _PROPOSITION.fullmatch(statement):
            self._proposition(_atom(match[1]), _probability(match[2]) if match[2] else None, place)
        elif match := _RULE.fullmatch(statement):
            self._rule(match[1], _atom(match[2]), _probability(match[3] or "1"), number, place)
        else:
            raise InputError("expected 'type NAME: ...', 'proposition ...' or 'if ... then ...'")

    def _type(self, name: str, entities: list[str]) -> None:
        if name in self.types or not entities or len(set(entities)) < len(entities):
            raise InputError(f"the type {name} must be declared once, with distinct entities")
        for entity in entities:
            if entity[0].isupper() or not re.fullmatch(r"[\w-]+", entity):
                raise InputError(f"the entity {entity!r} must be one word, not capitalised")
        self.types[name] = entities

    def _bindings(self, types: dict[str, str], gates_each: int) -> list[dict[str, str]]:
        self.size += gates_each * math.prod(len(self.types[name]) for name in types.values())
        if self.size > MAX_GROUND_GATES:
            raise InputError(f"grounding this passes the limit of {MAX_GROUND_GATES:,} gates")
        choices = itertools.product(*(self.types[name] for name in types.values()))
        return [dict(zip(types, choice, strict=True)) for choice in choices]

    def _proposition(self, atom: _Atom, prior: Fraction | None, place: Place) -> None:
        if atom.name in self.signatures or atom.negated:
            raise InputError(f"{atom.name} must be declared once, without 'not'")
        for name in atom.arguments:
            if name not in self.types:
                raise InputError(unknown("type", name, self.types))
        self.signatures[atom.name] = atom.arguments
        slots = {f"X{index}": name for index, name in enumerate(atom.arguments)}
        for binding in self._bindings(slots, 1):
            self.priors[_Atom(atom.name, tuple(slots)).ground(binding)] = prior, place

    def _variable_types(self, atoms: list[_Atom]) -> dict[str, str]:
        types: dict[str, str] = {}
        for atom in atoms:
            if atom.name not in self.signatures:
                raise InputError(unknown("proposition", atom.name, self.signatures))
            signature = self.signatures[atom.name]
            if len(atom.arguments) != len(signature):
                raise InputError(f"{atom.name} takes {len(signature)} arguments")
            for argument, name in zip(atom.arguments, signature, strict=True):
                if argument[:1].isupper() and types.setdefault(argument, name) != name:
                    raise InputError(f"{argument} is used as both {types[argument]} and {name}")
                if not argument[:1].isupper() and argument not in self.types[name]:
                    raise InputError(unknown(name, argument, self.types[name]))
        return types

    def _rule(self, premise: str, head: _Atom, weight: Fraction, number: int, place: Place) -> None:
        if head.negated:
            raise InputError("a rule can only make its conclusion true; drop the 'not'")
        options = [
            [_atom(text) for text in re.split(r" and ", option, flags=re.I)]
            for option in re.split(r" or ", premise, flags=re.I)
        ]
        atoms = [head, *itertools.chain(*options)]
        for binding in self._bindings(self._variable_types(atoms), len(atoms)):
            ground = [[(atom.ground(binding), atom.negated) for atom in part] for part in options]
            holds = self._chain(
                False, [self._chain(True, g, number, place) for g in ground], number, place
            )
            self.causes.setdefault(head.ground(binding), []).append((holds, weight, place))

    def _chain(self, is_and: bool, literals: list[Literal], number: int, place: Place) -> Literal:
        """Gates of two inputs, so that n premises cost n small tables and not one of 2ⁿ rows."""
        result, *rest = literals
        for literal in rest:
            name = f"[line {number}, gate {len(self.gates)}]"
            self.gates[name], result = (is_and, result, literal, place), (name, False)
        return result

    def network(self, start: Place) -> Network:
        builder = NetworkBuilder()
        for name, (*_, place) in (self.priors | self.gates).items():
            builder.declare(name, STATES, place)
        for name, (is_and, a, b, place) in self.gates.items():
            _define(builder, name, [a, b], [0, 0, 0, 1] if is_and else [0, 1, 1, 1], place)
        for name, (prior, place) in self.priors.items():
            if prior is None and name not in self.causes:
                raise place(
                    f"{name} has no prior and no rule concludes it, so it could never be true. "
                    "Give it a prior, as in `prior 0.5`, or write `prior 0` if that is meant."
                )
            _noisy_or(builder, name, prior or Fraction(0), self.causes.get(name, []), place)
        network = builder.finish(start)
        return replace(network, hidden=frozenset(network.variables.keys() - self.priors.keys()))


def _noisy_or(
    builder: NetworkBuilder,
    name: str,
    prior: Fraction,
    causes: list[tuple[Literal, Fraction, Place]],
    declared: Place,
) -> None:
    """A chain in which each cause gets its own chance to turn the proposition true."""
    if not causes:
        _define(builder, name, [], [prior], declared)
    so_far: list[Literal] = []
    for count, (holds, weight, place) in enumerate(causes, 1):
        link = name if count == len(causes) else f"[{name} after {count} rules]"
        if link != name:
            builder.declare(link, STATES, place)
        first = [prior, 1 - (1 - prior) * (1 - weight)]
        chances: Sequence[Fraction | int] = (0, weight, 1, 1) if so_far else first
        _define(builder, link, [*so_far, holds], chances, place)
        so_far = [(link, False)]


def _define(
    builder: NetworkBuilder,
    name: str,
    inputs: list[Literal],
    chances: Sequence[Fraction | int],
    place: Place,
) -> None:
    """`chances` gives P(true) for each combination of the inputs, the last running fastest."""
    parents, entries = list(dict.fromkeys(parent for parent, _ in inputs)), list[Fraction]()
    for values in itertools.product((False, True), repeat=len(parents)):
        bits = [values[parents.index(parent)] != negated for parent, negated in inputs]
        chance = Fraction(chances[sum(bit << i for i, bit in enumerate(reversed(bits)))])
        entries += [1 - chance, chance]
    builder.store(name, parents, entries, place)
