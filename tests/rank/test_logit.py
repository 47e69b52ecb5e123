import json
import shutil

import pytest
import torch

from attnproof import rank
from attnproof.assets import checkpoint_path
from attnproof.errors import InputError
from attnproof.rank.certificate import certify
from attnproof.rank.curve import Curve
from attnproof.rank.model import Architecture
from attnproof.rationals import exact_nested
from support import attnproof_here, changed, nudged, with_weight_changed


def test_a_guess_is_certified_from_the_minimal_equation(capfd, tmp_path):
    path = tmp_path / "run.json"
    made = attnproof_here(capfd, "rank", "predict", "[-16,16]", "--certify", path, "--json")
    assert json.loads(made.stdout)["predictions"][0]["guess"]["rank"] == 1
    (weights,) = tmp_path.glob("*.safetensors")
    assert weights.read_bytes() == checkpoint_path("rank", "class").read_bytes()
    checked = attnproof_here(capfd, "check", path)
    assert checked.returncode == 0
    said = " ".join(checked.stdout.split())
    assert "the logit of rank 1 for the equation [0,0,1,-1,0] is " in said
    assert "to within 0.0001" in said


@pytest.mark.parametrize(
    ("curves", "cause"), [(["389a1"], "no guess to certify"), (["11a1", "37a1"], "one curve")]
)
def test_only_one_guess_is_certified(capfd, tmp_path, curves, cause):
    refused = attnproof_here(capfd, "rank", "predict", *curves, "--certify", tmp_path / "run.json")
    assert (refused.returncode, list(tmp_path.iterdir())) == (2, [])
    assert cause in refused.stderr


def certified(folder, **sizes):
    """A small model, of which every weight is random."""
    torch.manual_seed(0)
    model = rank.RankTransformer(Architecture(**{"width": 6, "heads": 2, "hidden": (5,)} | sizes))
    for weight in model.parameters():
        torch.nn.init.normal_(weight, std=0.6)
    rank.save(model, folder / "model.safetensors")
    return certify(folder / "model.safetensors", Curve(0, -1, 1, -10, -20), folder / "run.json")


@pytest.mark.parametrize("sizes", [{}, {"heads": 1, "hidden": (3, 4, 2)}])
def test_a_model_of_other_sizes_is_accepted(checker, tmp_path, sizes):
    verdict = checker.check(certified(tmp_path, **sizes), folder=tmp_path)
    assert verdict.ok, verdict.message


@pytest.mark.parametrize(
    ("path", "amount", "place"),
    [
        (("traces", 80), 1, "traces[80] is"),
        (("equation", 4), 1, "but a_2 of the equation is"),
        (("logit",), "3/10000", "wrong: the logit of rank 1 for the equation [0,-1,1,-10,-20]"),
    ],
)
def test_a_planted_fault_is_refused(checker, tmp_path, path, amount, place):
    verdict = checker.check(changed(certified(tmp_path), path, nudged(amount)), folder=tmp_path)
    assert not verdict.ok
    assert place in verdict.message


def test_another_curve_or_weight_does_not_give_the_logit(checker, tmp_path):
    certificate, other = certified(tmp_path), [0, 0, 1, -1, 0]
    curve = {"equation": exact_nested(other), "traces": exact_nested(rank.traces(other))}
    weight = with_weight_changed(certificate, tmp_path, "layers.0.attention.value.weight", 0.5)
    for wrong in (certificate | curve, weight):
        assert checker.check(wrong, folder=tmp_path).message.startswith("wrong: the logit")


def test_too_few_traces_and_other_models_are_named(checker, tmp_path):
    certificate = certified(tmp_path)
    with pytest.raises(InputError, match="expected 128 traces, found 127"):
        checker.check(changed(certificate, ("traces", 127), None), folder=tmp_path)
    shutil.copy(checkpoint_path("lrt", "mean"), tmp_path / "other")
    with pytest.raises(InputError, match=r"other: it is no checkpoint of attnproof\.rank\.model"):
        checker.check(certificate | {"weights": "other"}, folder=tmp_path)
    with pytest.raises(InputError, match="reads only primes"):
        certified(tmp_path, primes_only=True)
