"""Writing a site into a folder without replacing any file that is the user's own."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path

from attnproof.errors import InputError
from attnproof.files import make_folder, read_text, write_atomically

#: Lists the hash of every file that was written.
MANIFEST = ".attnproof-site.json"
FORMAT = {"format": "attnproof.site", "version": 1}


def write_files(out: Path, files: Mapping[str, bytes]) -> None:
    """Write all of them, or raise `InputError` before writing any."""
    hashes = {name: _hash(content) for name, content in files.items()}
    present = {name: _hash((out / name).read_bytes()) for name in files if (out / name).is_file()}
    ours = _written_earlier(out, present) | set(hashes.values())
    if foreign := [name for name, found in present.items() if found not in ours]:
        raise InputError(
            f"{out / foreign[0]}: is not as attnproof wrote it, and would be overwritten. "
            "Move it, or choose another folder."
        )
    # The manifest comes first and keeps the old hashes, so an interrupted run can be repeated.
    listed = sorted({*hashes.values(), *present.values()})
    write_atomically(make_folder(out) / MANIFEST, json.dumps(FORMAT | {"sha256": listed}))
    for name, content in files.items():
        make_folder((out / name).parent)
        write_atomically(out / name, content)


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _written_earlier(out: Path, present: Mapping[str, str]) -> set[str]:
    if (out / MANIFEST).is_file():
        try:
            return set(json.loads(read_text(out / MANIFEST))["sha256"])
        except (ValueError, KeyError, TypeError):
            raise InputError(f"{out / MANIFEST}: is damaged. Choose another folder.") from None
    # A site of release 0.1 has no manifest, and is known by its front page.
    if "index.html" in present and b'content="attnproof' in (out / "index.html").read_bytes():
        return set(present.values())
    return set()
