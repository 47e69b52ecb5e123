import pytest
from hypothesis import HealthCheck, settings

from attnproof import bp
from attnproof.core.checker import Checker
from attnproof.core.lake.workspace import open_workspace
from attnproof.ledger.entries import load_ledger
from attnproof.ledger.project import find_project

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def workspace():
    """Without Lean this raises, so the tests that need it fail instead of skipping."""
    return open_workspace(find_project())


@pytest.fixture(scope="session")
def checker(workspace):
    return Checker(workspace, load_ledger(workspace.project.ledger_files()))


@pytest.fixture(scope="session")
def asia():
    return bp.compile(bp.read("asia"))
