"""The files that commands write."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from attnproof.errors import InputError
from attnproof.files import replacing, write_atomically

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def refuse_overwriting(inputs: Iterable[str | Path | None], *outputs: Path | None) -> None:
    taken = {Path(path).resolve() for path in inputs if path}
    for path in filter(None, outputs):
        if path.resolve() in taken:
            raise InputError(f"{path}: this would overwrite an input or another output")
        taken.add(path.resolve())


def write_certificate(path: Path, certificate: object) -> None:
    write_atomically(path, json.dumps(certificate, ensure_ascii=False) + "\n")


def check_picture(path: Path | None) -> None:
    if path and path.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise InputError(f"{path}: the name must end in .png, .svg or .pdf")


def save_picture(figure: "Figure", path: Path) -> None:
    with replacing(path) as file:
        figure.savefig(file, format=path.suffix[1:].lower(), dpi=130)
