"""A Lake project with its toolchain, ready to build."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from filelock import FileLock

from attnproof.core.lake.toolchain import Toolchain, cache_folder, find_toolchain, run
from attnproof.errors import CheckFailed
from attnproof.files import make_folder, write_atomically
from attnproof.ledger.project import Project

_ERROR = re.compile(r"^(?:error|warning): (?:\./)*(\S+\.lean):(\d+):\d+: (.*)", re.MULTILINE)
_DECLARATION = re.compile(r"^(?:\S.*?\s)??(?:theorem|def) +(\S+)", re.MULTILINE)


@dataclass(frozen=True)
class LeanError:
    place: str
    #: The name, as written, of the declaration that the error is in.
    declaration: str
    message: str


class BuildFailed(CheckFailed):
    def __init__(self, output: str, errors: list[LeanError]) -> None:
        lines = [f"{error.place}: {error.message}" for error in errors[:5]]
        super().__init__("\n".join(["lake build failed:", *(lines or output.splitlines()[-8:])]))
        self.errors = errors


@dataclass(frozen=True)
class Workspace:
    project: Project
    toolchain: Toolchain
    #: Where Lake runs: the checkout, or the cache's copy of an installed project.
    folder: Path

    @property
    def scratch(self) -> Path:
        return make_folder(self.folder / ".lake" / "attnproof")

    @cached_property
    def environment(self) -> dict[str, str]:
        """Asked of Lake once, since Lake takes a second to start."""
        lines = self.toolchain.lake(["env"], self.folder)[1].splitlines()
        return dict(line.split("=", 1) for line in lines if re.match(r"[A-Z_]+=.", line))

    def run(self, *command: str | Path, **variables: str) -> tuple[int, str]:
        """Run one of Lean's programs with the built modules on its search path."""
        return run(command, self.folder, self.environment | variables)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Lake does not guard its build folder against a second Lake."""
        with FileLock(self.scratch / "lock"):
            yield

    def build(self, *targets: str) -> None:
        """Build the targets, or everything, with warnings as errors."""
        with self.locked():
            status, output = self.toolchain.lake(["build", "--wfail", *targets], self.folder)
        if status != 0:
            raise BuildFailed(output, [self._locate(*found) for found in _ERROR.findall(output)])

    def _locate(self, file: str, line: str, message: str) -> LeanError:
        source = (self.folder / file).read_text(encoding="utf-8").splitlines()[: int(line)]
        names = _DECLARATION.findall("\n".join(source))
        return LeanError(f"{file}:{line}", names[-1] if names else "", message)


def remembered(path: Path) -> dict[str, Any]:
    """What an earlier run left in a scratch file. A damaged file holds nothing."""
    try:
        return dict(json.loads(path.read_text(encoding="utf-8")))
    except (OSError, ValueError, TypeError):
        return {}


def open_workspace(project: Project) -> Workspace:
    toolchain = find_toolchain(project)
    if not project.installed:
        return Workspace(project, toolchain, project.root)
    workspace = Workspace(
        project, toolchain, cache_folder() / "builds" / project.lean_digest()[:16]
    )
    with workspace.locked():
        for path in project.lean_files():
            content, copy = (project.root / path).read_bytes(), workspace.folder / path
            if not copy.exists() or copy.read_bytes() != content:
                make_folder(copy.parent)
                write_atomically(copy, content)
    return workspace
