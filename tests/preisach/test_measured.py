import csv
import json
from dataclasses import replace

import numpy as np
import pytest
import torch

from attnproof import preisach
from attnproof.errors import InputError
from attnproof.preisach import curves
from attnproof.preisach.fitting import output_leads
from support import ROOT, attnproof, shared

RANDOM = np.random.default_rng(0)
LEVELS = np.linspace(-1, 1, 6)
PLANTED = preisach.Hysteresis(LEVELS, np.tril(RANDOM.random((6, 6)), -1), RANDOM.random(5), -4.0)
U = np.append([1, -1], np.sin(np.arange(1_500) / 7) * np.cos(np.arange(1_500) / 61))
Y = PLANTED.predict(U)


def forc_text(curves_count=10):
    blocks = []
    for count in range(1, 2 * curves_count, 2):
        field = 0.9 - 0.09 * count + 0.09 * np.arange(count)
        moment = PLANTED.predict(field, "high")
        rows = zip(field, moment, strict=True)
        blocks += ["+9.9E-01,+9E+00", "\n".join(f"{h:+.6E},{m:+.6E}" for h, m in rows)]
    kind = "MicroMag 2900/3900 Data File"
    header = (
        f"{kind} (Series 0015)\nFirst-order reversal curves\n04/13/2016  13:20\nHSat = +1.0E+00"
    )
    return "\n\n".join(
        [header, f"NData = {curves_count**2 + curves_count}", *blocks, f"{kind} ends\n"]
    )


def test_the_model_is_the_smooth_scan_and_its_columns_add_up_to_it():
    relays = replace(PLANTED, reversible=np.zeros(5), offset=0.0).predict(U, "low")
    scanned = preisach.scan(*map(torch.tensor, (U, LEVELS, PLANTED.measure)), "smooth")
    shares = curves.relay_shares(*curves.keys_and_parents(U, LEVELS), np.arange(len(U)), 6)
    np.testing.assert_allclose(relays, scanned, atol=1e-12)
    np.testing.assert_allclose(shares @ PLANTED.measure[np.tril_indices(6, -1)], relays, atol=1e-12)


@pytest.mark.parametrize("sign", [1, -1])
def test_a_planted_model_is_found(sign):
    model = preisach.fit(preisach.Measurement.from_samples(U, sign * 1e-9 * Y), 6)
    fresh = RANDOM.uniform(-1, 1, 200)
    assert (model.sign, model.errors["held_out"] < 1e-4) == (sign, True)
    np.testing.assert_allclose(model.predict(fresh) * sign * 1e9, PLANTED.predict(fresh), atol=0.01)


def test_the_held_out_error_is_of_samples_that_the_fit_did_not_see():
    data = preisach.Measurement.from_samples(U, Y)
    shifted = replace(data, output=Y + data.held_out)
    errors = preisach.fit(shifted, 6).errors
    assert errors["held_out"] == pytest.approx(1 / np.ptp(shifted.output), rel=1e-3)


@pytest.mark.parametrize("start", ["low", "high", "demagnetised"])
@pytest.mark.parametrize("change", [{}, {"sign": -1}, {"reversible": np.zeros(5)}])
def test_the_inverse_gives_the_wanted_output(start, change):
    model = replace(PLANTED, **change)
    wanted = np.append(RANDOM.uniform(*model.output_range, 300).repeat(2), model.output_range)
    np.testing.assert_allclose(model.predict(model.invert(wanted, start), start), wanted, atol=1e-9)


def test_an_output_out_of_reach_is_refused():
    with pytest.raises(InputError, match="wanted output 2, 99, is out of reach"):
        PLANTED.invert([0, 99])


@pytest.mark.parametrize("name", ["MSM33-55-1_d330.forc", "UB199BF.forc"])
def test_real_reversal_curves_fit_within_a_fifth_of_a_percent(name):
    data = preisach.read_measurement(shared(f"hysteresis/{name}"))
    assert (data.part.max() + 1, data.recorded.sum()) in ((120, 8_394), (140, 15_504))
    assert preisach.fit(data).errors["held_out"] < 0.002


def test_loops_that_run_the_other_way_are_noticed():
    assert output_leads(preisach.Measurement.from_samples(Y, U), 1)
    assert not output_leads(preisach.Measurement.from_samples(U, Y), 1)


