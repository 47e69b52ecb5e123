"""What `verify` runs and exports for the symbols claims."""

import math
from collections.abc import Iterator
from fractions import Fraction
from random import Random
from typing import Any

import torch

from attnproof.interpret.activations import recording, tap_names
from attnproof.rationals import exact, exact_nested
from attnproof.symbols.architecture import ATTENTION
from attnproof.symbols.logic.generators import random_text
from attnproof.symbols.logic.judging import judge
from attnproof.symbols.model import SymbolInvariantTransformer

TOLERANCE = Fraction(1, 10**10)


@torch.no_grad()
def trace_certificate(
    model: SymbolInvariantTransformer, source: list[int], target: list[int], streams: list[int]
) -> dict[str, Any]:
    """One forward pass of a float64 model, with the streams in the order given."""
    names = tap_names(model)
    with recording(model, names) as seen:
        logits = model(*map(torch.tensor, ([source], [target], [streams or [-1]])))[0]
    fusions = [name.removesuffix(".apart") for name in names if name.endswith(".apart")]
    return {
        "format": "attnproof.symbols.trace",
        "version": 1,
        "tolerance": exact(TOLERANCE),
        "fixed_tokens": model.architecture.fixed_tokens,
        "table": exact_nested(model.unit_table().tolist()),
        "source": source,
        "target": target,
        "streams": streams,
        "source_embedded": exact_nested(seen["embedded"][0].tolist()),
        "target_embedded": exact_nested(seen["embedded"][1].tolist()),
        "fusions": [
            {
                "side": "target" if name.endswith("DA") else "source",
                "apart": exact_nested(seen[f"{name}.apart"][0].tolist()),
                "fused": exact_nested(seen[f"{name}.fused"][0][0].tolist()),
            }
            for name in fusions
        ],
        "directions": exact_nested(seen["directions"][0].tolist()),
        "scale": exact(model.scale.item()),
        "logits": [[None if x == -math.inf else exact(x) for x in row] for row in logits.tolist()],
    }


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


def traces() -> Iterator[tuple[str, dict[str, Any]]]:
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        model = SymbolInvariantTransformer(5, 16, attention=ATTENTION).double()
    source, target = [3, 8, 4, 5, 8, 9, 1], [2, 9, 3, 6, 5]
    yield "all six options", trace_certificate(model, source, target, [9, 8, 5])
    yield "no symbol", trace_certificate(model, [3, 4, 1], target, [])


def verdicts() -> Iterator[tuple[str, dict[str, Any]]]:
    yield "random answers", judge_certificate(1_000, 0)
