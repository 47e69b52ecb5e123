"""Each probe must find what was planted."""

import numpy as np
import pytest
import torch
from torch import nn

from attnproof import interpret
from attnproof.errors import InputError
from attnproof.nn import EncoderLayer, Tap

SIGNAL, MARK, RELAY, ANSWER = 0, 2, 4, 6
SOURCE, HEAD, NEURON = 3, 1, 5


class Planted(nn.Module):
    """Head 1 of the first layer copies the signal of the marked token to `RELAY`. Neuron 5 of the
    second layer copies that to `ANSWER`, which the last token reads out. All else is silent."""

    def __init__(self):
        super().__init__()
        self.embedding, self.readout = Tap(), nn.Linear(8, 1)
        self.layers = nn.Sequential(*(EncoderLayer(8, 2, 8, lambda x: x, True) for _ in range(2)))
        self.requires_grad_(False)
        for name, parameter in self.named_parameters():
            parameter.fill_(name.endswith("norm.weight"))
        attention, second = self.layers[0].attention, self.layers[1]
        attention.query.bias[4 * HEAD] = 40
        attention.key.weight[4 * HEAD, MARK] = 1
        attention.value.weight[4 * HEAD, SIGNAL] = 1
        attention.output.weight[RELAY, 4 * HEAD] = 1
        second.up.weight[NEURON, [RELAY, RELAY + 1]] = torch.tensor([1.0, -1.0])
        second.down.weight[ANSWER, NEURON] = 1
        self.readout.weight[0, ANSWER] = 1

    def forward(self, signals):
        x = torch.zeros(*signals.shape, 8)
        x[..., SIGNAL], x[..., SIGNAL + 1] = signals, -signals
        x[:, SOURCE, MARK], x[:, SOURCE, MARK + 1] = 1, -1
        return self.readout(self.layers(self.embedding(x))[:, -1]).squeeze(-1)


@pytest.fixture
def model():
    return Planted()


def signals(seed=0):
    return 2.0 * torch.randint(2, (200, 6), generator=torch.Generator().manual_seed(seed)) - 1


def test_the_planted_model_answers_with_the_marked_signal(model):
    assert torch.equal(model(signals()).sign(), signals()[:, SOURCE])


def test_attention_maps_show_where_the_head_looks(model):
    maps = interpret.attention_maps(model, [signals()])
    assert list(maps) == ["layers.0.attention", "layers.1.attention"]
    assert maps["layers.0.attention"][:, HEAD, -1, SOURCE].min() > 0.999
    assert maps["layers.0.attention"][:, 1 - HEAD].max() == pytest.approx(1 / 6)


def test_the_logit_lens_shows_the_answer_arrive_in_the_second_layer(model):
    taps = ["embedding", "layers.0.out", "layers.1.out"]
    lens = interpret.logit_lens(model, [signals()], taps, model.readout)
    assert [bool(lens[tap].any()) for tap in taps] == [False, False, True]
    assert torch.equal(lens["layers.1.out"], model(signals()))


def test_patching_finds_the_token_and_the_head(model):
    clean, corrupted = [signals(0)], [signals(1)]
    by_token = interpret.activation_patching(model, clean, corrupted, "embedding")
    assert by_token.tolist() == pytest.approx([0, 0, 0, 1, 0, 0], abs=1e-4)
    by_head = interpret.activation_patching(model, clean, corrupted, "layers.0.attention.mixed")
    assert by_head.tolist() == pytest.approx([0, 1], abs=1e-4)
    with pytest.raises(InputError, match="nothing to restore"):
        interpret.activation_patching(model, clean, clean, "embedding")


@pytest.mark.parametrize("mean", [False, True])
def test_only_ablating_the_planted_head_matters_and_it_is_undone(model, mean):
    intact = model(signals())
    others = {"layers.0.attention": [1 - HEAD], "layers.1.attention": [0, 1]}
    with interpret.ablate_heads(model, others, mean):
        assert torch.equal(model(signals()), intact)
    with interpret.ablate_heads(model, {"layers.0.attention": [HEAD]}, mean):
        assert model(signals()).std() < 1e-5
    assert torch.equal(model(signals()), intact)


def test_ov_alignment_finds_what_the_head_copies(model):
    axis, attention = torch.eye(8), model.layers[0].attention
    assert interpret.ov_alignment(attention, axis[SIGNAL], axis[RELAY]).tolist() == [0, 1]
    assert interpret.ov_alignment(attention, axis[RELAY], axis[SIGNAL]).tolist() == [0, 0]


def test_attribution_credits_the_planted_neuron(model):
    parts = interpret.logit_attribution(model, [signals()], model.readout)
    torch.testing.assert_close(parts["layers.1.neurons"][:, NEURON], model(signals()))
    assert sum(part.count_nonzero() for part in parts.values()) == 200


@pytest.mark.parametrize("norm_first", [False, True])
def test_attributions_add_up_to_the_logit_through_the_layer_norms(norm_first):
    torch.manual_seed(0)
    layers = [EncoderLayer(8, 2, 12, norm_first=norm_first) for _ in range(2)]
    model, x = nn.Sequential(*layers, nn.LayerNorm(8), nn.Linear(8, 2)), torch.randn(5, 4, 8)
    for parameter in model.parameters():
        nn.init.normal_(parameter, std=0.5)
    parts = interpret.logit_attribution(model, [x], model[3], 2, model[2], output=1)
    total = sum(part.view(5, -1).sum(1) for part in parts.values())
    torch.testing.assert_close(total, model(x)[:, 2, 1])


def test_probes_decode_the_signal_only_where_it_is(model):
    seen, label = interpret.capture(model, [signals()])[1], signals()[:, SOURCE] > 0
    assert interpret.linear_probe(seen["layers.0.out"][:, -1], label).score == 1
    assert interpret.linear_probe(seen["embedding"][:, -1], label).score < 0.7
    assert interpret.sparse_probe(seen["layers.1.neurons"][:, -1], label, 1).selected == [NEURON]


def test_a_sparse_probe_recovers_a_planted_support_with_its_weights():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(400, 60)) * rng.uniform(0.5, 5, 60) + 3
    y = x[:, [7, 20, 41]] @ [2, -1, 1.5] + 4 + 0.01 * rng.normal(size=400)
    probe = interpret.sparse_probe(x, y, 3)
    assert (probe.selected, probe.metric) == ([7, 20, 41], "r2")
    assert probe.weights[probe.selected] == pytest.approx([2, -1, 1.5], abs=0.01)
    assert probe.predict(x) == pytest.approx(y, abs=0.1)


def test_a_probe_cannot_score_by_memorising():
    rng = np.random.default_rng(0)
    x, y = rng.normal(size=(200, 400)), rng.normal(size=200)
    assert interpret.linear_probe(x, y).score < 0.1
    assert interpret.sparse_probe(x, y, 20).score < 0.1


def test_bad_input_is_named(model):
    with pytest.raises(InputError, match=r"Did you mean 'layers\.0\.out'"):
        interpret.capture(model, [signals()], ["layer.0.out"])
    with pytest.raises(InputError, match="must vary"):
        interpret.linear_probe(np.ones((20, 2)), np.ones(20))
    with pytest.raises(InputError, match="must be finite"):
        interpret.linear_probe(np.full((20, 2), np.nan), np.arange(20))
