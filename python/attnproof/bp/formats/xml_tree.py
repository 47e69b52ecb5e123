"""XML as a small tree that knows its lines. Entities are refused, never expanded."""

from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from xml.parsers import expat

from attnproof.bp.formats import tables
from attnproof.bp.formats.builder import at
from attnproof.errors import InputError


@dataclass
class Element:
    """Tags and the names of attributes are in lower case, without a namespace."""

    tag: str
    attributes: dict[str, str]
    where: str
    children: list["Element"] = field(default_factory=list)
    pieces: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "".join(self.pieces).strip()

    def error(self, message: str) -> InputError:
        return InputError(f"{self.where}: {message}")

    def all(self, tag: str) -> list["Element"]:
        return [child for child in self.children if child.tag == tag]

    def one(self, tag: str) -> "Element":
        if len(found := self.all(tag)) != 1:
            raise self.error(f"<{self.tag}> needs one <{tag}>, and has {len(found)}")
        return found[0]

    def words(self, tag: str) -> list[str]:
        return [word for child in self.all(tag) for word in child.text.split()]

    def numbers(self, child: str) -> list[Fraction]:
        with at(self.error, f"in the table of {child}: "):
            return [tables.parse_entry(word) for word in self.text.replace(", ", " ").split()]


def declared_encoding(data: bytes) -> str | None:
    """The encoding that the XML declaration at the start of `data` names, if there is one."""
    parser, declared = expat.ParserCreate(), []
    parser.XmlDeclHandler = lambda version, encoding, standalone: declared.append(encoding)
    # Only the declaration is parsed here, since expat itself cannot decode Shift_JIS or GBK.
    with suppress(expat.ExpatError, ValueError, LookupError):
        parser.Parse(b"".join(data[:1024].lstrip().partition(b"?>")[:2]))
    return declared[0] if declared else None


def parse_xml(text: str, source: str) -> Element:
    body = text.lstrip()
    skipped = text.count("\n", 0, len(text) - len(body))
    parser, open_elements = expat.ParserCreate(), [Element("", {}, source)]

    def where() -> str:
        return f"{source}:{skipped + parser.CurrentLineNumber}"

    def start(tag: str, attributes: dict[str, str]) -> None:
        lowered = {name.lower(): value.strip() for name, value in attributes.items()}
        element = Element(tag.rpartition(":")[2].lower(), lowered, where())
        open_elements[-1].children.append(element)
        open_elements.append(element)

    def refuse_entity(name: str, *details: object) -> None:
        raise InputError(f"{where()}: the XML entity {name!r} is not expanded. Write its text out.")

    parser.StartElementHandler = start
    parser.EndElementHandler = lambda tag: open_elements.pop()
    parser.CharacterDataHandler = lambda data: open_elements[-1].pieces.append(data)
    parser.EntityDeclHandler = parser.SkippedEntityHandler = refuse_entity
    try:
        parser.Parse(body.replace("\u00a0", " "), True)
    except (expat.ExpatError, UnicodeError) as error:
        cause = str(error).partition(":")[0]
        raise InputError(f"{where()}: the XML is damaged or cut off ({cause})") from None
    return open_elements[0].children[0]
