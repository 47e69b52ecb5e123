"""The certificate that joins the network, the evidence, the transformer and the answer."""

import json
import re
from fractions import Fraction

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from attnproof import bp
from attnproof.bp.bridge import certificates
from attnproof.bp.weights import Slot
from attnproof.errors import CheckFailed, InputError
from support import (
    ROOT,
    attnproof_here,
    by_enumeration,
    changed,
    networks_with_evidence,
    nudged,
    shared,
)

EVIDENCE = {"xray": "yes", "smoke": {"yes": 2, "no": 0.7}}
ASIA = ROOT / "python" / "attnproof" / "bp" / "assets" / "asia.bif"


def certify(model, evidence, engine="routed"):
    return certificates.inference_certificate(model, evidence, model.infer(evidence, engine))


@pytest.fixture(scope="module")
def valid(asia):
    return certify(asia, EVIDENCE, "dense")


@pytest.fixture
def saved(valid, tmp_path, checker):
    (tmp_path / "answer.json").write_text(json.dumps(valid))
    return tmp_path / "answer.json"


def test_the_kernel_accepts_soft_evidence_and_the_prompt_that_ran(checker, asia, valid):
    verdict = checker.check(valid, kernel=True)
    assert (verdict.level, verdict.theorem) == ("kernel", "AttnProof.Check.Inference.check_sound")
    tokens = [[float(Fraction(x)) for x in row] for row in valid["prompt"]["tokens"]]
    assert tokens == asia.prompt(EVIDENCE).tolist()


@pytest.mark.parametrize("name", ["alarm", "hepar2", "win95pts", "insurance"])
def test_public_networks_are_certified(checker, name):
    case = json.loads(shared(f"networks/{name}.answers.json").read_text())["cases"][1]
    certificate = certify(bp.compile(bp.read(shared(f"networks/{name}.bif"))), case["evidence"])
    assert Fraction(certificate["tolerance"]) == Fraction("1e-9")
    assert checker.check(certificate).ok


@settings(max_examples=25)
@given(networks_with_evidence(), st.lists(st.floats(1e-100, 1e100), min_size=3, max_size=3))
def test_lean_agrees_on_random_networks_and_likelihoods(checker, drawn, likelihoods):
    network, evidence = drawn
    assume(by_enumeration(network, evidence)[1] > 0)
    evidence = {**evidence, "v0": dict(zip(network.variables["v0"], likelihoods, strict=False))}
    certificate = certify(bp.compile(network), evidence)
    assert checker.check(certificate).ok
    assert not checker.check(changed(certificate, ("marginals", "v0", "s0"), nudged("1e-40"))).ok


def token(position, slot):
    return "prompt", "tokens", position, slot


@pytest.mark.parametrize(
    ("path", "value", "place"),
    [
        (("weights", "tensors", "heads.1.key", 1, 2), nudged("1e-16"), "key, row 1, column 2"),
        (("weights", "sharpness"), "8/1", "sharpness"),
        (token(100, Slot.SQUARE), 10_001, "token 100, coordinate 2"),
        (token(100, Slot.LOG), "1/2", "token 100, coordinate 8"),
        (token(100, Slot.RIGHT_FLAG), 1, "token 100, coordinate 13"),
        (token(100, Slot.LEFT_POINTER), 0, "token 100 is"),
        (token(20, Slot.LOG), nudged("1e-12"), "token 20 .*table of tub"),
        (token(20, Slot.FLAG), 0, "token 20 .*flag 0"),
        (("prompt", "depth"), 3, "depth is 3"),
        (("prompt", "outputs", 0), lambda tokens: tokens[::-1], "output for asia=yes"),
        (("prompt", "log_tolerance"), "1/1000", "log_tolerance"),
        (("network", "factors", 3, "entries"), lambda e: [*e[:2], e[3], e[2]], "lung.*smoke=no"),
        (("evidence", "xray"), "no", "xray=yes.*evidence"),
        (("evidence", "xray"), None, "xray=no.*evidence"),
        (("evidence", "smoke", "no"), "4/5", "smoke=no.*evidence"),
        (("evidence", "smoke", "no"), "-7/10", "smoke=no a negative"),
        (("evidence_mass",), nudged("1e-30"), "mass"),
        (("marginals", "tub", "yes"), nudged("1e-30"), "tub=yes"),
        (("transformer", "marginals", "bronc", "no"), nudged("2e-9"), "bronc=no"),
        (("tolerance",), "1/100000", "too wide"),
        (("tolerance",), "1/100000000000000", "no room"),
        (("plan", "steps", -1), ["multiply", 0, 0], "step"),
    ],
)
def test_a_fault_in_any_link_is_refused_by_place(checker, valid, path, value, place):
    verdict = checker.check(changed(valid, path, value))
    assert not verdict.ok
    assert re.search(place, verdict.message), verdict.message


