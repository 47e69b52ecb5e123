"""Random problems with their answers, split so that no two parts share one up to renaming."""

import zlib
from collections.abc import Iterator
from itertools import islice
from random import Random
from typing import Literal

from attnproof.symbols.logic.judging import exact_answer
from attnproof.symbols.logic.polish import ARITY, SYMBOLS, canonical, symbols_of

Part = Literal["train", "validation", "test"]
Example = tuple[str, str]

#: Each operator as often as it is drawn.
_OPERATORS = {"prop": "!!&&||=^", "ltl": "!!!!&&&&XXXXUUUU|"}
_CONSTANTS = {"prop": 0.02, "ltl": 0.08}
_ATTEMPTS = 2_000


def part_of(text: str) -> Part:
    remainder = zlib.crc32(canonical(text).encode()) % 20
    return "test" if remainder < 2 else "validation" if remainder == 2 else "train"


def _shape(task: str, length: int, random: Random, after_not: bool = False) -> str:
    """A formula with `_` for each leaf. Double negations are rare."""
    if length == 1:
        return "_"
    while True:
        token = random.choice(_OPERATORS[task])
        unwanted = after_not and token == "!" and random.random() < 0.9
        if ARITY[token] < length and not unwanted:
            break
    if ARITY[token] == 1:
        return token + _shape(task, length - 1, random, token == "!")
    left = random.randint(1, length - 2)
    return token + _shape(task, left, random) + _shape(task, length - 1 - left, random)


def _binary_shape(task: str, length: int, leaves: int, random: Random) -> str:
    """Many symbols in few tokens need more leaves than `_shape` is likely to give."""
    unary, binary = ([t for t in _OPERATORS[task] if ARITY[t] == arity] for arity in (1, 2))
    tokens = ["_"]
    for _ in range(leaves - 1):
        place = random.choice([k for k, token in enumerate(tokens) if token == "_"])
        tokens[place : place + 1] = [random.choice(binary), "_", "_"]
    while len(tokens) < length:
        tokens.insert(random.randrange(len(tokens)), random.choice(unary))
    return "".join(tokens)


def random_text(task: str, length: int, alphabet: str, random: Random, exact: bool = False) -> str:
    """A formula, or for `copy` a string. If `exact`, every symbol of the alphabet occurs."""
    shape = "_" * length if task == "copy" else _shape(task, length, random)
    if exact and shape.count("_") < len(alphabet):
        shape = _binary_shape(task, length, len(alphabet), random)
    leaves = list(alphabet) if exact else []
    while len(leaves) < shape.count("_"):
        constant = random.random() < _CONSTANTS.get(task, 0)
        leaves.append(random.choice("01" if constant else alphabet))
    random.shuffle(leaves)
    return shape.replace("_", "{}").format(*leaves)


def examples(
    task: str,
    part: Part,
    random: Random,
    lengths: range,
    alphabet: int = 5,
    counts: range | None = None,
) -> Iterator[Example]:
    """Satisfiable problems over the first `alphabet` letters, with their answers. With `counts`,
    the number of distinct symbols is drawn from it. Ends only if there are none to be found."""
    cells = [
        (length, count)
        for length in lengths
        for count in counts or [0]
        if count <= min(alphabet, length if task == "copy" else (length + 1) // 2)
    ]
    misses = 0
    while cells and misses < _ATTEMPTS:
        length, count = random.choice(cells)
        letters = "".join(random.sample(SYMBOLS[:alphabet], count or alphabet))
        text, misses = random_text(task, length, letters, random, count > 0), misses + 1
        if part_of(text) != part or not (symbols_of(text) or task == "ltl"):
            continue
        if (answer := text if task == "copy" else exact_answer(task, text)) is not None:
            misses = 0
            yield text, answer


def distinct(found: Iterator[Example], count: int) -> list[Example]:
    """Up to `count` examples, of which none is a renaming of another."""
    kept: dict[str, Example] = {}
    for example in islice(found, 3 * count):
        kept.setdefault(canonical(example[0]), example)
        if len(kept) == count:
            break
    return list(kept.values())
