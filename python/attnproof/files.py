"""Reading text as people save it, and writing files atomically."""

import codecs
import gzip
import io
import json
import os
import uuid
import zlib
from pathlib import Path
from typing import Any

from attnproof.errors import InputError

MAX_INPUT_BYTES = 256 * 2**20

StrPath = str | os.PathLike[str]


def read_bytes(path: StrPath) -> bytes:
    """The content of a file, unpacked if it is gzipped."""
    try:
        with open(path, "rb") as file:
            data = file.read(MAX_INPUT_BYTES + 1)
        if data.startswith(b"\x1f\x8b") and len(data) <= MAX_INPUT_BYTES:
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_INPUT_BYTES + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{path}: the gzip file is damaged or cut off ({error})") from None
    except OSError as error:
        raise InputError(f"{path}: cannot read it: {error.strerror}") from None
    if len(data) > MAX_INPUT_BYTES:
        raise InputError(f"{path}: larger than the limit of {MAX_INPUT_BYTES // 2**20} MiB")
    return data


def read_text(path: StrPath) -> str:
    """The text of a file in UTF-8, UTF-16, UTF-32 or Windows-1252, with its lines ended by \\n."""
    data = read_bytes(path)
    encoding = _wide_encoding(data)
    try:
        text = data.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        if encoding:
            raise InputError(f"{path}: damaged {encoding} text at byte {error.start}") from None
        text = _decode_single_bytes(data)
    # Ctrl-Z is the end-of-file mark that DOS tools append.
    return text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")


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


def _decode_single_bytes(data: bytes) -> str:
    try:
        return data.decode("cp1252")
    except UnicodeDecodeError:
        return data.decode("latin-1")


def write_atomically(path: StrPath, content: str | bytes) -> None:
    """Replace the file in one step, so that an interruption leaves the old one whole."""
    target = Path(os.path.realpath(path))
    data = content.encode() if isinstance(content, str) else content
    partial = target.parent / f".{uuid.uuid4().hex}.partial"
    try:
        if target.exists() and not target.is_file():
            # A pipe or a device cannot be replaced, and a folder gives its own error.
            target.write_bytes(data)
            return
        with open(partial, "xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        os.replace(partial, target)
    except OSError as error:
        raise InputError(f"{path}: cannot write it: {error.strerror}") from None
    finally:
        if partial.exists():
            partial.unlink()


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
