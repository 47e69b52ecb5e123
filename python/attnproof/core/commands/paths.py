"""The files that commands write, and the checks that come before the work."""

import json
import os
import re
import stat
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from attnproof.errors import InputError
from attnproof.files import check_writable, descriptor_named, replacing, write_atomically

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class Kind:
    """What a command writes, and so which existing files it may replace."""

    name: str
    suffixes: tuple[str, ...]
    #: Matches the start of a file of this kind. Without it, the name must have a suffix above.
    mark: bytes | None = None


CERTIFICATE = Kind(
    "a certificate",
    (".json",),
    rb'\s*\{.*?"format":\s*"attnproof\.(?!\w+\.model")\w+[."]',
)
TABLE = Kind("a CSV table", (".csv", ".tsv", ".txt"), rb"(?![{\[<#%/])[^\0\n{]*,")
PICTURE = Kind("a picture", (".png", ".svg", ".pdf"))

# JSON and safetensors hold anything, so their suffix does not say that a file is ours to replace.
_CONTAINER = re.compile(rb'(\xef\xbb\xbf)?\s*(\{\s*"|\[\s*[-\d"{\[])|.{4}\0{4}\{"', re.DOTALL)


def check_outputs(
    inputs: Iterable[str | Path | None], *outputs: tuple[Path | None, Kind], as_json: bool = False
) -> None:
    """Refuses an output that cannot be written, or would replace an input or other data.

    If one of them is standard output, all that the command prints goes to standard error instead.
    That is refused for a command that is to print JSON.
    """
    taken = {_identity(path) for path in inputs if path and os.path.exists(path)}
    given = [(path, kind) for path, kind in outputs if path]
    for path, kind in given:
        if kind.mark is None and path.suffix.lower() not in kind.suffixes:
            *others, last = kind.suffixes
            raise InputError(f"{path}: the name must end in {', '.join(others)} or {last}")
        check_writable(path)
        if (identity := _identity(path)) and identity in taken:
            raise InputError(f"{path}: this would overwrite an input or another output")
        taken.add(identity)
        if descriptor_named(path) is None and path.is_file() and not _holds(path, kind):
            raise InputError(
                f"{path}: exists and is not {kind.name}, so it is left as it is. "
                "Choose another name, or remove it first."
            )
    if any(descriptor_named(path) == 1 for path, _ in given):
        if as_json:
            raise InputError("--json needs standard output to itself. Write the rest to a file.")
        sys.stdout = sys.stderr


def _identity(path: str | Path) -> object:
    """Equal for two names of one file, and None for a terminal or /dev/null, which hold nothing."""
    descriptor = descriptor_named(path)
    try:
        status = os.stat(path if descriptor is None else descriptor)
    except OSError:
        return os.path.realpath(path)
    return None if stat.S_ISCHR(status.st_mode) else (status.st_dev, status.st_ino)


def _holds(path: Path, kind: Kind) -> bool:
    with open(path, "rb") as file:
        start = file.read(2**16)
    if not start.strip() or (kind.mark and re.match(kind.mark, start, re.DOTALL)):
        return True
    return path.suffix.lower() in kind.suffixes and not _CONTAINER.match(start)


def write_certificate(path: Path, certificate: object) -> None:
    write_atomically(path, json.dumps(certificate, ensure_ascii=False) + "\n")


def save_picture(figure: "Figure", path: Path) -> None:
    with replacing(path) as file:
        figure.savefig(file, format=path.suffix[1:].lower(), dpi=130)
