"""Networks from pyAgrum and pgmpy, against those libraries' own inference."""

import importlib

import pyagrum
import pytest

from attnproof import bp
from attnproof.errors import InputError
from support import ROOT


def assert_agrees_with_pyagrum(network, theirs, evidence):
    engine = pyagrum.LazyPropagation(theirs)
    engine.setEvidence(evidence)
    for name, states in bp.compile(network).posteriors(evidence).items():
        assert list(states.values()) == pytest.approx(engine.posterior(name).tolist(), abs=1e-5)


@pytest.fixture
def tangle():
    pyagrum.initRandom(1)
    return pyagrum.fastBN("a{x|y|z}->c{u|v}<-b[4];e[1,3]->c->d")


def test_from_pyagrum(tangle):
    assert_agrees_with_pyagrum(bp.from_pyagrum(tangle), tangle, {"d": "1"})


@pytest.mark.parametrize("suffix", ["bif", "net", "bifxml", "xdsl"])
def test_the_files_that_pyagrum_writes(tmp_path, tangle, suffix):
    pyagrum.saveBN(tangle, str(tmp_path / f"net.{suffix}"))
    assert_agrees_with_pyagrum(bp.read(tmp_path / f"net.{suffix}"), tangle, {"d": "1"})


def test_the_uai_of_pyagrum_is_refused(tmp_path, tangle):
    pyagrum.saveBN(tangle, str(tmp_path / "net.uai"))
    with pytest.raises(InputError, match=r"pyAgrum.*BIF"):
        bp.read(tmp_path / "net.uai")


@pytest.mark.parametrize("kind", ["OR", "AND", "MAX", "MIN", "SUM", "NoisyOR", "NoisyAND", "Logit"])
def test_tables_that_pyagrum_computes_on_demand(kind):
    theirs, weighted = pyagrum.fastBN("a;b"), kind.startswith(("Noisy", "Logit"))
    theirs.cpt("a").fillWith([0.5, 0.5])
    theirs.cpt("b").fillWith([0.3, 0.7])
    node = pyagrum.RangeVariable("c", "", 0, 2 if kind == "SUM" else 1)
    getattr(theirs, f"add{kind}")(node, *([0.1] if weighted else []))
    for parent, weight in (("a", 0.8), ("b", 0.4)):
        if weighted:
            theirs.addWeightedArc(parent, "c", weight)
        else:
            theirs.addArc(parent, "c")
    network = bp.from_pyagrum(theirs)
    assert_agrees_with_pyagrum(network, theirs, {"c": "1"})
    assert kind != "OR" or bp.compile(network).posteriors()["c"]["0"] == pytest.approx(0.15)


@pytest.mark.parametrize(
    ("convert", "module", "kind"),
    [
        (bp.from_pyagrum, "pyagrum.influence_diagram", "InfluenceDiagram"),
        (bp.from_pyagrum, "pyagrum.markov_random_field", "MarkovRandomField"),
        (bp.from_pyagrum, "pgmpy.models", "DiscreteBayesianNetwork"),
        (bp.from_pgmpy, "pgmpy.models", "DynamicBayesianNetwork"),
        (bp.from_pgmpy, "pgmpy.models", "LinearGaussianBayesianNetwork"),
        (bp.from_pgmpy, "pgmpy.models", "JunctionTree"),
        (bp.from_pgmpy, "pgmpy.models", "FactorGraph"),
        (bp.from_pgmpy, "pyagrum", "BayesNet"),
    ],
)
def test_another_kind_of_model_is_refused_by_name(convert, module, kind):
    with pytest.raises(InputError, match=f"not {kind}$"):
        convert(getattr(importlib.import_module(module), kind)())


def test_from_pgmpy():
    from pgmpy.readwrite import BIFReader

    path = ROOT / "tests/bp/awkward/numeric_states.bif"
    assert bp.from_pgmpy(BIFReader(string=path.read_text()).get_model()) == bp.read(path)


def test_each_table_of_pgmpy_may_order_the_states_its_own_way():
    from pgmpy.factors.discrete import TabularCPD
    from pgmpy.models import DiscreteBayesianNetwork

    theirs, names = DiscreteBayesianNetwork([("a", "b")]), {"a": ["y", "x"], "b": ["u", "v"]}
    theirs.add_cpds(
        TabularCPD("b", 2, [[1, 0], [0, 1]], ["a"], [2], names),
        TabularCPD("a", 2, [[0.2], [0.8]], state_names={"a": ["x", "y"]}),
    )
    network = bp.from_pgmpy(theirs)
    assert network.variables["a"] == ("x", "y")
    assert bp.compile(network).posteriors()["b"]["u"] == pytest.approx(0.8)
    theirs.remove_edge("a", "b")
    with pytest.raises(InputError, match="differ on its parents"):
        bp.from_pgmpy(theirs)


def test_a_noisy_or_of_pgmpy():
    from pgmpy.factors.discrete import NoisyORCPD, TabularCPD
    from pgmpy.models import DiscreteBayesianNetwork

    theirs = DiscreteBayesianNetwork([("a", "c"), ("b", "c")])
    coins = [TabularCPD(v, 2, [[0.5], [0.5]], state_names={v: ["True", "False"]}) for v in "ab"]
    theirs.add_cpds(*coins, NoisyORCPD("c", [0.8, 0.4], ["a", "b"]))
    found = bp.compile(bp.from_pgmpy(theirs)).posteriors({"a": True, "b": False})
    assert found["c"]["True"] == pytest.approx(0.8)


def test_a_markov_network_of_pgmpy():
    from pgmpy.factors.discrete import DiscreteFactor
    from pgmpy.models import DiscreteMarkovNetwork

    theirs = DiscreteMarkovNetwork([("a", "b")])
    theirs.add_factors(DiscreteFactor(["b", "a"], [2, 2], [1, 2, 3, 4]))
    assert bp.compile(bp.from_pgmpy(theirs)).posteriors()["a"]["0"] == pytest.approx(0.4)
