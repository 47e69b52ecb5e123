import gzip
import os

import pytest

from attnproof import files
from attnproof.errors import InputError

TEXT = "café €\nsecond\n"


@pytest.mark.parametrize(
    "data",
    [
        TEXT.encode(),
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.encode("utf-16-le"),
        TEXT.encode("utf-16-be"),
        TEXT.encode("utf-32"),
        TEXT.encode("cp1252"),
        TEXT.replace("\n", "\r\n").encode(),
        TEXT.replace("\n", "\r").encode(),
        TEXT.encode() + b"\x1a",
        gzip.compress(TEXT.encode("utf-16"), mtime=0),
    ],
)
def test_text_reads_the_same_however_it_was_saved(tmp_path, data):
    (tmp_path / "file").write_bytes(data)
    assert files.read_text(tmp_path / "file") == TEXT


def test_a_cut_off_gzip_file_is_named(tmp_path):
    (tmp_path / "cut.gz").write_bytes(gzip.compress(os.urandom(1000))[:200])
    with pytest.raises(InputError, match=r"cut\.gz.*cut off"):
        files.read_text(tmp_path / "cut.gz")


def test_the_size_limit_holds_after_unpacking(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_INPUT_BYTES", 1000)
    (tmp_path / "big.gz").write_bytes(gzip.compress(b" " * 2000))
    with pytest.raises(InputError, match="limit"):
        files.read_text(tmp_path / "big.gz")


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    (tmp_path / "out").write_text("old")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(InputError, match="No space left"):
        files.write_atomically(tmp_path / "out", "new")
    assert [(p.name, p.read_text()) for p in tmp_path.iterdir()] == [("out", "old")]
