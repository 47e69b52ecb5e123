"""Where the Lean sources, the ledger and the lock are."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from attnproof import assets
from attnproof.errors import InputError

LAKE_FILES = ("lakefile.lean", "lake-manifest.json", "lean-toolchain")
SOURCE_FOLDERS = ("lean", "bridge")


@dataclass(frozen=True)
class Project:
    root: Path
    #: The folder of records and checkpoints.
    assets: Path = assets.FOLDER
    #: An installed copy is never written to; it is built in the user's cache.
    installed: bool = False

    @property
    def claims_folder(self) -> Path:
        return self.root / "bridge" / "claims"

    @property
    def lock_path(self) -> Path:
        return self.root / "bridge" / "claims.lock"

    @property
    def errata_path(self) -> Path:
        return self.root / "bridge" / "errata.toml"

    def modules(self) -> dict[str, Path]:
        """Every Lean module, imported or not, with its path from the root."""
        return {
            ".".join(path.relative_to(self.root / folder).with_suffix("").parts): (
                path.relative_to(self.root)
            )
            for folder in SOURCE_FOLDERS
            for path in sorted((self.root / folder).rglob("*.lean"))
        }

    def lean_files(self) -> list[Path]:
        return [*map(Path, LAKE_FILES), *self.modules().values()]

    def lean_digest(self) -> str:
        digest = hashlib.sha256()
        for path in self.lean_files():
            digest.update(path.as_posix().encode() + b"\0")
            digest.update(hashlib.sha256((self.root / path).read_bytes()).digest())
        return digest.hexdigest()


def find_project(folder: Path | None = None) -> Project:
    """The project in `folder`, or else the one that this package came with."""
    package = Path(__file__).resolve().parent
    if folder is None:
        carried = package / "project"
        return Project(carried, installed=True) if carried.is_dir() else Project(package.parents[1])
    for name in (*LAKE_FILES, "bridge/claims"):
        if not (folder / name).exists():
            raise InputError(f"{folder}: not an attnproof project, since it has no {name}")
    root = folder.resolve()
    return Project(root, root / "python" / "attnproof" / "assets")
