import pytest

from attnproof.core.citations.tokens import Scheme
from attnproof.core.citations.writing import reference
from attnproof.ledger.library import open_library
from attnproof.ledger.project import find_project


@pytest.fixture(scope="session")
def library():
    return open_library(find_project())


@pytest.fixture(scope="session")
def scheme(library):
    return Scheme.of(library)


@pytest.fixture(scope="session")
def token(library):
    return lambda claim_id: str(reference(library, claim_id).token)
