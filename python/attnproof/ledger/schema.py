"""Reading the TOML files that people write, with errors that say what to change."""

import re
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import tomli  # tomllib, compiled: it reads the ledger in a third of the time.

from attnproof.errors import InputError, unknown
from attnproof.files import read_text


class Entry(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A table of such a file. A misspelt key is refused."""


Kind = TypeVar("Kind", bound=Entry)


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomli.loads(read_text(path))
    except tomli.TOMLDecodeError as error:
        raise InputError(f"{path}: {error}") from None


def _unwrapped(value: object) -> object:
    if isinstance(value, list):
        return list(map(_unwrapped, value))
    return " ".join(value.split()) if isinstance(value, str) else value


def read_entry(kind: type[Kind], table: dict[str, Any], place: str) -> Kind:
    """Line breaks in a text count as spaces, so that wrapping it changes no fingerprint."""
    unwrapped = {key: _unwrapped(value) for key, value in table.items()}
    try:
        return msgspec.convert(unwrapped, kind)
    except msgspec.ValidationError as error:
        cause = str(error).replace("$.", "")
    if key := re.fullmatch(r"Object contains unknown field `(.*)`", cause):
        cause = unknown("key", key[1], kind.__struct_fields__)
        cause = "a status is computed, never typed" if key[1] == "status" else cause
    raise InputError(f"{place}: {cause.replace('Object missing required field', 'it lacks')}")
