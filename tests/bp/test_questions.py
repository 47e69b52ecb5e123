"""Joints, explanations, samples, interventions and diagnoses, against brute force."""

import itertools
import json
import math
import pickle
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from attnproof import bp
from attnproof.bp.formats import parse
from attnproof.errors import InputError
from support import attnproof_here, by_enumeration, masses, networks_with_evidence, random_bayesian

RULES = """type item: a, b
proposition worn(item) prior 0.2
proposition likes(item, item) prior 0.5
proposition stops prior 0.01
if worn(X) and likes(X, X) then stops with 0.8
"""


def as_array(network, found, names):
    total, states = sum(found.values()), [network.variables[name] for name in names]
    listed = [float(found[key] / total) for key in itertools.product(*states)]
    return np.reshape(listed, list(map(len, states)))


def check_questions(network, evidence, names):
    model, wanted = bp.compile(network), masses(network, evidence, names)
    if not any(wanted.values()):
        for ask in (lambda e: model.joint(names, e), model.explain, lambda e: model.sample(1, e)):
            with pytest.raises(bp.ImpossibleEvidence):
                ask(evidence)
        return
    np.testing.assert_allclose(model.joint(names, evidence), as_array(network, wanted, names), 1e-9)
    whole = sum(masses(network, {}, []).values())
    for over in (names, None):
        found = model.explain(evidence, over)
        rivals = masses(network, evidence, list(found.assignment))
        best = max(rivals.values())
        assert float(rivals[tuple(found.assignment.values())] / best) == pytest.approx(1)
        share = Fraction(best) / whole
        log = math.log(share.numerator) - math.log(share.denominator)
        assert found.log_probability == pytest.approx(log, abs=1e-9)
    possible = masses(network, evidence, network.names)
    for row in model.sample(20, evidence, seed=0):
        states = zip(network.variables.values(), row, strict=True)
        assert possible[tuple(names[k] for names, k in states)]


@given(networks_with_evidence(), st.randoms(), st.booleans())
def test_on_any_factor_graph(drawn, rng, beyond_floats):
    network, evidence = drawn
    if beyond_floats:
        tiny = {Fraction(1, 10**30): Fraction(1, 10**200), Fraction(1, 8): Fraction(1, 10**250)}
        tiny |= {Fraction(3, 8): Fraction(10**400)} if rng.random() < 0.3 else {}
        factors = [
            bp.Factor(f.scope, tuple(tiny.get(e, e) for e in f.entries), False)
            for f in network.factors
        ]
        network = bp.Network(network.variables, tuple(factors))
    check_questions(
        network, evidence, rng.sample(network.names, rng.randint(1, len(network.names)))
    )
    engine = bp.compile(network).engines.contractions
    found = engine.marginals(
        engine.case(np.array(network.encode(evidence)), np.ones(network.offsets[-1]))
    )
    marginals, mass = by_enumeration(network, evidence)
    assert (found.log_mass == -math.inf) == (mass == 0)
    if mass:
        wanted = [float(p) for states in marginals.values() for p in states.values()]
        np.testing.assert_allclose(found.row, wanted, atol=1e-11)


@pytest.mark.parametrize("seed", range(25))
def test_on_bayesian_networks_with_soft_evidence_and_interventions(seed):
    network, rng = random_bayesian(seed), np.random.default_rng(seed)
    seen, unsure, moved, *rest = rng.permutation(network.names).tolist()
    likelihoods = {state: float(rng.integers(1, 9)) for state in network.variables[unsure]}
    evidence, do = {seen: "s0", unsure: likelihoods}, {moved: "s1"}
    check_questions(network, evidence, rest[:2])
    wanted = masses(network, evidence | do, rest[:2], without=do)
    if any(wanted.values()):
        model, table = bp.compile(network), as_array(network, wanted, rest[:2])
        np.testing.assert_allclose(model.joint(rest[:2], evidence, do=do), table, atol=1e-12)
        found = model.posteriors(evidence, do=do)
        np.testing.assert_allclose(list(found[rest[0]].values()), table.sum(1), atol=1e-12)
        assert found[moved]["s1"] == 1


