"""Exporting weights and answers for Lean. The formats are in docs/formats.md."""

import math
import sys
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from attnproof.bp import Answer, Model
from attnproof.bp.answers import by_name
from attnproof.bp.bounds import growth_of
from attnproof.bp.circuit import Kind
from attnproof.bp.evidence import Evidence, exact_likelihoods
from attnproof.bp.exact import exact_posteriors
from attnproof.bp.formats.exact_json import describe_network
from attnproof.bp.plan import Plan
from attnproof.bp.weights import SHARPNESS, Slot, feed_forward, heads
from attnproof.errors import InputError
from attnproof.rationals import exact, exact_nested

if TYPE_CHECKING:
    from attnproof.bp.transformer import GateTransformer

#: A certificate of an answer states the first of these that it can. The checker takes no wider.
TOLERANCES = tuple(Fraction(1, 10**digits) for digits in (9, 8, 7, 6))
#: For logarithms. It allows for the rounding of one as large as 70,000.
LOG_TOLERANCE = Fraction(1, 10**10)
MAX_OPERATIONS = 5_000_000
#: In a longer prompt, a gate's token is written as its operation and its two pointers.
MAX_SPELLED_TOKENS = 500_000
MAX_TRACE_TOKENS = 2_000


def _within_limit(model: Model) -> None:
    if model.plan.operations > MAX_OPERATIONS:
        raise InputError(
            f"this network takes {model.plan.operations:,} operations, and a certificate holds "
            f"at most {MAX_OPERATIONS:,}"
        )


def weights_certificate(transformer: "GateTransformer") -> dict[str, Any]:
    """A certificate of the weights: every tensor of the module's `state_dict`, exactly."""
    return _describe_weights(transformer.state_dict())


def _weights_behind(model: Model, engine: str) -> dict[str, Any]:
    """The fused engine runs no module, so its certificate need not wait for torch to load."""
    if engine != "fused":
        return weights_certificate(model.transformer)
    parts = {f"heads.{i}": head for i, head in enumerate(heads())}
    parts["feed_forward"] = feed_forward()
    named = {f"{part}.{name}": matrix for part in parts for name, matrix in parts[part].items()}
    return _describe_weights({"sharpness": np.array(SHARPNESS), **named})


def _describe_weights(arrays: Mapping[str, Any]) -> dict[str, Any]:
    tensors = {name: exact_nested(array.tolist()) for name, array in arrays.items()}
    sharpness = tensors.pop("sharpness")
    return {
        "format": "attnproof.bp.weights",
        "version": 1,
        "sharpness": sharpness,
        "tensors": tensors,
    }


def inference_certificate(
    model: Model, evidence: Evidence, answer: Answer, question: Sequence[str] = ()
) -> dict[str, Any]:
    """The whole of one answer: the network, the evidence, the weights, the prompt and the floats.

    `question` names the variables that were asked for, by default all. Raises InputError for a
    network of more than `MAX_OPERATIONS`, and for likelihoods that floats cannot hold.
    """
    stated = stated_answer(model, evidence, answer)
    network, circuit, prompt = model.network, model.circuit, model.prompt(evidence)
    # A few roundings of an entry or a likelihood, and one of its logarithm.
    gap = Fraction(1 + math.ceil(abs(prompt[:, Slot.LOG]).max()), 2**50)
    # Softmax adds far less than the rounded logarithms do. Half is left for the floats.
    drift = 2 * growth_of(circuit) * gap
    tolerance = next((t for t in TOLERANCES if 2 * drift < t), None)
    if tolerance is None:
        raise InputError(
            "this network's logarithms are too large to certify its prompt to within "
            f"{float(TOLERANCES[-1]):g}. Use --answer-only."
        )
    return {
        "format": "attnproof.bp.posterior",
        "version": 2,
        "question": list(question or network.declared),
        **stated,
        "tolerance": exact(tolerance),
        "weights": _weights_behind(model, answer.engine),
        "prompt": {
            **_describe_ends(model),
            "log_tolerance": exact(gap),
            "tokens": _describe_tokens(prompt, len(circuit.leaf_logs)),
        },
    }


def posterior_certificate(model: Model, evidence: Evidence, answer: Answer) -> dict[str, Any]:
    """The answer alone: the network, the evidence, the exact marginals, and the floats."""
    if any(isinstance(seen, Mapping) for seen in evidence.values()):
        raise InputError("a certificate of the answer alone holds hard evidence only")
    return {
        "format": "attnproof.bp.posterior",
        "version": 1,
        **stated_answer(model, evidence, answer),
        "tolerance": exact(TOLERANCES[0]),
    }


