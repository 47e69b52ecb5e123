"""What `verify` runs and exports for the rank claims."""

import tempfile
from collections.abc import Iterator, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any

import torch

from attnproof.assets import checkpoint_path
from attnproof.rank.certificate import certify
from attnproof.rank.curve import Curve
from attnproof.rank.frobenius import TRACES, traces
from attnproof.rank.head import MestreNagaoHead
from attnproof.rank.reduction import minimal_model
from attnproof.rationals import exact, exact_nested

TOLERANCE = Fraction(1, 10**10)

# Good, multiplicative and additive reduction at 2 and 3, and two equations that are not minimal.
CURVES = (
    Curve(0, -1, 1, -10, -20),
    Curve(1, 0, 1, 4, -6),
    Curve(1, 1, 1, -10, -10),
    Curve(0, -1, 0, -4, 4),
    Curve(0, 0, 1, 0, -7),
    Curve(0, 0, 0, 0, 1),
    Curve(0, 0, 1, -7, 6),
    Curve(0, 0, 0, -16, 16),
    Curve(0, 0, 0, -(15**4), 0),
)


def traces_certificate(curves: Sequence[Curve], count: int = TRACES) -> dict[str, Any]:
    """A certificate of the curves' traces.

    It holds the minimal model that Python found. Lean checks the traces of that equation, and not
    that it is minimal.
    """
    return {
        "format": "attnproof.rank.traces",
        "version": 1,
        "curves": [
            {
                "equation": exact_nested(list(minimal_model(curve, count))),
                "traces": exact_nested(traces(curve, count)),
            }
            for curve in curves
        ],
    }


def head_certificate(curves: Sequence[Curve], bound: int, gap: float) -> dict[str, Any]:
    head, a = MestreNagaoHead(bound, gap), [traces(curve, bound) for curve in curves]
    inputs = torch.tensor(a) / (2 * torch.arange(1, bound + 1).double().sqrt())
    outputs = (exact_nested(head(inputs, masked).tolist()) for masked in (True, False))
    return {
        "format": "attnproof.rank.head",
        "version": 1,
        "tolerance": exact(TOLERANCE),
        "bound": bound,
        "gap": exact(gap),
        **{name: exact_nested(weight.tolist()) for name, weight in head.named_parameters()},
        "cases": [
            {"traces": row, "masked": masked, "unmasked": unmasked}
            for row, masked, unmasked in zip(exact_nested(a), *outputs, strict=True)
        ],
    }


def curve_traces() -> Iterator[tuple[str, dict[str, Any]]]:
    yield "every kind of reduction", traces_certificate(CURVES)


def head() -> Iterator[tuple[str, dict[str, Any]]]:
    # A gap this small makes the leak far larger than the tolerance.
    yield "128 traces", head_certificate(CURVES[:5], TRACES, 8.0)


def logits() -> Iterator[tuple[str, Path]]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "run.json"
        for label, curve in (("11a1", CURVES[0]), ("37a1", Curve(0, 0, 1, -1, 0))):
            certify(checkpoint_path("rank", "class"), curve, path)
            yield label, path
