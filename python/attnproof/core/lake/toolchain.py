"""Finding Lean, or installing it into the user's cache."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from attnproof.errors import InputError, ToolchainMissing
from attnproof.files import read_text
from attnproof.ledger.project import Project

# Written last. A folder without it is what an interrupted install left, and is never used.
COMPLETE = ".attnproof-complete"
#: The audit reads Lean's internals. It is tried on a later release, and never on an earlier one.
AUDITED_WITH = "4.33.0"


@dataclass(frozen=True)
class Toolchain:
    bin: Path

    def lake(self, arguments: Sequence[str | Path], folder: Path) -> tuple[int, str]:
        """The exit status and all output of `lake`, run in `folder`."""
        path = f"{self.bin}{os.pathsep}{os.environ.get('PATH', '')}"
        return run([self.bin / "lake", *arguments], folder, {"PATH": path})

    def has_version(self, version: str, folder: Path) -> bool:
        try:
            status, output = self.lake(["--version"], folder)
        except OSError:
            return False
        return status == 0 and f"(Lean version {version})" in output


def run(
    command: Sequence[str | Path], folder: Path, environment: Mapping[str, str]
) -> tuple[int, str]:
    finished = subprocess.run(
        command,
        cwd=folder,
        env={**os.environ, **environment},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    )
    return finished.returncode, finished.stdout


def cache_folder() -> Path:
    chosen = os.environ.get("ATTNPROOF_CACHE")
    return Path(chosen).absolute() if chosen else platformdirs.user_cache_path("attnproof")


def lean_version(project: Project) -> str:
    """The release that the project pins. Raises `ToolchainMissing` if the audit cannot use it."""
    path = project.root / "lean-toolchain"
    if not path.exists():
        raise InputError(f"{path}: is missing, so the project's version of Lean is not known")
    pinned = read_text(path).strip()
    release = re.fullmatch(r"(?:leanprover/lean4:)?v?((\d+)\.(\d+)\.\d+(-rc\d+)?)", pinned)
    if not release or [int(release[2]), int(release[3]), 0] < [*map(int, AUDITED_WITH.split("."))]:
        raise ToolchainMissing(
            f"{path}: the audit does not support the toolchain {pinned[:80]!r}. "
            f"It needs a release of Lean from {AUDITED_WITH} on, and is tested with that one."
        )
    return release[1]


def find_toolchain(project: Project) -> Toolchain:
    """A matching `lake` on PATH, or the one in the cache, or a new install."""
    version = lean_version(project)
    if on_path := shutil.which("lake"):
        found = Toolchain(Path(on_path).absolute().parent)
        # Asked in the project's folder, elan picks the version that `lean-toolchain` names.
        if found.has_version(version, project.root):
            return found
    prefix = cache_folder() / f"lean-{version}"
    cached = Toolchain(prefix / "bin")
    if os.path.exists(prefix / COMPLETE) and cached.has_version(version, prefix):
        return cached
    command = [sys.executable, "-m", "attnproof.core.lake.install", version, str(prefix)]
    installer = subprocess.run(command, stdout=subprocess.PIPE, errors="replace")
    if installer.returncode != 0:
        cause = installer.stdout.strip() or "it was interrupted"
        untested = f" The audit is tested only with {AUDITED_WITH}, and may not support it."
        raise ToolchainMissing(
            f"Lean {version} is not installed, and installing it failed: {cause}\n"
            "Connect to the network and run this again, or install Lean with elan "
            "(https://github.com/leanprover/elan) and put its `lake` on PATH.\n"
            "For a mirror, set ATTNPROOF_CHANNEL, and put its login in ~/.netrc. "
            "`claims`, `show`, `cite` and `verify --quick` work without Lean."
            + (untested if version != AUDITED_WITH else "")
        )
    return cached