def stated_answer(model: Model, evidence: Evidence, answer: Answer) -> dict[str, Any]:
    """The fields that every certificate of marginals has."""
    _within_limit(model)
    network = model.network
    hard = {name: str(seen) for name, seen in evidence.items() if not isinstance(seen, Mapping)}
    likelihoods = exact_likelihoods(network, evidence)
    soft = {}
    for v, row in likelihoods.items():
        name = network.names[v]
        if min(filter(None, row)) < Fraction(sys.float_info.min) * max(Fraction(1), *row):
            raise InputError(
                f"soft evidence on {name} cannot be certified: floats lose the digits of a "
                f"likelihood below {sys.float_info.min:.1e}, or that far below the largest"
            )
        soft[name] = dict(zip(network.variables[name], map(exact, row), strict=True))
    marginals, mass = exact_posteriors(network, model.plan, network.encode(hard), likelihoods)
    return {
        "network": describe_network(network),
        "evidence": {**hard, **soft},
        "evidence_mass": exact(mass),
        "marginals": by_name(network, [exact(p) for p in marginals], hidden=True),
        "transformer": {
            "engine": answer.engine,
            "marginals": by_name(network, [exact(p) for p in answer.row], hidden=True),
        },
        "plan": _describe_plan(model.plan),
    }


def _describe_tokens(prompt: NDArray[np.float64], leaves: int) -> list[list[int | str]]:
    if len(prompt) <= MAX_SPELLED_TOKENS:
        return _spelled(prompt)
    gates, position = prompt[leaves:], np.arange(leaves, len(prompt))
    adds, pointers = gates[:, Slot.IS_SUM] == 1, [Slot.LEFT_POINTER, Slot.RIGHT_POINTER]
    left, right = abs(gates[:, pointers]).astype(np.int64).T
    meant = {
        Slot.ONE: 1,
        Slot.POSITION: position,
        Slot.SQUARE: position**2,
        Slot.LEFT_POINTER: left,
        Slot.RIGHT_POINTER: right,
        Slot.IS_SUM: adds,
        Slot.IS_PRODUCT: ~adds,
    }
    # The short form must not hide a token that differs from what it stands for.
    usual = np.all([gates[:, slot] == meant.get(slot, 0) for slot in Slot], axis=0)
    columns = (column.tolist() for column in (adds, left, right))
    rows: list[list[int | str]] = [
        ["sum" if add else "product", a, b] for add, a, b in zip(*columns, strict=True)
    ]
    for token in np.flatnonzero(~usual):
        rows[token] = _spelled(gates[[token]])[0]
    return _spelled(prompt[:leaves]) + rows


def _spelled(prompt: NDArray[np.float64]) -> list[list[int | str]]:
    """Every float of these tokens. Most are natural numbers, which are written as such."""
    whole = abs(prompt).astype(np.int64)
    rows: list[list[int | str]] = whole.tolist()
    for token, slot in np.argwhere(whole != prompt).tolist():
        rows[token][slot] = exact(float(prompt[token, slot]))
    return rows


def _describe_ends(model: Model) -> dict[str, Any]:
    """What the leaves stand for, and which tokens are read after how many passes."""
    network, circuit = model.network, model.circuit
    leaves: list[list[object]] = [["zero"]]
    leaves += [["indicator", v, s] for v, size in enumerate(network.sizes) for s in range(size)]
    for index, factor in enumerate(network.factors):
        leaves += [["entry", index, i] for i, entry in enumerate(factor.entries) if entry]
    return {
        "leaves": leaves,
        "outputs": [part.tolist() for part in np.split(circuit.outputs, network.offsets[1:-1])],
        "total": circuit.total,
        "depth": circuit.depth,
    }


def _describe_plan(plan: Plan) -> dict[str, Any]:
    steps = [list(step) for step in plan.steps]
    return {"steps": steps, "outputs": list(plan.outputs), "total": plan.total}


def model_certificate(model: Model) -> dict[str, Any]:
    """The network, the weights and the prompt, for a verdict on all evidence at once."""
    network, circuit = model.network, model.circuit
    _within_limit(model)
    gates = slice(len(circuit.leaf_logs), None)
    columns = (column[gates].tolist() for column in (circuit.kind, circuit.left, circuit.right))
    return {
        "format": "attnproof.bp.model",
        "version": 1,
        "network": describe_network(network),
        "weights": weights_certificate(model.transformer),
        "plan": _describe_plan(model.plan),
        "prompt": {
            **_describe_ends(model),
            "logs": exact_nested(circuit.leaf_logs.tolist()),
            "gates": [[Kind(kind).name.lower(), a, b] for kind, a, b in zip(*columns, strict=True)],
        },
        "tolerance": exact(LOG_TOLERANCE),
    }


def trace_certificate(model: Model, evidence: Mapping[str, object]) -> dict[str, Any]:
    """The residual stream before and after every pass of real softmax attention."""
    import torch

    from attnproof.interpret import recording

    if len(model.circuit) > MAX_TRACE_TOKENS:
        raise InputError(
            f"this network has {len(model.circuit):,} tokens, and a trace takes at most "
            f"{MAX_TRACE_TOKENS:,}. Use --certify instead."
        )
    prompt = torch.from_numpy(model.prompt(evidence))
    with torch.no_grad(), recording(model.transformer, ["out"]) as seen:
        model.transformer(prompt, max(1, model.circuit.depth))
    return {
        "format": "attnproof.bp.trace",
        "version": 1,
        "streams": [exact_nested(stream.tolist()) for stream in (prompt, *seen["out"])],
        "tolerance": exact(LOG_TOLERANCE),
    }
