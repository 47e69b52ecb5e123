"""The probes on PyTorch's own encoder, which has no taps."""

import copy

import pytest
import torch
from torch import nn

from attnproof import interpret
from attnproof.errors import InputError

PADDING = torch.tensor([[0, 0, 0, 0], [0, 0, 1, 1], [0, 0, 0, 1]], dtype=torch.bool)


@pytest.fixture(params=[True, False], ids=["batch first", "batch second"])
def case(request):
    torch.manual_seed(0)
    layer = nn.TransformerEncoderLayer(8, 2, 16, batch_first=request.param)
    model = nn.TransformerEncoder(layer, 2, enable_nested_tensor=request.param).eval()
    x = torch.randn(3, 4, 8)
    return model, {
        "src": x if request.param else x.transpose(0, 1),
        "src_key_padding_mask": PADDING,
    }


def test_any_submodule_is_read_by_its_path(case):
    model, inputs = case
    output, seen = interpret.capture(model, inputs)
    first = model.layers[0]
    torch.testing.assert_close(output, model(**inputs))
    torch.testing.assert_close(seen["layers.0"], first(**inputs))
    attended = first.self_attn(*[inputs["src"]] * 3, PADDING)[0]
    torch.testing.assert_close(seen["layers.0.self_attn"], attended)
    for name in ("layers", "layers.0.self_attn.out_proj"):
        with pytest.raises(InputError, match="never called as a module"):
            interpret.capture(model, inputs, [name])


def test_patching_the_last_layer_restores_all(case):
    model, inputs = case
    other = inputs | {"src": inputs["src"].flip(-1)}
    shares = interpret.activation_patching(model, inputs, other, "layers.1.norm2", axis=2)
    assert float(shares.sum()) == pytest.approx(1)


def test_heads_are_shown_and_ablated(case):
    model, inputs = case
    maps = interpret.attention_maps(model, inputs)
    wanted = model.layers[0].self_attn(*[inputs["src"]] * 3, PADDING, average_attn_weights=False)[1]
    assert list(maps) == ["layers.0.self_attn", "layers.1.self_attn"]
    torch.testing.assert_close(maps["layers.0.self_attn"], wanted)
    cut, before = copy.deepcopy(model), model(**inputs)
    cut.layers[1].self_attn.out_proj.weight.data[:, 4:] = 0
    with interpret.ablate_heads(model, {"layers.1.self_attn": [1]}), torch.no_grad():
        ablated = model(**inputs)
    torch.testing.assert_close(ablated, cut(**inputs))
    with interpret.ablate_heads(model, {"layers.1.self_attn": [2]}), pytest.raises(InputError):
        model(**inputs)
    torch.testing.assert_close(model(**inputs), before)
