"""The format of the UAI competitions. Variables and states are named 0, 1, ..."""

import math
import re
from fractions import Fraction

from attnproof.bp.formats import tables
from attnproof.bp.formats.builder import NetworkBuilder
from attnproof.bp.formats.scanner import Scanner, Token
from attnproof.bp.network import Factor, Network

_WHOLE = re.compile(r"\d{1,18}", re.ASCII)
_COMMENT = r"(?:#|//|(?<!\S)c(?!\S))[^\n]*"
# pyAgrum signs nothing, but it ends its line of sizes with a space and names each scope like this.
_AGRUM_LAYOUT = re.compile(r"BAYES\n\d+\n(?:\d+ )+\n\d+\n(?:\d+(?: \d+)+   # [^\n]+\n)+\n")


class _Numbers(Scanner):
    BLANK = re.compile(rf"(?:\s+|{_COMMENT})*")
    TOKEN = re.compile(r"(?P<word>[^\s#]+)")

    def whole(self, what: str, below: int = tables.MAX_TABLE_ENTRIES + 1) -> int:
        token = self.next()
        if not _WHOLE.fullmatch(token.text):
            raise self.unexpected(token, what)
        if int(token.text) >= below:
            raise self.error(token, f"{what} is {token.text}; it must be below {below:,}")
        return int(token.text)

    def finish(self) -> Token:
        if (token := self.next()).kind != "end":
            raise self.error(token, f"expected the end of the file, found {token.text[:40]!r}")
        return token


def parse(text: str, source: str) -> Network:
    numbers = _Numbers(text, source)
    start = numbers.next()
    if start.keyword not in ("bayes", "markov"):
        raise numbers.unexpected(start, "BAYES or MARKOV")
    count = numbers.whole("the number of variables")
    sizes = [numbers.whole(f"the number of states of variable {v}") for v in range(count)]
    if not sizes or 0 in sizes or sum(sizes) > tables.MAX_TABLE_ENTRIES:
        limit = f"{tables.MAX_TABLE_ENTRIES:,} states in all"
        raise numbers.error(
            start, f"there must be variables, each with states, and at most {limit}"
        )
    scopes = [_scope(numbers, f, count) for f in range(numbers.whole("the number of factors"))]
    if _AGRUM_LAYOUT.match(text) and any(len(scope) > 2 for scope in scopes):
        raise numbers.error(
            start,
            "this is laid out as pyAgrum writes UAI, and pyAgrum orders a table's parents against "
            "the format. Save it as BIF instead. If another tool wrote it, remove its comments.",
        )
    read = [_table(numbers, f, [sizes[v] for v in scope]) for f, scope in enumerate(scopes)]
    end = numbers.finish()
    variables = {str(v): tuple(map(str, range(size))) for v, size in enumerate(sizes)}
    if start.keyword == "markov":
        factors = (Factor(s, entries, False) for s, (_, entries) in zip(scopes, read, strict=True))
        return Network(variables, tuple(factors))
    builder = NetworkBuilder()
    for name, states in variables.items():
        builder.declare(name, states, numbers.place(start))
    for scope, (token, entries) in zip(scopes, read, strict=True):
        names = [str(v) for v in scope]
        family = builder.family(names[-1:] + names[:-1], numbers.place(token))
        builder.define(*family, entries, numbers.place(token))
    return builder.finish(numbers.place(end))


def _scope(numbers: _Numbers, factor: int, variables: int) -> tuple[int, ...]:
    start = numbers.peek()
    arity = numbers.whole(f"the size of the scope of factor {factor}")
    scope = tuple(numbers.whole(f"a variable of factor {factor}", variables) for _ in range(arity))
    if len(set(scope)) < arity:
        raise numbers.error(start, f"factor {factor} lists a variable twice")
    return scope


def _table(numbers: _Numbers, factor: int, sizes: list[int]) -> tuple[Token, tuple[Fraction, ...]]:
    start = numbers.peek()
    count = numbers.whole(f"the number of entries of factor {factor}")
    if count != math.prod(sizes):
        message = f"factor {factor} has {count} entries, and its scope needs {math.prod(sizes)}"
        raise numbers.error(start, message)
    return start, tuple(numbers.number(numbers.next(), f"factor {factor}") for _ in range(count))


def parse_evidence(text: str, source: str, network: Network) -> dict[str, str]:
    """One case, with or without a leading count of cases. Indices follow the network's order."""
    numbers, plain = _Numbers(text, source), re.sub(_COMMENT, "", text)
    words, lines = plain.split(), list(filter(None, map(str.split, plain.split("\n"))))
    several = numbers.error(numbers.peek(), "this holds several cases. Give them as a CSV file.")
    # The words of several cases can also read as one, so their lines must tell.
    cases = lines[1:] if lines and lines[0] == [str(len(lines) - 1)] else lines
    if len(cases) > 1 and all(len(case) % 2 and case[0] == str(len(case) // 2) for case in cases):
        raise several
    # A case is a count and its pairs, so an even number of words has a count of cases in front.
    if words and len(words) % 2 == 0 and words[0] == "1":
        numbers.next()
    evidence: dict[str, str] = {}
    count = numbers.whole("the number of observations")
    if count * 2 + 2 < len(words):
        raise several
    for _ in range(count):
        token = numbers.peek()
        name = network.names[numbers.whole("an observed variable", len(network.names))]
        states = network.variables[name]
        state = states[numbers.whole(f"the state of variable {name}", len(states))]
        if evidence.setdefault(name, state) != state:
            raise numbers.error(token, f"variable {name} is observed in two states")
    numbers.finish()
    return evidence
