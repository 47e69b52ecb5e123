"""Turing machine files: a table of rules, or the one line of bbchallenge."""

import re
from collections.abc import Iterator
from string import ascii_uppercase, digits

from attnproof.errors import InputError, unknown
from attnproof.files import StrPath, read_text
from attnproof.preisach.machines.machine import Machine, Move, Names, Rule
from attnproof.preisach.machines.weights import require_size

_COLUMNS = ["state", "read", "write", "move", "next"]
_COMMENT = ("#", ";", "//")
_MOVES: dict[str, Move] = {
    **dict.fromkeys(["l", "left", "<"], "L"),
    **dict.fromkeys(["s", "stay", "n", "-"], "S"),
    **dict.fromkeys(["r", "right", ">"], "R"),
}
_SETTING = re.compile(r"([A-Za-z]+)\s*:(.*)")

_Entry = tuple[tuple[str, str], Rule | None]


def read(path: StrPath, encoding: str | None = None) -> Machine:
    """The machine in a file. Raises InputError, with the line, if it holds none."""
    return parse(read_text(path, encoding), str(path))


def parse(text: str, source: str = "machine") -> Machine:
    """The machine in `text`. Errors name `source` and the line."""
    rules: dict[tuple[str, str], Rule | None] = {}
    lines: dict[tuple[str, str], int] = {}
    settings: dict[str, tuple[str, int]] = {}
    one_line = False
    for number, line in enumerate(text.split("\n"), 1):
        fields = line.split()
        if not fields or fields[0].startswith(_COMMENT) or line.lower().split() == _COLUMNS:
            continue
        try:
            if not _is_rule(fields) and (setting := _SETTING.fullmatch(line.strip())):
                key, value = _setting(setting[1].lower(), setting[2].split())
                if key in settings:
                    raise InputError(f"`{key}:` already stands on line {settings[key][1]}")
                settings[key] = value, number
                continue
            compact = not _is_rule(fields) and _is_one_line(fields)
            entries = _one_line(fields[0]) if compact else [_table_line(fields)]
            if one_line or (compact and rules):
                raise InputError("a machine in the one-line notation must be alone in its file")
            one_line = compact
            for case, action in entries:
                if case in rules:
                    raise InputError(
                        f"a second rule for state {case[0]!r} reading {case[1]!r}; "
                        f"the first is on line {lines[case]}"
                    )
                rules[case], lines[case] = action, number
        except InputError as error:
            raise InputError(f"{source}:{number}: {error}") from None
    names = _names(rules, settings, source)
    require_size(names, source)
    return Machine(names, {case: rule for case, rule in rules.items() if rule})


def _exactly(count: int, fields: list[str]) -> bool:
    """Whether there are that many fields and then at most a comment. So `#` can be a symbol."""
    return len(fields) == count or (len(fields) > count and fields[count].startswith(_COMMENT))


def _is_rule(fields: list[str]) -> bool:
    return _exactly(5, fields) and fields[3].lower() in _MOVES


def _is_one_line(fields: list[str]) -> bool:
    return _exactly(1, fields) and bool(re.match(r"\d[LRlr]|---", fields[0]))


def _setting(key: str, values: list[str]) -> tuple[str, str]:
    if key not in ("start", "blank"):
        raise InputError(unknown("setting", key, ["start", "blank"]))
    if not _exactly(1, values):
        raise InputError(f"`{key}:` takes one name, found {len(values)}")
    return key, values[0]


def _table_line(fields: list[str]) -> _Entry:
    if not _exactly(5, fields):
        raise InputError(
            f"expected the five fields `{' '.join(_COLUMNS)}` with spaces between them, or a whole "
            f"machine such as 1RB1LB_1LA1RZ; found {' '.join(fields)[:60]!r}"
        )
    state, scanned, write, move, following = fields[:5]
    if "*" in fields[:5]:
        raise InputError("`*` is no wildcard here: write each rule out, or rename the symbol")
    if move.lower() not in _MOVES:
        raise InputError(f"the fourth field is the move, L, R or S (stay), but it is {move!r}")
    return (state, scanned), Rule(write, _MOVES[move.lower()], following)


def _one_line(text: str) -> Iterator[_Entry]:
    rows = text.upper().split("_")
    count = max(1, len(rows[0]) // 3)
    if len(rows) > len(ascii_uppercase) or count > len(digits):
        raise InputError("the one-line notation allows 26 states and 10 symbols; write a table")
    for state, row in zip(ascii_uppercase, rows, strict=False):
        if len(row) != 3 * count:
            raise InputError(
                f"state {state} has {len(row)} characters, but {count} symbols need {3 * count}"
            )
        for symbol in range(count):
            cell = row[3 * symbol : 3 * symbol + 3]
            if cell == "---":
                yield (state, str(symbol)), None
            elif re.fullmatch(f"[0-{count - 1}][LR][A-Z]", cell):
                yield (state, str(symbol)), Rule(cell[0], _MOVES[cell[1].lower()], cell[2])
            else:
                raise InputError(
                    f"state {state} reading {symbol}: expected `---`, or a digit below {count}, "
                    f"L or R, and a letter; found {cell!r}"
                )


def _names(
    rules: dict[tuple[str, str], Rule | None], settings: dict[str, tuple[str, int]], source: str
) -> Names:
    if not rules:
        raise InputError(f"{source}: no rules found")
    actions = [rule for rule in rules.values() if rule]
    states = [*dict.fromkeys([state for state, _ in rules] + [rule.next for rule in actions])]
    symbols = {symbol for _, symbol in rules} | {rule.write for rule in actions}
    start, line = settings.get("start", (states[0], 0))
    if start not in states:
        raise InputError(f"{source}:{line}: {unknown('state', start, states)}")
    if "blank" in settings:
        blank = settings["blank"][0]
    elif "_" in symbols:
        blank = "_"
    elif "0" in symbols and all(map(str.isdecimal, symbols)):
        blank = "0"
    else:
        raise InputError(f"{source}: say which symbol is the blank, in a line `blank: SYMBOL`")
    return Names(tuple(states), (blank, *sorted(symbols - {blank})), start, blank)