@pytest.mark.parametrize("evidence", [{}, {"either": "yes"}, {"xray": "yes", "dysp": "no"}])
def test_samples_have_the_posteriors_frequencies(asia, evidence):
    count, drawn = 100_000, asia.sample(100_000, evidence, seed=1)
    wanted = as_array(
        asia.network, masses(asia.network, evidence, asia.network.names), asia.network.names
    )
    seen = np.bincount(np.ravel_multi_index(drawn.T, wanted.shape), minlength=wanted.size)
    assert (
        abs(seen - count * wanted.ravel())
        <= 5 * np.sqrt(count * wanted.ravel()) + 3 * (wanted.ravel() > 0)
    ).all()
    assert (drawn == asia.sample(count, evidence, seed=1)).all()
    assert asia.sample(0).shape == (0, 8)


def test_ties_get_one_answer_and_a_model_can_be_pickled():
    coin = bp.Factor((0,), (Fraction(1, 2),) * 2)
    model = bp.compile(bp.Network({"coin": ("heads", "tails")}, (coin,)))
    assert model.explain() == pickle.loads(pickle.dumps(model)).explain()
    assert model.explain().assignment == {"coin": "heads"}
    assert model.explain({"coin": "tails"}) == bp.Explanation({}, pytest.approx(math.log(0.5)))


def test_interventions_that_have_no_meaning(asia, tmp_path):
    assert asia.posteriors({"smoke": "no"}, do={"smoke": "no"})["lung"]["yes"] == pytest.approx(
        0.01
    )
    with pytest.raises(InputError, match="is set to 'no', and so cannot be observed as 'yes'"):
        asia.posteriors({"smoke": "yes"}, do={"smoke": "no"})
    markov = bp.Network({"a": ("x", "y")}, (bp.Factor((0,), (Fraction(1), Fraction(2)), False),))
    with pytest.raises(InputError, match="needs a Bayesian network"):
        bp.compile(markov).posteriors(do={"a": "x"})
    text = """variable a { type discrete [2] {x, y}; } variable b { type discrete [2] {x, y}; }
        probability (a) { table 1, 0; } probability (b | a) { (x) 0.3, 0.7; (y) 0, 0; }"""
    bp.save(bp.compile(parse(text, "counts")), tmp_path / "m.safetensors")
    model = bp.load(tmp_path / "m.safetensors")
    assert model.posteriors(do={"a": "y", "b": "x"})["b"]["x"] == 1
    for name in ("n.bif", "n.uai"):
        bp.write(model.network, tmp_path / name)
    for kept in (
        model.network,
        bp.with_ancestors(model.network, ["b"]),
        bp.read(tmp_path / "n.bif"),
    ):
        with pytest.raises(InputError, match=r"reaches the row \(y\) of b"):
            bp.compile(kept).posteriors(do={"a": "y"})
    with pytest.raises(InputError, match=r"reaches the row \(1\) of 1"):
        bp.compile(bp.read(tmp_path / "n.uai")).posteriors(do={"0": "1"})


@pytest.mark.parametrize(
    ("ask", "cause"),
    [
        (lambda m: m.joint("lung"), "a list of names"),
        (lambda m: m.joint([]), "1 to 60 variables"),
        (lambda m: m.joint(["lung", "lung"]), "named twice"),
        (lambda m: m.explain(over=["lungs"]), "Did you mean 'lung'"),
        (lambda m: m.sample(-1), "count must be"),
        (lambda m: m.sample(10**12), "the limit is"),
        (lambda m: m.posteriors(do=["smoke"]), "do must be a dict"),
        (lambda m: m.diagnose([]), "at least one fault"),
        (lambda m: m.diagnose(["lung"]), "unknown state"),
        (lambda m: m.predict_proba([[0]]), "expected a pandas DataFrame"),
    ],
)
def test_faulty_questions(asia, ask, cause):
    with pytest.raises(InputError, match=cause):
        ask(asia)


