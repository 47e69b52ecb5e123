"""One token at a time, with a state of fixed size."""

import io
import math

import onnxruntime
import pytest
import torch

from attnproof import preisach
from attnproof.errors import InputError

LAYERS = {
    "pal": lambda **options: preisach.PAL(6, torch.tensor([-2, -0.3, 0, 0.1, 1.5]), **options),
    "attention": lambda **options: preisach.PreisachAttention(6, 4, 7, **options),
    "vector": lambda **options: preisach.VectorPreisachAttention(6, 2, 5, 3, **options),
    "decoder": lambda **options: preisach.PALTransformer(6, 3, 5, positions=True, **options),
}
each_layer = pytest.mark.parametrize("name", LAYERS)
each_kind = pytest.mark.parametrize("relays", ["smooth", "hard"])


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def stepped(layer, x, state=None, step=None):
    state, outputs = state or layer.initial_state(len(x)), []
    shapes = [part.shape for part in state]
    for token in x.unbind(1):
        y, state = (step or layer.step)(token, state)
        outputs.append(y)
    assert [part.shape for part in state] == shapes
    return torch.stack(outputs, 1), state


def ring(samples, period=8.37):
    """Down to nothing, and up again."""
    time = torch.arange(samples, dtype=torch.float64)
    return ((2 * time / samples - 1).abs() * (2 * math.pi * time / period).sin()).float()


@each_layer
@each_kind
def test_steps_give_forwards_values_and_gradients(name, relays):
    layer = LAYERS[name](relays=relays, dtype=torch.float64)
    x = torch.randn(2, 30, 6, dtype=torch.float64, requires_grad=True)
    with torch.no_grad():
        x[:, ::4] = layer.levels[torch.randint(5, (2, 8, 6))] if name == "pal" else x[:, 1::4]
        torch.testing.assert_close(stepped(layer, x)[0], layer(x))
    whole, by_steps = layer(x), stepped(layer, x)[0]
    torch.testing.assert_close(by_steps, whole)
    # The straight-through gradient sees only the samples that hard relays remember.
    wanted = list(layer.parameters())[-1:] if relays == "hard" else list(layer.parameters())
    for ours, theirs in zip(
        *(torch.autograd.grad(y.square().sum(), wanted) for y in (by_steps, whole)), strict=True
    ):
        torch.testing.assert_close(ours, theirs)


@each_kind
@pytest.mark.parametrize("size", [8, 70])
def test_a_small_state_keeps_within_the_proved_bound(size, relays):
    layer, u = preisach.PAL(5, 6, relays, dtype=torch.float64), ring(1_200)[None, :, None]
    u = u.double() * torch.linspace(0.5, 1.2, 5)
    with torch.no_grad():
        y, state = stepped(layer, u, layer.initial_state(1, size))
        error = (y - layer(u)).abs().amax((0, 1))
    portable, same = stepped(layer, u, layer.initial_state(1, size))
    torch.testing.assert_close((portable, same), (y, state))
    bins = size - 4
    bound = 2 * 5 / bins * layer.measure.abs().sum((1, 2)) if relays == "smooth" else 1e-12
    assert (error <= bound).all()
    assert relays == "hard" or error.min() > 1e-6


@each_kind
@pytest.mark.parametrize("levels", [2, 3, 9])
@torch.no_grad()
def test_deep_stacks_on_and_between_the_levels_give_forwards_values(levels, relays):
    layer = preisach.PAL(40, levels, relays, dtype=torch.float64)
    layer.weights.add_(torch.full((levels, levels), torch.nan).triu())
    swings = torch.rand(3, 150, 40, dtype=torch.float64).sort(1, descending=True).values
    u = torch.randn(40) / 2 + swings * (-1) ** torch.arange(150)[:, None] * 2 * torch.rand(40)
    u[1] = (u[1] * 32).round() / 32
    u = torch.cat([u, u.flip(1)[:, ::7]], 1)
    y, _ = stepped(layer, u)
    layer.weights.nan_to_num_(0)
    torch.testing.assert_close(y, layer(u))


@each_kind
@torch.no_grad()
def test_a_state_with_keys_outside_the_levels_is_refused(relays):
    layer = preisach.PAL(1, 4, relays)
    for keys in ([9.0, 0.5], [3.0, -4.0], [torch.nan, 0.5]):
        stack, depth = layer.initial_state(1)
        stack[0, 0, :2], depth[0, 0] = torch.tensor(keys), 2
        with pytest.raises(InputError, match="not this layer's"):
            layer.step(torch.zeros(1, 1), (stack, depth))


@torch.no_grad()
def test_the_default_state_follows_a_long_ring_down_and_up():
    layer, x = (
        preisach.PreisachAttention(32, 8, 16),
        2 * ring(8_000)[None, :, None] * torch.randn(32),
    )
    (y, state), wanted = stepped(layer, x), layer(x)
    assert sum(part.numel() for part in state) <= 8 * 1_024
    assert ((y - wanted).abs().amax(1) <= 3e-4 * (wanted.amax(1) - wanted.amin(1))).all()


