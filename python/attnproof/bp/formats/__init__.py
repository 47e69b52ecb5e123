"""Network files, told apart by their content."""

import re
from pathlib import Path

from attnproof import assets
from attnproof.bp.formats import bif, hugin, knowledge, uai, writers, xdsl, xmlbif
from attnproof.bp.formats.xml_tree import declared_encoding, parse_xml
from attnproof.bp.network import Network
from attnproof.errors import InputError, require
from attnproof.files import (
    StrPath,
    check_encoding,
    check_path,
    decode,
    read_bytes,
    write_atomically,
)

BUILT_IN = {"asia": assets.folder_of("bp") / "asia.bif"}

WRITERS = {".bif": writers.as_bif, ".uai": writers.as_uai, ".kb": writers.as_rules}

_FIRST_WORD = re.compile(r"(?:\s+|(?://|[%#]|c(?!\S))[^\n]*|/\*.*?\*/)*+(<|\w*)", re.DOTALL)
_HUGIN_WORDS = ("net", "node", "potential", "discrete", "continuous", "class")


def read(path: StrPath, encoding: str | None = None) -> Network:
    """Reads the network in the file `path`, or the built-in `asia`.

    The file is BIF, UAI, XMLBIF, Hugin NET, GeNIe XDSL or a knowledge base, and its content tells
    which. `encoding` is for a file with no byte-order mark and no XML declaration, and is UTF-8 by
    default. Raises InputError, with the line, for a file that cannot be read.
    """
    check_encoding(encoding)
    if isinstance(path, str) and path in BUILT_IN and not Path(path).is_file():
        path = BUILT_IN[path]
    data = read_bytes(path)
    if not (declared := declared_encoding(data)):
        return parse(decode(data, str(path), encoding), str(path))
    try:
        text = decode(data, str(path), declared)
    except InputError:
        raise InputError(
            f"{path}:1: cannot be read as {declared}, which its XML declaration names. "
            "Correct the declaration, or remove it and pass --encoding."
        ) from None
    return parse(text, str(path))


def parse(text: str, source: str) -> Network:
    """The network that `text` describes, in any format. `source` names the file in errors."""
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
    """Writes `network` to `path`, whose suffix chooses the format: `.bif`, `.uai`, or for one that
    was read from a knowledge base, `.kb`.

    Raises InputError if the format cannot hold the network, or the file cannot be written.
    """
    require(network, Network, "write")
    check_path(path)
    if (writer := WRITERS.get(Path(path).suffix.lower())) is None:
        raise InputError(f"{path}: the name must end in .bif or .uai, or for rules in .kb")
    write_atomically(path, writer(network))
