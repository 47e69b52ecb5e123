"""The weights that run a machine: `Preisach/Spec/Machines/Weights.lean`."""

from dataclasses import dataclass
from fractions import Fraction

from attnproof.errors import InputError
from attnproof.preisach.machines.encoding import (
    FIRST_STATE,
    HALT,
    PHASE,
    SCALES,
    SIGNALS,
    TOPS,
    Encoding,
    Op,
    Token,
)
from attnproof.preisach.machines.layer import MLP, Head, Relay
from attnproof.preisach.machines.machine import Machine, Names

MAX_ENTRIES = 5_000_000

_ZERO, _ONE = Fraction(0), Fraction(1)


@dataclass(frozen=True)
class Layer:
    """The weights that simulate a machine. Its rules are in the MLP's output matrix alone."""

    encoding: Encoding
    heads: tuple[Head, Head]
    mlp: MLP


def require_size(names: Names, subject: str, limit: int = MAX_ENTRIES) -> None:
    encoding = Encoding(names)
    if (entries := encoding.hidden * encoding.width) > limit:
        raise InputError(
            f"{subject}: {len(names.states):,} states and {len(names.symbols):,} symbols need "
            f"matrices of {entries:,} entries; the limit is {limit:,}"
        )


def build_layer(machine: Machine) -> Layer:
    require_size(machine.names, "the machine")
    encoding = Encoding(machine.names)
    heads = _head(encoding, SIGNALS[0], encoding.symbols + 1), _head(encoding, SIGNALS[1], 1)
    mlp = MLP(*_first_layer(encoding), _second_layer(machine, encoding), [0] * encoding.width)
    return Layer(encoding, heads, mlp)


def _head(encoding: Encoding, signal: int, gain: int) -> Head:
    # The first c weights add up to c - k, the step from one symbol's code to the next one's.
    k, base = encoding.symbols, encoding.base
    weights = [1 - k, *[1] * (base - 2), -k]
    relays = tuple(Relay(Fraction(j, base), -_ONE, w) for j, w in enumerate(weights, 1))
    return Head({signal: _ONE}, _ZERO, relays, Fraction(1, base), {TOPS: Fraction(gain)})


def _first_layer(encoding: Encoding) -> tuple[list[list[int]], list[int]]:
    """For each m, the units z - m, z - m + 1, z - m + left scale and z - m + right scale.

    The integer z has the phase, the control state and the two tops as its digits.
    """
    pairs = (encoding.symbols + 1) ** 2
    z = [0] * FIRST_STATE + [control * pairs for control in range(encoding.controls)]
    z[TOPS], z[PHASE] = 1, encoding.controls * pairs
    with_scale = [[1 if i == slot else w for i, w in enumerate(z)] for slot in SCALES]
    cases = encoding.hidden // 4
    return [z, z, *with_scale] * cases, [b - m for m in range(cases) for b in (0, 1, 0, 0)]


def _second_layer(machine: Machine, encoding: Encoding) -> list[Token]:
    """The units of m add the change from the table's entry m - 1 to its entry m, if m ≤ z."""
    rows: list[Token] = [{} for _ in range(encoding.width)]
    before: list[Token] = [{}, {}, {}]
    for m in range(encoding.hidden // 4):
        # An entry is affine in the two scales, so three points fix it.
        points = (_ZERO, _ZERO), (_ONE, _ZERO), (_ZERO, _ONE)
        now = [_table(machine, encoding, m, scales) for scales in points]
        for slot in now[0].keys() | before[0].keys():
            origin, left, right = (
                new.get(slot, _ZERO) - old.get(slot, _ZERO)
                for new, old in zip(now, before, strict=True)
            )
            weights = origin - left - right, origin, left - origin, right - origin
            rows[slot].update((u, w) for u, w in enumerate(weights, 4 * m) if w)
        before = now
    return rows


def _table(machine: Machine, encoding: Encoding, z: int, scales: tuple[Fraction, ...]) -> Token:
    """The next token in the case `z`: one entry of the table that the MLP looks up."""
    control, pair = divmod(z, (encoding.symbols + 1) ** 2)
    if control >= encoding.controls:
        return encoding.resting(control - encoding.controls, scales)
    tops = divmod(pair, encoding.symbols + 1)
    rule = machine.rules.get(encoding.state_and_scanned(control))
    if rule is None:
        return encoding.acting(control, ("keep", "keep"), tops, scales) | {HALT: _ONE}
    ops: tuple[Op, Op]
    if rule.move == "L":
        scanned, ops = encoding.symbol(tops[0]), ("pop", encoding.code(rule.write))
    elif rule.move == "R":
        scanned, ops = encoding.symbol(tops[1]), (encoding.code(rule.write), "pop")
    else:
        scanned, ops = rule.write, ("keep", "keep")
    return encoding.acting(encoding.control(rule.next, scanned), ops, tops, scales)
