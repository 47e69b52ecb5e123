import pytest
import torch

from attnproof import symbols
from attnproof.symbols import bridge
from attnproof.symbols.streams import Streams
from attnproof.symbols.vocabulary import VOCABULARIES
from support import changed, nudged


def test_lean_accepts_the_shipped_models_pass(checker):
    vocabulary = VOCABULARIES["prop"]
    source, target = (vocabulary.encode([text])[0].tolist() for text in ("&b|!ac", "b1a0"))
    streams = sorted(token for token in source if token >= vocabulary.fixed_tokens)
    model = symbols.load("prop").double()
    assert checker.check(bridge.trace_certificate(model, source, [2, *target], streams)).ok


def test_a_model_that_averages_everywhere_is_refused(checker, monkeypatch):
    monkeypatch.setattr(Streams, "own", lambda self, tokens: torch.zeros_like(tokens[self.row]) > 0)
    assert not checker.check(next(bridge.traces())[1]).ok


@pytest.mark.parametrize(
    ("export", "path", "change", "place"),
    [
        (bridge.traces, ("source_embedded", 1, 3, 7), nudged(1e-8), "embed"),
        (bridge.traces, ("fusions", 3, "fused", 2, 0), nudged(1e-8), "fusion"),
        (bridge.traces, ("logits", 1, 8), nudged(1e-8), "logit"),
        (bridge.traces, ("logits", 1, 6), "0/1", "logit"),
        (bridge.verdicts, ("cases", 123, "holds"), lambda holds: not holds, "123"),
    ],
)
def test_a_planted_fault_is_refused(checker, export, path, change, place):
    certificate = next(export())[1]
    assert checker.check(certificate).ok
    verdict = checker.check(changed(certificate, path, change))
    assert not verdict.ok
    assert place in verdict.message
