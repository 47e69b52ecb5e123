import importlib
import sys

import pytest
from numba.core import caching

SOURCE = "from attnproof.jit import compiled\n\n@compiled\ndef double(x):\n    return 2 * x\n"


@pytest.fixture
def fresh_double(tmp_path, monkeypatch):
    """Imports a compiled function anew, as another run would."""
    monkeypatch.setattr(caching.config, "CACHE_DIR", "")
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "doubling.py").write_text(SOURCE)
    yield lambda: importlib.reload(importlib.import_module("doubling")).double
    sys.modules.pop("doubling")


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
@pytest.mark.parametrize("length", [0, 40])
def test_a_cut_off_cache_is_compiled_again_and_mended(tmp_path, fresh_double, suffix, length):
    assert fresh_double()(2) == 4
    [cached] = tmp_path.glob(f"__pycache__/*.{suffix}")
    cached.write_bytes(cached.read_bytes()[:length])
    for hits in (0, 1):
        double = fresh_double()
        assert (double(3), len(double.stats.cache_hits)) == (6, hits)


def test_no_writable_folder_is_needed(tmp_path, monkeypatch, fresh_double):
    # A file in a folder's place stops even root.
    for name in ("__pycache__", "home"):
        (tmp_path / name).touch()
    for variable in ("HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(variable, str(tmp_path / "home"))
    double = fresh_double()
    assert (double(2), double.stats.cache_path) == (4, None)


def test_a_full_disk_only_loses_the_cache(tmp_path, monkeypatch, fresh_double):
    def full(*arguments):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(caching.IndexDataCacheFile, "save", full)
    assert fresh_double()(2) == 4
    assert not list(tmp_path.glob("__pycache__/*.nbc"))
