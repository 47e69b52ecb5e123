"""A project: a Lake package with an `attnproof.toml`."""

import glob
import pkgutil
import re
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta

from attnproof.errors import InputError
from attnproof.ledger.schema import Entry, read_entry, read_toml

FILE = "attnproof.toml"

Names = Annotated[tuple[str, ...], Meta(min_length=1)]


class Settings(Entry, frozen=True):
    """What `attnproof.toml` holds. Paths are from its folder."""

    #: Tokens read NAME:ID@FINGERPRINT.
    name: str
    #: Every module at or under these names is audited. All else that they import is a dependency.
    libraries: Names
    #: The ledger's files, or patterns for them.
    ledgers: Names
    version: Literal[1] = 1
    errata: str = "errata.toml"
    #: Whether a theorem with hypotheses fails without a witness. If not, that is only reported.
    witnesses: bool = False
    #: If given, every declaration must be in it, and no global instance may be on others' types.
    namespace: str = ""
    #: The folder of the papers' Python packages.
    python: str = "."
    #: For citations of the project itself.
    authors: str = ""
    release: str = ""
    year: int | None = None
    #: How a reader gets that release, as a sentence.
    obtain: str = ""
    #: The heading of the site, and a note under it.
    title: str = ""
    note: str = ""


@dataclass(frozen=True)
class Project:
    root: Path
    settings: Settings
    #: An installed copy is never written to; it is built in the user's cache.
    installed: bool = False

    @property
    def python(self) -> Path:
        return self.root.parents[1] if self.installed else self.root / self.settings.python

    def resolve(self, name: str) -> Any:
        """Import the Python that a ledger names as `module:name`. Raises `InputError` if absent."""
        if str(self.python) not in sys.path:
            sys.path.append(str(self.python))
        try:
            return pkgutil.resolve_name(name)
        except (ImportError, AttributeError, ValueError) as error:
            raise InputError(
                f"{self.root / FILE}: a ledger names the Python {name!r}, which cannot be imported "
                f"({error}). `python` is the folder to import it from."
            ) from None

    def ledger_files(self) -> list[Path]:
        files = []
        for pattern in self.settings.ledgers:
            if not (found := sorted(glob.glob(pattern, root_dir=self.root))):
                raise InputError(f"{self.root / FILE}: there is no ledger {pattern}")
            files += [self.root / name for name in found]
        return list(dict.fromkeys(files))


def open_project(root: Path, installed: bool = False) -> Project:
    if not (root / FILE).is_file():
        raise InputError(f"{root}: has no {FILE}. In a Lake project, `attnproof init` writes one.")
    settings = read_entry(Settings, read_toml(root / FILE), str(root / FILE))
    if not re.fullmatch(r"[a-z][a-z0-9]*(-[a-z0-9]+)*", settings.name) or len(settings.name) > 60:
        raise InputError(
            f"{root / FILE}: `name` is {settings.name!r}, and must be up to 60 of a-z and 0-9, "
            "with a letter first and hyphens only inside"
        )
    return Project(root.resolve(), settings, installed)


def own_project() -> Project:
    """The project that this package came with."""
    package = Path(__file__).resolve().parents[1]
    carried = package / "project"
    return open_project(carried, True) if carried.is_dir() else open_project(package.parents[1])


def find_project(folder: Path | None = None) -> Project:
    """The project in `folder`, or the nearest at or above the working folder, or else our own."""
    if folder is not None:
        return open_project(folder)
    here = Path.cwd()
    nearest = next((root for root in (here, *here.parents) if (root / FILE).is_file()), None)
    return open_project(nearest) if nearest else own_project()
