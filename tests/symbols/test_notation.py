import csv
from pathlib import Path

import pytest

from attnproof import symbols
from attnproof.errors import InputError
from attnproof.symbols.logic.notation import read_problem
from attnproof.symbols.logic.polish import renamed


def rows(name):
    with (Path(__file__).parent / name).open(encoding="utf-8") as file:
        return list(csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE))[1:]


@pytest.mark.parametrize(("task", "text", "answer", "expected"), rows("notations.tsv"))
def test_other_tools_notations_get_the_right_verdict(task, text, answer, expected):
    problem = read_problem(task, text)
    assert symbols.judge(task, problem.formula, problem.read_answer(answer)) == (
        expected == "right"
    )


def test_formulas_mean_what_they_mean_to_spot():
    """Each row is a formula as Spot 2.16 prints it, in one of three styles, and its own parse."""
    for printed, polish in rows("printed.tsv"):
        problem = read_problem("ltl", printed)
        assert set(problem.names.letters) <= {"p0", "p1", "p2"}, printed
        letters = "".join(problem.names.letter(name) for name in ("p0", "p1", "p2"))
        differ = "^" + renamed(problem.formula, letters, "abc") + polish
        assert symbols.exact_answer("ltl", differ) is None, printed
        assert read_problem("ltl", f"({problem.as_read})").formula == problem.formula


@pytest.mark.parametrize(
    ("task", "text", "as_read"),
    [
        ("ltl", "GFp0", "G F p0"),
        ("ltl", "Ga -> XFb", "G a -> X F b"),
        ("ltl", "G F1 & X0", "G F1 & X0"),
        ("ltl", '[](req = TRUE -> <>"Fault" != 1)', 'G (req -> F !"Fault")'),
        ("ltl", "V V M & !M", '("V" R "M") & !"M"'),
        ("ltl", "U&a!bc", "(a & !b) U c"),
        ("prop", "a == b && c", "(a <-> b) & c"),
        ("prop", "a <-> b && c", "a <-> (b & c)"),
        ("prop", "a xor b | c xor d & e", "(a xor b) | (c xor (d & e))"),
        ("prop", "Fault != on", '"Fault" xor on'),
    ],
)
def test_the_formula_is_shown_as_it_was_read(task, text, as_read):
    assert read_problem(task, text).as_read == as_read


@pytest.mark.parametrize(
    ("task", "text", "formula"),
    [
        ("ltl", "(req & !busy) U grant", "U&a!bc"),
        ("ltl", "G (req -> F grant)", "!U1&a!U1b"),
        ("ltl", 'GF "Xa" && b U c U "Grant"', "&!U1!U1aUbUcd"),
        ("ltl", "U & a ! b c", "U&a!bc"),
        ("ltl", "Up U down", "Uab"),
        ("ltl", "p W q", "!U!q&!p!q"),
        ("prop", "X or größe AND ¬x_1 <-> true", "=|a&b!c1"),
        ("prop", "b ^ a xor foo", "^^bac"),
    ],
)
def test_notation(task, text, formula):
    assert read_problem(task, text).formula == formula


def test_answers_are_read_and_written_with_the_names():
    problem = read_problem("ltl", "(req & !busy) U grant")
    assert problem.write_answer("&a&!bc;{!|ab}") == "req & !busy & grant; {!(req | busy)}"
    assert problem.read_answer("req & !busy; cycle{grant; true}") == "&a!b;{c;1}"
    problem = read_problem("prop", "rain -> a")
    assert problem.write_answer("a1b0") == "rain=1, a=0"
    assert problem.read_answer("a = True, rain=0") == "b1a0"


@pytest.mark.parametrize(
    ("task", "text", "message"),
    [
        ("ltl", "(req & ) U grant", "position 8: expected a name"),
        ("ltl", "(req & busy U grant", r"position 20: .* '\(' at position 1"),
        ("ltl", "a @ b", "position 3: '@' is no operator"),
        ("ltl", "req -> Fgrant", 'position 8: .* `F grant` .* "Fgrant" in quotes'),
        ("ltl", "G !Fault", '"Fault" in quotes'),
        ("ltl", "GRANT U Go", '"GRANT" in quotes'),
        ("ltl", "ready U Go", '"Go" in quotes'),
        ("ltl", "G (count = 2)", "2 is no truth value"),
        ("prop", "<> a", "no operator of propositional logic"),
        ("ltl", "X" * 300 + "a", "limit of 300 tokens"),
        ("prop", "!" * 300 + "a", "limit of 300 tokens"),
        ("prop", "rain U wet", "position 6: expected an operator of propositional logic"),
        ("prop", "&a", "position 3: the formula ends 1 operand"),
        ("prop", "&abc", "position 4: the formula is already complete"),
        ("prop", "", "position 1"),
        ("prop", "a & " * 10**5 + "a", "limit of 300 tokens"),
        ("prop", "(" * 500 + "a", "nested past"),
        ("prop", "|".join(f"x{k}" for k in range(27)), "26 names"),
        ("sat", "a", "unknown logic"),
    ],
    ids=range(19),
)
def test_a_malformed_formula_is_pointed_at(task, text, message):
    with pytest.raises(InputError, match=message):
        read_problem(task, text)
