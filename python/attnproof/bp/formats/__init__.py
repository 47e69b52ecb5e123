"""Network files, told apart by their content."""

import re
from pathlib import Path

from attnproof import assets
from attnproof.bp.formats import bif, hugin, knowledge, uai, writers, xdsl, xmlbif
from attnproof.bp.formats.xml_tree import parse_xml
from attnproof.bp.network import Network
from attnproof.errors import InputError
from attnproof.files import StrPath, read_text, write_atomically

BUILT_IN = {"asia": assets.FOLDER / "asia.bif"}

_FIRST_WORD = re.compile(r"(?:\s+|(?://|[%#])[^\n]*|/\*.*?\*/)*+(<|\w*)", re.DOTALL)
_HUGIN_WORDS = ("net", "node", "potential", "discrete", "continuous", "class")


def read(path: StrPath) -> Network:
    """Read BIF, UAI, XMLBIF, Hugin NET, GeNIe XDSL, a knowledge base, or the built-in `asia`."""
    if path in BUILT_IN and not Path(path).is_file():
        path = BUILT_IN[str(path)]
    return parse(read_text(path), str(path))


def parse(text: str, source: str) -> Network:
    """`source` names the file in errors."""
    found = _FIRST_WORD.match(text)
    word = found[1].lower() if found else ""
    if word == "<":
        root = parse_xml(text, source)
        if root.tag not in ("bif", "smile"):
            raise root.error(f"<{root.tag}> starts neither XMLBIF (<BIF>) nor XDSL (<smile>)")
        return xmlbif.from_tree(root) if root.tag == "bif" else xdsl.from_tree(root)
    if word in ("bayes", "markov"):
        return uai.parse(text, source)
    if word in ("type", "proposition", "if"):
        return knowledge.parse(text, source)
    return hugin.parse(text, source) if word in _HUGIN_WORDS else bif.parse(text, source)


def write(network: Network, path: StrPath) -> None:
    """Write a `.bif` or a `.uai` file."""
    writer = {".bif": writers.as_bif, ".uai": writers.as_uai}.get(Path(path).suffix.lower())
    if writer is None:
        raise InputError(f"{path}: the name must end in .bif or .uai")
    write_atomically(path, writer(network))
