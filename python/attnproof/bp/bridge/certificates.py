"""Exporting weights and answers for Lean. The formats are in docs/formats.md."""

from collections.abc import Mapping
from fractions import Fraction
from typing import TYPE_CHECKING, Any

import numpy as np

from attnproof.bp import Answer, Model
from attnproof.bp.circuit import Kind
from attnproof.bp.exact import exact_posteriors
from attnproof.bp.formats.exact_json import describe_network
from attnproof.bp.model import by_name
from attnproof.bp.plan import Plan
from attnproof.errors import InputError
from attnproof.rationals import exact, exact_nested

if TYPE_CHECKING:
    from attnproof.bp.transformer import GateTransformer

TOLERANCE = Fraction(1, 10**9)
#: For logarithms. It allows for the rounding of one as large as 70,000.
LOG_TOLERANCE = Fraction(1, 10**10)
MAX_OPERATIONS = 5_000_000
MAX_TRACE_TOKENS = 2_000


def _within_limit(model: Model) -> None:
    if model.plan.operations > MAX_OPERATIONS:
        raise InputError(
            f"this network takes {model.plan.operations:,} operations, and a certificate holds "
            f"at most {MAX_OPERATIONS:,}"
        )


def weights_certificate(transformer: "GateTransformer") -> dict[str, Any]:
    """A certificate of the weights: every tensor of the module's `state_dict`, exactly."""
    tensors = {name: exact_nested(t.tolist()) for name, t in transformer.state_dict().items()}
    sharpness = tensors.pop("sharpness")
    return {
        "format": "attnproof.bp.weights",
        "version": 1,
        "sharpness": sharpness,
        "tensors": tensors,
    }


def posterior_certificate(
    model: Model, evidence: Mapping[str, object], answer: Answer
) -> dict[str, Any]:
    """The network, the evidence, the exact marginals, and the floats of `answer`."""
    network = model.network
    if any(isinstance(seen, Mapping) for seen in evidence.values()):
        raise InputError("a posterior certificate holds hard evidence only")
    _within_limit(model)
    marginals, mass = exact_posteriors(network, model.plan, network.encode(evidence))
    return {
        "format": "attnproof.bp.posterior",
        "version": 1,
        "network": describe_network(network),
        "evidence": {name: str(state) for name, state in evidence.items()},
        "evidence_mass": exact(mass),
        "marginals": by_name(network, [exact(p) for p in marginals], hidden=True),
        "transformer": {
            "engine": answer.engine,
            "marginals": by_name(network, [exact(p) for p in answer.row], hidden=True),
        },
        "tolerance": exact(TOLERANCE),
        "plan": _describe_plan(model.plan),
    }


def _describe_plan(plan: Plan) -> dict[str, Any]:
    steps = [list(step) for step in plan.steps]
    return {"steps": steps, "outputs": list(plan.outputs), "total": plan.total}


def model_certificate(model: Model) -> dict[str, Any]:
    """The network, the weights and the prompt, for a verdict on all evidence at once."""
    network, circuit = model.network, model.circuit
    _within_limit(model)
    leaves: list[list[object]] = [["zero"]]
    leaves += [["indicator", v, s] for v, size in enumerate(network.sizes) for s in range(size)]
    for index, factor in enumerate(network.factors):
        leaves += [["entry", index, i] for i, entry in enumerate(factor.entries) if entry]
    gates = slice(len(circuit.leaf_logs), None)
    columns = (column[gates].tolist() for column in (circuit.kind, circuit.left, circuit.right))
    return {
        "format": "attnproof.bp.model",
        "version": 1,
        "network": describe_network(network),
        "weights": weights_certificate(model.transformer),
        "plan": _describe_plan(model.plan),
        "prompt": {
            "leaves": leaves,
            "logs": exact_nested(circuit.leaf_logs.tolist()),
            "gates": [[Kind(kind).name.lower(), a, b] for kind, a, b in zip(*columns, strict=True)],
            "outputs": [part.tolist() for part in np.split(circuit.outputs, network.offsets[1:-1])],
            "total": circuit.total,
            "depth": circuit.depth,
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
