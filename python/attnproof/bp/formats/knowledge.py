"""Knowledge bases of propositions and weighted rules. The language is in docs/inference.md."""

import itertools
import math
import re
from collections.abc import Mapping, Sequence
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
_PROPOSITION = re.compile(r"proposition\s+(.+?)(?:\s+prior\s+\S+(?:\s+fixed)?)?", re.I)
_RULE = re.compile(r"if\s+(.+?)\s+then\s+(.+?)(?:\s+with\s+\S+(?:\s+fixed)?)?", re.I)
_NUMBER = re.compile(r"\s(prior|with)\s+(\S+)(\s+fixed)?\s*$", re.I)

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


@dataclass(frozen=True)
class Number:
    """A prior or a rule's weight."""

    value: Fraction
    #: Its line, counted from 0, and where it begins and ends there.
    span: tuple[int, int, int] | None = None
    fixed: bool = False

    @property
    def learned(self) -> bool:
        """0 and 1 say what is impossible or certain, and so stay."""
        return self.span is not None and not self.fixed and 0 < self.value < 1


NEVER, ALWAYS = Number(Fraction(0)), Number(Fraction(1))

#: A row of a table is true if any of these succeeds. There are at most two.
Trials = tuple[Number, ...]


@dataclass(frozen=True)
class Origin:
    """The file behind a network, and how its numbers enter the tables."""

    text: str
    source: str
    numbers: list[Number]
    #: For each variable, those of each row of its table.
    trials: dict[str, list[Trials]]

    def rewritten(self, values: Mapping[Number, float]) -> str:
        """The text with these numbers changed, to six digits of each or of its complement."""
        lines = self.text.split("\n")
        for number, value in values.items():
            if number.span and value != float(number.value):
                line, start, end = number.span
                digits = 6 + max(0, math.floor(-math.log10(1 - value)))
                lines[line] = f"{lines[line][:start]}{value:.{digits}g}{lines[line][end:]}"
        return "\n".join(lines)


def parse(text: str, source: str) -> Network:
    base = _KnowledgeBase()
    for number, line in enumerate(text.split("\n"), 1):
        if (code := line.partition("#")[0]).strip():
            place = _line(source, number)
            with at(place):
                base.read(code, number, place)
    network = base.network(_line(source, 1))
    return replace(network, origin=Origin(text, source, base.numbers, base.trials))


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
        self.priors: dict[str, tuple[Number | None, Place]] = {}
        #: For each ground proposition, the conditions that may make it true, with their weights.
        self.causes: dict[str, list[tuple[Literal, Number, Place]]] = {}
        #: Each hidden gate: whether it is an AND, and its two inputs.
        self.gates: dict[str, tuple[bool, Literal, Literal, Place]] = {}
        self.size = 0
        self.numbers: list[Number] = []
        self.trials: dict[str, list[Trials]] = {}

    def read(self, code: str, number: int, place: Place) -> None:
        statement = " ".join(code.split())
        if match := _TYPE.fullmatch(statement):
            self._type(match[1], match[2].replace(",", " ").split())
        elif match := _PROPOSITION.fullmatch(statement):
            self._proposition(_atom(match[1]), self._number(code, number, "prior"), place)
        elif match := _RULE.fullmatch(statement):
            weight = self._number(code, number, "with") or ALWAYS
            self._rule(match[1], _atom(match[2]), weight, number, place)
        else:
            raise InputError("expected 'type NAME: ...', 'proposition ...' or 'if ... then ...'")

    def _number(self, code: str, line: int, keyword: str) -> Number | None:
        if not (match := _NUMBER.search(code)) or match[1].lower() != keyword:
            return None
        self.numbers.append(
            Number(_probability(match[2]), (line - 1, *match.span(2)), bool(match[3]))
        )
        return self.numbers[-1]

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

    def _proposition(self, atom: _Atom, prior: Number | None, place: Place) -> None:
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

    def _rule(self, premise: str, head: _Atom, weight: Number, number: int, place: Place) -> None:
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
            either = () if is_and else (ALWAYS,)
            self._define(builder, name, [a, b], [(), either, either, (ALWAYS,)], place)
        for name, (prior, place) in self.priors.items():
            if prior is None and name not in self.causes:
                raise place(
                    f"{name} has no prior and no rule concludes it, so it could never be true. "
                    "Give it a prior, as in `prior 0.5`, or write `prior 0` if that is meant."
                )
            self._noisy_or(builder, name, prior or NEVER, place)
        network = builder.finish(start)
        return replace(network, hidden=frozenset(network.variables.keys() - self.priors.keys()))

    def _noisy_or(self, builder: NetworkBuilder, name: str, prior: Number, declared: Place) -> None:
        """A chain in which each cause gets its own chance to turn the proposition true."""
        if not (causes := self.causes.get(name, [])):
            self._define(builder, name, [], [(prior,)], declared)
        so_far: list[Literal] = []
        for count, (holds, weight, place) in enumerate(causes, 1):
            link = name if count == len(causes) else f"[{name} after {count} rules]"
            if link != name:
                builder.declare(link, STATES, place)
            first: list[Trials] = [(prior,), (prior, weight)]
            later: list[Trials] = [(), (weight,), (ALWAYS,), (ALWAYS,)]
            self._define(builder, link, [*so_far, holds], later if so_far else first, place)
            so_far = [(link, False)]

    def _define(
        self,
        builder: NetworkBuilder,
        name: str,
        inputs: list[Literal],
        trials: Sequence[Trials],
        place: Place,
    ) -> None:
        """`trials` has those for each combination of the inputs, the last running fastest."""
        parents, entries = list(dict.fromkeys(parent for parent, _ in inputs)), list[Fraction]()
        rows = self.trials[name] = []
        for values in itertools.product((False, True), repeat=len(parents)):
            bits = [values[parents.index(parent)] != negated for parent, negated in inputs]
            rows.append(trials[sum(bit << i for i, bit in enumerate(reversed(bits)))])
            failure = math.prod((1 - trial.value for trial in rows[-1]), start=Fraction(1))
            entries += [failure, 1 - failure]
        builder.store(name, parents, entries, place)