@pytest.mark.parametrize(
    "text",
    [
        "0.5,-1200.25\n1,2\n-3e-1,4\n",
        "\ufeffRig 7, run 2\r\n\r\nu,y\r\nmm,N\r\n0.5, -1200.25\r\n1,2\r\n-3E-1,4\r\n,\r\n",
        "sep=;\nu;y;\n0,5;-1.200,25;\n1;2;\n-0,3;4;\n",
        '"u","y"\n"0,5","-1,200.25"\n"1","2"\n"−0,3","4"\n',
        "# comment\n  0.5\t-1200.25\n1\t2\n-.3\t4",
        "note,u,y\nfirst,０.５,-1200.25\n,1,2\nlast,-0.3,4\n",
        "u y\n0.5   -1200.25\n 1 2\n-0.3 +4\n",
        ",,\n,u,y\n,0.5,-1200.25\n,1,2\n,-0.3,4\n",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_csv_as_people_save_it(tmp_path, text, encoding):
    (tmp_path / "data.csv").write_bytes(text.encode(encoding))
    data = preisach.read_measurement(tmp_path / "data.csv")
    assert (data.input.tolist(), data.output.tolist()) == ([0.5, 1, -0.3], [-1200.25, 2, 4])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no columns of numbers"),
        ("1,2\n3,x\n5,6\n7,8\n", ":2: column 2 holds 'x'"),
        ("1,nan\n3,4\n5,6\n7,8\n", ":1: column 2 holds 'nan'"),
        ("u,y\n1,2\n3,4\n5,6\n7,8\n9\n", ":6: column 2 is empty"),
        ("t,u,y\n1,2,3\n4,5,6\n", "columns t, u, y. Say which"),
        ("u,y\nn/a,2\n3,4\n5,6\n7,8\n", ":2: column 1 holds 'n/a'"),
        ("1\n2\n3\n", "has one column"),
        (forc_text()[:-300], "cut off|expected `field,moment`"),
        (forc_text().replace("NData = 110", "NData = 111"), "says 111 points"),
        (forc_text().replace("First-order reversal", "Hysteresis"), "not of first-order"),
    ],
    ids=range(10),
)
def test_a_bad_file_is_refused(tmp_path, text, message):
    (tmp_path / "data").write_text(text)
    with pytest.raises(InputError, match=message):
        preisach.read_measurement(tmp_path / "data")


@pytest.mark.parametrize("lines", ["\r\n", "\n\n", ",\n"])
def test_reversal_curves_do_not_depend_on_blank_lines(tmp_path, lines):
    (tmp_path / "a.forc").write_bytes(
        forc_text().replace("\n\n", "\n").replace("\n", lines).encode()
    )
    data = preisach.read_measurement(tmp_path / "a.forc")
    assert np.bincount(data.part[data.recorded]).tolist() == [*range(1, 20, 2)]
    expected = PLANTED.predict(data.input)[data.recorded]
    np.testing.assert_allclose(data.output[data.recorded], expected, atol=1e-4)


def test_a_stored_model_opens_and_a_damaged_one_is_refused(tmp_path):
    path = ROOT / "tests/stored/hysteresis.v1.json"
    assert preisach.load(path).predict([1, 0, 2, 1]).tolist() == [1.5, 0, 10, 7.5]
    stored = json.loads(path.read_text())
    for change in ({"version": 2}, {"levels": [0, 2, 1]}, {"reversible": [1]}, {"sign": 0}):
        (tmp_path / "m.json").write_text(json.dumps(stored | change))
        with pytest.raises(InputError, match=r"m\.json: not a model"):
            preisach.load(tmp_path / "m.json")


def test_fit_run_and_invert_from_the_command_line(tmp_path):
    data, model = tmp_path / "loop.csv", tmp_path / "model.json"
    np.savetxt(
        data,
        np.column_stack([Y, np.arange(len(U)), U]),
        delimiter=";",
        header="=y;t;$u_$",
        comments="",
    )
    columns = ["--input-column", "$U_$", "--output-column", 1]
    fitted = attnproof(
        "preisach", "fit", data, "-o", model, "--levels", 6, "--plot", tmp_path / "p.png", *columns
    )
    assert (fitted.returncode, fitted.stderr, (tmp_path / "p.png").exists()) == (0, "", True)
    for command in ("run", "invert"):
        header, *rows = csv.reader(attnproof("preisach", command, model, data).stdout.splitlines())
        assert header == ["$u_$", "'=y"]
        np.testing.assert_allclose(np.array(rows, dtype=float)[2:].T, [U[2:], Y[2:]], atol=0.01)
    assert attnproof("preisach", "run", model, data, "-o", data).returncode == 2
