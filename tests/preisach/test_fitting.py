import json
from dataclasses import replace

import numpy as np
import pytest
import torch

from attnproof import preisach
from attnproof.errors import InputError
from attnproof.preisach import curves
from attnproof.preisach.hysteresis import steepest
from support import ROOT, shared

RANDOM = np.random.default_rng(0)
LEVELS = np.linspace(-1, 1, 6)
LAGGING = preisach.Hysteresis(LEVELS, np.tril(RANDOM.random((6, 6)), -1), RANDOM.random(5), -4.0)
LEADING = replace(LAGGING, loops="lead", reversible=steepest(LAGGING.measure))
U = np.append([1, -1], np.sin(np.arange(1_500) / 7) * np.cos(np.arange(1_500) / 61))
Y = LAGGING.predict(U)
STORED = ROOT / "tests/stored"

samples = preisach.Measurement.from_samples
both_loops = pytest.mark.parametrize("planted", [LAGGING, LEADING], ids=["lag", "lead"])


def test_the_model_is_the_smooth_scan_and_its_columns_add_up_to_it():
    relays = replace(LAGGING, reversible=np.zeros(5), offset=0.0).predict(U, "low")
    scanned = preisach.scan(*map(torch.tensor, (U, LEVELS, LAGGING.measure)), "smooth")
    shares = curves.relay_shares(*curves.keys_and_parents(U, LEVELS), np.arange(len(U)), 6)
    np.testing.assert_allclose(relays, scanned, atol=1e-12)
    np.testing.assert_allclose(shares @ LAGGING.measure[np.tril_indices(6, -1)], relays, atol=1e-12)


@both_loops
@pytest.mark.parametrize("sign", [1, -1])
def test_a_planted_model_is_found(planted, sign):
    shares = []
    model = preisach.fit(samples(U, sign * 1e-9 * planted.predict(U)), 6, progress=shares.append)
    fresh = np.random.default_rng(1).uniform(-1, 1, 200)
    assert (model.sign, model.loops) == (sign, planted.loops)
    assert model.errors["held_out"] < 1e-4
    np.testing.assert_allclose(model.predict(fresh) * sign * 1e9, planted.predict(fresh), atol=0.01)
    assert shares == sorted(shares)
    assert shares[0] < 0.2 < shares[-1] == 1


def test_a_yielding_spring_gets_its_loop():
    """The force follows the stretch up to ±0.3 and then stays, so it runs ahead."""
    u, force = np.sin(np.arange(800) / 20) * np.linspace(1, 0.4, 800), [0.0]
    for step in np.diff(u):
        force.append(np.clip(force[-1] + step, -0.3, 0.3))
    model = preisach.fit(samples(u, force), 20)
    at_zero = model.predict([0.9, 0, -0.9, 0])[1::2]
    assert at_zero == pytest.approx([-0.3, 0.3], abs=0.02)


@both_loops
@pytest.mark.parametrize("start", ["low", "high", "demagnetised"])
def test_the_start_is_chosen_from_the_data(planted, start):
    u = np.append(np.sin(np.arange(400) / 7) * np.linspace(0, 1, 400), [1, -1])
    data = samples(u, planted.predict(u, start))
    model = preisach.fit(data, 6)
    assert (model.start, model.default_start) == (start, start)
    assert model.errors["fitted"] < 1e-4
    other = "high" if start == "low" else "low"
    assert preisach.fit(replace(data, start=other), 6).errors["fitted"] > 1e-3


def test_the_held_out_error_is_of_samples_that_the_fit_did_not_see():
    data = samples(U, Y)
    shifted = replace(data, output=Y + data.held_out)
    errors = preisach.fit(shifted, 6, keep_outliers=True).errors
    assert errors["held_out"] == pytest.approx(1 / np.ptp(shifted.output), rel=1e-3)


