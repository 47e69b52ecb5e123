import numpy as np
import pytest
import torch

from attnproof import interpret, rank
from attnproof.errors import InputError
from attnproof.rank.training import examples, training_rows


@pytest.fixture(scope="module")
def model():
    return rank.load()


def test_the_shipped_model_is_right_on_classes_that_it_never_saw(model):
    rows = rank.split("class")[1]
    assert not np.isin(rows, training_rows("class")).any()
    inputs, ranks = examples(rows)
    with torch.no_grad():
        logits = torch.cat([model(batch) for batch in inputs.split(256)])
    assert ((logits > 0) == ranks).double().mean() >= 0.98


def test_watching_the_attention_changes_no_logit(model):
    inputs = examples(np.arange(5))[0]
    torch.testing.assert_close(
        interpret.capture(model, [inputs])[0], model(inputs), atol=1e-4, rtol=0
    )


def test_bad_traces_are_refused(model):
    assert model(torch.zeros(0, 128)).shape == (0,)
    with pytest.raises(InputError, match=r"\(batch, 128\)"):
        model(torch.zeros(2, 100))
    with pytest.raises(InputError, match="NaN"):
        model(torch.full((1, 128), torch.nan))


def test_traces_that_were_not_normalised_are_refused(model):
    a = rank.traces([0, 0, 1, -1, 0])
    for module in (model, rank.MestreNagaoHead()):
        for wrong in (torch.tensor([a]), torch.tensor([a]).float(), 2 * rank.normalise([a])):
            with pytest.raises(InputError, match=r"not normalised: a_1 of row 0 is 1,"):
                module(wrong)
        assert module(torch.from_numpy(rank.normalise([a])).bfloat16()).shape == (1,)


@pytest.mark.parametrize("function", [rank.normalise, rank.mestre_nagao])
@pytest.mark.parametrize(
    ("a", "message"),
    [
        (rank.normalise([1, -2, -1]), "normalised already"),
        ([0, 1, -2, -1], "a_1 is always 1"),
        ([[1], [-2], [-1]], "a_1 is always 1"),
        ([[1, 2], [1]], "rows of one length"),
        ([1, np.nan], "missing"),
        (np.ma.array([1, 2], mask=[False, True]), "missing"),
        (1, "shape"),
    ],
    ids=range(7),
)
def test_what_cannot_be_traces_is_refused(function, a, message):
    with pytest.raises(InputError, match=message):
        function(a)


def test_a_deciding_prime_moves_the_logit_as_stated(model):
    found = rank.predict(model, rank.as_curve([0, 0, 1, -1, 0]))
    inputs = torch.from_numpy(rank.normalise([rank.traces([0, 0, 1, -1, 0])] * 2))
    inputs[1, found.guess.primes[0].p - 1] = 0
    assert (found.rank, found.guess.rank, found.label, found.conductor) == (1, 1, "37a", 37)
    assert found.guess.primes[0].effect == pytest.approx(-model(inputs).diff().item(), abs=1e-3)


@pytest.mark.parametrize(
    "curve", [[0, 0, 1, -1, 0], np.array([-16, 16]), "[0,0,1,-1,0]", "37a1"], ids=str
)
def test_a_curve_may_be_given_in_any_form(model, curve):
    found = rank.predict(model, curve, explain=False)
    assert (found.rank, found.label, found.guess.primes) == (1, "37a", None)


def test_a_wrong_guess_does_not_change_the_rank():
    contrary = rank.load()
    with torch.no_grad():
        for weight in contrary.readout.parameters():
            weight.neg_()
    found = rank.predict(contrary, "37a1")
    assert (found.rank, found.guess.rank) == (1, 0)


def test_the_guess_ends_where_the_training_set_does(model):
    last, beyond = rank.classes().curves[-1], rank.larger_classes().curves[0]
    assert rank.predict(model, last).guess is not None
    assert (rank.predict(model, beyond).guess, rank.predict(model, beyond).label) == (None, None)


def test_slips_in_a_call_are_named(model, tmp_path):
    for call, message in (
        (lambda: rank.predict([0, 0, 1, -1, 0], model), "must be a model"),
        (lambda: rank.predict(model, [0, 0, 1.5, -1, 0]), "list of integers"),
        (lambda: rank.predict(model, rank.Curve(0, 0, 0, 0, 0)), "singular"),
        (lambda: rank.conductor([0, 0]), "singular"),
        (lambda: rank.save(tmp_path / "model", model), "must be a rank model"),
        (lambda: rank.MestreNagaoHead(12.5), "integer bound"),
        (lambda: model("traces"), "must be numbers"),
    ):
        with pytest.raises(InputError, match=message):
            call()
