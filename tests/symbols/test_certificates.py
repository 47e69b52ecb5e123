from functools import partial

import pytest
import torch

from attnproof import symbols
from attnproof.core.checker import read_certificate
from attnproof.forward.tracing import trace
from attnproof.rationals import parse_exact
from attnproof.symbols import bridge
from attnproof.symbols.streams import Streams
from support import ROOT, changed, nudged

STORED = read_certificate(ROOT / "tests/stored/stream-trace.v1.json")


def test_lean_accepts_the_shipped_models_logits_and_no_others(checker):
    for _, path in bridge.forward_passes():
        certificate = read_certificate(path)
        verdict = checker.check(certificate, folder=path.parent)
        assert verdict.ok, verdict.message
        wrong = changed(certificate, ("outputs", 0, 17), nudged("1/100"))
        verdict = checker.check(wrong, folder=path.parent)
        assert not verdict.ok
        assert "entry 17 of output 0" in verdict.message


def exported(model, task, *texts):
    """The operations but the last few, which only put each logit under its id; and the logits."""
    traced = trace(model, (), run=partial(bridge.finite_logits, model, task, *texts))
    while traced.operations[-1]["op"] in ("constant", "view", "gather", "concat"):
        traced.operations.pop()
    return traced.operations, traced.outputs[0].tensor.tolist()


@pytest.mark.parametrize("task", bridge.SAMPLES)
def test_a_renamed_formula_exports_the_very_same_arithmetic(task):
    model, texts = symbols.load(task), bridge.SAMPLES[task]
    network = exported(model, task, *texts)
    for names in ("cab", "zqa"):
        renamed = [text.translate(str.maketrans("abc", names)) for text in texts]
        assert exported(model, task, *renamed) == network
    # Renaming the formula and not the answer is another input.
    swapped = texts[0].translate(str.maketrans("ab", "ba"))
    assert exported(model, task, swapped, texts[1])[0] != network[0]


def test_a_stored_stream_trace_is_checked_and_says_how_little_it_shows(checker):
    verdict = checker.check(STORED)
    assert verdict.ok
    assert "does not show that any model made it" in verdict.message


def floats(nested):
    return [*map(floats, nested)] if isinstance(nested, list) else float(parse_exact(nested))


def test_the_streams_look_up_and_fuse_as_lean_accepts_in_the_stored_trace():
    model = symbols.SymbolInvariantTransformer(STORED["fixed_tokens"], 16)
    streams = Streams.named(torch.tensor([STORED["streams"]]))
    table = torch.tensor(floats(STORED["table"]))
    for side in ("source", "target"):
        rows = model._table_rows(torch.tensor([STORED[side]]), streams)
        torch.testing.assert_close(table[rows], torch.tensor(floats(STORED[f"{side}_embedded"])))
    assert {fusion["side"] for fusion in STORED["fusions"]} == {"source", "target"}
    for fusion in STORED["fusions"]:
        weights = streams.fusion_weights(torch.tensor([STORED[fusion["side"]]])).float()
        fused = streams.total(weights * torch.tensor(floats(fusion["apart"])))[0]
        torch.testing.assert_close(fused, torch.tensor(floats(fusion["fused"])))
    cosines = model._output(torch.tensor(floats(STORED["directions"])) @ table.T, streams)[0]
    stated = [[row[id] for id in model._columns(streams)[0]] for row in STORED["logits"]]
    torch.testing.assert_close(floats(STORED["scale"]) * cosines, torch.tensor(floats(stated)))


@pytest.mark.parametrize(
    ("certificate", "path", "change", "place"),
    [
        (STORED, ("source_embedded", 1, 3, 2), nudged(1e-8), "embed"),
        (STORED, ("fusions", 1, "fused", 2, 0), nudged(1e-8), "fusion"),
        (STORED, ("logits", 1, 8), nudged(1e-8), "logit"),
        (STORED, ("logits", 1, 6), "0/1", "logit"),
        (next(bridge.verdicts())[1], ("cases", 123, "holds"), lambda holds: not holds, "123"),
    ],
)
def test_a_planted_fault_is_refused(checker, certificate, path, change, place):
    assert checker.check(certificate).ok
    verdict = checker.check(changed(certificate, path, change))
    assert not verdict.ok
    assert place in verdict.message
