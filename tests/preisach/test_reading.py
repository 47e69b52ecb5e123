from pathlib import Path

import numpy as np
import pytest

from attnproof import preisach
from attnproof.errors import InputError
from attnproof.preisach import reading

INSTRUMENTS = Path(__file__).with_name("instruments")
LOOP = (INSTRUMENTS / "micromag_loop.hys").read_text()
PPMS = (INSTRUMENTS / "ppms_empty_column.dat").read_text()
LAKE_SHORE = (INSTRUMENTS / "lakeshore_forc.csv").read_text("latin-1")
PLANTED = preisach.Hysteresis(np.linspace(-1, 1, 6), np.tri(6, k=-1), np.ones(5), -10.0)


@pytest.fixture
def read(tmp_path):
    def from_text(text, *columns, saved_as="utf-8", **options):
        (tmp_path / "data").write_bytes(text.encode(saved_as))
        return preisach.read_measurement(tmp_path / "data", *columns, **options)

    return from_text


def forc_text(drift=0.0, calibration_field=0.99):
    """Ten curves, by an instrument whose gain changes by `drift` for each point."""
    blocks, count = [], 0
    for length in range(1, 20, 2):
        curve = 0.9 - 0.09 * length + 0.09 * np.arange(length)
        for field in (np.array([calibration_field]), curve):
            gain = 1 + drift * (count + np.arange(len(field)))
            rows = zip(field, gain * PLANTED.predict(field, "high"), strict=True)
            blocks.append("\n".join(f"{h:+.6E},{m:+.6E}" for h, m in rows))
            count += len(field)
    kind = "MicroMag 2900/3900 Data File"
    header = f'{kind} (Series 0015)\nFirst-order reversal curves\n"5 µm"\nHSat = +1.0E+00'
    return "\n\n".join([header, f"NData = {count}", *blocks, f"{kind} ends\n"])


def is_planted(data):
    expected = PLANTED.predict(data.input)[data.recorded]
    lengths = np.bincount(data.part[data.recorded]).tolist()
    return lengths == [*range(1, 20, 2)] and np.allclose(data.output[data.recorded], expected)


