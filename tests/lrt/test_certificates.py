import pytest
import torch

from attnproof import lrt
from attnproof.core.checker import read_certificate
from attnproof.errors import InputError
from attnproof.lrt import bridge
from attnproof.lrt.model import Architecture
from support import changed, nudged, with_weight_changed


@pytest.mark.parametrize("export", [bridge.classifier, bridge.forward_passes])
def test_lean_accepts_the_shipped_models_logits(checker, export):
    verdicts = [checker.check(read_certificate(p), folder=p.parent) for _, p in export()]
    assert {verdict.ok for verdict in verdicts} == {True}, verdicts


def certified(folder, points=5, **sizes):
    """A small model, of which every weight is random."""
    torch.manual_seed(0)
    shape = {"features": 3, "width": 12, "heads": 3, "hidden": 7, "positions": False} | sizes
    model = lrt.InContextClassifier(Architecture(**shape))
    for weight in model.parameters():
        torch.nn.init.normal_(weight, std=0.6)
    lrt.save(model, folder / "model.safetensors")
    episode = lrt.sample("mean", 1, context=points, features=3, shift=0.5)
    return bridge.classifier_certificate(folder / "model.safetensors", episode, folder / "run.json")


@pytest.mark.parametrize(
    ("points", "sizes"),
    [(1, {"layers": 1, "heads": 1}), (5, {"centred": True}), (9, {"layers": 3})],
)
def test_a_logit_is_accepted_in_another_order_too(checker, tmp_path, points, sizes):
    certificate = certified(tmp_path, points, **sizes)
    backwards = certificate | {key: certificate[key][::-1] for key in ("points", "labels")}
    for stated in (certificate, backwards):
        verdict = checker.check(stated, folder=tmp_path)
        assert verdict.ok, verdict.message
        assert f"in every order of the {points} point" in verdict.message


@pytest.mark.parametrize(
    ("path", "change"),
    [
        (("points", 3, 1), nudged(1)),
        (("labels", 2), lambda label: 1 - label),
        (("query", 0), nudged(1)),
        (("logit",), nudged("3/10000")),
    ],
)
def test_a_planted_fault_is_refused(checker, tmp_path, path, change):
    verdict = checker.check(changed(certified(tmp_path), path, change), folder=tmp_path)
    assert not verdict.ok
    assert verdict.message.startswith("wrong: the logit")


def test_a_changed_weight_is_refused_by_the_hash_and_without_it(checker, tmp_path):
    certificate = certified(tmp_path)
    other = with_weight_changed(certificate, tmp_path, "layers.1.attention.value.weight", 0.5)
    assert checker.check(other, folder=tmp_path).message.startswith("wrong: the logit")
    (tmp_path / other["weights"]).replace(tmp_path / certificate["weights"])
    verdict = checker.check(certificate, folder=tmp_path)
    assert not verdict.ok
    assert certificate["weights"] in verdict.message


@pytest.mark.parametrize(
    ("path", "change", "cause"),
    [
        (("labels", 2), 2, r"labels\[2\]: unknown label 2"),
        (("labels", 2), None, "expected 5 labels"),
        (("points", 4, 0), None, r"points\[4\]: expected 3 features"),
        (("points",), [], "at least one point"),
    ],
)
def test_a_malformed_sample_is_named(checker, tmp_path, path, change, cause):
    with pytest.raises(InputError, match=cause):
        checker.check(changed(certified(tmp_path), path, change), folder=tmp_path)


def test_a_model_with_position_codes_is_no_set(checker, tmp_path):
    with pytest.raises(InputError, match="position codes"):
        checker.check(certified(tmp_path, positions=True), folder=tmp_path)
