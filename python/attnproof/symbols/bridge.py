"""What `verify` runs and exports for the symbols claims."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

from torch import Tensor
from torch.nn import functional

from attnproof.assets import checkpoint_path
from attnproof.forward.bridge import of_checkpoint
from attnproof.symbols import checkpoints
from attnproof.symbols.logic.generators import random_text
from attnproof.symbols.logic.judging import judge
from attnproof.symbols.seq2seq import EncoderDecoder
from attnproof.symbols.vocabulary import VOCABULARIES

#: For each shipped model, a formula and a right answer.
SAMPLES = {"prop": ("&b|!ac", "b1a0"), "ltl": ("Uab", "{b}")}


def finite_logits(model: EncoderDecoder, task: str, formula: str, answer: str) -> Tensor:
    """The logits for each token of the answer, and for its end: those of the fixed tokens, and then
    of the formula's symbols in order of first occurrence. All others are −∞."""
    source, target = (VOCABULARIES[task].encode([text]) for text in (formula, answer))
    shape = model.architecture
    emitted = dict.fromkeys([*range(shape.fixed_tokens), *source[0].tolist()])
    logits: Tensor = model(source, functional.pad(target[:, :-1], (1, 0), value=shape.start))
    return logits[..., list(emitted)]


def judge_certificate(count: int, seed: int) -> dict[str, Any]:
    """Random formulas with partial, repeating, foreign and malformed answers."""
    random, cases = Random(seed), []
    for _ in range(count):
        formula = random_text("prop", random.randint(1, 25), "abcd", random)
        pairs = (
            random.choice("aabbccddz") + random.choice("01") for _ in range(random.randrange(7))
        )
        answer = "".join(pairs) + random.choice([""] * 12 + ["a", "a2", "1a"])
        cases.append(
            {"formula": formula, "answer": answer, "holds": judge("prop", formula, answer)}
        )
    return {"format": "attnproof.symbols.judge", "version": 1, "cases": cases}


def forward_passes() -> Iterator[tuple[str, Path]]:
    for task, (formula, answer) in SAMPLES.items():
        model, checkpoint = checkpoints.load(task), checkpoint_path("symbols", task)
        run = partial(finite_logits, model, task, formula, answer)
        yield from of_checkpoint(f"{task}, {formula}", model, checkpoint, (), run, tolerance=1e-3)


def verdicts() -> Iterator[tuple[str, dict[str, Any]]]:
    yield "random answers", judge_certificate(1_000, 0)
