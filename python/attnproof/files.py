"""Reading text strictly, and writing files so that nothing is lost."""

import codecs
import errno
import gzip
import io
import itertools
import json
import os
import shutil
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

import webencodings

from attnproof.errors import InputError, OutputClosed

MAX_INPUT_BYTES = 256 * 2**20

StrPath = str | os.PathLike[str]

_GZIP = b"\x1f\x8b"
_BLOCK = 2**16
# DOS tools append Ctrl-Z to a file.
_END_MARK = "\x1a"
_NAME_THE_ENCODING = (
    "Save the file as UTF-8, or name its encoding with --encoding (encoding= in Python), "
    "such as windows-1252 or utf-16-le."
)


def check_path(path: object) -> None:
    """Raises InputError for what is no path. `open` would take a number for a descriptor."""
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"expected the path of a file, not {type(path).__name__}")
    if "\0" in str(path):
        raise InputError(f"{str(path)!r} is not the path of a file")


def read_bytes(path: StrPath) -> bytes:
    """The content of a file, unpacked if it is gzipped. Raises InputError past the size limit."""
    content = io.BytesIO()
    for block in _blocks(path):
        content.write(block)
        if content.tell() > MAX_INPUT_BYTES:
            raise InputError(f"{path}: larger than the limit of {MAX_INPUT_BYTES // 2**20} MiB")
    return content.getvalue()


def read_text(path: StrPath, encoding: str | None = None) -> str:
    """The text of a file, as `decode` gives it."""
    return decode(read_bytes(path), str(path), encoding)


def decode(data: bytes, source: str, encoding: str | None = None) -> str:
    """The text, with its lines ended by \\n. A byte-order mark decides the encoding; else it is
    `encoding`, by default UTF-8. Raises InputError, with the line, for bytes that do not fit."""
    return "".join(_decoded([data], source, encoding)).rstrip(_END_MARK)


def stream_lines(
    path: StrPath, progress: Callable[[float], None] | None = None, encoding: str | None = None
) -> Iterator[str]:
    """The lines of `read_text`, one at a time and with no limit on their number.
    `progress` is told the share of the file that has been read."""
    return _lines(_blocks(path, progress), str(path), encoding)


def decode_lines(data: bytes, source: str, encoding: str | None = None) -> Iterator[str]:
    """The lines of `decode`, one at a time."""
    return _lines((data[i : i + _BLOCK] for i in range(0, len(data), _BLOCK)), source, encoding)


def _lines(blocks: Iterable[bytes], source: str, encoding: str | None) -> Iterator[str]:
    begun: list[str] = []
    for text in _decoded(blocks, source, encoding):
        *whole, rest = text.split("\n")
        if whole:
            whole[0], begun = "".join([*begun, whole[0]]), []
            yield from (f"{line}\n" for line in whole)
        begun.append(rest)
        if len(begun) * _BLOCK > MAX_INPUT_BYTES:
            raise InputError(f"{source}: a line passes the limit of {MAX_INPUT_BYTES // 2**20} MiB")
    if last := "".join(begun).rstrip(_END_MARK):
        yield last


def _blocks(path: StrPath, progress: Callable[[float], None] | None = None) -> Iterator[bytes]:
    check_path(path)
    try:
        with open(path, "rb") as file:
            size = os.fstat(file.fileno()).st_size if file.seekable() else 0
            source = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(_GZIP) else file
            while block := source.read(_BLOCK):
                yield block
                if progress and size:
                    progress(file.tell() / size)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{path}: the gzip file is damaged or cut off ({error})") from None
    except OSError as error:
        raise InputError(f"{path}: cannot read it: {error.strerror}") from None


def check_encoding(name: str | None) -> str:
    """Python's name for a text encoding, by default UTF-8. Raises InputError for an unknown one."""
    try:
        # Unlike a lookup, this also refuses codecs that are not for text, such as hex.
        "".encode(name or "utf-8")
    except (LookupError, TypeError, ValueError):
        raise InputError(
            f"unknown encoding {name!r}. Examples: utf-8, windows-1252, latin-1, shift_jis."
        ) from None
    return codecs.lookup(name or "utf-8").name


