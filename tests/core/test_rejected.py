"""Each project of `tests/rejected` cheats in one way."""

import tomllib

import pytest

from core.projects import REJECTED, Folder


@pytest.mark.parametrize("name", sorted(path.name for path in REJECTED.iterdir() if path.is_dir()))
def test_a_cheat_is_refused_with_the_claim_and_the_cause(name, tmp_path):
    project = Folder(REJECTED / name).copy(tmp_path / name, built=False)
    expected = tomllib.loads(project.read("expected.toml"))
    # A missing lock fails by itself, so there only the cheat may stand between it and a lock.
    locked = (project.root / "claims.lock").exists()
    finished = project.run("verify") if locked else project.run("verify", "--update-lock")
    assert finished.returncode == expected["exit_status"]
    lines = finished.stderr.splitlines()
    assert any("demo.grows" in line and expected["cause"] in line for line in lines), lines
    assert (project.root / "claims.lock").exists() == locked
