"""The first step of a bp command: from files and arguments to a checked question."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from attnproof.bp import formats, storage
from attnproof.bp.evidence import split_evidence
from attnproof.bp.formats import uai
from attnproof.bp.model import Model, compile
from attnproof.bp.network import Network
from attnproof.bp.plan import TooLarge
from attnproof.bp.pruning import with_ancestors
from attnproof.errors import InputError
from attnproof.files import read_text


@dataclass(frozen=True)
class Question:
    """A network, what is observed, and which variables are asked for. All names are known."""

    network: Network
    #: The model, if the file held one that was already compiled.
    stored: Model | None
    evidence: dict[str, object]
    targets: list[str]
    do: dict[str, object]

    def original(self, max_entries: int | None = None) -> Model:
        """Before the intervention."""
        return self.stored or compile(self.network, max_entries)

    def sufficient(self, max_entries: int | None = None) -> Model:
        """The original or, if that is too large, the part of it that bears on the question."""
        try:
            return self.original(max_entries)
        except TooLarge:
            if not self.network.is_bayesian or set(self.targets) >= set(self.network.declared):
                raise
        named = [*self.targets, *self.evidence, *self.do]
        return compile(with_ancestors(self.network, named), max_entries)

    def model(self, max_entries: int | None = None) -> Model:
        """With the intervention made."""
        return self.original(max_entries).intervened(self.do, self.evidence)


def read_question(
    source: str,
    encoding: str | None,
    observations: Sequence[str] = (),
    soft: Sequence[str] = (),
    uai_evidence: Path | None = None,
    targets: Sequence[str] = (),
    do: Sequence[str] = (),
) -> Question:
    """Reads the network in `source`, and checks the other arguments against it.

    An observation or an intervention is `VAR=STATE`, and soft evidence is `VAR=L,L,...`. With no
    targets, all variables are asked for. Raises InputError for a faulty file or an unknown name.
    """
    stored = storage.load(source) if storage.is_compiled(source) else None
    network = stored.network if stored else formats.read(source, encoding)
    asked = [_variable_named(network, name) for name in targets or network.declared]
    for name in asked:
        network.index(name)
    given: list[tuple[str, object]] = []
    if uai_evidence:
        text = read_text(uai_evidence, encoding)
        given += uai.parse_evidence(text, str(uai_evidence), network).items()
    given += [_state_of(network, text) for text in observations]
    given += [_likelihoods(network, text) for text in soft]
    evidence = _once_each(given, "observed as")
    # A misspelt state is refused now, and not after a long compilation.
    split_evidence(network, evidence)
    settings = _once_each([_state_of(network, text) for text in do], "set to")
    return Question(network, stored, evidence, asked, settings)


def _once_each(given: Sequence[tuple[str, object]], verb: str) -> dict[str, object]:
    once: dict[str, object] = {}
    for name, seen in given:
        if once.setdefault(name, seen) != seen:
            raise InputError(f"{name} is {verb} both {once[name]!r} and {seen!r}")
    return once


def _state_of(network: Network, text: str) -> tuple[str, str]:
    """`VAR=STATE`, with both spelled as the network spells them."""
    name, state = _split(network, text)
    return name, network.variables[name][network.state(name, state)]


def read_fault(network: Network, text: str) -> tuple[str, str]:
    """`VAR=STATE`, or the name of a proposition, which means that it is true."""
    return _state_of(network, text if "=" in text else f"{text}=true")


def split_names(text: str) -> list[str]:
    """At the commas that are outside brackets, so that `likes(a,b)` stays whole."""
    return [name.strip() for name in re.split(r",(?![^()]*\))", text)]


def is_uai_evidence(path: Path, encoding: str | None) -> bool:
    """Whether the file is one case in the UAI format, and so not a table of cases.

    The name decides if it can. Otherwise it is UAI if it holds only whole numbers, and they do
    not form a table.
    """
    suffixes = {suffix.lower() for suffix in path.suffixes}
    if suffixes & {".evid", ".csv", ".tsv"} or not path.is_file() or path.stat().st_size > 2**22:
        return ".evid" in suffixes
    text = read_text(path, encoding).strip().replace("\t", ",")
    # A table of cases has a header and at least one row, all of one width.
    widths = [len(line.split()) for line in text.split("\n") if line.strip()]
    is_table = len(widths) > 1 and len(set(widths)) == 1 and widths[0] > 1
    return not is_table and all(word.isdecimal() for word in text.split())


def _variable_named(network: Network, written: str) -> str:
    """`likes(a, b)` means `likes(a,b)`, unless the network has the name as written."""
    compact = "".join(written.split())
    return compact if written not in network.variables and compact in network.variables else written


def _likelihoods(network: Network, text: str) -> tuple[str, dict[str, str]]:
    name, numbers = _split(network, text)
    states = network.variables[name]
    if len(likelihoods := numbers.split(",")) != len(states):
        raise InputError(f"--soft {text}: give one number for each of {', '.join(states)}")
    return name, dict(zip(states, likelihoods, strict=True))


def _split(network: Network, text: str) -> tuple[str, str]:
    # Names and states may hold `=` themselves, as in `CO2Report=>=7.5`.
    splits = [
        (_variable_named(network, text[:i].strip()), text[i + 1 :].strip())
        for i, character in enumerate(text)
        if character == "="
    ]
    if not splits:
        raise InputError(f"{text}: expected VAR=STATE")
    name, value = next((split for split in splits if split[0] in network.variables), splits[0])
    network.index(name)
    return name, value
