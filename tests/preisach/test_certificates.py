import pytest
import torch

from attnproof.preisach.bridge import scan
from support import changed, nudged


@pytest.mark.parametrize("seed", range(5))
def test_lean_accepts_the_kernel_on_random_input(checker, seed):
    values = torch.randn(12, 30, generator=torch.Generator().manual_seed(seed)).double()
    count = 2 + 2 * seed
    certificate = scan.scan_certificate(
        values[:4].round(decimals=1),
        values[4].round(decimals=1).unique()[:count],
        values[:count, :count],
    )
    assert checker.check(certificate).ok


@pytest.mark.parametrize(
    ("export", "path", "place"),
    [
        (scan.scans, ("cases", 2, "output", 77), "77"),
        (scan.scans, ("measure", 5, 2), "case"),
        (scan.ranges, ("heads", 1, "measure", 3, 0), "head"),
        (scan.ranges, ("cases", 11, "output", 4), "11"),
    ],
)
def test_a_planted_fault_is_refused(checker, export, path, place):
    certificate = next(export())[1]
    assert checker.check(certificate).ok
    verdict = checker.check(changed(certificate, path, nudged(1e-6)))
    assert not verdict.ok
    assert place in verdict.message