def test_samples_at_rest_do_not_flatter_the_error_on_large_cycles():
    random = np.random.default_rng(2)
    u = np.append(1e-4 * random.normal(size=9_000), np.sin(np.arange(1_000) / 20))
    y = u + 0.02 * random.normal(size=len(u)) * (np.arange(len(u)) >= 9_000)
    errors = preisach.fit(samples(u, y), 4).errors
    assert errors["large_cycles"] == pytest.approx(0.02 / np.ptp(y), rel=0.1)
    assert errors["fitted"] < errors["large_cycles"] / 2.5


@pytest.mark.parametrize("start", ["low", "high", "demagnetised"])
@pytest.mark.parametrize(
    "model",
    [LAGGING, LEADING, replace(LEADING, sign=-1), replace(LAGGING, reversible=np.zeros(5))],
)
def test_the_inverse_gives_the_wanted_output(start, model):
    wanted = np.append(RANDOM.uniform(*model.output_range, 300).repeat(2), model.output_range)
    np.testing.assert_allclose(model.predict(model.invert(wanted, start), start), wanted, atol=1e-9)


def test_nothing_is_flattened_unless_that_is_asked_for():
    poor = replace(LAGGING, errors={"fitted": 0.1})
    with pytest.raises(InputError, match=r"input 2, 1\.01, is outside .* -1 to 1"):
        poor.predict([0, 1.01])
    with pytest.raises(InputError, match=r"wanted output 2, .* is out of reach"):
        poor.invert([0, poor.output_range[1] + 0.01])
    assert poor.predict([5, -5], saturate=True) == pytest.approx(poor.output_range[::-1])
    assert poor.invert([99, -99], saturate=True).tolist() == [1, -1]


def test_the_measured_extremes_can_be_inverted():
    y = Y + 0.05 * np.random.default_rng(3).normal(size=len(Y))
    y[0] += 0.2
    model = preisach.fit(samples(U, y), 6)
    assert y.max() > model.output_range[1]
    np.testing.assert_allclose(model.predict(model.invert(y)), y, atol=model.margin + 1e-3)


def test_the_way_to_an_unmeasured_saturation_is_outside_the_range():
    model = replace(LAGGING, unmeasured_top=True)
    assert np.isnan(model.predict([1, 0.5])).tolist() == [True, False]
    with pytest.raises(InputError, match=r"-1 to 0\.6"):
        model.predict([0.8])
    with pytest.raises(InputError, match="out of reach"):
        model.invert([model.output_range[1]], "low")
    wanted = LAGGING.predict([0.5, -0.2], "high")
    assert model.invert(wanted, "high") == pytest.approx([0.5, -0.2])


@pytest.mark.parametrize("columns", [[0], [1], [0, 1]])
@pytest.mark.parametrize("rows", [[0], [700], [1_501], list(range(300, 330))])
@pytest.mark.parametrize(("value", "scale"), [(-9999, 1), (9.9e37, 1), (-9999, 3_000)])
def test_a_value_for_no_reading_is_named_or_left_out(columns, rows, value, scale):
    table = scale * np.array([U, Y / 8])
    table[np.ix_(columns, rows)] = value
    data = samples(*table)
    with pytest.raises(InputError, match=f"sample {rows[0] + 1}: .*put is"):
        preisach.fit(data, 6)
    assert preisach.drop_outliers(data).recorded.sum() == len(U) - len(rows)


@pytest.mark.parametrize("column", [0, 1])
def test_a_spike_is_found_even_behind_a_larger_one(column):
    u = np.sin(np.arange(2_000) / 100)
    table = np.array([u, LAGGING.predict(u)])
    table[column, [330, 950]] += np.ptp(table[column]) * np.array([0.2, 2.5])
    data = samples(*table)
    assert np.flatnonzero(preisach.find_outliers(data)[column]).tolist() == [330, 950]
    assert preisach.fit(preisach.drop_outliers(data), 6).errors["fitted"] < 1e-3
    assert preisach.fit(data, 6, keep_outliers=True).errors["fitted"] > 2e-3