@pytest.mark.parametrize(
    "text",
    [
        "0.5,-1200.25\n1,2\n-3e-1,4\n",
        "\ufeffRig 7, run 2\r\n\r\nu,y\r\nmm,N\r\n0.5, -1200.25\r\n1,2\r\n-3E-1,4\r\n,\r\n",
        "sep=;\nu;y;\n0,5;-1.200,25;\n1;2;\n-0,3;4;\n",
        '"u","y"\n"0.5","-1,200.25"\n"1","2"\n"−0.3","4"\n',
        "# comment\n  0.5\t-1200.25\n1\t2\n-.3\t4",
        "note,u,y\nfirst,０.５,-1200.25\n,1,2\nlast,-0.3,4\n",
        "u y\n0.5   -1200.25\n 1 2\n-0.3 +4\n",
        ",,\n,u,y\n,0.5,-1200.25\n,1,2\n,-0.3,4\n",
        ",u,y\n0,0.5,-1200.25\n1,1,2\n2,-0.3,4\n",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_csv_as_people_save_it(read, text, encoding):
    data = read(text, saved_as=encoding)
    assert (data.input.tolist(), data.output.tolist()) == ([0.5, 1, -0.3], [-1200.25, 2, 4])


def test_gaps_in_an_unused_column_lose_no_row(read):
    data = read("t,u,y\nNA,1,2\n,3,4\n7,5,6\n8,7,8\n9,9,9\n", "u", 3)
    assert (data.input.tolist(), data.origin.lines[0]) == ([1, 3, 5, 7, 9], 2)


def test_a_mark_that_could_be_either_must_be_named(read):
    text = 'u,y\n1,969\n2,"1,191"\n3,"1,401"\n'
    with pytest.raises(InputError, match="--decimal"):
        read(text)
    assert read(text, decimal="point").output.tolist() == [969, 1191, 1401]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("1,2\n3,x\n5,6\n7,8\n", ":2: column 2 holds 'x'"),
        ("1,nan\n3,4\n5,6\n7,8\n", ":1: column 2 holds 'nan'"),
        ("u,y\n1,2\n3,4\n5,6\n7,8\n9\n", ":6: too few cells"),
        ("t,u,y\n1,2,3\n4,5,6\n", "Say which"),
        ("u,y\nNA,NA\nNA,2\n3,4\n5,6\n7,8\n", r":2: column 1 \(u\) holds 'NA'"),
        ("1\n2\n3\n", "needs 2 columns"),
        (forc_text()[:-300], "cut off"),
        (forc_text().replace("NData = 110", "NData = 111"), "says 111 points"),
        (forc_text() * 2, "more after"),
        (LOOP.replace("Direct moment vs. field; Hysteresis loop", "Remanence curves"), "not of a"),
        (LOOP.replace("+9.000000E-01", "+9.0x", 1), r":9: column 1 \(field\) holds"),
        (LAKE_SHORE.replace("#FORC", "#REMANENCE CURVES"), "remanence curves"),
    ],
    ids=range(13),
)
def test_a_bad_file_is_refused(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_samples_are_counted_as_they_are_read(read, monkeypatch):
    monkeypatch.setattr(reading, "MAX_SAMPLES", 20)
    with pytest.raises(InputError, match=":21: has more than the limit of 20"):
        read("1,2\n" * 30 + "3,x\n")


@pytest.mark.parametrize("lines", ["\r\n", "\n\n", ",\n"])
@pytest.mark.parametrize("encoding", ["latin-1", "utf-16"])
def test_reversal_curves_do_not_depend_on_blank_lines(read, lines, encoding):
    assert is_planted(
        read(forc_text().replace("\n\n", "\n").replace("\n", lines), saved_as=encoding)
    )


@pytest.mark.parametrize("calibration_field", [0.99, 0.81])
def test_drift_is_taken_out(read, calibration_field):
    data = read(forc_text(-1e-3, calibration_field))
    assert is_planted(data)
    assert data.drift == pytest.approx(1 / (1 - 0.109) - 1, rel=1e-3)


@pytest.mark.parametrize("which", [0, 4, 9])
def test_one_bad_calibration_point_spoils_no_curve(read, which):
    lines = forc_text().split("\n")
    lines[[n for n, line in enumerate(lines) if line.startswith("+9.9")][which]] = "+9.9E-01,-9999"
    assert is_planted(read("\n".join(lines)))


def test_a_micromag_loop_with_or_without_a_table_of_segments(read):
    segments = "Segment Time Field\n00001,+100.0E-03,+1.0E+00,-1.0E-01,-1.0E+00,0.0E+00,00021\n\n"
    for text in (LOOP, LOOP.replace("    Field  ", segments + "    Field  ")):
        data = read(text)
        assert (len(data.input), data.input[1], data.output[10]) == (41, 0.9, 1.857571e-06)
    assert preisach.fit(data).errors["fitted"] < 1e-3


@pytest.mark.parametrize("columns", [(), (4, 5), (None, "Moment (emu)")])
def test_ppms_columns_keep_their_numbers(read, columns):
    data = read(PPMS, *columns)
    assert data.names == ("Magnetic Field (Oe)", "Moment (emu)")
    assert (len(data.input), data.input[1], data.output[0]) == (61, 9333, 2.235591e-06)


def test_a_row_on_which_an_instrument_took_no_reading_is_named(read):
    data = read(PPMS.replace("9333,2.235591E-06", "9333,", 1))
    assert (data.recorded.sum(), data.input[1]) == (60, 9333)
    assert "no output: 1, the first on line 7" in data.origin.columns


def test_lake_shores_reversal_curves(read):
    with pytest.raises(InputError, match=r":10: .*--encoding"):
        read(LAKE_SHORE, saved_as="latin-1")
    data = read(LAKE_SHORE, saved_as="latin-1", encoding="latin-1")
    assert data.names == ("Field (µ0H) [T]", "Moment (m) [A·m²]")
    assert np.bincount(data.part[data.recorded]).tolist() == [*range(2, 14)]
    assert data.input[~data.recorded].tolist() == [1.5] * 12
    model = preisach.fit(data, 13)
    assert (model.loops, model.errors["fitted"] < 1e-3) == ("lag", True)
    with pytest.raises(InputError, match="the input of reversal curves is column 4"):
        read(LAKE_SHORE, 5, 4)
