"""What `verify` runs and exports for the bp claims."""

from collections.abc import Iterator
from typing import Any

from attnproof import bp
from attnproof.bp.bridge.certificates import (
    inference_certificate,
    model_certificate,
    posterior_certificate,
    trace_certificate,
    weights_certificate,
)
from attnproof.bp.bridge.questions import (
    explanation_certificate,
    intervention_certificate,
    joint_certificate,
)
from attnproof.bp.bridge.sigmoid import random_run, sigmoid_trace_certificate
from attnproof.bp.engines import ENGINES
from attnproof.bp.formats import BUILT_IN

Exports = Iterator[tuple[str, dict[str, Any]]]

EVIDENCE = {"asia": "yes", "xray": "no", "dysp": "yes"}
DO = {"bronc": "no"}


def _asia() -> bp.Model:
    return bp.compile(bp.read(BUILT_IN["asia"]))


def weights() -> Exports:
    yield "the module's weights", weights_certificate(_asia().transformer)


def posteriors() -> Exports:
    model = _asia()
    for engine in ENGINES:
        answer = model.infer(EVIDENCE, engine)
        yield f"asia, {engine}", posterior_certificate(model, EVIDENCE, answer)


def inferences() -> Exports:
    """The whole certificate of each engine's answer, under hard and soft evidence together."""
    model = _asia()
    evidence = {**EVIDENCE, "smoke": {"yes": 0.2, "no": 0.7}}
    for engine in ENGINES:
        answer = model.infer(evidence, engine)
        yield f"asia, {engine}", inference_certificate(model, evidence, answer)


def explanations() -> Exports:
    model = _asia()
    yield "asia, all variables", explanation_certificate(model, EVIDENCE)[1]
    yield "asia, two, intervened", explanation_certificate(model, EVIDENCE, ["tub", "lung"], DO)[1]


def joints() -> Exports:
    model = _asia()
    yield "asia", joint_certificate(model, ["lung", "bronc"], EVIDENCE)[1]
    yield "asia, intervened", joint_certificate(model, ["lung", "tub"], EVIDENCE, DO)[1]


def interventions() -> Exports:
    model = _asia()
    for engine in ENGINES:
        answer = model.infer(EVIDENCE, engine, do=DO)
        yield f"asia, {engine}", intervention_certificate(model, EVIDENCE, DO, answer)


def compiled_model() -> Exports:
    yield "asia, all evidence", model_certificate(_asia())


def trace() -> Exports:
    yield "asia, every layer", trace_certificate(_asia(), EVIDENCE)


def sigmoid_trace() -> Exports:
    yield "random weights", sigmoid_trace_certificate(*random_run(0, tokens=12, depth=4))
