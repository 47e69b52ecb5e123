"""Reading the TOML files that people write, with errors that say what to change."""

import re
import tomllib
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from attnproof.errors import InputError, unknown
from attnproof.files import read_text


class Entry(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A table of such a file. A misspelt key is refused."""


Kind = TypeVar("Kind", bound=Entry)


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path}: {error}") from None


def read_entry(kind: type[Kind], table: dict[str, Any], place: str) -> Kind:
    """Line breaks in a text count as spaces, so that wrapping it changes no fingerprint."""
    unwrapped = {k: " ".join(v.split()) if isinstance(v, str) else v for k, v in table.items()}
    try:
        return msgspec.convert(unwrapped, kind)
    except msgspec.ValidationError as error:
        cause = str(error).replace("$.", "")
    if key := re.fullmatch(r"Object contains unknown field `(.*)`", cause):
        cause = unknown("key", key[1], kind.__struct_fields__)
        cause = "a status is computed, never typed" if key[1] == "status" else cause
    raise InputError(f"{place}: {cause.replace('Object missing required field', 'it lacks')}")
