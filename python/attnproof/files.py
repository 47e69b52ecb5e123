"""Reading text as people save it, and writing files atomically."""

import codecs
import gzip
import io
import json
import os
import uuid
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from attnproof.errors import InputError

MAX_INPUT_BYTES = 256 * 2**20

StrPath = str | os.PathLike[str]


_GZIP = b"\x1f\x8b"
_LEGACY_BYTES = "attnproof.windows-1252"


@contextmanager
def _reading(path: StrPath) -> Iterator[None]:
    try:
        yield
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{path}: the gzip file is damaged or cut off ({error})") from None
    except OSError as error:
        raise InputError(f"{path}: cannot read it: {error.strerror}") from None


def read_bytes(path: StrPath) -> bytes:
    """The content of a file, unpacked if it is gzipped."""
    with _reading(path), open(path, "rb") as file:
        source = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(_GZIP) else file
        data = source.read(MAX_INPUT_BYTES + 1)
    if len(data) > MAX_INPUT_BYTES:
        raise InputError(f"{path}: larger than the limit of {MAX_INPUT_BYTES // 2**20} MiB")
    return data


def read_text(path: StrPath) -> str:
    """The text of a file in UTF-8, UTF-16, UTF-32 or Windows-1252, with its lines ended by \\n."""
    # Ctrl-Z is the end-of-file mark that DOS tools append.
    return "".join(_decode(io.BufferedReader(io.BytesIO(read_bytes(path))), path)).rstrip("\x1a")


def stream_lines(path: StrPath, progress: Callable[[float], None]) -> Iterator[str]:
    """The lines of `read_text`, one at a time and with no limit on their number."""
    with _reading(path), open(path, "rb") as file:
        size = os.fstat(file.fileno()).st_size if file.seekable() else 0
        source = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(_GZIP) else file
        for number, line in enumerate(_decode(source, path)):
            if size and number % 1024 == 0:
                progress(file.tell() / size)
            yield line


def _decode(source: io.BufferedReader | gzip.GzipFile, path: StrPath) -> Iterator[str]:
    encoding = _wide_encoding(source.peek(4))
    errors = "strict" if encoding else _LEGACY_BYTES
    lines = io.TextIOWrapper(source, encoding or "utf-8", errors)
    try:
        yield lines.readline().lstrip("\ufeff")
        yield from lines
    except UnicodeError:
        raise InputError(f"{path}: its {encoding} text is damaged or cut off") from None


def _wide_encoding(data: bytes) -> str | None:
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if len(data) >= 4 and data[0] and data[2] and not data[1] and not data[3]:
        return "utf-16-le"
    if len(data) >= 4 and data[1] and data[3] and not data[0] and not data[2]:
        return "utf-16-be"
    return None


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    """Bytes that are no UTF-8 come from an older encoding. Latin-1 fills the gaps of this one."""
    assert isinstance(error, UnicodeDecodeError)
    byte = error.object[error.start : error.start + 1]
    return byte.decode("cp1252", "ignore") or byte.decode("latin-1"), error.start + 1


codecs.register_error(_LEGACY_BYTES, _as_windows_1252)


@contextmanager
def replacing(path: StrPath) -> Iterator[BinaryIO]:
    """A file that replaces `path` in one step, so that an interruption leaves the old one whole."""
    # A pipe or a device cannot be replaced, and a folder gives its own error.
    special = os.path.exists(path) and not os.path.isfile(path)
    target = Path(os.path.realpath(path))
    partial = target.parent / f".{uuid.uuid4().hex}.partial"
    try:
        with open(path if special else partial, "wb") as file:
            yield file
            file.flush()
            if not special:
                os.fsync(file.fileno())
        if not special:
            os.replace(partial, target)
    except OSError as error:
        raise InputError(f"{path}: cannot write it: {error.strerror}") from None
    finally:
        if os.path.exists(partial):
            partial.unlink()


def write_atomically(path: StrPath, content: str | bytes) -> None:
    with replacing(path) as file:
        file.write(content.encode() if isinstance(content, str) else content)


def make_folder(path: Path) -> Path:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{path}: cannot create the folder: {error.strerror}") from None
    return path


def safetensors_header(data: bytes) -> dict[str, Any]:
    """Our metadata in a safetensors file. The library reads metadata only from a path."""
    length = int.from_bytes(data[:8], "little")
    return dict(json.loads(json.loads(data[8 : 8 + length])["__metadata__"]["attnproof"]))
