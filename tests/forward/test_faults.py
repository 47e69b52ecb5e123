"""What is wrong is refused, with its place."""

import copy
import json
from fractions import Fraction

import pytest
import safetensors.torch
import torch
from torch import nn

from attnproof import forward
from attnproof.errors import InputError
from attnproof.rationals import exact, parse_exact
from forward_models import Applying, TinyGPT
from support import attnproof_here

IDS = torch.tensor([[3, 1, 4, 1]])


@pytest.fixture
def model():
    return TinyGPT().eval()


@pytest.fixture
def certificate(accepted, model):
    return accepted(model, IDS)


def first(certificate, op):
    return next(operation for operation in certificate["operations"] if operation["op"] == op)


def with_weights(path, certificate, change):
    weights = safetensors.torch.load((path.parent / certificate["weights"]).read_bytes())
    change(weights)
    safetensors.torch.save_file(weights, path.parent / certificate["weights"])


def an_input(certificate):
    certificate["inputs"][0][2] = "5/1"
    return "at 'tokens'"


def an_output(certificate):
    certificate["outputs"][0][6] = exact(parse_exact(certificate["outputs"][0][6]) + Fraction(2e-4))
    return "entry 6 of output 0"


def a_mask(certificate):
    operations = certificate["operations"]
    mask = operations[operations[first(certificate, "attention")["visible"]]["x"]]
    mask["values"][1] = "1/1"
    return "at 'blocks.0.out'"


def an_operation(certificate):
    first(certificate, "gelu")["op"] = "silu"
    return "at 'blocks.0.mlp.1'"


def the_largest(certificate):
    pair = certificate["results"][0]["largest"][0]
    pair[1] = (pair[1] + 1) % 11
    return f"entry {pair[1]} is stated to be the largest"


@pytest.mark.parametrize("plant", [an_input, an_output, a_mask, an_operation, the_largest])
def test_a_planted_fault_is_called_wrong(certificate, judged, plant):
    place = plant(certificate)
    verdict = judged(certificate)
    assert not verdict.ok
    assert verdict.message.startswith("wrong")
    assert place in verdict.message


def test_a_changed_weight_is_refused_by_its_hash_and_by_lean(certificate, judged, path):
    with_weights(path, certificate, lambda w: w["blocks.1.out.weight"][0, 0].add_(0.01))
    assert "SHA-256 differs" in judged().message
    verdict = judged(certificate | {"sha256": {}})
    assert (verdict.ok, "at 'blocks.1.out'" in verdict.message) == (False, True)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda w: w.pop("norm.bias"), "has no tensor 'norm.bias'"),
        (lambda w: w["norm.bias"][3].fill_(torch.nan), "'norm.bias' holds NaN"),
        (lambda w: w["norm.bias"][3].fill_(-torch.inf), "'norm.bias' holds NaN or an infinity"),
        (lambda w: w.update({"norm.bias": torch.zeros(9)}), r"has the shape \[9\]"),
        (lambda w: w.update({"norm.bias": torch.zeros(8).long()}), "expected F16"),
    ],
)
def test_weights_that_do_not_fit(certificate, judged, path, change, cause):
    with_weights(path, certificate, change)
    with pytest.raises(InputError, match=cause):
        judged()


@pytest.mark.parametrize("kept", [0, 5, 100, -1])
def test_a_weights_file_that_is_cut_short(certificate, path, capfd, kept):
    weights = path.parent / certificate["weights"]
    weights.write_bytes(weights.read_bytes()[:kept])
    finished = attnproof_here(capfd, "check", path)
    assert (finished.returncode, "cut short" in finished.stderr) == (2, True)


def test_the_weights_must_lie_beside_it_and_the_activations_need_not(certificate, judged, path):
    (path.parent / certificate["activations"]).unlink()
    assert judged().ok
    for name, cause in (("gone", "gone is missing"), ("../other", "beside the certificate")):
        with pytest.raises(InputError, match=cause):
            judged(certificate | {"weights": name})


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda c: c["outputs"][0].pop(), r"outputs\[0\]: has 10 entries"),
        (lambda c: c.update(outputs=[], results=[]), "states no output"),
        (lambda c: c.update(tolerance="0/1"), "must be above 0"),
        (lambda c: c.update(version=2), "newer than this checker"),
        (lambda c: first(c, "gelu").update(op="fft"), "unknown operation 'fft'"),
        (lambda c: first(c, "gelu").update(x=10_000), "unknown earlier operation"),
        (lambda c: first(c, "view").update(offset=10**9), "reaches past the end"),
        (
            lambda c: c["operations"].append(
                {"op": "view", "x": 0, "offset": 0, "shape": [10**9], "strides": [0]}
            ),
            "the limit is 20000000",
        ),
    ],
)
def test_a_malformed_certificate(certificate, judged, edit, cause):
    edit(certificate)
    with pytest.raises(InputError, match=cause):
        judged(certificate)


