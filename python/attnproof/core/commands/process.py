"""How a command ends: errors, signals, a full disk and a closed pipe."""

import io
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TextIO

from attnproof import files
from attnproof.errors import AttnProofError, InputError, OutputClosed


class _Stream(io.RawIOBase):
    """A standard stream that reports its first failure as one of our errors, and then is silent.

    Left alone, the argument parser turns a closed pipe into status 1, which means a failed check.
    """

    def __init__(self, raw: Any, essential: bool) -> None:
        self.raw, self.essential, self.failed = raw, essential, False

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return int(self.raw.fileno())

    def isatty(self) -> bool:
        return bool(self.raw.isatty())

    def write(self, data: Any) -> Any:
        try:
            with files.writing_errors("standard output"):
                return len(data) if self.failed else self.raw.write(data)
        except AttnProofError:
            self.failed = True
            if self.essential:
                raise
            return len(data)


def _checked(stream: TextIO, essential: bool) -> TextIO:
    if not isinstance(stream, io.TextIOWrapper) or stream not in (sys.__stdout__, sys.__stderr__):
        return stream
    stream.flush()
    # Always buffered: under PYTHONUNBUFFERED, Python drops the rest of a write that stops short.
    buffer = io.BufferedWriter(_Stream(getattr(stream.buffer, "raw", stream.buffer), essential))
    # Lean statements are full of symbols that a legacy terminal cannot encode.
    by_line = stream.line_buffering or stream.write_through
    return io.TextIOWrapper(buffer, stream.encoding, "backslashreplace", line_buffering=by_line)


@contextmanager
def _signals_as_interrupts() -> Iterator[None]:
    """SIGTERM and SIGHUP unwind the command as Ctrl-C does, and then end the process as usual."""
    received: list[int] = []

    def interrupt(number: int, frame: object) -> None:
        received.append(number)
        signal.signal(number, signal.SIG_DFL)
        raise KeyboardInterrupt

    named = (getattr(signal, name, None) for name in ("SIGTERM", "SIGHUP"))
    handled = [number for number in named if number and signal.getsignal(number) == signal.SIG_DFL]
    for number in handled:
        signal.signal(number, interrupt)
    try:
        yield
    finally:
        for number in handled:
            signal.signal(number, signal.SIG_DFL)
        if received:
            signal.raise_signal(received[0])


@contextmanager
def _errors_as_statuses() -> Iterator[None]:
    original = sys.stdout, sys.stderr
    sys.stdout = results = _checked(sys.stdout, essential=True)
    sys.stderr = _checked(sys.stderr, essential=False)
    try:
        try:
            yield
        except MemoryError:
            raise InputError("out of memory. Try a smaller input or a lower limit.") from None
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            raise InputError(f"{place}{error.strerror or error}") from None
        finally:
            if results:
                results.flush()
    except AttnProofError as error:
        if not isinstance(error, OutputClosed):
            print(f"error: {error}", file=sys.stderr)
        sys.exit(error.exit_status)
    finally:
        sys.stdout, sys.stderr = original


@contextmanager
def guarded() -> Iterator[None]:
    """Inside, an expected failure ends the process with a message and its own exit status."""
    with _signals_as_interrupts(), _errors_as_statuses():
        yield
