import pytest
import torch
from scipy.stats import spearmanr

from attnproof import lrt
from attnproof.errors import InputError
from attnproof.lrt.training import accuracy, predict


def fresh(task, count, **options):
    return lrt.sample(task, count, torch.Generator().manual_seed(2026), **options)


def test_the_default_is_the_papers_size():
    assert sum(p.numel() for p in lrt.InContextClassifier().parameters()) == 405_505


@pytest.mark.parametrize(
    ("name", "task", "shift", "allowed"),
    [("mean", "mean", 3, 1), ("variance", "variance", 3, 1), ("mean-robust", "mean", 9, 2)],
)
def test_shipped_models_are_near_their_ceiling_on_fresh_episodes(name, task, shift, allowed):
    episodes = fresh(task, 10_000, shift=shift)
    logits, best = predict(lrt.load(name), episodes), lrt.context_only_logits(task, episodes, shift)
    # The expected loss against the Bayes rule, which is free of the labels' noise.
    shortfall = 100 * (((logits > 0) != (best > 0)) * (best / 2).tanh().abs()).mean()
    assert shortfall < allowed
    if name == "variance":
        assert spearmanr(logits, episodes.log_ratio).statistic >= 0.97


def test_the_papers_model_falls_under_shift():
    episodes = fresh("mean", 3_000, shift=9)
    assert accuracy(predict(lrt.load("mean"), episodes), episodes.label) < 74


@pytest.mark.parametrize("positions", [False, True])
def test_the_context_is_a_set_only_without_position_codes(positions):
    torch.manual_seed(0)
    model = lrt.InContextClassifier(lrt.Architecture(width=16, positions=positions)).double()
    x, y, query = fresh("mean", 8).inputs
    change = (model(x, y, query) - model(x.flip(1), y.flip(1), query)).abs().max()
    assert (change > 1e-9) == positions


def test_arrays_lists_and_short_contexts_are_taken():
    model, (x, y, query) = lrt.load("mean"), fresh("mean", 3, context=5).inputs
    logits = model(x, y, query)
    assert logits.shape == (3,)
    torch.testing.assert_close(model(x.double().numpy(), y.bool(), query.tolist()), logits)
    assert model(x[:0], y[:0], query[:0]).shape == (0,)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda x, y, q: (x[..., :15], y, q), r"expected \(batch, points, 16\)"),
        (lambda x, y, q: (x, y, q[:, :15]), r"query has shape \(2, 15\)"),
        (
            lambda x, y, q: (x.repeat(1, 2, 1), y.repeat(1, 2), q),
            "64 points; the model takes 1 to 32",
        ),
        (lambda x, y, q: (x, y[:, :5], q), "context_y has shape"),
        (lambda x, y, q: (x, 2 * y - 1, q), "neither 0 nor 1"),
        (lambda x, y, q: (x, y, q / 0), r"query\[0, 0\] is not finite"),
    ],
)
def test_bad_input_is_named(spoil, cause):
    with pytest.raises(InputError, match=cause):
        lrt.load("mean")(*spoil(*fresh("mean", 2).inputs))


def test_a_saved_model_loads_and_a_damaged_one_is_named(tmp_path):
    model, path = lrt.load("mean-robust"), tmp_path / "model.safetensors"
    lrt.save(model, path)
    inputs = fresh("mean", 2).inputs
    assert torch.equal(lrt.load(path)(*inputs), model(*inputs))
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(InputError, match="damaged"):
        lrt.load(path)
    with pytest.raises(InputError, match="Did you mean 'variance'"):
        lrt.load("varaince")


def test_a_model_without_position_codes_takes_a_longer_context():
    episodes = lrt.sample("mean", 200, torch.Generator().manual_seed(0), context=64)
    logits = lrt.load("mean-robust")(*episodes.inputs)
    assert ((logits > 0) == episodes.label).float().mean() > 0.7
