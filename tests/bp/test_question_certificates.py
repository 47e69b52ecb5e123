"""Certificates of explanations, joint posteriors and interventions."""

import json
import math
import re
from fractions import Fraction

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from attnproof import bp
from attnproof.bp import elimination, subject
from attnproof.bp.bridge import checks
from attnproof.bp.bridge.questions import (
    explanation_certificate,
    intervention_certificate,
    joint_certificate,
)
from attnproof.errors import InputError
from support import (
    attnproof_here,
    by_enumeration,
    changed,
    masses,
    networks_with_evidence,
    nudged,
    random_bayesian,
    shared,
)

EVIDENCE = {"xray": "yes", "smoke": {"yes": 2, "no": 0.7}}
DO = {"bronc": "no"}
KINDS = ("explanation", "joint", "intervention")
RULES = """proposition a prior 0.3
proposition b prior 0.4
proposition c prior 0.2
proposition stops prior 0.01
if a and b or c then stops with 0.8
"""


def certify(model, names, evidence, do):
    made = {
        "explanation": explanation_certificate(model, evidence, names, do)[1],
        "joint": joint_certificate(model, names, evidence, do)[1],
    }
    answer = model.infer(evidence, do=do)
    return made | {"intervention": intervention_certificate(model, evidence, do, answer)}


def two_variables(*factors):
    tables = tuple(bp.Factor(scope, tuple(map(Fraction, entries))) for scope, entries in factors)
    return bp.compile(bp.Network({"a": ("0", "1"), "b": ("0", "1")}, tables))


@pytest.fixture(scope="module")
def valid(asia):
    return certify(asia, ["lung", "tub"], EVIDENCE, DO)


def check_against_brute_force(checker, network, names, evidence, do):
    made = certify(bp.compile(network), names, evidence, do)
    for certificate in made.values():
        verdict = checker.check(certificate)
        assert verdict.ok, verdict.message
    wanted = masses(network, {**evidence, **do}, names, without=do)
    whole = Fraction(sum(masses(network, do, [], without=do).values()))
    assert Fraction(made["explanation"]["probability"]) == max(wanted.values()) / whole
    states = network.joint_states(list(map(network.index, names)))
    total = Fraction(sum(wanted.values()))
    assert list(map(Fraction, made["joint"]["joint"])) == [wanted[key] / total for key in states]
    assert Fraction(made["intervention"]["evidence_mass"]) == total


@settings(max_examples=25)
@given(networks_with_evidence(), st.data())
def test_small_factor_graphs_are_certified(checker, drawn, data):
    network, evidence = drawn
    assume(by_enumeration(network, evidence)[1] > 0)
    names = data.draw(st.lists(st.sampled_from(network.names), min_size=1, unique=True))
    check_against_brute_force(checker, network, names, evidence, {})


@pytest.mark.parametrize("seed", range(12))
def test_small_bayesian_networks_are_certified_under_interventions(checker, seed):
    network, do = random_bayesian(seed), {"v0": "s1", "v3": "s0"}
    seen = bp.compile(network).explain(over=["v1"], do=do).assignment
    soft = dict(zip(network.variables["v2"], (0.5, 2, 3), strict=False))
    names = ["v5", "v2", "v4", "v0"][: 1 + seed % 4]
    check_against_brute_force(checker, network, names, seen | {"v2": soft}, do)


@pytest.mark.parametrize("name", ["alarm", "insurance"])
def test_public_networks_are_certified(checker, name):
    network = bp.read(shared(f"networks/{name}.bif"))
    model = bp.compile(network)
    evidence = json.loads(shared(f"networks/{name}.answers.json").read_text())["cases"][1][
        "evidence"
    ]
    *names, cause = [name for name in network.names if name not in evidence][:4]
    do = model.explain(evidence, [cause]).assignment
    made = [
        *certify(model, names, evidence, do).values(),
        explanation_certificate(model, evidence)[1],
    ]
    assert all(checker.check(certificate).ok for certificate in made)


@pytest.mark.parametrize("kind", KINDS)
def test_the_kernel_accepts_each_kind(checker, valid, kind):
    verdict = checker.check(valid[kind], kernel=True)
    assert verdict.level == "kernel"
    assert verdict.theorem == f"AttnProof.Check.{kind.title()}.check_sound"


def test_a_large_question_is_refused_by_the_kernel_command(checker):
    model = bp.compile(random_bayesian(0, variables=8))
    with pytest.raises(InputError, match="compiled checker only"):
        checker.check(joint_certificate(model, model.network.names, {})[1], kernel=True)


