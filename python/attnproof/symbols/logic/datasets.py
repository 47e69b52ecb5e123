"""The paper's training set and test grid, drawn as they are needed."""

from collections.abc import Iterator
from random import Random

from attnproof.symbols.logic import ltl, propositional, randltl
from attnproof.symbols.logic.generators import Example, Part, part_of
from attnproof.symbols.logic.polish import SYMBOLS, TooLarge, canonical, symbols_of

#: The paper's grid has a cell for each number of symbols and each length.
GRID_SYMBOLS = range(1, 11)
GRID_LENGTHS = range(1, 51)
GRID_CELLS = sum(2 * count - 1 <= length for count in GRID_SYMBOLS for length in GRID_LENGTHS)

# The draws allowed for each formula that is asked for. Only a tenth of them are test formulas.
_DRAWS = {"train": 4, "validation": 160, "test": 80}


def by_length(
    task: str,
    part: Part,
    random: Random,
    lengths: range,
    each: int,
    alphabet: int = 5,
    every_symbol: bool = False,
) -> list[Example]:
    """Up to `each` satisfiable formulas of each length, with their answers. None is a renaming of
    another, so short lengths run out. With `every_symbol`, each holds the whole alphabet."""
    least = 2 * alphabet - 1 if every_symbol else 1
    room = {length: each for length in lengths if length >= least}
    found: list[Example] = []
    seen: set[str] = set()
    for _ in range(_DRAWS[part] * each * len(room) * lengths.step):
        if not room:
            break
        # Folding takes about half of what is drawn.
        size = random.randint(min(room), 2 * max(room))
        formula = randltl.draw(task, size, SYMBOLS[:alphabet], random)
        if len(formula) not in room:
            continue
        if every_symbol:
            formula = _with_missing(formula, SYMBOLS[:alphabet], random)
            if len(symbols_of(formula)) < alphabet:
                continue
        if part_of(formula) != part or (key := canonical(formula)) in seen:
            continue
        seen.add(key)
        if answer := target_of(task, formula):
            found.append((formula, answer))
            room[len(formula)] -= 1
            if not room[len(formula)]:
                del room[len(formula)]
    return found


def grid(
    task: str, part: Part, seed: int, each: int, lengths: range = GRID_LENGTHS
) -> Iterator[str]:
    """Up to `each` formulas for each cell of the paper's grid, or of these of its lengths."""
    for count in GRID_SYMBOLS:
        random = Random(f"grid {task} {part} {seed} {count}")
        for formula, _ in by_length(task, part, random, lengths, each, count, True):
            yield formula


def _with_missing(formula: str, alphabet: str, random: Random) -> str:
    """Missing symbols take the places of repeated ones. Waiting for formulas that hold them all
    would leave the cells with many symbols empty, and the grid easier."""
    tokens = list(formula)
    for missing in (symbol for symbol in alphabet if symbol not in formula):
        repeated = [k for k, t in enumerate(tokens) if t in alphabet and tokens.count(t) > 1]
        if repeated:
            tokens[random.choice(repeated)] = missing
    return "".join(tokens)


def target_of(task: str, formula: str) -> str | None:
    """The answer to train on. As in the paper, a formula is dropped if it has none, if the solver
    gives up, or if it is a propositional tautology, whose answer is empty."""
    try:
        return (ltl.find_trace if task == "ltl" else propositional.find_partial_assignment)(formula)
    except TooLarge:
        return None
