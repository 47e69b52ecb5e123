"""On the project's own models, and on strangers, a probe is right or refuses."""

import numpy as np
import pytest
import torch
from torch import nn

from attnproof import interpret, lrt, preisach, rank
from attnproof.errors import InputError
from attnproof.nn import Tap
from attnproof.symbols import checkpoints


@pytest.mark.parametrize("kind", [preisach.PreisachAttention, preisach.VectorPreisachAttention])
def test_ablating_a_preisach_head_is_cutting_its_output_weights(kind):
    torch.manual_seed(0)
    layer, x = kind(4, 3), torch.randn(2, 9, 4)
    with interpret.ablate_heads(layer, {"": [1]}):
        ablated = layer(x)
    assert not torch.allclose(ablated, layer(x))
    layer.output.weight.data[:, 1] = 0
    torch.testing.assert_close(ablated, layer(x))
    with pytest.raises(InputError, match="heads 0 to 2"), interpret.ablate_heads(layer, {"": [5]}):
        layer(x)


def test_heads_are_never_guessed():
    model = nn.ModuleDict({"mixed": Tap()})
    with pytest.raises(InputError, match="where its heads are"):
        interpret.ablate_heads(model, {"": [0]})
    with pytest.raises(InputError, match=r"Did you mean 'layers\.0\.attention'"):
        interpret.ablate_heads(preisach.PALTransformer(4, 2, layers=1), {"layer.0.attention": [0]})
    with pytest.raises(InputError, match="by their numbers"):
        interpret.ablate_heads(preisach.PreisachAttention(4, 2), {"": [False, True]})


@pytest.mark.parametrize("task", ["ltl", "prop"])
def test_the_attention_maps_of_the_symbol_models(task):
    model = checkpoints.load(task)
    shape = model.architecture
    source = torch.tensor([[shape.fixed_tokens - 1, shape.fixed_tokens, shape.fixed_tokens + 1]])
    inputs = source, torch.tensor([[shape.start, shape.fixed_tokens]])
    maps = interpret.attention_maps(model, inputs)
    sizes = {"E": (3, 3), "D": (2, 2), "C": (2, 3)}
    assert {name[-2] for name in maps} == set(sizes)
    for name, weights in maps.items():
        assert weights.shape == (2, shape.heads, *sizes[name[-2]])
        torch.testing.assert_close(weights.sum(3), torch.ones(weights.shape[:3]))
        assert name[-2] != "D" or not weights.triu(1).any()
    with pytest.raises(InputError, match="has none"):
        interpret.logit_attribution(model, inputs, nn.Linear(shape.d_model, 1))


@pytest.mark.parametrize("model", [preisach.PALTransformer(4, 2), nn.GRU(4, 4)])
def test_a_model_of_another_kind_is_refused(model):
    inputs = [torch.randn(1, 3, 4)]
    with pytest.raises(InputError, match="shows no attention weights"):
        interpret.attention_maps(model, inputs)
    with pytest.raises(InputError, match="has none"):
        interpret.logit_attribution(model, inputs, nn.Linear(4, 1))
    with pytest.raises(InputError, match="must list the model's arguments"):
        interpret.capture(model, inputs[0])


def test_attribution_adds_up_on_shipped_models_or_refuses():
    model, inputs = lrt.load("mean"), lrt.sample("mean", 4).inputs
    for position in (-1, 32):
        shares = interpret.logit_attribution(model, inputs, model.readout, position)
        torch.testing.assert_close(torch.column_stack([*shares.values()]).sum(1), model(*inputs))
    with pytest.raises(InputError, match="computes only position 32, not 0"):
        interpret.logit_lens(model, inputs, ["layers.1.out"], model.readout, 0)
    model, inputs = rank.load(), [torch.rand(3, 128) / 2]
    with pytest.raises(InputError, match="computes only position 0, not -1"):
        interpret.logit_attribution(model, inputs, model.readout, final_norm=model.norm)
    with pytest.raises(InputError, match="do not add up"):
        interpret.logit_attribution(model, inputs, model.readout, 0)


@pytest.mark.parametrize("names", [[0, 1, 2], [0.0, 2.0, 1.0], ["b", "a", "c"], [-1, 1]])
def test_labels_are_classes_whatever_their_order(names):
    rng = np.random.default_rng(0)
    which = rng.integers(len(names), size=300)
    x, labels = rng.normal(size=(300, 8)), np.array(names)[which]
    assert interpret.linear_probe(x, labels).score < 0.65
    # The classes lie along one feature, and the middle label at its end.
    x[:, 5] += 12 * np.array([0, 2, 1])[which]
    for probe in (interpret.linear_probe(x, labels), interpret.sparse_probe(x, labels, 2)):
        logits = probe.predict(x)
        found = logits.argmax(1) if len(names) > 2 else (logits > 0).astype(int)
        assert (probe.metric, probe.score > 0.99, 5 in probe.selected) == ("auroc", True, True)
        assert (np.array(probe.classes)[found] == labels).all()


def test_many_whole_numbers_must_be_declared():
    counts = np.arange(300) % 50
    with pytest.raises(InputError, match='kind="values"'):
        interpret.linear_probe(counts[:, None], counts)
    probe = interpret.linear_probe(counts[:, None], counts, kind="values")
    assert (probe.metric, probe.score) == ("r2", pytest.approx(1))
