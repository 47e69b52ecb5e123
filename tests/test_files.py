import gzip
import os

import pytest

from attnproof import files
from attnproof.errors import InputError

TEXT = "café €\nsecond\n"


@pytest.mark.parametrize(
    ("data", "encoding"),
    [
        (TEXT.encode(), None),
        (TEXT.encode("utf-8-sig"), None),
        (TEXT.encode("utf-8-sig"), "cp1251"),
        (TEXT.encode("utf-16"), None),
        (TEXT.encode("utf-16-le"), "utf-16-le"),
        (TEXT.encode("cp1252"), "Windows-1252"),
        (TEXT.replace("\n", "\r\n").encode(), None),
        (TEXT.replace("\n", "\r").encode(), None),
        (TEXT.encode() + b"\x1a", None),
        (gzip.compress(TEXT.encode("utf-16"), mtime=0), None),
    ],
    ids=range(10),
)
@pytest.mark.parametrize("block", [1, 2**16])
def test_text_reads_the_same_however_it_was_saved(tmp_path, monkeypatch, data, encoding, block):
    monkeypatch.setattr(files, "_BLOCK", block)
    (tmp_path / "file").write_bytes(data)
    assert files.read_text(tmp_path / "file", encoding) == TEXT
    lines = list(files.stream_lines(tmp_path / "file", encoding=encoding))
    assert lines == TEXT.splitlines(keepends=True)


@pytest.mark.parametrize(
    ("data", "line"),
    [
        ("a\r\nb\r\nДождь\r\n".encode("cp1251"), 3),
        (b"a\n" * 100_000 + b"caf\xe9", 100_001),
        ("a\nb".encode("utf-16-le"), 1),
        ("a\nb".encode("utf-32"), 1),
        ("a\r\nb".encode("utf-16")[:-1], 2),
    ],
    ids=range(5),
)
def test_text_in_another_encoding_is_refused_with_its_line(data, line):
    with pytest.raises(InputError, match=rf"^file:{line}: .*--encoding"):
        files.decode(data, "file")
    with pytest.raises(InputError, match=rf"^file:{line}: .*--encoding"):
        list(files.decode_lines(data, "file"))


@pytest.mark.parametrize("name", ["klingon", "hex", 8])
def test_an_unknown_encoding_is_refused(name):
    with pytest.raises(InputError, match="unknown encoding"):
        files.decode(b"00", "file", name)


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


@pytest.mark.parametrize("mode", [0o600, 0o664, 0o755])
def test_a_replaced_file_keeps_its_mode_and_its_links(tmp_path, mode):
    (tmp_path / "out").write_text("old")
    (tmp_path / "out").chmod(mode)
    (tmp_path / "link").symlink_to("out")
    with files.replacing(tmp_path / "link") as file:
        assert os.fstat(file.fileno()).st_mode & 0o777 == mode
        file.write(b"new")
    assert (tmp_path / "out").stat().st_mode & 0o777 == mode
    assert ((tmp_path / "out").read_text(), (tmp_path / "link").is_symlink()) == ("new", True)


def test_a_write_protected_file_is_left_alone(tmp_path):
    (tmp_path / "out").write_text("old")
    (tmp_path / "out").chmod(0o444)
    with pytest.raises(InputError, match="write-protected"):
        files.write_atomically(tmp_path / "out", "new")
    assert (tmp_path / "out").read_text() == "old"


def test_a_descriptor_is_written_where_it_stands(tmp_path):
    (tmp_path / "log").write_text("old\n")
    with open(tmp_path / "log", "a") as log:
        (tmp_path / "link").symlink_to(f"/dev/fd/{log.fileno()}")
        files.write_atomically(f"/dev/fd/{log.fileno()}", "one\n")
        files.write_atomically(tmp_path / "link", "two\n")
    assert (tmp_path / "log").read_text() == "old\none\ntwo\n"