@each_layer
@torch.no_grad()
def test_a_row_is_reset_and_a_state_is_saved(name):
    layer, x = LAYERS[name](), torch.randn(3, 12, 6)
    _, state = stepped(layer, x[:, :7])
    before, file = [part.clone() for part in state], io.BytesIO()
    torch.save(preisach.reset(state, [1]), file)
    loaded = torch.load(io.BytesIO(file.getvalue()), weights_only=True)
    y, _ = stepped(layer, x[:, 7:], tuple(part.detach().to("cpu") for part in loaded))
    torch.testing.assert_close(y[::2], layer(x)[::2, 7:])
    torch.testing.assert_close(y[1], layer(x[:, 7:])[1])
    torch.testing.assert_close(preisach.reset(state, torch.tensor([False, True, False])), loaded)
    layer.step(x[:, 0], state)
    torch.testing.assert_close(list(state), before)


@pytest.mark.parametrize(("name", "relays"), [("attention", "hard"), ("decoder", "smooth")])
@torch.no_grad()
def test_a_step_is_exported_and_runs_in_onnx_runtime(name, relays, tmp_path):
    layer, x = LAYERS[name](relays=relays).eval(), ring(200)[None, :, None] * torch.randn(2, 1, 6)
    start = layer.initial_state(2, 40)
    program = torch.export.export(preisach.Step(layer), (x[:, 0].clone(), *start))
    torch.onnx.export(program, f=tmp_path / "step.onnx", dynamo=True, verbose=False)
    session, module = onnxruntime.InferenceSession(tmp_path / "step.onnx"), program.module()

    def in_onnx(*given):
        feed = {
            i.name: t.contiguous().numpy() for i, t in zip(session.get_inputs(), given, strict=True)
        }
        return map(torch.from_numpy, session.run(None, feed))

    wanted = stepped(layer, x, start)[0]
    for exported in (module, in_onnx):

        def step(token, state, exported=exported):
            y, *state = exported(token, *state)
            return y, state

        torch.testing.assert_close(stepped(layer, x, start, step)[0], wanted, atol=2e-5, rtol=0)


@each_layer
def test_a_layer_is_built_on_the_meta_device_and_then_filled(name):
    layer = LAYERS[name](device="meta")
    assert all(part.is_meta for part in (*layer.parameters(), *layer.buffers()))
    assert layer(torch.empty(2, 3, 6, device="meta")).shape == (2, 3, 6)
    assert layer.step(torch.empty(2, 6, device="meta"), layer.initial_state(2))[0].shape == (2, 6)
    for part in layer.to_empty(device="cpu").modules():
        getattr(part, "reset_parameters", lambda: None)()
    usual = LAYERS[name]()
    torch.testing.assert_close(dict(layer.named_buffers()), dict(usual.named_buffers()))
    x, empty = torch.randn(2, 5, 6), LAYERS[name](device="meta")
    empty.load_state_dict(usual.state_dict(), assign=True)
    torch.testing.assert_close(empty(x), usual(x))


def test_a_step_under_autocast_vmap_and_compile_and_the_whole_layer_exported():
    layer, x = LAYERS["attention"]().eval(), torch.randn(3, 4, 6)
    wanted = layer(x)
    with torch.autocast("cpu", torch.bfloat16), torch.no_grad():
        torch.testing.assert_close(stepped(layer, x)[0], layer(x), atol=0.01, rtol=0)
    rows = torch.func.vmap(lambda row: stepped(layer, row[None])[0][0])(x)
    compiled = torch.compile(layer.step, fullgraph=True, backend="aot_eager")
    exported = torch.export.export(layer, (x,)).module()
    for found in (rows, stepped(layer, x, step=compiled)[0], exported(x)):
        torch.testing.assert_close(found, wanted)


@pytest.mark.parametrize("grad", [False, True])
def test_faulty_steps(grad):
    layer, x = LAYERS["attention"](), torch.zeros(2, 6)
    state = layer.initial_state(2)
    for call, cause in (
        (lambda: layer.step(x[:, None], state), r"one token, \(batch, 6\)"),
        (lambda: layer.step(x, layer.initial_state(3)), r"initial_state\(2\)"),
        (lambda: layer.step(x, None), "initial_state"),
        (lambda: layer.step(x + torch.tensor([torch.inf, 0, 0, 0, 0, 0]), state), "nan|not finite"),
        (lambda: layer.initial_state(1, 1), "size must be"),
        (lambda: preisach.reset(state, [2]), "rows 0 to 1"),
        (lambda: LAYERS["decoder"](causal=False).initial_state(1), "cannot stream"),
    ):
        with torch.set_grad_enabled(grad), pytest.raises(InputError, match=cause):
            call()
