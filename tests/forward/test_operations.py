"""Each operation is held to mpmath, far beyond float64, and to PyTorch."""

import math
from fractions import Fraction

import mpmath
import pytest
import torch
from torch.nn import functional

from attnproof import forward
from attnproof.rationals import exact
from forward_models import Applying

mp = mpmath.mp.clone()
mp.dps = 120


def randn(*shape):
    return torch.randn(shape, dtype=torch.float64)


def precise(tensor):
    return mp.matrix(torch.atleast_2d(tensor).tolist())


@pytest.fixture
def agrees_with_mpmath(accepted, judged):
    def agrees(module, inputs, wanted):
        certificate = accepted(module, *inputs, tolerance=1e-9)
        values = [Fraction(mp.nstr(mp.chop(value, 1e-200), 110)) for value in wanted]
        certificate |= {"tolerance": f"1/{10**80}", "outputs": [list(map(exact, values))]}
        assert (verdict := judged(certificate)).ok, verdict.message
        certificate["outputs"][0][-1] = exact(values[-1] + Fraction(2, 10**80))
        assert judged(certificate).message.startswith("wrong")

    return agrees


def gelu_tanh(x):
    return x / 2 * (1 + mp.tanh(mp.sqrt(2 / mp.pi) * (x + mp.mpf("0.044715") * x**3)))


FUNCTIONS = {
    "relu": (torch.relu, lambda x: max(x, 0)),
    "gelu": (functional.gelu, lambda x: x * mp.ncdf(x)),
    "gelu_tanh": (lambda x: functional.gelu(x, approximate="tanh"), gelu_tanh),
    "silu": (functional.silu, lambda x: x / (1 + mp.exp(-x))),
    "sigmoid": (torch.sigmoid, lambda x: 1 / (1 + mp.exp(-x))),
    "tanh": (torch.tanh, mp.tanh),
    "erf": (torch.erf, mp.erf),
    "exp": (lambda x: (x / 8).exp(), lambda x: mp.exp(x / 8)),
    "log": (lambda x: (x.abs() + 2**-30).log(), lambda x: mp.log(abs(x) + mp.mpf(2) ** -30)),
    "sqrt": (lambda x: x.abs().sqrt(), lambda x: mp.sqrt(abs(x))),
    "cos": (torch.cos, mp.cos),
    "sin": (torch.sin, mp.sin),
    "arithmetic": (lambda x: (x - 3) * x / (x * x + 1), lambda x: (x - 3) * x / (x * x + 1)),
}


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_function_of_one_number(agrees_with_mpmath, name):
    ours, theirs = FUNCTIONS[name]
    x = torch.cat([randn(12), 10 * randn(12), torch.tensor([0, 1e-30, -1e-30, -60, 60])])
    agrees_with_mpmath(Applying(ours), [x], [theirs(mp.mpf(v)) for v in x.tolist()])


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16, torch.float32, torch.float64])
@pytest.mark.parametrize("tokens", [1, 16, 35])
def test_a_linear_layer_reads_each_float_exactly(agrees_with_mpmath, dtype, tokens):
    x, weight, info = 100 * randn(tokens, 5), randn(3, 5).to(dtype), torch.finfo(dtype)
    weight[0, :4] = torch.tensor([0, -0.0, info.tiny * info.eps, -info.tiny], dtype=dtype)
    module = Applying(lambda x, w: x @ w.mT, weight.double())
    wanted = precise(x) * precise(weight).T
    if dtype == torch.float64:
        return agrees_with_mpmath(module, [x], wanted)
    # The file holds the narrow floats, and PyTorch multiplies wide ones.
    module = Applying(lambda x, w: x @ w.double().mT, weight)
    return agrees_with_mpmath(module, [x], wanted)


def test_a_stored_weight_is_not_copied_to_be_widened(accepted):
    certificate = accepted(Applying(lambda x, w: x @ w.double(), torch.randn(4, 3)), randn(2, 4))
    assert {op["op"] for op in certificate["operations"]} == {"input", "weight", "view", "linear"}


@pytest.mark.parametrize("centred", [False, True])
def test_the_norms(agrees_with_mpmath, centred):
    x, norm = randn(3, 5), functional.layer_norm if centred else functional.rms_norm
    wanted = []
    for row in precise(x).tolist():
        row = [v - centred * mp.fsum(row) / 5 for v in row]
        wanted += [v / mp.sqrt(mp.fdot(row, row) / 5 + 1e-5) for v in row]
    agrees_with_mpmath(Applying(lambda x: norm(x, [5], eps=1e-5)), [x], wanted)


