"""The errors that users see. Each carries the exit status of the command line."""

import difflib
from collections.abc import Iterable


class AttnProofError(Exception):
    exit_status = 1


class CheckFailed(AttnProofError):
    """A proof, a certificate or a record does not hold."""


class InputError(AttnProofError, ValueError):
    """The input is malformed, or past a stated limit."""

    exit_status = 2


class ToolchainMissing(AttnProofError):
    """Lean is not installed and cannot be."""

    exit_status = 3


class OutputClosed(AttnProofError):
    """The reader of a pipe has gone, as `head` does. The status is a shell's for SIGPIPE."""

    exit_status = 141


def require(value: object, kind: type, taker: str) -> None:
    """Raises InputError unless `value` is a `kind`. `taker` names the function that needs one."""
    if not isinstance(value, kind):
        raise InputError(f"{taker} takes a {kind.__name__}, not {type(value).__name__}")


def unknown(what: str, name: object, known: Iterable[str]) -> str:
    """Say that `name` is not among the `known` names, and suggest the nearest."""
    names = list(known)
    folded = {candidate.casefold(): candidate for candidate in names}
    nearest = difflib.get_close_matches(str(name).casefold(), folded, n=1, cutoff=0.5)
    message = f"unknown {what} {name!r}."
    if nearest:
        message += f" Did you mean {folded[nearest[0]]!r}?"
    if names and (not nearest or len(names) <= 6):
        message += f" Known: {', '.join(names[:12])}{', ...' if len(names) > 12 else '.'}"
    return message
