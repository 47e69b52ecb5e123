"""The arguments that the bp commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from attnproof.errors import InputError

if TYPE_CHECKING:
    from attnproof.bp import Model, Network

NetworkFile = Annotated[
    str,
    typer.Argument(
        help="BIF, UAI, XMLBIF, NET, XDSL, a knowledge base, a compiled model, or `asia`."
    ),
]
Observations = Annotated[
    list[str] | None,
    typer.Option("-e", "--observe", metavar="VAR=STATE", help="An observation. Repeatable."),
]
MaxEntries = Annotated[
    int, typer.Option(min=1, help="Refuse a network whose junction tree has more table entries.")
]
Certificate = Annotated[
    Path | None, typer.Option(metavar="OUT.json", help="Write a certificate for `check`.")
]


def open_network(source: str, encoding: str | None) -> tuple["Network", "Model | None"]:
    from attnproof import bp

    if bp.storage.is_compiled(source):
        model = bp.load(source)
        return model.network, model
    return bp.read(source, encoding), None


def variable_named(network: "Network", written: str) -> str:
    """`likes(a, b)` means `likes(a,b)`, unless the network has the name as written."""
    compact = "".join(written.split())
    return compact if written not in network.variables and compact in network.variables else written


def parse_evidence(
    network: "Network", observations: list[str] | None, soft: list[str] | None = None
) -> dict[str, object]:
    evidence: dict[str, object] = {}
    given: list[tuple[str, object]] = [_split(network, text) for text in observations or []]
    for text in soft or []:
        name, numbers = _split(network, text)
        states = network.variables[name]
        if len(likelihoods := numbers.split(",")) != len(states):
            raise InputError(f"--soft {text}: give one number for each of {', '.join(states)}")
        given.append((name, dict(zip(states, likelihoods, strict=True))))
    for name, seen in given:
        if evidence.setdefault(name, seen) != seen:
            raise InputError(f"{name} is observed as both {evidence[name]!r} and {seen!r}")
    return evidence


def _split(network: "Network", text: str) -> tuple[str, str]:
    # Names and states may hold `=` themselves, as in `CO2Report=>=7.5`.
    splits = [
        (variable_named(network, text[:i].strip()), text[i + 1 :].strip())
        for i, character in enumerate(text)
        if character == "="
    ]
    if not splits:
        raise InputError(f"{text}: expected VAR=STATE")
    name, value = next((split for split in splits if split[0] in network.variables), splits[0])
    network.index(name)
    return name, value
