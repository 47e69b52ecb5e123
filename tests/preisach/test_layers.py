from functools import partial

import pytest
import safetensors.torch
import torch

from attnproof import preisach
from attnproof.errors import InputError
from support import ROOT

BUILDERS = {
    "pal": partial(preisach.PAL, 6, 5),
    "attention": partial(preisach.PreisachAttention, 6, 4, 5),
    "vector": partial(preisach.VectorPreisachAttention, 6, 2, 5),
    "decoder": partial(preisach.PALTransformer, 6, 4, 5),
    "positions": partial(preisach.PALTransformer, 6, 4, 5, positions=True),
    "encoder": partial(preisach.PALTransformer, 6, 4, 5, causal=False, positions=True),
}
CAUSAL = [name for name in BUILDERS if name != "encoder"]
both_relays = pytest.mark.parametrize("relays", ["hard", "smooth"])


def build(name, relays="smooth"):
    torch.manual_seed(0)
    return BUILDERS[name](relays=relays).double(), torch.randn(3, 30, 6).double()


@both_relays
@pytest.mark.parametrize("name", CAUSAL)
def test_chunks_give_the_same_output(name, relays):
    layer, x = build(name, relays)
    mask, state, outputs = torch.rand(3, 30) < 0.3, None, []
    for chunk in torch.arange(30).split([0, 1, 7, 0, 1, 21]):
        y, state = layer.stream(x[:, chunk], state, mask[:, chunk])
        outputs.append(y)
    torch.testing.assert_close(torch.cat(outputs, 1), layer(x, mask))


def test_the_state_of_hard_relays_is_bounded():
    spiral = (torch.linspace(1, 0, 2_000) * (-1) ** torch.arange(2_000)).view(1, -1, 1)
    depths = [preisach.PAL(1, 8, r).stream(spiral)[1].shape[-1] for r in ("hard", "smooth")]
    assert depths[0] <= 17 < depths[1]


@both_relays
@pytest.mark.parametrize("name", BUILDERS)
def test_padding_is_not_seen(name, relays):
    layer, x = build(name, relays)
    mask = torch.rand(3, 30) < 0.4
    mask[0, :5] = True
    padded = layer(x.masked_fill(mask[..., None], torch.nan), mask)
    for row in range(3):
        torch.testing.assert_close(padded[row, ~mask[row]], layer(x[row, ~mask[row]][None])[0])


def test_only_the_encoder_reads_ahead():
    for name in BUILDERS:
        layer, x = build(name)
        assert torch.allclose(layer(x)[:, :9], layer(x[:, :9])) == (name != "encoder")


def test_only_position_codes_see_repeats():
    for name in CAUSAL:
        layer, x = build(name)
        slow = layer(x.repeat_interleave(2, 1))[:, 1::2]
        assert torch.allclose(slow, layer(x)) == (name != "positions")


def test_signals_stay_within_the_levels():
    from attnproof.interpret import capture

    for kind in (preisach.PreisachAttention, preisach.VectorPreisachAttention):
        layer = kind(6, 4, torch.tensor([2.0, 3.0, 7.0]))
        signals = capture(layer, [1e4 * torch.randn(2, 50, 6)])[1]["signals"]
        assert 2 - 1e-5 <= signals.min() < 2.1 < 6.9 < signals.max() <= 7 + 1e-5


@both_relays
def test_it_learns_a_running_maximum(relays):
    torch.manual_seed(0)
    layer = preisach.PreisachAttention(2, 4, 16, relays)
    optimiser, losses = torch.optim.Adam(layer.parameters(), 0.03), []
    for _ in range(150):
        x = torch.rand(16, 12, 2) - 0.5
        loss = (layer(x) - x.cummax(1).values).square().mean()
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        losses.append(loss.item())
    assert layer.input.weight.grad.abs().min() > 0
    assert losses[-1] < 0.3 * x.cummax(1).values.var()


@pytest.mark.parametrize("name", ["vector", "encoder"])
def test_autocast_and_state_dict(name):
    layer, x = BUILDERS[name](), torch.randn(2, 9, 6)
    with torch.autocast("cpu", torch.bfloat16):
        rough = layer(x)
    rough.float().square().sum().backward()
    assert all(p.grad.isfinite().all() and p.grad.any() for p in layer.parameters())
    copy = BUILDERS[name]()
    copy.load_state_dict(layer.state_dict())
    assert torch.equal(copy(x), layer(x))
    torch.testing.assert_close(rough.float(), layer(x), atol=0.2, rtol=0)


def test_it_compiles_to_one_graph():
    layer, x = build("positions", "hard")
    mask = torch.rand(3, 30) < 0.3
    compiled = torch.compile(layer, fullgraph=True, backend="aot_eager")
    ours, theirs = (
        torch.autograd.grad(f(x, mask)[..., 0].sum(), list(layer.parameters()))
        for f in (layer, compiled)
    )
    torch.testing.assert_close(ours, theirs)


@pytest.mark.parametrize("name", BUILDERS)
def test_bad_input_is_refused(name):
    layer, x = build(name)
    assert layer(x[:, :0]).shape == (3, 0, 6)
    for value in (torch.nan, torch.inf):
        x[1, 4, 0] = value
        with pytest.raises(InputError, match="at sample 4"):
            layer(x)
    with pytest.raises(InputError, match=r"\(batch, n, 6\)"):
        layer(x[..., :5])
    with pytest.raises(InputError, match="padding_mask"):
        layer(x, torch.zeros(3, 30))


def test_bad_settings_are_refused():
    with pytest.raises(InputError, match="strictly increasing"):
        preisach.PreisachAttention(4, 2, torch.tensor([0.0, 2.0, 1.0]))
    with pytest.raises(InputError, match="levels"):
        preisach.PreisachAttention(4, 2, 1)
    with pytest.raises(InputError, match="cannot stream"):
        BUILDERS["encoder"]().stream(torch.zeros(1, 2, 6))
    with pytest.raises(InputError, match="the state must be"):
        BUILDERS["pal"]().stream(torch.zeros(1, 2, 6), torch.zeros(2, 6, 1))
    for settings in ({"levels": 4.5}, {"layers": 0}, {"hidden": 0}):
        with pytest.raises(InputError, match="whole number"):
            preisach.PALTransformer(4, 2, **settings)
    with pytest.raises(InputError, match="must be a tensor"):
        BUILDERS["pal"]()(torch.zeros(1, 2, 6).numpy())


@pytest.mark.parametrize("name", BUILDERS)
@pytest.mark.parametrize(("saved", "built"), [("smooth", "hard"), ("hard", "smooth")])
def test_weights_know_their_relays(name, saved, built):
    weights = safetensors.torch.save(BUILDERS[name](relays=saved).state_dict())
    BUILDERS[name](relays=saved).load_state_dict(safetensors.torch.load(weights))
    layer = BUILDERS[name](relays=built)
    assert ("relays='smooth'" in repr(layer)) == (built == "smooth")
    with pytest.raises(InputError, match=f"saved with {saved} relays"):
        layer.load_state_dict(safetensors.torch.load(weights), strict=False)


def test_the_weights_of_version_1_load_whole():
    stored = safetensors.torch.load_file(ROOT / "tests/stored/preisach-attention.v1.safetensors")
    x, y = stored.pop("x"), stored.pop("y")
    layer = preisach.PreisachAttention(4, 2, 5)
    with pytest.warns(UserWarning, match="taken as smooth"):
        layer.load_state_dict(stored)
    torch.testing.assert_close(layer(x), y)