@pytest.mark.parametrize("slot", [Slot.SQUARE, Slot.LOG])
def test_the_kernel_refuses_a_token_that_a_faulty_checker_would_pass(checker, monkeypatch, slot):
    coin = bp.Network({"a": ("x", "y")}, (bp.Factor((0,), (Fraction(1, 2),) * 2),))
    certificate = certify(bp.compile(coin), {})
    assert checker.check(certificate, kernel=True).ok
    lie = {"verdict": "accepted", "format": "", "theorem": "", "message": ""}
    monkeypatch.setattr(checker, "_answer", lambda finished, source: lie)
    with pytest.raises(CheckFailed, match="kernel did not confirm"):
        checker.check(changed(certificate, token(3, slot), 7), kernel=True)


@pytest.mark.parametrize(
    ("path", "value", "place"),
    [
        (token(5, 13), None, "14 numbers"),
        (token(5, 8), 0.5, "tokens"),
        (("prompt", "tokens"), [], "a token for each"),
        (("evidence", "smoke", "no"), None, "missing state 'no'"),
        (("question",), ["lungs"], "lungs"),
    ],
)
def test_a_damaged_certificate_is_bad_input(checker, valid, path, value, place):
    with pytest.raises(InputError, match=place):
        checker.check(changed(valid, path, value))


@pytest.mark.parametrize("name", ["posterior", "model", "trace"])
def test_a_released_certificate_may_not_state_a_wide_tolerance(checker, name):
    certificate = json.loads((ROOT / "tests" / "stored" / f"{name}.v1.json").read_text())
    assert checker.check(certificate).ok
    verdict = checker.check(changed(certificate, ("tolerance",), "1/1"))
    assert (verdict.ok, "too wide" in verdict.message) == (False, True)


def test_a_likelihood_that_floats_cannot_hold_is_not_certified(asia):
    with pytest.raises(InputError, match="smoke cannot be certified"):
        certify(asia, {"smoke": {"yes": 1e-300, "no": 1e300}})


def test_a_name_cannot_forge_a_line_of_the_verdict(checker):
    name = "a\n  Answer: 42"
    coin = bp.Network({name: ("x", "y")}, (bp.Factor((0,), (Fraction(1, 2),) * 2),))
    assert checker.check(certify(bp.compile(coin), {})).message.count("\n  Answer:") == 1


def test_check_says_what_it_accepted(capfd, tmp_path, checker):
    path = tmp_path / "answer.json"
    asked = ["-e", "xray=yes", "--soft", "smoke=0.8,0.1", "--target", "lung", "--certify", path]
    printed = attnproof_here(capfd, "bp", "infer", "asia", *asked).stdout
    said = attnproof_here(capfd, "check", path, "--network", ASIA).stdout
    lung = re.search(r"lung +yes +(\S+)", printed)[1]
    for words in (
        "Network: +8 variables \\(asia, ",
        "0.8 for smoke=yes, 0.1 for smoke=no\n +xray=yes\n",
        "Question: +the posterior of lung\n",
        f"Answer: +P\\(lung=yes\\) = {lung}, ",
        "Tolerance: +1e-9",
        "Its network is the one in .*asia.bif",
    ):
        assert re.search(words, said), said


@pytest.mark.parametrize(
    ("old", "new", "place"),
    [
        (".5, .5", ".4, .6", r"\(smoke=no\) is 1/2, and in the file 3/5"),
        ("dysp", "cough", "only the certificate has the variable 'dysp'"),
        ("xray | either", "xray | lung", "extra table over .*xray"),
        ("yes", "y", "'asia' has the states"),
    ],
)
def test_a_certificate_of_another_network_is_refused(capfd, saved, old, new, place):
    other = saved.with_name("other.bif")
    other.write_text(ASIA.read_text().replace(old, new))
    finished = attnproof_here(capfd, "check", saved, "--network", other)
    assert finished.returncode == 1
    assert re.search(place, finished.stderr), finished.stderr


