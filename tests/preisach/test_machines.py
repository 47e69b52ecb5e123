import dataclasses
import json
import random
import subprocess
import sys
from collections import defaultdict
from fractions import Fraction

import pytest
import typer
from typer.testing import CliRunner

from attnproof.errors import InputError
from attnproof.preisach import machines
from attnproof.preisach.commands.simulate import simulate
from attnproof.preisach.machines import simulation
from attnproof.preisach.machines.layer import Relays
from support import ROOT

BEAVER = ROOT / "examples" / "busy-beaver-4.tm"
INCREMENT = ROOT / "examples" / "binary-increment.tm"


def interpret(rules, word, limit):
    """A plain Turing machine that starts in q0, with the blank `_`."""
    tape, state, head, steps = defaultdict(lambda: "_", enumerate(word)), "q0", 0, 0
    while (state, tape[head]) in rules and steps < limit:
        tape[head], move, state = rules[state, tape[head]]
        head += {"L": -1, "S": 0, "R": 1}[move]
        steps += 1
    used = [head, *(i for i, symbol in tape.items() if symbol != "_")]
    cells = tuple(tape[i] for i in range(min(used), max(used) + 1))
    return (state, tape[head]) not in rules, steps, state, cells, head - min(used)


def run_text(text, *arguments):
    return machines.run(machines.build_layer(machines.parse(text)), *arguments)


def command(*arguments):
    app = typer.Typer()
    app.command()(simulate)
    return CliRunner().invoke(app, [str(argument) for argument in arguments])


@pytest.mark.parametrize("seed", range(30))
def test_the_layer_agrees_with_a_plain_interpreter(seed):
    draw = random.Random(seed)
    states, symbols = [f"q{i}" for i in range(draw.randint(1, 3))], "_a#"[: draw.randint(1, 3)]
    rules = {
        (state, symbol): (draw.choice(symbols), draw.choice("LLRRS"), draw.choice(states))
        for state in states
        for symbol in symbols
        if state == "q0" or draw.random() < 0.8
    }
    word = draw.choices(symbols, k=draw.randint(0, 6))
    text = "\n".join(" ".join([*case, *rule]) for case, rule in rules.items())
    run = run_text(text, word, 25)
    assert (run.halted, run.steps, run.state, run.tape, run.head) == interpret(rules, word, 25)


def test_the_lazy_levels_are_the_relays_one_by_one():
    head = machines.build_layer(machines.parse("1RA1RA")).heads[0]
    every = [
        (alpha * head.ratio**depth, beta * head.ratio**depth, weight)
        for depth in range(8)
        for alpha, beta, weight in head.relays
    ]
    draw, lazy, on = random.Random(0), Relays(head), [False] * len(every)
    for _ in range(400):
        x = Fraction(draw.randint(-12, 12), 2) * head.ratio ** draw.randint(0, 5)
        lazy.feed(x)
        on = [x >= a or (was and x > b) for was, (a, b, _) in zip(on, every, strict=True)]
        stored = [state for level in lazy.levels for state in level]
        assert stored == on[: len(stored)]
        assert lazy.value == sum(w for state, (_, _, w) in zip(on, every, strict=True) if state)


def test_the_weights_alone_decide_the_run():
    right, left = (machines.build_layer(machines.parse(text)) for text in ("1RB---", "1LB---"))
    assert machines.run(right).tape == ("1", "0")
    assert machines.run(dataclasses.replace(right, mlp=left.mlp)).tape == ("0", "1")


def test_the_busy_beaver_halts_after_107_steps_with_13_ones():
    assert json.loads(command(BEAVER, "--json").stdout) == {
        "halted": True,
        "steps": 107,
        "state": "Z",
        "tape": list("10111111111111"),
        "head": 1,
        "ones": 13,
        "tokens": 216,
    }


def test_an_undefined_rule_halts_and_is_no_step():
    run = run_text("1RB1LB_1LA---")
    assert (run.halted, run.steps, run.state, run.ones) == (True, 5, "B", 4)


