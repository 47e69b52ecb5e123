"""A slip in a call gets an error or the right answer, never another number."""

from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import torch

from attnproof import bp
from attnproof.bp.fitting import TrainableNetwork
from attnproof.bp.sigmoid import SigmoidLayer, SigmoidTransformer
from attnproof.bp.transformer import GateTransformer
from attnproof.errors import InputError

SMOKER = [-1, -1, 0, -1, -1, -1, -1, -1]


@pytest.mark.parametrize("kind", [np.int64, np.uint8])
def test_a_masked_entry_is_unobserved(asia, kind):
    cases = np.ma.array([[1, 99, 0, 1, 1, 1, 1, 1]], kind, mask=[np.array(SMOKER) < 0])
    expected = asia.posteriors_batch([SMOKER])
    assert (asia.posteriors_batch(cases) == expected).all()
    assert (asia.posteriors_batch(list(cases)) == expected).all()


def test_frames_and_tensors_are_cases(asia):
    for cases in (pd.DataFrame([SMOKER], columns=asia.network.names), torch.tensor([SMOKER])):
        assert (asia.posteriors_batch(cases) == asia.posteriors_batch([SMOKER])).all()


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda m: m.posteriors_batch([[True, *SMOKER[1:]]]), "True and False"),
        (lambda m: m.posteriors_batch([SMOKER, np.ones(8, bool)]), "True and False"),
        (lambda m: TrainableNetwork(m)([[np.False_, *SMOKER[1:]]]), "True and False"),
        (lambda m: m.infer_batch(pd.DataFrame([SMOKER], columns=m.network.names[::-1])), "order"),
        (lambda m: m.posteriors_batch([SMOKER], threads=0), "threads must be"),
        (lambda m: m.posteriors([("smoke", "yes")]), "must be a dict"),
        (lambda m: m.posteriors(pd.Series({"smoke": "yes"})), "not Series"),
        (lambda m: m.prompt("smoke=yes"), "must be a dict"),
        (lambda m: m.network.encode(["smoke"]), "must be a dict"),
        (lambda m: m.posteriors({"smoke": None}), "Leave out"),
        (lambda m: bp.compile(m.network, "many"), "max_entries must be"),
        (lambda m: bp.read(0), "path of a file, not int"),
        (lambda m: bp.read(m.network), "path of a file, not Network"),
        (lambda m: bp.load(None), "path of a file"),
        (lambda m: bp.write(m, "net.bif"), "takes a Network, not Model"),
        (lambda m: bp.save(m.network, "net"), "takes a Model, not Network"),
        (lambda m: TrainableNetwork(m.network), "takes a Model"),
        (lambda m: bp.Network({"a": "yes"}, ()), "distinct strings"),
        (lambda m: bp.Network({"a": ("x", "x")}, ()), "distinct strings"),
        (lambda m: GateTransformer().float()(torch.tensor(m.prompt()).float(), 1), "float64"),
        (lambda m: m.transformer(m.prompt(), 1), "takes a Tensor"),
        (lambda m: SigmoidLayer()(torch.rand(3, 8)), "float32"),
        (lambda m: SigmoidTransformer([SigmoidLayer()]).implicit_graph(None, 1), "no layer 1"),
    ],
)
def test_a_slip_is_refused(asia, call, cause):
    with pytest.raises(InputError, match=cause):
        call(asia)


def test_casting_a_trainable_network_spoils_neither_it_nor_the_model(asia):
    expected = asia.posteriors_batch([SMOKER], "routed")
    trainable = torch.nn.Sequential(TrainableNetwork(asia)).float()
    posteriors, log_evidence = trainable([SMOKER])
    log_evidence.sum().backward()
    assert posteriors.dtype == trainable[0].logits.grad.dtype == torch.float32
    np.testing.assert_allclose(posteriors.detach(), expected, atol=1e-6)
    assert (asia.posteriors_batch([SMOKER], "routed") == expected).all()


def test_conditional_tables_in_a_cycle_are_normalised_as_any_factor_graph():
    copy = tuple(map(Fraction, (1, 0, 0, 1)))
    factors = bp.Factor((0, 1), copy), bp.Factor((1, 0), copy)
    model = bp.compile(bp.Network({"a": ("x", "y"), "b": ("x", "y")}, factors))
    assert model.infer({"a": "x"}).log_evidence == pytest.approx(np.log(0.5))
