"""Writing networks as BIF, UAI or a knowledge base."""

import re
from collections.abc import Iterable, Sequence
from decimal import Context, Decimal
from fractions import Fraction

from attnproof.bp.formats.knowledge import Origin
from attnproof.bp.formats.tables import MAX_EXPONENT
from attnproof.bp.network import Factor, Network
from attnproof.errors import InputError

_DIGITS = Context(prec=40)


def _decimal(entry: Fraction) -> str:
    """Exact for a decimal of up to 40 digits. Any other fraction is rounded to that."""
    number = _DIGITS.divide(Decimal(entry.numerator), Decimal(entry.denominator))
    if abs(number.adjusted()) > MAX_EXPONENT:
        raise InputError(
            f"the entry {number:.3g} could not be read back: its exponent is past the limit of "
            f"{MAX_EXPONENT:,}. A compiled model keeps it."
        )
    return format(number, "g")


def _decimals(entries: Iterable[Fraction], separator: str) -> str:
    return separator.join(map(_decimal, entries))


def _entries(network: Network, factor: Factor) -> Sequence[Fraction]:
    """A row that was read as zeros is written so. Its uniform stand-in would pass for knowledge."""
    unknown = {row for v, row in network.unknown_rows if (v,) == factor.scope[-1:]}
    if not unknown:
        return factor.entries
    entries, width = list(factor.entries), network.sizes[factor.scope[-1]]
    parents = [network.names[v] for v in factor.scope[:-1]]
    for row, states in enumerate(network.joint_states(factor.scope[:-1])):
        if tuple(zip(parents, states, strict=True)) in unknown:
            entries[row * width : (row + 1) * width] = [Fraction(0)] * width
    return entries


def _name(name: str) -> str:
    if "\n" in name or "\r" in name:
        raise InputError(f"BIF cannot hold the line break in the name {name!r}")
    plain = re.fullmatch(r"[\w.+<>=-]+", name)
    return name if plain else '"' + re.sub(r'(["\\])', r"\\\1", name) + '"'


def as_bif(network: Network) -> str:
    if not network.is_bayesian:
        raise InputError("BIF holds only Bayesian networks. Write this factor graph as .uai.")
    lines = ["network unknown {", "}"]
    for name, states in network.variables.items():
        listed = f"[ {len(states)} ] {{ {', '.join(map(_name, states))} }}"
        lines += [f"variable {_name(name)} {{", f"  type discrete {listed};", "}"]
    for factor in network.factors:
        *parents, child = (_name(network.names[v]) for v in factor.scope)
        given = f" | {', '.join(parents)}" if parents else ""
        lines.append(f"probability ( {child}{given} ) {{")
        entries, width = _entries(network, factor), network.sizes[factor.scope[-1]]
        for row, key in enumerate(network.joint_states(factor.scope[:-1])):
            start = f"({', '.join(map(_name, key))})" if parents else "table"
            numbers = entries[row * width : (row + 1) * width]
            lines.append(f"  {start} {_decimals(numbers, ', ')};")
        lines.append("}")
    return "\n".join(lines) + "\n"


def as_uai(network: Network) -> str:
    """The network as UAI text. The format has no names, so variables and states lose theirs."""
    rows = [[len(network.sizes)], network.sizes, [len(network.factors)]]
    rows += [[len(factor.scope), *factor.scope] for factor in network.factors]
    lines = ["BAYES" if network.is_bayesian else "MARKOV", *(" ".join(map(str, r)) for r in rows)]
    for factor in network.factors:
        lines += ["", str(len(factor.entries)), _decimals(_entries(network, factor), " ")]
    return "\n".join(lines) + "\n"


def as_rules(network: Network) -> str:
    """The text of the knowledge base that the network was compiled from."""
    if not isinstance(network.origin, Origin):
        raise InputError("only a network that was read from rules can be written as .kb")
    return network.origin.text