def refusal(checker, certificate):
    verdict = checker.check(certificate)
    assert not verdict.ok
    return verdict.message


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        (("network", "factors", 0, "entries"), ["1/2", "1/2"], "is stated"),
        (("network", "factors", 0, "entries", 0), "1/2", r"the table of asia\): the row sums to"),
        (("evidence", "xray"), "no", "is stated|the observation xray=no contradicts"),
        (("evidence", "smoke", "yes"), "3", "is stated"),
        (("evidence", "smoke", "yes"), "-3", "smoke=yes a negative weight"),
        (("evidence", "bronc"), "yes", "evidence has probability zero"),
        (("interventions",), {"either": "no"}, "is stated|either=no contradicts"),
        (("network", "factors", 0, "child"), None, r"Bayesian network, but factor 0 \(over asia"),
    ],
)
def test_a_fault_in_the_question_is_refused(checker, valid, kind, path, value, message):
    assert re.search(message, refusal(checker, changed(valid[kind], path, value)))


def rotated(steps):
    return steps[-1:] + steps[:-1]


@pytest.mark.parametrize(
    ("kind", "path", "value", "message"),
    [
        ("explanation", ("weight",), nudged("1e-40"), "weight is stated .*off by 1e-40"),
        ("explanation", ("probability",), nudged("1e-40"), "probability is stated"),
        ("explanation", ("elimination",), rotated, r"step 0 \(maximise .*summed out first"),
        ("explanation", ("elimination", 0, 0), "max", "step 0 .* must be summed out$"),
        ("explanation", ("elimination", -1, 0), "sum", "step 7 .* variables asked for"),
        ("explanation", ("elimination", -1), None, "^elimination omits"),
        ("explanation", ("prior_elimination", 0), None, "^prior_elimination omits"),
        ("joint", ("joint", 1), nudged("1e-40"), r"P\(lung=yes, tub=no\) is stated"),
        ("joint", ("floats", 2), nudged("1e-8"), r"P\(lung=no, tub=yes\) is printed as"),
        ("joint", ("question",), ["tub", "lung"], r"P\(tub=yes, lung=no\) is stated"),
        ("joint", ("evidence_mass",), "1/2", "evidence_mass is stated 0.5"),
        ("joint", ("elimination", 0, 0), "max", "step 0 .* only sums"),
        ("joint", ("tolerance",), "1/1000", "too wide"),
        ("intervention", ("marginals", "lung", "no"), nudged("1e-40"), "lung=no is stated"),
        ("intervention", ("transformer", "marginals", "tub", "no"), nudged("1e-8"), "tub=no as"),
        ("intervention", ("interventions", "bronc"), "yes", "bronc=yes contradicts"),
        ("intervention", ("plan", "total"), 0, "plan step 0, the total, omits"),
        ("intervention", ("tolerance",), "1/1000", "too wide"),
    ],
)
def test_a_fault_in_the_answer_is_refused_with_its_place(
    checker, valid, kind, path, value, message
):
    assert re.search(message, refusal(checker, changed(valid[kind], path, value)))


def test_an_observation_does_not_pass_for_an_intervention(checker, asia):
    seen = intervention_certificate(asia, DO, {}, asia.infer(DO))
    assert checker.check(seen).ok
    assert "smoke=" in refusal(checker, seen | {"evidence": {}, "interventions": DO})


def test_a_cycle_is_refused_under_an_intervention(checker):
    halves = ["1/2"] * 4
    model = two_variables(((0,), halves[:2]), ((0, 1), halves))
    certificate = joint_certificate(model, ["a"], {}, {"b": "0"})[1]
    cyclic = {"scope": ["b", "a"], "child": "a", "entries": halves}
    assert "cycle" in refusal(checker, changed(certificate, ("network", "factors", 0), cyclic))


def test_a_tie_is_accepted_for_either_maximiser(checker):
    model = two_variables(((0,), ["1/2", "1/2"]), ((0, 1), ["1/4", "3/4", "3/4", "1/4"]))
    found, certificate = explanation_certificate(model, {})
    assert found.assignment == model.explain().assignment
    for a, b in ("01", "10"):
        assert checker.check(certificate | {"assignment": {"a": a, "b": b}}).ok


