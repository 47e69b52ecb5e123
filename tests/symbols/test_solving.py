import json
from random import Random

import pytest
from typer.testing import CliRunner

from attnproof import symbols
from attnproof.cli import app
from attnproof.errors import InputError
from attnproof.symbols.logic import generators, tableau
from attnproof.symbols.logic.polish import SYMBOLS, for_model, renamed
from attnproof.symbols.solving import Solver, shipped_solver


def run(*arguments):
    return CliRunner().invoke(app, ["symbols", *arguments], catch_exceptions=False)


@pytest.mark.parametrize("task", ["prop", "ltl"])
def test_the_shipped_models_solve_unseen_formulas_under_any_names(task):
    found = generators.examples(task, "test", Random(7), range(11, 21), 10, range(2, 11))
    formulas = [formula for formula, _ in generators.distinct(found, 150)]
    assert shipped_solver(task).accuracy([for_model(task, f) for f in formulas]) > 90
    for formula in formulas[:10]:
        answer = symbols.guess(task, renamed(formula, SYMBOLS, SYMBOLS[::-1]))
        assert answer == renamed(symbols.guess(task, formula), SYMBOLS, SYMBOLS[::-1])


@pytest.mark.parametrize("formula", ["|a!b", "=aXb", "^!aUbc", "!!!|!!ab"])
def test_the_ltl_model_is_given_the_same_formula_in_the_operators_that_it_knows(formula):
    given = for_model("ltl", formula)
    assert (set(given) & set("|=^"), "!!" in given) == (set(), False)
    assert symbols.exact_answer("ltl", f"^{formula}{given}") is None


def test_solve_answers_with_the_users_names():
    result = run("solve", "prop", "rain & !sun", "--json")
    assert (result.exit_code, json.loads(result.stdout)["answer"]) == (0, "rain=1, sun=0")


def test_solve_says_that_there_is_no_answer():
    result = run("solve", "ltl", "req & G !req")
    assert (result.exit_code, "unsatisfiable" in result.stdout) == (1, True)
    assert symbols.solve("prop", "&a!a") is None


@pytest.mark.parametrize(
    ("beam", "answer", "source"),
    [(["a0", "a1b0", "a1"], "rain=1, sun=0", "model"), (["a0", "b1"], "rain=1", "exact solver")],
)
def test_a_wrong_guess_is_never_passed_off(monkeypatch, beam, answer, source):
    monkeypatch.setattr(Solver, "candidates", lambda *_: [beam])
    found = json.loads(run("solve", "prop", "rain & (sun | rain)", "--json").stdout)
    assert (found["answer"][: len(answer)], found["solved_by"]) == (answer, source)
    assert f"from:    the {source}" in run("solve", "prop", "rain & (sun | rain)").stdout
    assert symbols.guess("prop", "&a|ba") == "a0"


@pytest.mark.parametrize(
    ("task", "formula"),
    [("prop", "^" * 19 + SYMBOLS[:20]), ("prop", "=" * 19 + SYMBOLS[:20]), ("ltl", "X" * 60 + "a")],
)
def test_solve_is_right_far_beyond_what_the_model_can_do(task, formula):
    assert symbols.judge(task, formula, symbols.solve(task, formula))


def test_judge_exits_with_its_verdict():
    traces = ["req & !busy; {grant}", "req; {grant}"]
    assert [run("judge", "ltl", "(req & !busy) U grant", t).exit_code for t in traces] == [0, 1]


def test_a_formula_past_the_models_limit_is_left_to_the_exact_solver():
    assert symbols.solve("prop", "!" * 101 + "a") == "a0"
    with pytest.raises(InputError, match="limit of 100 tokens"):
        symbols.guess("prop", "!" * 101 + "a")


def test_an_answer_that_the_judge_cannot_decide_is_not_taken_for_right(monkeypatch):
    solver = shipped_solver("ltl")
    assert solver.is_right("Uab", "b;{1}")
    monkeypatch.setattr(tableau, "MAX_WORK", 1)
    assert not solver.is_right("Uab", "b;{1}")
