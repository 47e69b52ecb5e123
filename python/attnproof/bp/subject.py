"""What `check` asks of this paper: whose network a certificate holds, and its smaller claim."""

import itertools
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import numpy as np

from attnproof.bp import formats, storage
from attnproof.bp.formats.exact_json import describe_network
from attnproof.rationals import parse_exact

FORMATS = tuple(
    f"attnproof.bp.{kind}"
    for kind in ("posterior", "model", "explanation", "joint", "intervention")
)

States = dict[str, list[str]]
Table = tuple[list[str], list[Fraction]]


def smaller_claim(certificate: Mapping[str, Any]) -> dict[str, Any] | None:
    """A certificate of the answer alone, if that is a part of this accepted one."""
    whole = (certificate["format"], certificate["version"]) == ("attnproof.bp.posterior", 2)
    if not whole or not all(isinstance(seen, str) for seen in certificate["evidence"].values()):
        return None
    parts = certificate.keys() - {"question", "weights", "prompt"}
    return {part: certificate[part] for part in parts} | {"version": 1}


def difference(certificate: Mapping[str, Any], source: str, encoding: str | None) -> str | None:
    """The first place where the network of an accepted certificate is not that in `source`.

    Everything is matched by name, so the order of variables, states, parents and tables is free.
    Raises InputError if `source` cannot be read.
    """
    stated = certificate["network"]
    compiled = storage.is_compiled(source)
    network = storage.load(source).network if compiled else formats.read(source, encoding)
    real = describe_network(network)
    states, real_states = _states(stated), _states(real)
    for name in {**states, **real_states}:
        if name not in states or name not in real_states:
            return (
                f"only the {'certificate' if name in states else 'file'} has the variable {name!r}"
            )
        if states[name] != real_states[name]:
            return f"{name!r} has the states {states[name]}, and in the file {real_states[name]}"
    tables, real_tables = _tables(stated), _tables(real)
    for (scope, entries), (real_scope, real_entries) in zip(tables, real_tables, strict=False):
        if scope != real_scope:
            return _unmatched(min(scope, real_scope), scope < real_scope)
        settings = itertools.product(*([f"{v}={state}" for state in states[v]] for v in scope))
        for setting, entry, real_entry in zip(settings, entries, real_entries, strict=True):
            if entry != real_entry:
                return (
                    f"the entry for ({', '.join(setting)}) is {_brief(entry)}, "
                    f"and in the file {_brief(real_entry)}"
                )
    if surplus := tables[len(real_tables) :] or real_tables[len(tables) :]:
        return _unmatched(surplus[0][0], len(tables) > len(real_tables))
    # The scopes of a Bayesian network's tables settle its directions, so those need no comparing.
    if certificate.get("interventions") and not network.is_bayesian:
        return "the certificate intervenes, and the file's network has no directions"
    return None


def _unmatched(scope: list[str], in_certificate: bool) -> str:
    return f"the {'certificate' if in_certificate else 'file'} has an extra table over {scope}"


def _brief(entry: Fraction) -> str:
    return str(entry) if max(entry.as_integer_ratio()) < 10**40 else "a fraction of many digits"


def _states(network: Mapping[str, Any]) -> States:
    return {variable["name"]: sorted(variable["states"]) for variable in network["variables"]}


def _tables(network: Mapping[str, Any]) -> list[Table]:
    """Each table, with its variables and their states in the order of their names."""
    ranks = {variable["name"]: _ranking(variable["states"]) for variable in network["variables"]}
    tables = []
    for factor in network["factors"]:
        scope = factor["scope"]
        entries = np.array([parse_exact(text) for text in factor["entries"]], dtype=object)
        entries = entries.reshape([len(ranks[name]) for name in scope])
        for axis, name in enumerate(scope):
            entries = entries.take(ranks[name], axis)
        tables.append((sorted(scope), entries.transpose(_ranking(scope)).ravel().tolist()))
    return sorted(tables)


def _ranking(names: list[str]) -> list[int]:
    return sorted(range(len(names)), key=names.__getitem__)