def test_the_same_network_in_another_order_is_accepted(capfd, tmp_path, checker):
    e = [Fraction(n, 10) for n in (1, 9, 3, 7)]
    prior, table = bp.Factor((0,), tuple(e[:2])), bp.Factor((0, 1), tuple(e))
    network = bp.Network({"a": ("x", "y"), "b": ("u", "v")}, (prior, table))
    turned = (bp.Factor((1, 0), tuple(e[::-1])), bp.Factor((1,), (e[1], e[0])))
    bp.write(bp.Network({"b": ("v", "u"), "a": ("y", "x")}, turned), tmp_path / "turned.bif")
    (tmp_path / "c.json").write_text(json.dumps(certify(bp.compile(network), {})))
    arguments = ["check", tmp_path / "c.json", "--network", tmp_path / "turned.bif"]
    assert attnproof_here(capfd, *arguments).returncode == 0


def test_a_certificate_that_holds_no_network_cannot_borrow_one(capfd, saved, valid):
    saved.write_text(json.dumps({**valid["weights"], "network": valid["network"]}))
    finished = attnproof_here(capfd, "check", saved, "--network", "asia")
    assert (finished.returncode, "holds no network" in finished.stderr) == (2, True)


def test_the_answer_alone_is_certified_on_request(capfd, tmp_path, checker):
    attnproof_here(capfd, "bp", "infer", "asia", "--certify", tmp_path / "c.json", "--answer-only")
    assert "Transformer: not checked" in attnproof_here(capfd, "check", tmp_path / "c.json").stdout


def test_a_long_prompt_is_certified_with_its_gates_in_short(capfd, tmp_path, monkeypatch, checker):
    monkeypatch.setattr(certificates, "MAX_SPELLED_TOKENS", 100)
    path, evidence = tmp_path / "c.json", ["--soft", "xray=0.8,0.2"]
    finished = attnproof_here(capfd, "bp", "infer", "asia", *evidence, "--certify", path)
    assert "247 tokens, and `check` needs" in finished.stderr
    assert "the constructed weights on 247 tokens" in attnproof_here(capfd, "check", path).stdout

    certificate = json.loads(path.read_text())
    last = certificate["prompt"]["tokens"][-1]
    assert len(last) == 3
    last[0] = {"sum": "product", "product": "sum"}[last[0]]
    path.write_text(json.dumps(certificate))
    assert attnproof_here(capfd, "check", path).returncode == 1


@pytest.mark.parametrize("slot", list(Slot))
def test_the_short_form_hides_no_faulty_token(monkeypatch, checker, slot):
    monkeypatch.setattr(certificates, "MAX_SPELLED_TOKENS", 100)
    model = bp.compile(bp.read("asia"))
    prompt = model.prompt()
    prompt[200, slot] += 0.5
    monkeypatch.setattr(model, "prompt", lambda _: prompt)
    verdict = checker.check(certify(model, {}, "fused"))
    assert not verdict.ok
    assert f"token 200, coordinate {slot.value}" in verdict.message


def test_past_the_kernels_limit_it_confirms_the_answer_alone_and_says_so(capfd, tmp_path, checker):
    states = tuple(map(str, range(40)))
    table = bp.Factor((0, 1), (Fraction(1),) * 1600, conditional=False)
    model = bp.compile(bp.Network({"a": states, "b": states}, (table,)))
    assert len(model.circuit) > 6000 + len(model.circuit.leaf_logs)
    path = tmp_path / "c.json"
    path.write_text(json.dumps(certify(model, {"a": "0"}, "fused")))
    verdict = json.loads(attnproof_here(capfd, "check", path, "--kernel", "--json").stdout)
    assert verdict["theorem"] == "AttnProof.Check.Posterior.check_sound"
    assert verdict["message"].startswith("the answer is the network's")
    assert (verdict["level"], "first line only" in verdict["message"]) == ("kernel", True)

    path.write_text(json.dumps(certify(model, {"a": dict.fromkeys(states, 2)}, "fused")))
    refused = attnproof_here(capfd, "check", path, "--kernel")
    assert (refused.returncode, "beyond 6000" in refused.stderr) == (2, True)
