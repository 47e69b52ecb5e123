"""`init`: the two files with which a Lake project starts to use attnproof."""

import json
import re
from pathlib import Path

from attnproof.errors import InputError
from attnproof.files import read_text, write_atomically
from attnproof.ledger.project import FILE
from attnproof.ledger.schema import read_toml

LEDGER = "claims.toml"

_SETTINGS = """\
version = 1
name = "{name}"  # tokens read {name}:ID@FINGERPRINT
libraries = {libraries}  # audited; all else that they import is a dependency
ledgers = ["{ledger}"]
"""
_CLAIMS = """\
version = 1

[paper]
title = "The title of the paper"
authors = ["The {name} project"]  # arxiv, doi, url and year are optional

# One for each claim. Remove the # signs, and fill it in.
#
# [[claim]]
# id = "{name}.main"
# statement = "What the theorem says, in a sentence."
# where = "Theorem 1"
# relation = "as published"  # or narrowed, repaired, our reading, ours
# does_not_show = "What a reader might wrongly take from it."
# theorems = ["{library}.my_theorem"]
"""


def start(root: Path) -> list[Path]:
    """Write `attnproof.toml` and a ledger to fill in. Raises `InputError` if either is there."""
    for path in (root / FILE, root / LEDGER):
        if path.exists():
            raise InputError(f"{path}: exists already, and is left as it is")
    package, libraries = _read_lakefile(root)
    if not libraries:
        raise InputError(f"{root}: its lakefile declares no `lean_lib`, so there is none to audit")
    name = "-".join(re.findall(r"[a-z0-9]+", package.lower())).lstrip("0123456789-") or "project"
    listed = json.dumps(libraries, ensure_ascii=False)
    write_atomically(root / LEDGER, _CLAIMS.format(name=name, library=libraries[0]))
    write_atomically(root / FILE, _SETTINGS.format(name=name, libraries=listed, ledger=LEDGER))
    return [root / FILE, root / LEDGER]


def _read_lakefile(root: Path) -> tuple[str, list[str]]:
    """The package's name, and the root modules of its libraries."""
    if (root / "lakefile.lean").exists():
        text = re.sub(r"/-.*?-/|--[^\n]*", "", read_text(root / "lakefile.lean"), flags=re.DOTALL)
        package = re.search(r'\bpackage\s+[«"]?([^\s»"]+)', text)
        libraries = []
        for name, body in re.findall(r'\blean_lib\s+[«"]?([^\s»"]+)(.*(?:\n[ \t].*)*)', text):
            roots = re.search(r"\broots\s*:=\s*#\[(.*?)\]", body, re.DOTALL)
            libraries += re.findall(r"`([\w.]+)", roots[1] if roots else "") or [name]
        return package[1] if package else root.name, libraries
    if not (root / "lakefile.toml").exists():
        raise InputError(f"{root}: has no lakefile. Run this in the root of a Lake project.")
    lakefile = read_toml(root / "lakefile.toml")
    named = [entry for entry in lakefile.get("lean_lib", []) if "name" in entry]
    libraries = [module for entry in named for module in entry.get("roots") or [entry["name"]]]
    return str(lakefile.get("name", root.name)), libraries
