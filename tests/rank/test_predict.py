import json

import numpy as np
import pytest
import torch

from attnproof import interpret, rank
from attnproof.errors import InputError
from attnproof.rank.sources import curves_in
from attnproof.rank.training import examples, training_rows
from support import attnproof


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


def test_a_deciding_prime_moves_the_logit_as_stated(model):
    guess = rank.predict(model, rank.as_curve([0, 0, 1, -1, 0]))
    inputs = torch.from_numpy(rank.normalise([rank.traces([0, 0, 1, -1, 0])] * 2))
    inputs[1, guess.primes[0].p - 1] = 0
    assert (guess.rank, guess.label, guess.conductor, guess.warnings) == (1, "37a", 37, [])
    assert guess.primes[0].effect == pytest.approx(-model(inputs).diff().item(), abs=1e-3)


@pytest.mark.parametrize(
    "text",
    [
        "# two curves\n[0,-1,1,-10,-20]\n\n37A1  # rank 1\n",
        "\ufeff11 a 1 [0,-1,1,-10,-20] 0 5\r\n0,0,1,-1,0\r\n,,,,\r\n",
        "My curves\nname;A1;a2;a3;a4;a6\nx;0;-1;1;-10;-20\n;;;;;\ny;0;0;1;-1;0\n",
        'label,ainvs\n11.a2,"[0, -1, 1, -10, -20]"\n37.a1,"[0, 0, 1, -1, 0]"\n',
        "Label\n11a3\n37a\n",
    ],
)
def test_files_of_curves(tmp_path, text):
    (tmp_path / "curves").write_bytes(text.encode())
    curves = [given.curve() for given in curves_in(str(tmp_path / "curves"))]
    assert curves == [(0, -1, 1, -10, -20), (0, 0, 1, -1, 0)]


def test_the_command_warns_and_goes_past_a_bad_line(tmp_path):
    (tmp_path / "curves.txt").write_text("11a1\n[0,0]\n389a1\n[12345,67891]\n")
    finished = attnproof("rank", "predict", tmp_path / "curves.txt", "--json")
    first, bad, second, large = json.loads(finished.stdout)["predictions"]
    assert (finished.returncode, first["rank"], first["warnings"]) == (2, 0, [])
    assert "curves.txt:2: [0,0,0,0,0] is singular" in bad["error"]
    assert "has rank 2" in second["warnings"][0]
    assert "outside the training range" in large["warnings"][0]


def test_the_command_says_that_it_guesses():
    printed = attnproof("rank", "predict", "[-16,16]").stdout
    for words in (
        "rank 1",
        "Mestre-Nagao sum",
        "deciding primes",
        "guess between rank 0 and rank 1",
    ):
        assert words in printed


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[1,2,x,4,5]", "coefficient 3"),
        ("[1,2", "coefficient 1"),
        ("[1/2,3]", "not an integer"),
        ("11a4", "has curves 1 to 3"),
        ("11z1", "not in the table"),
        ("11.a2", "LMFDB label"),
        ("missing.txt", "cannot read it"),
    ],
)
def test_a_malformed_curve_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        curves_in(text)[0].curve()