def test_a_diagnosis_ranks_faults_and_tests(asia):
    faults, evidence = {"tub": "yes", "lung": "yes"}, {"dysp": "yes"}
    found = asia.diagnose(faults, evidence)
    assert [fault.variable for fault in found.faults] == ["lung", "tub"]
    assert found.faults[0].change == pytest.approx(asia.posteriors(evidence)["lung"]["yes"] - 0.055)
    assert list(found.tests) == sorted(
        {"asia", "smoke", "bronc", "either", "xray"}, key=lambda v: -found.tests[v]
    )
    for test, bits in found.tests.items():
        wanted = 0
        for fault in faults:
            p = as_array(asia.network, masses(asia.network, evidence, [fault, test]), [fault, test])
            wanted += (p * np.log2(np.where(p > 0, p, 1) / np.outer(p.sum(1), p.sum(0)))).sum()
        assert bits == pytest.approx(wanted, abs=1e-12)


def test_frames_keep_their_index_and_take_cells_as_people_have_them():
    model = bp.compile(parse(RULES, "rules"))
    cells = {
        "stops": pd.array([True, None, False], "boolean"),
        "worn(a)": pd.Categorical(["TRUE", "false", None]),
        "Worn(b)": [1.0, np.nan, 0.0],
        "likes(a,a)": [1, "true", "NA"],
    }
    found = model.predict_proba(pd.DataFrame(cells, index=["x", "y", "x"]))
    assert (list(found.index), found.shape[1]) == (["x", "y", "x"], 14)
    wanted = model.posteriors({"stops": 0, "worn(b)": False})
    assert found.iloc[2].to_dict() == {
        f"{v}={s}": pytest.approx(p) for v in wanted for s, p in wanted[v].items()
    }
    assert found["likes(a,a)=true"].tolist()[:2] == [1, 1]
    assert model.posteriors({"stops": {True: 2, "0": 1}}) == model.posteriors(
        {"stops": {"true": 2, "false": 1}}
    )
    for frame, cause in (
        (pd.DataFrame({"stops": ["true", "maybe"]}, index=["a", "b"]), "row 'b': unknown state"),
        (pd.DataFrame({"stopz": [1]}), "Did you mean 'stops'"),
    ):
        with pytest.raises(InputError, match=cause):
            model.predict_proba(frame)


def test_a_notebook_shows_names_as_text():
    coin = bp.Factor((0,), (Fraction(1, 4), Fraction(3, 4)))
    model = bp.compile(bp.Network({"<b>": ("<i>", "&")}, (coin,)))
    for shown in (model.network, model.infer(), model.explain(), model.diagnose({"<b>": "&"})):
        assert ("&lt;b&gt;" in shown._repr_html_(), "<b>" in shown._repr_html_()) == (True, False)


def test_the_commands(asia, tmp_path, capfd):
    (rules := tmp_path / "plant.kb").write_text(RULES)

    def run(*arguments):
        return json.loads(attnproof_here(capfd, "bp", *arguments, "--json").stdout)

    explained = run("explain", rules, "-e", "stops=1", "--over", "worn(a)", "--over", "worn(b)")
    wanted = bp.compile(bp.read(rules)).explain({"stops": "true"}, ["worn(a)", "worn(b)"])
    assert explained == {"assignment": wanted.assignment, "log_probability": wanted.log_probability}
    assert len(run("explain", rules, "-e", "stops=True")["assignment"]) == 6
    joint = run("infer", rules, "--joint", "likes(a, b), stops", "--do", "stops=TRUE")["joint"]
    assert joint["probabilities"] == [[0, 0.5], [0, 0.5]]
    moved = run("infer", "asia", "--do", "lung=yes")["marginals"]
    assert (moved["smoke"]["yes"], moved["either"]["yes"]) == (0.5, 1)
    diagnosis = run("diagnose", rules, "--fault", "worn(a)", "-e", "stops=true")
    assert (diagnosis["faults"][0]["prior"], next(iter(diagnosis["tests"]))) == (
        pytest.approx(0.2),
        "worn(b)",
    )
    cases = tmp_path / "cases.csv"
    attnproof_here(
        capfd, "bp", "sample", "asia", "-n", 5, "-e", "xray=yes", "--seed", 3, "-o", cases
    )
    drawn = [asia.network.encode(row) for row in pd.read_csv(cases).to_dict("records")]
    assert drawn == asia.sample(5, {"xray": "yes"}, seed=3).tolist()
    impossible = attnproof_here(capfd, "bp", "explain", "asia", "-e", "either=no", "-e", "tub=yes")
    assert (impossible.returncode, "impossible evidence" in impossible.stderr) == (2, True)
