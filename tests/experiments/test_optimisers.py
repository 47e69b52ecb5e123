import copy

import torch
from torch import nn

from attnproof.experiments.optimisers import Muon


def step(model, *optimisers):
    model.zero_grad()
    model(torch.randn(64, 8, generator=torch.Generator().manual_seed(1))).square().mean().backward()
    for optimiser in optimisers:
        optimiser.step()


def network():
    torch.manual_seed(0)
    return nn.Sequential(nn.Linear(8, 12), nn.Tanh(), nn.Linear(12, 8))


def test_it_takes_the_steps_of_torchs_muon_and_adamw():
    ours, theirs = network(), network()
    optimiser = Muon(ours, ours, 0.01)
    references = (
        torch.optim.Muon(
            [theirs[0].weight, theirs[2].weight], 0.01, adjust_lr_fn="match_rms_adamw"
        ),
        torch.optim.AdamW([theirs[0].bias, theirs[2].bias], 0.01, (0.9, 0.99), weight_decay=0.1),
    )
    for _ in range(5):
        step(ours, optimiser)
        step(theirs, *references)
    # Theirs rounds to bfloat16.
    torch.testing.assert_close(ours.state_dict(), theirs.state_dict(), atol=3e-3, rtol=0)
    assert (ours[0].weight - network()[0].weight).abs().max() > 0.01


def test_it_resumes_from_its_state():
    first = network()
    optimiser = Muon(first, first, 0.01)
    step(first, optimiser)
    second = copy.deepcopy(first)
    resumed = Muon(second, second, 0.01)
    resumed.load_state_dict(copy.deepcopy(optimiser.state_dict()))
    step(first, optimiser)
    step(second, resumed)
    torch.testing.assert_close(first.state_dict(), second.state_dict(), atol=0, rtol=0)