@pytest.mark.parametrize(("better", "worse"), ["01", "10"])
def test_a_near_tie_goes_to_the_exact_maximiser(checker, better, worse):
    prior = {
        better: Fraction(1, 2) + Fraction(1, 10**30),
        worse: Fraction(1, 2) - Fraction(1, 10**30),
    }
    model = two_variables(((0,), [prior["0"], prior["1"]]), ((0, 1), ["1/4", "3/4", "3/4", "1/4"]))
    found, certificate = explanation_certificate(model, {}, ["a"])
    assert found.assignment == {"a": better}
    assert checker.check(certificate).ok
    weight = str(prior[worse])
    lesser = certificate | {"assignment": {"a": worse}, "weight": weight, "probability": weight}
    assert re.search(f"not the most probable.* with a={better}", refusal(checker, lesser))


def test_an_observed_cause_of_many_effects_makes_no_large_table(checker):
    rows = tuple(map(Fraction, ("1/3", "2/3", "3/4", "1/4")))
    factors = (bp.Factor((0,), rows[:2]), *(bp.Factor((0, v), rows) for v in range(1, 70)))
    model = bp.compile(bp.Network({f"v{v}": ("0", "1") for v in range(70)}, factors))
    certificate = explanation_certificate(model, {"v0": "1"})[1]
    assert Fraction(certificate["weight"]) == rows[1] * rows[2] ** 69
    assert checker.check(certificate).ok
    steps = sorted(certificate["elimination"], reverse=True)
    with pytest.raises(InputError, match="more than 20 million entries"):
        checker.check(certificate | {"evidence": {}, "elimination": steps})
    with pytest.raises(bp.TooLarge, match=f"more than {elimination.MAX_ENTRIES:,} table entries"):
        explanation_certificate(model, {}, model.network.names[1:])
    with pytest.raises(bp.TooLarge, match="joint states"):
        joint_certificate(model, model.network.names[:20], {})


def test_the_network_of_an_intervention_must_have_directions(tmp_path):
    halves, rows = ["1/2", "1/2"], ["1/4", "3/4", "3/4", "1/4"]
    model = two_variables(((0,), halves), ((0, 1), rows))
    certificate = joint_certificate(model, ["b"], {}, {"a": "0"})[1]
    undirected = tuple(bp.Factor(f.scope, f.entries, False) for f in model.network.factors)
    markov = bp.compile(bp.Network(model.network.variables, undirected))
    bp.save(markov, path := str(tmp_path / "markov.safetensors"))
    assert "no direction" in subject.difference(certificate, path, None)


@pytest.mark.parametrize(
    ("command", "lines"),
    [
        (["explain"], ["Answer:      a=false", "Probability: 0.1"]),
        (["infer", "--joint", "a,c"], ["the joint posterior of a, c", "P(a=true, c=false) = 0."]),
        (["infer", "--target", "a"], ["the posterior of a\n", "P(a=true) = 0."]),
    ],
)
def test_the_commands_certify_a_knowledge_base(capfd, checker, tmp_path, command, lines):
    base, other, out = tmp_path / "plant.kb", tmp_path / "other.kb", tmp_path / "answer.json"
    base.write_text(RULES)
    other.write_text(RULES.replace("0.4", "0.5"))
    asked = ["bp", *command, base, "-e", "stops=true", "--do", "b=false"]
    plain = attnproof_here(capfd, *asked)
    certified = attnproof_here(capfd, *asked, "--certify", out)
    assert certified.stdout == f"{plain.stdout}Check it with: attnproof check {out}\n"
    assert json.loads(out.read_text())["network"]["hidden"]
    checked = attnproof_here(capfd, "check", out, "--network", base)
    assert checked.returncode == 0
    for line in ("Intervened:  b=false", "Evidence:    stops=true", *lines):
        assert line in checked.stdout
    refused = attnproof_here(capfd, "check", out, "--network", other)
    assert refused.returncode == 1
    assert "the entry for (b=false)" in refused.stdout + refused.stderr


def test_the_printed_logarithm_is_that_of_the_certified_probability(capfd, tmp_path):
    out = tmp_path / "answer.json"
    ran = attnproof_here(
        capfd, "bp", "explain", "asia", "-e", "xray=yes", "--certify", out, "--json"
    )
    printed, certificate = json.loads(ran.stdout), json.loads(out.read_text())
    assert printed["assignment"] == certificate["assignment"]
    assert printed["log_probability"] == math.log(Fraction(certificate["probability"]))


@pytest.mark.parametrize("export", [checks.explanations, checks.joints, checks.interventions])
def test_the_bridge_checks_are_accepted(checker, export):
    verdicts = [checker.check(certificate).ok for _, certificate in export()]
    assert verdicts
    assert all(verdicts)
