import random

import pytest
import torch

from attnproof import rank
from attnproof.rank import bridge
from support import changed, nudged


def test_lean_counts_the_same_points_on_curves_of_the_table(checker):
    curves = random.Random(0).sample(rank.classes().curves, 60)
    assert checker.check(bridge.traces_certificate(curves)).ok


@pytest.mark.parametrize("bound", [2, 3, 30])
def test_the_head_is_the_constructed_one_at_any_bound(checker, bound):
    assert checker.check(bridge.head_certificate(bridge.CURVES, bound, 2.5)).ok


def test_the_head_gives_the_sum():
    a = [rank.traces(curve) for curve in bridge.CURVES]
    found = rank.MestreNagaoHead()(torch.from_numpy(rank.normalise(a)), masked=False)
    assert found.tolist() == pytest.approx(rank.mestre_nagao(a).tolist(), abs=1e-6)


@pytest.mark.parametrize(
    ("export", "path", "amount", "place"),
    [
        (bridge.curve_traces, ("curves", 3, "traces", 80), 1, "81"),
        (bridge.curve_traces, ("curves", 5, "equation", 4), 1, "5"),
        (bridge.head, ("positions", 31, 1), 1e-8, "31"),
        (bridge.head, ("output", 0, 0), 1e-8, "output"),
        (bridge.head, ("cases", 2, "masked"), 1e-8, "masked"),
        (bridge.head, ("cases", 2, "unmasked"), 1e-8, "unmasked"),
    ],
)
def test_a_planted_fault_is_refused(checker, export, path, amount, place):
    certificate = next(export())[1]
    assert checker.check(certificate).ok
    verdict = checker.check(changed(certificate, path, nudged(amount)))
    assert not verdict.ok
    assert place in verdict.message
