"""A Lake project with its toolchain, ready to build."""

import hashlib
import json
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from filelock import FileLock

from attnproof.core.lake.toolchain import Toolchain, cache_folder, find_toolchain, run
from attnproof.errors import CheckFailed, InputError
from attnproof.files import make_folder, write_atomically
from attnproof.ledger.project import FILE, Project

_ERROR = re.compile(r"^error: (?:\./)*(.+?\.lean):(\d+):\d+: (.*)", re.MULTILINE)
_DECLARATION = re.compile(r"^(?:\S.*?\s)??(?:theorem|lemma|def) +(\S+)", re.MULTILINE)
_EDITED = re.compile(r"^warning: (.+?): repository '(.+)' has local changes", re.MULTILINE)
_LAKE_FILES = ("lake-manifest.json", "lean-toolchain", "lakefile.toml")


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
    #: Where Lake runs: the project's root, or the cache's copy of an installed project.
    folder: Path

    @property
    def scratch(self) -> Path:
        return make_folder(self.folder / ".lake" / "attnproof")

    @cached_property
    def environment(self) -> dict[str, str]:
        """Asked of Lake once, since Lake takes a second to start."""
        status, output = self.toolchain.lake(["env"], self.folder)
        if status != 0:
            raise BuildFailed(output, [])
        if edited := _EDITED.search(output):
            raise CheckFailed(
                f"{edited[2]}: the dependency {edited[1]} has local changes, so it is not the "
                "revision that lake-manifest.json pins. Undo them, or commit and pin them."
            )
        lines = output.splitlines()
        return dict(line.split("=", 1) for line in lines if re.match(r"[A-Z_]+=.", line))

    @cached_property
    def modules(self) -> dict[str, Path]:
        """Every module of the audited libraries, imported or not, with its path from the root."""
        found: dict[str, Path] = {}
        for library in self.project.settings.libraries:
            if not (sources := self._sources_of(library)):
                raise InputError(
                    f"{self.project.root / FILE}: the project has no module {library}, and no "
                    "folder of that name. `libraries` lists the first part of the modules' names."
                )
            found |= sources
        return found

    def _sources_of(self, library: str) -> dict[str, Path]:
        found = {}
        # The packages that Lake has fetched lie under .lake.
        fetched = self.folder / ".lake"
        for folder in self._search_path("LEAN_SRC_PATH"):
            if folder.is_relative_to(self.folder) and not folder.is_relative_to(fetched):
                top = folder.joinpath(*library.split("."))
                for path in [*top.parent.glob(f"{top.name}.lean"), *sorted(top.rglob("*.lean"))]:
                    parts = path.relative_to(folder).with_suffix("").parts
                    if not any(part.startswith(".") for part in parts):
                        found[".".join(map(_as_identifier, parts))] = path.relative_to(self.folder)
        return found

    def _search_path(self, variable: str) -> list[Path]:
        entries = dict.fromkeys(self.environment[variable].split(os.pathsep))
        return [Path(os.path.normpath(self.folder / entry)) for entry in entries]

    def compiled(self, module: str) -> Path | None:
        """The module's `.olean`, if it has been built."""
        name = "/".join(part.strip("«»") for part in module.split(".")) + ".olean"
        paths = (folder / name for folder in self._search_path("LEAN_PATH"))
        return next((path for path in paths if path.exists()), None)

    def remove_orphans(self) -> None:
        """Lake keeps the compiled form of a deleted module, and a replay would come upon it."""
        built = self.folder / ".lake" / "build" / "lib" / "lean"
        current = set(map(self.compiled, self.modules))
        for library in self.project.settings.libraries:
            for path in set(built.joinpath(*library.split(".")).rglob("*.olean")) - current:
                path.unlink()

    @property
    def packages(self) -> list[dict[str, Any]]:
        """Those that the project requires, as Lake's manifest lists them."""
        return list(remembered(self.folder / "lake-manifest.json").get("packages", []))

    def revisions(self) -> dict[str, str]:
        """The pinned revision of each required package. One in a folder has its sources' hash."""
        return {
            package["name"]: package.get("rev")
            or _digest(self.folder / package["dir"], leaving_out=self.folder)
            for package in self.packages
        }

    def run(self, *command: str | Path, **variables: str) -> tuple[int, str]:
        """Run one of Lean's programs with the built modules on its search path."""
        return run(command, self.folder, self.environment | variables)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Lake does not guard its build folder against a second Lake."""
        with FileLock(self.scratch / "lock"):
            yield

    def build(self, modules: Iterable[str] = (), programs: Iterable[str] = ()) -> None:
        """Build these, with what they import, and nothing else. Raises `BuildFailed`."""
        with self.locked():
            targets = [*(f"+{module}" for module in modules), *programs]
            status, output = self.toolchain.lake(["build", *targets], self.folder)
        if status != 0:
            raise BuildFailed(output, [self._locate(*found) for found in _ERROR.findall(output)])

    def _locate(self, file: str, line: str, message: str) -> LeanError:
        path = self.folder / file
        source = path.read_text(encoding="utf-8").splitlines()[: int(line)] if path.exists() else []
        names = _DECLARATION.findall("\n".join(source))
        return LeanError(f"{file}:{line}", names[-1] if names else "", message)


def _as_identifier(part: str) -> str:
    return part if re.fullmatch(r"[A-Za-z_][\w'!?]*", part, re.ASCII) else f"«{part}»"


def _lean_files(root: Path, leaving_out: Path | None = None) -> list[Path]:
    """All that Lake reads in a package, by the path from its root."""
    found = []
    for folder, inner, names in os.walk(root):
        inner[:] = [n for n in inner if n[0] != "." and Path(folder, n).resolve() != leaving_out]
        read = (name for name in names if name.endswith(".lean") or name in _LAKE_FILES)
        found += [Path(folder, name).relative_to(root) for name in read]
    return sorted(found, key=Path.as_posix)


def _digest(root: Path, leaving_out: Path | None = None) -> str:
    digest = hashlib.sha256()
    for path in _lean_files(root, leaving_out):
        # Lake writes a manifest by itself, and git may change the line endings.
        if path.name != "lake-manifest.json":
            content = (root / path).read_bytes().replace(b"\r\n", b"\n")
            digest.update(path.as_posix().encode() + b"\0" + hashlib.sha256(content).digest())
    return digest.hexdigest()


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
    folder = cache_folder().resolve() / "builds" / _digest(project.root)[:16]
    workspace = Workspace(project, toolchain, folder)
    with workspace.locked():
        for path in _lean_files(project.root):
            content, copy = (project.root / path).read_bytes(), folder / path
            if not copy.exists() or copy.read_bytes() != content:
                make_folder(copy.parent)
                write_atomically(copy, content)
    return workspace
