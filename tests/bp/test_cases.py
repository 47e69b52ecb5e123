import csv
import io
import itertools
from fractions import Fraction

import pytest

from attnproof import bp
from attnproof.bp.cases import answer_cases
from attnproof.bp.formats import parse
from attnproof.errors import InputError
from support import REPORTED

CLEAN = "id,smoke,xray\na,yes,no\nb,,yes\nc,,\n"


def answer(model, text, **options):
    out = io.StringIO()
    answer_cases(model, io.StringIO(text), out, **options)
    return list(csv.DictReader(io.StringIO(out.getvalue())))


def test_each_row_gets_its_posteriors_in_order(asia):
    rows = answer(asia, CLEAN, keep=["id"])
    assert [(row["id"], row["status"]) for row in rows] == [(name, "ok") for name in "abc"]
    for row, evidence in zip(
        rows, [{"smoke": "yes", "xray": "no"}, {"xray": "yes"}, {}], strict=True
    ):
        expected = asia.infer(evidence)
        assert list(map(float, list(row.values())[2:])) == pytest.approx(
            [expected.log_evidence, *expected.row]
        )


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ", ").replace("yes", '"yes" '),
        "sep=;\n" + CLEAN.replace(",", ";"),
        "Patients, week 3,,\n,,\n\n" + CLEAN,
        CLEAN.replace("\n", ",,\n\n  \n"),
        CLEAN.replace("smoke", " SMOKE").replace("yes", "Yes\u00a0"),
        CLEAN.replace("b,,", "b,NA,").replace("c,,", "c,?,*"),
        CLEAN.replace(",,\n", ",*,*\n").replace(",,", ",*,").replace(",", " "),
        "# smoke, xray\n" + CLEAN,
    ],
)
def test_files_as_spreadsheets_save_them_give_the_same_answers(asia, text):
    assert answer(asia, text, keep=["id"]) == answer(asia, CLEAN, keep=["id"])


def test_faulty_rows_are_marked_and_the_rest_go_on(asia):
    rows = answer(asia, "lung,either\nyes,no\nmaybe,no\nno,no,no\nno,no\n", targets=["tub"])
    assert [row["status"].split(":")[0] for row in rows] == [
        "impossible evidence",
        "unknown state 'maybe' of lung",
        "too many cells",
        "ok",
    ]
    assert [row["tub=no"] for row in rows] == ["", "", "", "1.0"]


def test_declared_states_win_over_missing_values_and_names_stay_text():
    states = ("None", "NA", "True", "1")
    model = bp.compile(bp.Network({"=x": states}, (bp.Factor((0,), (Fraction(1, 4),) * 4),)))
    rows = answer(model, "note,=x\n@cmd,None\n-2.5,NA\n,TRUE\n,1.0\n", keep=["note"])
    assert [row[f"'=x={state}"] for row, state in zip(rows, states, strict=True)] == ["1.0"] * 4
    assert [row["note"] for row in rows[:2]] == ["'@cmd", "-2.5"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CLEAN, "column 1: unknown variable 'id'.*--keep 'id'"),
        ("smok,xray\nyes,no\n", "Did you mean 'smoke'"),
        ("smoke,SMOKE\nyes,no\n", "two columns"),
        ('smoke,xray\n"yes,no\nno,no\n', "quotation left open"),
        ("\n", "empty"),
        ("smoke,xray\n", "no case was answered.*no rows"),
        ("smoke,xray\nmaybe,no\nyes\n", "no case was answered. cases:2: unknown state 'maybe'"),
    ],
)
def test_a_faulty_file_is_refused(asia, text, cause):
    with pytest.raises(InputError, match=cause):
        answer(asia, text)


def test_answers_are_written_before_the_input_ends(asia):
    out = io.StringIO()

    def lines():
        yield "smoke\n"
        yield from itertools.repeat("yes\n", 40_000)
        assert out.tell() > 100_000

    assert answer_cases(asia, lines(), out, targets=["lung"]).ok == 40_000


@pytest.mark.parametrize(
    "text",
    [
        (REPORTED / "cases_row_names.csv").read_text(),
        ",smoke,xray\n1,yes,no\n2,no,\n",
        '"smoke" "xray"\n"1" "yes" "no"\n"2" "no" NA\n',
    ],
)
def test_the_row_names_of_r_and_pandas_are_kept(asia, text):
    rows = answer(asia, text)
    assert [row[""] for row in rows] == ["1", "2"]
    assert [float(row["lung=yes"]) for row in rows] == pytest.approx([0.002358, 0.01], abs=1e-6)


def test_genie_separates_by_spaces(asia):
    text = (REPORTED / "cases_space_separated.txt").read_text()
    assert answer(asia, text) == answer(asia, text.replace(" ", ","))
    assert [row["status"] for row in answer(asia, text)] == ["ok", "ok"]


def test_a_row_that_is_cut_short_is_marked(asia):
    rows = answer(asia, "smoke,xray,dysp\nyes,no,yes\nyes,no")
    assert [row["status"] for row in rows] == ["ok", "too few cells: 2 for 3 columns"]


def test_one_column_keeps_its_empty_cells(asia):
    rows = answer(asia, 'smoke\n\nyes\n""\n\nno\n')
    assert [round(float(row["smoke=yes"]), 9) for row in rows] == [0.5, 1, 0.5, 0.5, 0]


def test_a_row_of_numbers_never_takes_the_place_of_the_header():
    model = bp.compile(parse("MARKOV 3 2 2 2 0", "numbered"))
    for rows in ("0,1\n", "0,1\n1,0\n0,2\n"):
        with pytest.raises(InputError, match="cases:1: column 1: unknown variable 'xray'"):
            answer(model, f"xray,dysp\n{rows}")
    assert [row["2=1"] for row in answer(model, "My cases\n2,0\n0,1\n1,0\n")] == ["0.0", "1.0"]


def test_a_cell_that_could_mean_two_things_is_marked():
    states = ("1", "1000", "2.5", "Na")
    model = bp.compile(bp.Network({"x": states}, (bp.Factor((0,), (Fraction(1, 4),) * 4),)))
    text = 'x\n"2,5"\n"1,000"\nNA\n'
    statuses = [row["status"].split()[0] for row in answer(model, text)]
    assert statuses == ["ok", "ambiguous", "ambiguous"]
    assert answer(model, text, decimal="point")[1]["x=1000"] == "1.0"
    assert answer(model, text, decimal="comma")[1]["x=1"] == "1.0"