def test_steps_pulses_and_coarse_sampling_are_no_outliers():
    slow, noise = np.sin(np.arange(600) / 30), np.random.default_rng(4).uniform(-1, 1, 600)
    pulses = noise * (np.arange(600) % 10 == 0)
    ramp = np.arange(-10_000.0, 10_000)
    for u, y in [
        (slow, (slow > 0.99) + 1e-3 * noise),
        (noise, LAGGING.predict(noise)),
        (pulses, LAGGING.predict(pulses)),
        (ramp, np.tanh(ramp / 2_000)),
    ]:
        assert not preisach.find_outliers(samples(u, y)).any()


@pytest.mark.parametrize(
    ("name", "size", "drift"),
    [("MSM33-55-1_d330.forc", (120, 8_394), 0.013), ("UB199BF.forc", (140, 15_504), 0.0013)],
)
def test_real_reversal_curves_fit_within_a_fifth_of_a_percent(name, size, drift):
    data = preisach.read_measurement(shared(f"hysteresis/{name}"))
    assert (data.part.max() + 1, data.recorded.sum()) == size
    assert data.drift == pytest.approx(drift, rel=0.1)
    assert preisach.fit(data).errors["held_out"] < 0.002


def test_the_real_wall_gets_loops_that_take_energy():
    data = preisach.read_measurement(shared("hysteresis/TS1_Experiment_Shear.csv"))
    model = preisach.fit(data)
    forces = model.predict(data.input), data.output
    assert (model.loops, model.errors["large_cycles"] < 0.02) == ("lead", True)
    fitted, measured = (np.trapezoid(force, data.input) for force in forces)
    assert fitted == pytest.approx(measured, rel=0.15)


@pytest.mark.parametrize(
    ("slip", "cause"),
    [
        (lambda: preisach.fit((U, Y)), "takes a Measurement"),
        (lambda: preisach.fit(samples(U, Y), 6.5), "from 2 to 80"),
        (lambda: preisach.fit(samples(U, 0 * Y)), "'output' runs from"),
        (lambda: samples(U, Y[1:]), "of one length"),
        (lambda: samples(U, np.ma.masked_less(Y, 0)), "masked"),
        (lambda: LAGGING.predict(U + 1j), "real numbers"),
        (lambda: LAGGING.predict(U, "demagnetized"), "Did you mean 'demagnetised'"),
        (lambda: replace(LAGGING, measure=LAGGING.measure.T), "transposed"),
        (lambda: replace(LAGGING, loops="lead"), "must outweigh"),
        (lambda: preisach.save("model.json", LAGGING), "and then a path"),
    ],
)
def test_slips_are_refused(slip, cause):
    with pytest.raises(InputError, match=cause):
        slip()


def test_version_1_opens_whole(tmp_path):
    model = preisach.load(STORED / "hysteresis.v1.json")
    assert model.predict([1, 0, 2, 1]).tolist() == [1.5, 0, 10, 7.5]
    for name in ("hysteresis.v1.json", "reversal-curves.v1.json"):
        preisach.save(preisach.load(STORED / name), tmp_path / name)
        old, new = (json.loads((folder / name).read_text()) for folder in (STORED, tmp_path))
        assert (old | {"version": 2}).items() <= new.items()
    model = preisach.load(STORED / "reversal-curves.v1.json")
    assert (model.start, model.default_start) == ("high", "demagnetised")
    assert model.input_range[1] == model.levels[-2]


def test_version_2_opens_and_a_damaged_one_is_refused(tmp_path):
    model = preisach.load(STORED / "hysteresis.v2.json")
    assert model.predict([1, 0, 2, 1]).tolist() == [7, 0, 9, 1]
    stored = json.loads((STORED / "hysteresis.v2.json").read_text())
    changes = {"version": 3, "levels": [0, 2, 1], "reversible": [1], "sign": 0, "loops": "?"}
    for key, value in (changes | {"margin": -1, "unmeasured_top": "no"}).items():
        (tmp_path / "m.json").write_text(json.dumps(stored | {key: value}))
        with pytest.raises(InputError, match=r"m\.json: not a model"):
            preisach.load(tmp_path / "m.json")
