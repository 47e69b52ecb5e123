import csv
import itertools
from pathlib import Path
from random import Random

import pytest
from pysat.formula import And, Atom, Equals, Neg, Or, XOr
from pysat.solvers import Solver

from attnproof import symbols
from attnproof.errors import InputError
from attnproof.symbols.logic import generators, tableau
from attnproof.symbols.logic.polish import ARITY, SYMBOLS, canonical, renamed, symbols_of

TASKS = ["prop", "ltl"]


@pytest.mark.parametrize("task", TASKS)
def test_the_judge_agrees_with_spot(task):
    with (Path(__file__).parent / f"{task}.tsv").open() as file:
        rows = list(csv.reader(file, delimiter="\t"))[1:]
    assert len(rows) > 900
    assert [row for row in rows if symbols.judge(task, row[0], row[1]) != (row[2] == "1")] == []


@pytest.mark.parametrize(
    ("formula", "trace", "right"),
    [
        ("&UabUa!b", "&a!b;b;{1}", True),
        ("&UabUa!b", "&a!b;{1}", False),
        # True on every lasso with one value for a, but a may differ on each pass.
        ("=aXa", "{1}", False),
        ("!U1!U1a", "{1;a}", True),
        ("U1!U1!a", "{1;a}", False),
        *(("a", trace, False) for trace in ("0;{1}", "&a!a;{1}", "{0}", "a;{&b!b}")),
        *(("1", trace, False) for trace in ("", "a", "{}", "a{1}", ";{1}", "{1};", "{Xa}", "{&a}")),
    ],
)
def test_traces(formula, trace, right):
    assert symbols.judge("ltl", formula, trace) is right


def test_assignments():
    verdicts = {"a1": True, "a0a1": True, "a1a0": False, "": False, "a": False, "a2": False}
    verdicts |= {"a1c1": False, "1a": False, "a 1 b 0": True}
    assert {answer: symbols.judge("prop", "|ab", answer) for answer in verdicts} == verdicts
    assert symbols.judge("prop", "|a!a", "")
    assert not symbols.judge("prop", "|" * 21 + SYMBOLS[:22], "")


def as_pysat(formula):
    stack, gates = [], {"!": Neg, "&": And, "|": Or, "=": Equals, "^": XOr}
    for token in reversed(formula):
        operands = [stack.pop() for _ in range(ARITY.get(token, 0))]
        stack.append(gates[token](*operands) if operands else Atom(token))
    return stack[0]


def test_the_propositional_solver_agrees_with_a_sat_solver():
    random, verdicts = Random(0), []
    for _ in range(300):
        formula = generators.random_text("prop", 25, "abc", random).translate({48: "a", 49: "b"})
        with Solver(bootstrap_with=as_pysat(f"&z{formula}")) as solver:
            verdicts.append(solver.solve())
        assert (symbols.exact_answer("prop", formula) is not None) == verdicts[-1], formula
    assert 10 < sum(verdicts) < 290


def holds_on_lasso(formula, word, loop):
    """The semantics of LTL on one word, by iterating each until to its fixed point."""
    later, stack = [*range(1, len(word)), loop], []
    for token in reversed(formula):
        a, b = ([stack.pop() for _ in range(ARITY.get(token, 0))] + [None] * 2)[:2]
        for _ in word if token == "U" else ():
            b = [b[t] or (a[t] and b[later[t]]) for t in range(len(word))]
        rules = {
            "!": lambda t, a=a: not a[t],
            "X": lambda t, a=a: a[later[t]],
            "&": lambda t, a=a, b=b: a[t] and b[t],
            "|": lambda t, a=a, b=b: a[t] or b[t],
            "U": lambda t, b=b: b[t],
        }
        rule = rules.get(token, lambda t, token=token: token in f"1{word[t]}")
        stack.append([rule(t) for t in range(len(word))])
    return stack[0][0]


def test_the_ltl_solver_agrees_with_trying_short_words():
    random, unsatisfiable = Random(0), 0
    words = [w for n in (1, 2, 3) for w in itertools.product(["", "a", "b", "ab"], repeat=n)]
    for _ in range(200):
        formula = "!U1" + generators.random_text("ltl", 9, "ab", random)
        trace = symbols.exact_answer("ltl", formula)
        if trace is None:
            unsatisfiable += 1
            assert not any(holds_on_lasso(formula, w, k) for w in words for k in range(len(w)))
        else:
            steps = trace.replace("!a", "").replace("!b", "").split(";")
            assert holds_on_lasso(formula, steps, trace.split("{")[0].count(";")), (formula, trace)
    assert 5 < unsatisfiable < 180


@pytest.mark.parametrize("task", TASKS)
def test_targets_are_right_and_follow_a_renaming(task):
    for formula, answer in itertools.islice(
        generators.examples(task, "train", Random(0), range(3, 30)), 300
    ):
        assert symbols.judge(task, formula, answer)
        backwards = renamed(formula, SYMBOLS, SYMBOLS[::-1])
        assert symbols.exact_answer(task, backwards) == renamed(answer, SYMBOLS, SYMBOLS[::-1])


@pytest.mark.parametrize("task", [*TASKS, "copy"])
def test_no_test_formula_is_a_renamed_training_formula(task):
    train, test = (
        {canonical(text) for text, _ in itertools.islice(found, 300)}
        for part in ("train", "test")
        for found in [generators.examples(task, part, Random(0), range(5, 7))]
    )
    assert test
    assert not train & test


def test_a_cell_has_exactly_its_length_and_symbols():
    found = generators.examples("ltl", "test", Random(0), range(19, 20), 10, range(9, 10))
    assert {(len(f), len(symbols_of(f))) for f, _ in generators.distinct(found, 20)} == {(19, 9)}


def test_a_tableau_that_explodes_is_refused(monkeypatch):
    monkeypatch.setattr(tableau, "MAX_WORK", 100_000)
    with pytest.raises(InputError, match="too hard"):
        symbols.judge("ltl", "^" * 19 + SYMBOLS[:20], "{1}")