def test_what_cannot_be_decided_is_not_called_wrong(path, judged):
    # Over the real numbers this divides by 0. In floats it does not.
    module = Applying(lambda x: 1e-17 / (x / 49 * 49 - x))
    forward.certify(module, (torch.ones(1, dtype=torch.float64),), path)
    assert (judged().ok, judged().message[:16]) == (False, "could not decide")


def test_too_tight_a_tolerance_names_the_layer_where_rounding_passes_it(model, path, judged):
    forward.certify(model.bfloat16(), (IDS,), path, tolerance=1e-4)
    assert "first leave the proved enclosure by more than the tolerance at 'blocks.0.first'" in (
        judged().message
    )
    assert forward.compare(path).first.name == "blocks.0.first"
    assert forward.compare(path, tolerance=1).first is None


def test_a_port_with_the_wrong_gelu(certificate, model, path):
    port = copy.deepcopy(model)
    assert forward.compare(path, port, (IDS,)).first is None
    port.blocks[1].mlp[1].approximate = "tanh"
    found = forward.compare(path, port, (IDS,))
    assert (found.first.name, found.first.after) == ("blocks.1.mlp.1", ("gelu",))
    assert 1e-4 < found.first.distance < 5e-4
    renamed = nn.Sequential(port)
    with pytest.raises(InputError, match="Pass names="):
        forward.compare(path, renamed, (IDS,))
    names = {f"0.{name}": name for name, _ in port.named_modules()}
    assert forward.compare(path, renamed, (IDS,), names=names).first == found.first


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (lambda x: x.cumsum(0), r"1 uses aten\.cumsum, which Lean does not know"),
        (lambda x: x.argmax().float() * x, r"aten\.argmax"),
        (lambda x: torch.where(x > 0, x, 0), r"compares or rounds computed numbers, with aten\.gt"),
        (lambda x: x if x.sum() > 0 else -x, r"aten\.gt"),
        (lambda x: x * x.sum().item(), "takes a computed number out of PyTorch"),
        (lambda x: x * torch.tensor(x.tolist()), "with tolist"),
        (lambda x: x * torch.from_numpy(x.numpy().copy()), "with numpy"),
        (lambda x: x + torch.randn(3), "draws random numbers"),
        (lambda x: x.div(2, rounding_mode="floor"), "with a rounding mode"),
        (lambda x: (x * 1e38 * 1e38).sigmoid(), r"NaN or an infinity, in aten\.mul"),
        (lambda x: x.masked_fill(torch.tensor(True), -torch.inf).exp(), r"in aten\.exp"),
        (lambda x: x.masked_fill(torch.tensor(True), -torch.inf), "output 0 holds NaN"),
        (lambda x: x.view(torch.int32), "reads the bytes"),
        (lambda x: torch.ones(3), "no output depends"),
        (lambda x: None, "returned no tensor"),
        (lambda x: x.expand(10**6, 3), "the limit is 2,000,000"),
    ],
)
def test_what_lean_cannot_follow_is_refused_by_name(path, function, cause):
    with pytest.raises(InputError, match=cause):
        forward.certify(nn.Sequential(nn.Linear(3, 3), Applying(function)), (torch.ones(3),), path)
    assert not list(path.parent.iterdir())


def test_an_unknown_operation_that_no_output_needs_does_no_harm(accepted):
    accepted(Applying(lambda x: (x.cumsum(0), x * 2)[1]), torch.ones(3))


def test_dropout_nan_and_bad_arguments_are_refused(model, path):
    layer, x = nn.TransformerEncoderLayer(4, 2, 4), torch.ones(2, 4)
    broken = copy.deepcopy(model).requires_grad_(False)
    broken.norm.bias[0] = torch.nan
    for module, args, options, cause in (
        (
            copy.deepcopy(model).train(),
            (IDS,),
            {},
            r"blocks\.0\.mlp\.3 applies dropout.*\.eval\(\)",
        ),
        (layer, (x,), {}, "self_attn applies dropout"),
        (broken, (IDS,), {}, "norm.bias holds NaN"),
        (nn.Linear(4, 1), (x * torch.nan,), {}, "input 0 holds NaN"),
        (Applying(lambda x, w: w.add_(1) + x, torch.ones(4)), (x,), {}, "changes a weight"),
        (model, IDS, {}, "as a tuple"),
        (torch.relu, (x,), {}, "expected a torch.nn.Module"),
        (model, (IDS,), {"tolerance": 0}, "above 0"),
        (model, (IDS,), {"tolerance": float("nan")}, "above 0"),
    ):
        with pytest.raises(InputError, match=cause):
            forward.certify(module, args, path, **options)
    assert not layer._forward_hooks | layer.self_attn._forward_pre_hooks


def test_no_other_file_is_replaced_and_none_is_left_over(model, path):
    (own := path.with_suffix(".safetensors")).write_text("mine")
    for _ in range(2):
        written = forward.certify(TinyGPT().eval(), (IDS,), path)
    assert written == json.loads(path.read_text())
    kept = {own.name, path.name, written["weights"], written["activations"]}
    assert ({file.name for file in path.parent.iterdir()}, own.read_text()) == (kept, "mine")
