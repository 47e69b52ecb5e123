"""The output of a long run, which keeps what has been written however the run ends."""

import itertools
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from attnproof.core.commands import output
from attnproof.files import descriptor_named, replacing, writing_errors


@contextmanager
def growing_output(path: Path | None) -> Iterator[TextIO]:
    """A new file grows in place. An old one is replaced only when the block ends well, and until
    then the new one grows beside it, as NAME.partial.SUFFIX."""
    if path is None or descriptor_named(path) is not None or (path.exists() and not path.is_file()):
        with output.text_output(path) as file:
            yield file
        return
    target = Path(os.path.realpath(path))
    marks = itertools.chain([".partial"], (f".partial-{n}" for n in itertools.count(2)))
    names = itertools.chain([target], (target.with_stem(target.stem + mark) for mark in marks))
    growing = next(name for name in names if not os.path.lexists(name))
    try:
        with writing_errors(path), open(growing, "x", encoding="utf-8", newline="") as file:
            if growing != target:
                shutil.copymode(target, growing)
            yield file
        if growing != target:
            with replacing(path) as final, open(growing, "rb") as finished:
                shutil.copyfileobj(finished, final)
            growing.unlink()
    except BaseException:
        if growing.exists():
            output.note(f"Stopped early. What was done is in {growing}.")
        raise