def _decoded(blocks: Iterable[bytes], source: str, encoding: str | None) -> Iterator[str]:
    name = check_encoding(encoding)
    decoder = webencodings.IncrementalDecoder(
        webencodings.Encoding(name, codecs.lookup(name)), errors="strict"
    )
    newlines, line = io.IncrementalNewlineDecoder(None, translate=True), 1
    for block in itertools.chain(blocks, [b""]):
        try:
            text = newlines.decode(decoder.decode(block, final=not block), final=not block)
        except UnicodeError as error:
            found = "this"
            if isinstance(error, UnicodeDecodeError):
                before = error.object[: error.start].decode(error.encoding, "ignore")
                line += newlines.decode(before, final=True).count("\n")
                found = f"the byte 0x{error.object[error.start]:02X}"
            raise InputError(
                f"{source}:{line}: {found} is not {decoder.encoding.name} text. "
                f"{_NAME_THE_ENCODING}"
            ) from None
        if "\0" in text:
            line += text.count("\n", 0, text.index("\0"))
            raise InputError(
                f"{source}:{line}: holds a zero byte, so it is not {decoder.encoding.name} text. "
                f"{_NAME_THE_ENCODING}"
            )
        line += text.count("\n")
        yield text


def descriptor_named(path: StrPath) -> int | None:
    """The open descriptor that `-`, `/dev/stdout` or `/dev/fd/N` stands for, through any links."""
    name = os.fspath(path)
    if name == "-":
        return 1
    for _ in range(40):
        folder, last = os.path.split(name)
        if last.isdecimal() and os.path.realpath(folder) == os.path.realpath("/dev/fd"):
            return int(last[:9])
        if not os.path.islink(name):
            break
        name = os.path.join(folder, os.readlink(name))
    return None


@contextmanager
def writing_errors(name: StrPath) -> Iterator[None]:
    """Turns a failure to write into InputError, and a closed pipe into OutputClosed."""
    try:
        yield
    except BrokenPipeError:
        raise OutputClosed from None
    except OSError as error:
        raise InputError(f"{name}: cannot write it: {error.strerror}") from None


def check_writable(path: StrPath) -> None:
    """Raises the InputError that `replacing` would, so that it can come before the work."""
    import tempfile

    with writing_errors(path):
        if (descriptor := descriptor_named(path)) is not None:
            os.write(descriptor, b"")
            return
        _refuse_protected(path)
        if not _is_device(path):
            tempfile.TemporaryFile(dir=Path(os.path.realpath(path)).parent).close()


def _is_device(path: StrPath) -> bool:
    return os.path.exists(path) and not os.path.isfile(path)


def _refuse_protected(path: StrPath) -> None:
    try:
        mode = os.stat(path).st_mode
    except FileNotFoundError:
        return
    if os.path.isdir(path):
        raise OSError(errno.EISDIR, "it is a folder")
    # A rename asks only the folder's leave, and root has leave for any file.
    if not (mode & 0o222 and os.access(path, os.W_OK)):
        raise OSError(errno.EACCES, "it is write-protected")


@contextmanager
def replacing(path: StrPath) -> Iterator[BinaryIO]:
    """A file that replaces `path` in one step, so that an interruption leaves the old one whole.

    It keeps the old file's permissions. A descriptor, a pipe or a device is written directly.
    Raises InputError if `path` is write-protected or the writing fails.
    """
    check_path(path)
    with writing_errors(path):
        if (descriptor := descriptor_named(path)) is not None:
            if sys.stdout:
                sys.stdout.flush()
            with open(descriptor, "wb", closefd=False) as file:
                yield file
            return
        _refuse_protected(path)
        with open(path, "wb") if _is_device(path) else _beside(path) as file:
            yield file


@contextmanager
def _beside(path: StrPath) -> Iterator[BinaryIO]:
    target = Path(os.path.realpath(path))
    partial = target.parent / f".{os.urandom(16).hex()}.partial"
    old = target.stat() if target.exists() else None
    try:
        partial.touch(0o600 if old else 0o666, exist_ok=False)
        with open(partial, "wb") as file:
            if old:
                _inherit_access(partial, target, old)
            yield file
            file.flush()
            os.fsync(file.fileno())
        os.replace(partial, target)
    finally:
        with suppress(OSError):
            partial.unlink()


def _inherit_access(new: Path, target: Path, old: os.stat_result) -> None:
    # Only root may give a file away, Windows has no chown, and some file systems have no modes.
    for owner, group in ((-1, old.st_gid), (old.st_uid, -1)):
        with suppress(OSError, AttributeError):
            os.chown(new, owner, group)
    with suppress(OSError):
        shutil.copystat(target, new)
        os.utime(new)


def write_atomically(path: StrPath, content: str | bytes) -> None:
    """Writes bytes, or text as UTF-8, through `replacing`."""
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
