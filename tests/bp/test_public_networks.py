"""The 24 discrete networks that pgmpy ships, against pyAgrum."""

import runpy
from contextlib import suppress
from fractions import Fraction
from types import SimpleNamespace

import numpy as np
import pyagrum
import pytest

from attnproof import bp
from attnproof.bp.formats import bif_rows
from support import ROOT

peer = SimpleNamespace(**runpy.run_path(str(ROOT / "benchmarks/peer.py")))
NETWORKS = peer.public_networks()


def test_there_are_24():
    assert len(NETWORKS) == 24


@pytest.mark.parametrize("name", NETWORKS)
def test_marginals_and_explanations(name):
    model = bp.compile(network := bp.read(NETWORKS[name]))
    theirs = peer.Peer(peer.as_pyagrum(network))
    # With more observed than in the benchmark, pyAgrum is quick on all of them.
    evidence = peer.as_evidence(network, peer.draw_cases(model, 1, 0.5)[0])
    answer = model.infer(evidence)
    np.testing.assert_allclose(answer.row, theirs.marginals(evidence), atol=1e-10)
    found = model.explain(evidence)
    whole = model.infer(evidence | found.assignment).log_evidence
    assert found.log_probability == pytest.approx(whole, rel=1e-10)
    if model.engines.by_gates:
        # pyAgrum's own explanation raises an error on about half of all evidence.
        compared = []
        for case in peer.draw_cases(model, 12, 0.5):
            with suppress(pyagrum.GumException):
                seen = peer.as_evidence(network, case)
                compared.append((theirs.explanation(seen), model.explain(seen).log_probability))
        assert compared or name == "hepar2"
        assert [ours for _, ours in compared] == pytest.approx([log for log, _ in compared])


@pytest.mark.parametrize("name", ["alarm", "pigs"])
def test_joints_interventions_and_batches(name):
    model = bp.compile(network := bp.read(NETWORKS[name]))
    cases, theirs = peer.draw_cases(model, 4), peer.as_pyagrum(network)
    rows = [model.infer(peer.as_evidence(network, case)).row for case in cases]
    np.testing.assert_allclose(model.posteriors_batch(cases, threads=2), rows, atol=1e-13)
    evidence, engine = peer.as_evidence(network, cases[0]), peer.Peer(theirs).engine
    a, b = [v for v in network.names if v not in evidence][3:5]
    engine.addJointTarget({a, b})
    engine.setEvidence(evidence)
    wanted = engine.jointPosterior({a, b}).reorganize([b, a]).toarray()
    np.testing.assert_allclose(model.joint([a, b], evidence), wanted, atol=1e-10)
    moved = next(f.scope[-1] for f in network.factors if len(f.scope) > 2)
    for parent in theirs.parents(moved):
        theirs.eraseArc(parent, moved)
    theirs.cpt(moved).fillWith(1).normalize()
    do = {network.names[moved]: network.variables[network.names[moved]][0]}
    np.testing.assert_allclose(model.infer(do=do).row, peer.Peer(theirs).marginals(do), atol=1e-10)


@pytest.mark.parametrize("name", ["child", "hepar2", "water"])
def test_the_quick_reader_gives_the_tokenizers_tables(name, monkeypatch):
    quick = bp.read(NETWORKS[name])
    assert not any(isinstance(factor.entries, tuple) for factor in quick.factors)
    monkeypatch.setattr(bif_rows, "read_rows", lambda *_: None)
    slow = bp.read(NETWORKS[name])
    assert quick == slow
    for ours, exact in zip(quick.factors, slow.factors, strict=True):
        for rounded, entry in zip(ours.floats.tolist(), exact.entries, strict=True):
            assert abs(Fraction(rounded) - entry) <= entry * ours.roundings / 2**53


def test_a_network_too_large_for_a_prompt_says_so():
    model = bp.compile(bp.read(NETWORKS["barley"]))
    assert "table entries" in repr(model)
    with pytest.raises(bp.TooLarge, match="a prompt for this network"):
        model.posteriors(engine="routed")
    with pytest.raises(bp.TooLarge, match=r"needs about \d\.?\d?e\+07 table entries"):
        bp.compile(model.network, 10**6)
