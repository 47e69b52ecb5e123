"""Network files."""

from pathlib import Path

from attnproof import assets
from attnproof.bp.formats import bif
from attnproof.bp.network import Network
from attnproof.files import StrPath, read_text

BUILT_IN = {"asia": assets.FOLDER / "asia.bif"}


def read(path: StrPath) -> Network:
    """Read a BIF file, or the built-in network `asia`."""
    if path in BUILT_IN and not Path(path).is_file():
        path = BUILT_IN[str(path)]
    return bif.parse(read_text(path), str(path))
