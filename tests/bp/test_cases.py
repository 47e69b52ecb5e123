import csv
import io
import itertools
from fractions import Fraction

import pytest

from attnproof import bp
from attnproof.bp.cases import answer_cases
from attnproof.errors import InputError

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
        CLEAN.replace("b,,", "b,NA,").replace("c,,", "c"),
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