def test_attention_with_a_mask(agrees_with_mpmath):
    q, k, v, mask = randn(2, 3, 4), 20 * randn(2, 5, 4), randn(2, 5, 2), randn(3, 5)
    mask[0, 1:], mask[1, 2], mask[2, 0] = -math.inf, -math.inf, torch.finfo(torch.float32).min
    wanted = []
    for head in range(2):
        weights = (precise(q[head]) * precise(k[head]).T / 2 + precise(mask)).apply(mp.exp)
        for row in weights.tolist():
            wanted += list(mp.matrix([row]) * precise(v[head]) / mp.fsum(row))
    agrees_with_mpmath(Applying(functional.scaled_dot_product_attention), [q, k, v, mask], wanted)


def rope(x):
    angles = torch.arange(x.shape[-2]).unsqueeze(1) * torch.tensor([1, 0.01], dtype=x.dtype)
    pairs = torch.view_as_complex(x.unflatten(-1, (2, 2)))
    return torch.view_as_real(pairs * torch.polar(torch.ones_like(angles), angles))


def in_place(x):
    y = torch.zeros(2, 3, 5, dtype=x.dtype)
    y[..., 1:] = x
    y[0].mul_(2).relu_()
    y[:, 1] += y[:, 2]
    y[1, torch.tensor([0, 2]), 0] = 7.0
    return y.transpose_(0, 1)


OPERATIONS = {
    "views": lambda x: x.permute(2, 0, 1)[1:, :, ::2].reshape(-1).unfold(0, 3, 2),
    "cat": lambda x: torch.cat([x[..., 2:], -x[..., :2], torch.ones(2, 3, 1)], -1),
    "stack": lambda x: torch.stack(x.unbind(1)[::-1], 2).flip(0).roll(1, 1).repeat(1, 2, 1),
    "pad": lambda x: functional.pad(x.tril(), (1, 2), value=0.5),
    "index": lambda x: x[:, [2, 0]].gather(2, torch.tensor([[[3, 3]]])),
    "where": lambda x: torch.where(x > 0, x * x, 0.25),
    "scatter": lambda x: x.scatter(2, torch.tensor([[[1, 3]]]), x * 2),
    "index_add": lambda x: x.index_add(1, torch.tensor([2, 2, 0]), x * x, alpha=2),
    "embedding": lambda x: functional.embedding(torch.tensor([[2, 0], [1, 2]]), x[0]),
    "in place": in_place,
    "rope": rope,
    "sums": lambda x: x.sum((0, 2)) + x.mean() + x.mean(-1, keepdim=True)[0, :, 0],
    "spread": lambda x: x.var(1) + x.std(1, unbiased=False) + x.amax(1) + x.norm(dim=1),
    "normalize": lambda x: functional.normalize(torch.cat([x, 0 * x]), dim=-1),
    "powers": lambda x: (
        x**3 + (x**2 + 1) ** -1.5 + x.abs() ** 0.3 + 2**x + (1 - x).square().rsqrt()
    ),
    "limits": lambda x: x.clamp(-0.5, 0.7) + x.minimum(x.flip(0)) + functional.leaky_relu(x),
    "softmax": lambda x: x.softmax(1) + (50 * x).log_softmax(0),
    "products": lambda x: torch.einsum("abc,adc->abd", x, x) + x @ x[0].mT + x[0, 0] @ x[1, 1],
    "mv": lambda x: x @ x[0, 0],
    "grouped heads": lambda x: functional.scaled_dot_product_attention(
        x.repeat(2, 1, 1), x, x.flip(1), enable_gqa=True, is_causal=True, scale=0.3
    ),
    "nothing visible": lambda x: functional.scaled_dot_product_attention(
        x, x, x, torch.ones(3, 3, dtype=torch.bool).tril(-1)
    ),
}


@pytest.mark.parametrize("name", OPERATIONS)
def test_an_operation_is_pytorchs(accepted, judged, name):
    for _ in range(2):
        certificate = accepted(Applying(OPERATIONS[name]), randn(2, 3, 4), tolerance=1e-10)
    assert len(certificate["inputs"]) == 1
    certificate["inputs"] = [[exact(v) for v in randn(24).tolist()]]
    assert judged(certificate).message.startswith("wrong")


def test_the_precision_rises_as_the_network_needs(path, judged):
    def doubling(x):
        for _ in range(150):
            x = 3 * x - 2 * x
        return x

    forward.certify(Applying(lambda x: doubling(x / 3 * 3)), (torch.tensor([3.0]),), path)
    verdict = judged()
    assert verdict.ok
    assert int(verdict.message.split("took ")[1].split()[0]) > 150 * math.log2(5)
