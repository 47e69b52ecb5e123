import numpy as np
import pytest
import torch

from attnproof import bp
from attnproof.bp.fitting import TrainableNetwork


def test_gradients_through_the_transformer_are_right(asia):
    trainable = TrainableNetwork(asia)
    cases = [asia.network.encode(e) for e in ({"xray": "yes"}, {"dysp": "no", "either": "no"})]
    for found, expected in zip(trainable(cases), asia.infer_batch(cases), strict=True):
        np.testing.assert_allclose(found.detach(), expected, atol=1e-12)

    def run(logits):
        return torch.func.functional_call(trainable, {"logits": logits}, (cases,))

    assert torch.autograd.gradcheck(run, trainable.logits.clone(), fast_mode=True)


def test_fitting_reaches_the_frequencies_and_keeps_zeros(asia):
    trainable = TrainableNetwork(asia)
    cases = [asia.network.encode({"smoke": state}) for state in ("yes", "no", "no", "no")]
    optimiser = torch.optim.SGD(trainable.parameters(), 2.0)
    for _ in range(30):
        optimiser.zero_grad()
        (-trainable(cases)[1].mean()).backward()
        optimiser.step()
    fitted = trainable.network()
    assert bp.compile(fitted).posteriors()["smoke"]["yes"] == pytest.approx(0.25, abs=1e-6)
    assert fitted.factors[5] == asia.network.factors[5]
