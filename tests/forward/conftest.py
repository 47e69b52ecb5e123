import pytest
import torch

from attnproof import forward
from attnproof.core.checker import read_certificate


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "run.json"


@pytest.fixture
def judged(checker, path):
    """Lean's verdict on the certificate at `path`, or on an edited copy of it."""
    return lambda edited=None: checker.check(edited or read_certificate(path), folder=path.parent)


@pytest.fixture
def accepted(judged, path):
    def certified(module, *args, tolerance=1e-4, **kwargs):
        certificate = forward.certify(module, args, path, kwargs, tolerance=tolerance)
        verdict = judged()
        assert verdict.ok, verdict.message
        return certificate

    return certified
