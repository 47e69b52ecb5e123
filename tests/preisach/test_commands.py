import csv
import json
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

from attnproof import preisach
from attnproof.errors import InputError
from attnproof.preisach.commands import app
from support import ROOT, attnproof

ACTUATOR = ROOT / "examples/actuator.csv"
LAKE_SHORE = [
    Path(__file__).with_name("instruments") / "lakeshore_forc.csv",
    "--encoding",
    "latin-1",
]


def call(*arguments):
    finished = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert finished.exit_code == 0, finished.output
    return finished


def numbers(finished):
    return np.array(list(csv.reader(finished.stdout.splitlines()))[1:], dtype=float).T


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def model():
    call("fit", ACTUATOR, "--levels", 10, "-o", "model.json")
    return "model.json"


def written(text, encoding="utf-8"):
    Path("data.csv").write_text(text, encoding)
    return "data.csv"


def test_fit_run_and_invert():
    u = np.append([0.3, 1, -1], np.sin(np.arange(900) / 7) * np.cos(np.arange(900) / 61))
    y = preisach.Hysteresis(np.linspace(-1, 1, 6), np.tri(6, k=-1), np.ones(5), 0).predict(u, "low")
    rows = np.column_stack([y, np.arange(len(u)), u])
    np.savetxt("loop.csv", rows, delimiter=";", header="=y;t;$u_$", comments="")
    columns = ["--input-column", "$U_$", "--output-column", 1]
    fitted = call("fit", "loop.csv", "-o", "m.json", "--levels", 6, "--plot", "p.png", *columns)
    for said in ("input column 3 ($u_$), output column 1 (=y)", "Start: low", "large cycles"):
        assert said in fitted.stdout
    assert Path("p.png").read_bytes().startswith(b"\x89PNG")
    for command, used in (("run", "input column 3"), ("invert", "output column 1")):
        applied = call(command, "m.json", "loop.csv")
        assert applied.stdout.startswith("$u_$,'=y\n")
        assert used in applied.stderr
        assert "Start: low" in applied.stderr
        np.testing.assert_allclose(numbers(applied), [u, y], atol=0.01)


def test_the_users_data_are_never_replaced(model):
    data = written("volts\n50\n")
    for arguments in (("run", model, data), ("fit", ACTUATOR)):
        with pytest.raises(InputError, match=r"data\.csv: "):
            call(*arguments, "-o", data)
    assert Path(data).read_text() == "volts\n50\n"


def test_a_model_can_go_to_standard_output():
    finished = attnproof("preisach", "fit", ACTUATOR, "--levels", 4, "-o", "-")
    assert json.loads(finished.stdout)["names"] == ["volts", "micrometres"]


def test_a_model_of_reversal_curves_starts_a_csv_demagnetised():
    fitted = json.loads(call("fit", *LAKE_SHORE, "--levels", 13, "-o", "m.json", "--json").stdout)
    assert (fitted["samples"], fitted["start"], fitted["input_range"]) == (90, "high", [-1, 1])
    at_rest = call("run", "m.json", written("0\n"))
    assert "Start: demagnetised" in at_rest.stderr
    assert abs(numbers(at_rest)[1, 0]) < 2e-7
    remanence = numbers(call("run", "m.json", "data.csv", "--start", "high"))[1, 0]
    assert remanence == pytest.approx(1.857571e-6, rel=0.01)
    assert abs(numbers(call("invert", "m.json", "data.csv"))[0, 0]) < 0.05
    assert numbers(call("run", "m.json", *LAKE_SHORE))[1, -7] == pytest.approx(-1.8576e-6, rel=0.01)
    with pytest.raises(InputError, match="holds reversal curves"):
        call("invert", "m.json", *LAKE_SHORE)


@pytest.mark.parametrize(("command", "column"), [("run", "volts"), ("invert", "micrometres")])
def test_saturation_must_be_asked_for(model, command, column):
    data = written(f"{column}\n20\n500\n")
    with pytest.raises(InputError, match=r"data\.csv:3: .* 500 .*--saturate"):
        call(command, model, data, "-o", "out.csv")
    assert not Path("out.csv").exists()
    computed = numbers(call(command, model, data, "--saturate"))[int(command == "run"), 1]
    fitted = preisach.load(model)
    assert computed == pytest.approx(
        max(fitted.output_range if command == "run" else fitted.levels)
    )


@pytest.mark.parametrize(("command", "column"), [("run", "Micrometres"), ("invert", "volts")])
def test_a_lone_column_with_the_other_name_is_refused(model, command, column):
    data = written(f"note,{column}\na,20\nb,21\n")
    with pytest.raises(InputError, match="--column 2"):
        call(command, model, data)
    assert numbers(call(command, model, data, "--column", 2)).shape == (2, 2)


def test_an_empty_cell_of_a_lone_column_does_not_vanish(model):
    with pytest.raises(InputError, match=r"data\.csv:3: .* is empty"):
        call("run", model, written("volts\n20\n\n21\n"))


def test_an_outlier_is_named_by_its_line():
    lines = ACTUATOR.read_text().split("\n")
    lines[99] = lines[99].split(",")[0] + ",-9999"
    fit = "fit", written("\n".join(lines)), "--levels", 10, "--json"
    with pytest.raises(InputError, match=r"data\.csv:100: micrometres is -9999.*--outliers drop"):
        call(*fit)
    dropped, clean = call(*fit, "--outliers", "drop"), call("fit", ACTUATOR, *fit[2:])
    assert "Left out: data.csv:100" in dropped.stderr
    assert json.loads(dropped.stdout)["rms"] == pytest.approx(json.loads(clean.stdout)["rms"], 0.05)
    assert json.loads(call(*fit, "--outliers", "keep").stdout)["samples"] == 600


def test_the_encoding_and_the_decimal_mark_reach_every_reader(model):
    data = written("Напряжение\n20,125\n", "windows-1251")
    for command, column in (("run", 0), ("invert", 1)):
        with pytest.raises(InputError, match="--encoding"):
            call(command, model, data)
        read = call(command, model, data, "--encoding", "windows-1251", "--decimal", "comma")
        assert ("Напряжение" in read.stderr, numbers(read)[column, 0]) == (True, 20.125)
    machine = written("старт _ 1 R стоп\n", "windows-1251")
    with pytest.raises(InputError, match="--encoding"):
        call("simulate", machine)
    assert "state стоп" in call("simulate", machine, "--encoding", "windows-1251").stdout
