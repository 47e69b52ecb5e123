import json
from random import Random

import pytest
from typer.testing import CliRunner

from attnproof import symbols
from attnproof.cli import app
from attnproof.errors import InputError
from attnproof.symbols.logic import generators
from attnproof.symbols.logic.polish import SYMBOLS, renamed
from attnproof.symbols.solving import shipped_solver


def run(*arguments):
    return CliRunner().invoke(app, ["symbols", *arguments], catch_exceptions=False)


@pytest.mark.parametrize("task", ["prop", "ltl"])
def test_the_shipped_models_solve_unseen_formulas_under_any_names(task):
    found = generators.examples(task, "test", Random(7), range(11, 21), 10, range(2, 11))
    formulas = [formula for formula, _ in generators.distinct(found, 150)]
    assert shipped_solver(task).accuracy(formulas) > 90
    for formula in formulas[:10]:
        answer = symbols.solve(task, renamed(formula, SYMBOLS, SYMBOLS[::-1]))
        assert answer == renamed(symbols.solve(task, formula), SYMBOLS, SYMBOLS[::-1])


def test_solve_answers_with_the_users_names():
    result = run("solve", "prop", "rain & !sun", "--json")
    assert (result.exit_code, json.loads(result.stdout)["answer"]) == (0, "rain=1, sun=0")


def test_a_wrong_answer_is_never_passed_off(monkeypatch):
    result = run("solve", "ltl", "req & G !req")
    assert (result.exit_code, "WRONG" in result.stdout) == (1, True)
    assert "unsatisfiable" in result.stdout
    monkeypatch.setattr(symbols, "solve", lambda *_: "a0", raising=False)
    result = run("solve", "prop", "rain")
    assert result.exit_code == 1
    assert "WRONG" in result.stdout
    assert "The exact solver, not the model, finds: rain=1" in result.stdout


def test_judge_exits_with_its_verdict():
    traces = ["req & !busy; {grant}", "req; {grant}"]
    assert [run("judge", "ltl", "(req & !busy) U grant", t).exit_code for t in traces] == [0, 1]


def test_a_formula_past_the_models_limit_is_refused():
    with pytest.raises(InputError, match="limit of 100 tokens"):
        symbols.solve("prop", "!" * 100 + "a")