@pytest.mark.parametrize(("word", "tape"), [("1011", "1[1]00"), ("1 1", "[1]00"), ("", "[1]")])
def test_binary_increment(word, tape):
    assert f"relays: {tape}\n" in command(INCREMENT, "--input", word).stdout


def test_the_step_limit_is_exact_and_gives_status_2():
    assert command(INCREMENT, "--input", "11", "--max-steps", 6).exit_code == 0
    result = command(INCREMENT, "--input", "11", "--max-steps", 5, "--json")
    assert json.loads(result.stdout)["halted"] is False
    assert "did not halt within 5 steps. Raise --max-steps" in str(result.exception)
    assert result.exception.exit_status == 2


def test_a_runaway_stops_at_the_tape_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(simulation, "MAX_DEPTH", 20)
    (tmp_path / "runaway.tm").write_text("1RA1RA")
    error = command(tmp_path / "runaway.tm").exception
    assert "within 21 steps. It has passed the limit of 20 cells" in str(error)


def test_a_table_as_people_write_it(tmp_path):
    text = (
        "; marks the end\r\nSTART : go // a comment\r\nBlank:empty\r\n"
        "State Read Write Move Next\r\nend\t#\t#\tleft\tfertig ; back\r\n\r\n"
        "  go één één > go\r\ngo empty # - end # stay\r\n"
    )
    (tmp_path / "table.tm").write_text(text, encoding="utf-16", newline="")
    run = machines.run(machines.build_layer(machines.read(tmp_path / "table.tm")), "één één")
    assert (run.state, run.tape, run.head) == ("fertig", ("één", "één", "#"), 1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# nothing", r"bad\.tm: no rules"),
        ("a 0 1 R a\n\na 0 1 L b", r"bad\.tm:3: a second rule for state 'a' reading '0'.*line 1"),
        ("a 0 1 R", r":1: expected the five fields"),
        ("a 0 1 R b c", r":1: expected the five fields"),
        ("a,0,1,R,b", r":1: expected the five fields.*'a,0,1,R,b'"),
        ("a 0 b 1 R", r":1: the fourth field is the move.*'1'"),
        ("a * 1 R b", r":1: `\*` is no wildcard"),
        ("start: sek\nseek 0 1 R b", r":1: unknown state 'sek'. Did you mean 'seek'"),
        ("blank: 0\nblank: 1\na 0 1 R b", r":2: `blank:` already stands on line 1"),
        ("blank:\na 0 1 R b", r":1: `blank:` takes one name"),
        ("accept: b\na 0 1 R b", r":1: unknown setting 'accept'"),
        ("a 0 1 R a\na B 1 R b", r"say which symbol is the blank"),
        ("1RB1LB_1LA", r":1: state B has 3 characters, but 2 symbols need 6"),
        ("1RB1LB_2LA1RZ", r":1: state B reading 0:.*below 2.*'2LA'"),
        ("1RB1LB\n1LA1RZ", r":2: .*must be alone"),
        ("_".join(["1RA1RA"] * 27), r":1: .*26 states"),
        ("\n".join(f"q{i} 0 1 R q{i}" for i in range(200)), r"200 states.*limit is 5,000,000"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_file_is_refused_with_its_line_and_cause(tmp_path, text, message):
    (tmp_path / "bad.tm").write_text(text)
    with pytest.raises(InputError, match=message):
        machines.read(tmp_path / "bad.tm")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("--input", "102"), "position 3: unknown symbol '2'"),
        (("--input", "1" * 1001), "the limit is 1,000"),
        (("--max-steps", 100_001), "between 0 and 100,000"),
        (("--max-steps", 5001, "--certify", "out.json"), "the limit is 5,000"),
        (("--certify", "machine.tm"), "would overwrite"),
    ],
)
def test_bad_options_are_refused(tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "machine.tm").write_text("1RB1LB_1LA1RZ")
    error = command("machine.tm", *arguments).exception
    assert isinstance(error, InputError)
    assert message in str(error)


def test_simulating_needs_neither_torch_nor_numba():
    code = (
        "import sys, attnproof.preisach.commands.simulate, attnproof.preisach.bridge.machine\n"
        "assert not {'torch', 'numba'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
