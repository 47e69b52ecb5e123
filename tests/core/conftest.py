import pytest

from core.projects import SORTING, Folder


@pytest.fixture
def sorting(tmp_path):
    """A copy of the example project, with its lock and with nothing built."""
    return Folder(SORTING).copy(tmp_path / "sorting", built=False)
