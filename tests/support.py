"""What several test modules share."""

import copy
import itertools
import math
import os
import random
import subprocess
import sys
from collections import Counter
from fractions import Fraction
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import strategies as st
from safetensors import safe_open
from safetensors.numpy import save_file

from attnproof import bp, cli
from attnproof.rationals import exact

ROOT = Path(__file__).parents[1]
REPORTED = ROOT / "tests" / "bp" / "reported"


def shared(path):
    """A public test file, which lies beside the checkout and is not part of it."""
    found = ROOT.parent / "shared" / "data" / path
    if not found.exists():
        pytest.skip(f"the public file {path} is not in ../shared/data")
    return found


def attnproof(*arguments, cwd=None, **environment):
    """Run the command line as a user does."""
    finished = subprocess.run(
        [sys.executable, "-m", "attnproof", *map(str, arguments)],
        capture_output=True,
        encoding="utf-8",
        cwd=cwd,
        env=os.environ | {name: str(value) for name, value in environment.items()},
    )
    assert "Traceback" not in finished.stderr, finished.stderr
    return finished


def attnproof_here(capfd, *arguments):
    """As `attnproof`, but in this process, which is far quicker. `capfd` is pytest's fixture."""
    capfd.readouterr()
    command_line = mock.patch("sys.argv", ["attnproof", *map(str, arguments)])
    with command_line, pytest.raises(SystemExit) as ended:
        cli.main()
    return subprocess.CompletedProcess(arguments, ended.value.code, *capfd.readouterr())


def largest_error(found, expected):
    assert {v: set(states) for v, states in found.items()} == {
        v: set(states) for v, states in expected.items()
    }
    errors = [abs(found[v][s] - p) for v, states in expected.items() for s, p in states.items()]
    assert not any(map(math.isnan, errors))
    return max(errors)


def by_enumeration(network, evidence):
    """Exact marginals and mass, by the sum over all assignments. None if the mass is zero."""
    totals = {
        name: dict.fromkeys(states, Fraction(0)) for name, states in network.variables.items()
    }
    tables = [
        (factor.scope, dict(zip(network.joint_states(factor.scope), factor.entries, strict=True)))
        for factor in network.factors
    ]
    mass = Fraction(0)
    for states in itertools.product(*network.variables.values()):
        named = dict(zip(network.names, states, strict=True))
        if evidence.items() <= named.items():
            weight = math.prod(table[tuple(states[v] for v in scope)] for scope, table in tables)
            mass += weight
            for name, state in named.items():
                totals[name][state] += weight
    if mass == 0:
        return None, mass
    return {v: {s: w / mass for s, w in states.items()} for v, states in totals.items()}, mass


@st.composite
def networks_with_evidence(draw, variables=5, factors=6):
    """Small factor graphs with loops, zeros, constants, lone and one-state variables."""
    sizes = draw(st.lists(st.sampled_from([2, 2, 3, 1]), min_size=1, max_size=variables))
    entry = st.sampled_from([Fraction(n, 8) for n in (1, 3, 5, 8, 20, 0)] + [Fraction(1, 10**30)])
    scope = st.lists(st.integers(0, len(sizes) - 1), unique=True, max_size=3)
    tables = []
    for members in draw(st.lists(scope, max_size=factors)):
        count = math.prod(sizes[v] for v in members)
        entries = draw(st.lists(entry, min_size=count, max_size=count))
        tables.append(bp.Factor(tuple(members), tuple(entries), conditional=False))
    named = {f"v{v}": tuple(f"s{s}" for s in range(size)) for v, size in enumerate(sizes)}
    optional = {name: st.sampled_from(states) for name, states in list(named.items())[::2]}
    return bp.Network(named, tuple(tables)), draw(st.fixed_dictionaries({}, optional=optional))


def masses(network, evidence, names, without=()):
    """The mass of each joint state of `names`, leaving out the tables of `without`."""
    tables = [
        (f.scope, dict(zip(network.joint_states(f.scope), f.entries, strict=True)))
        for f in network.factors
        if not (f.scope and network.names[f.scope[-1]] in without)
    ]
    found = Counter()
    for states in itertools.product(*network.variables.values()):
        named = dict(zip(network.names, states, strict=True))
        weight = math.prod(table[tuple(states[v] for v in scope)] for scope, table in tables)
        for name, seen in evidence.items():
            weight *= Fraction(seen[named[name]]) if isinstance(seen, dict) else seen == named[name]
        found[tuple(named[name] for name in names)] += weight
    return found


def changed(certificate, path, value):
    """A copy with the value at `path` replaced, mapped by a function, or removed by None."""
    altered = node = copy.deepcopy(certificate)
    for key in path[:-1]:
        node = node[key]
    if value is None:
        del node[path[-1]]
    else:
        node[path[-1]] = value(node[path[-1]]) if callable(value) else value
    return altered


def nudged(amount):
    return lambda text: exact(Fraction(text) + Fraction(amount))


def random_bayesian(seed, variables=6):
    """A small Bayesian network with some zeros, whose variables are in no causal order."""
    rng = random.Random(seed)
    sizes, order = (
        [rng.randint(2, 3) for _ in range(variables)],
        rng.sample(range(variables), variables),
    )
    factors = []
    for turn, v in enumerate(order):
        parents, entries = rng.sample(order[:turn], min(turn, rng.randint(0, 3))), []
        for _ in range(math.prod(sizes[u] for u in parents)):
            row = [rng.choice([0, 1, 2, 5, 9]) for _ in range(sizes[v])]
            row[rng.randrange(sizes[v])] += 1
            entries += [Fraction(weight, sum(row)) for weight in row]
        factors.append(bp.Factor((*parents, v), tuple(entries)))
    named = {f"v{v}": tuple(f"s{s}" for s in range(size)) for v, size in enumerate(sizes)}
    return bp.Network(named, tuple(factors))


def with_weight_changed(certificate, folder, name, amount):
    """A copy that names, with no hash, a checkpoint in which one number of a tensor is off."""
    with safe_open(folder / certificate["weights"], "numpy") as file:
        tensors, metadata = {key: file.get_tensor(key) for key in file.keys()}, file.metadata()  # noqa: SIM118
    tensors[name].flat[0] += amount
    save_file(tensors, folder / "changed.safetensors", metadata)
    return certificate | {"weights": "changed.safetensors", "sha256": {}}
