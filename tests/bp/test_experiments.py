from fractions import Fraction

import pytest
import torch

from attnproof.bp.experiments import loopy, posteriors, turing
from attnproof.bp.experiments.machines import BLANK, HALT, MACHINES
from support import by_enumeration

ARITHMETIC = {
    "increment": lambda n, modulus: n + 1,
    "decrement": lambda n, modulus: (n - 1) % modulus,
    "complement": lambda n, modulus: modulus - 1 - n,
    "left-shift": lambda n, modulus: 2 * n % modulus,
    "right-shift": lambda n, modulus: n // 2,
}


@pytest.mark.parametrize("name", MACHINES)
def test_each_machine_halts_with_the_right_number(name):
    for n in range(256):
        *_, last = MACHINES[name].run(n)
        written = int("".join(str(symbol) for symbol in last.tape if symbol != BLANK), 2)
        assert written == ARITHMETIC[name](n, 2 ** max(4, n.bit_length()))


@pytest.mark.parametrize("name", MACHINES)
def test_no_test_input_is_trained_on_and_halting_steps_are_tested(name):
    machine = MACHINES[name]
    parts = turing.split(machine, seed=0)
    assert not set(parts.test) & {*parts.training, *parts.validation}
    assert {(now.state, now.tape[now.head]) for now in parts.training} == set(machine.rules)
    assert any(machine.step(now).state == HALT for now in parts.test)


def test_the_learners_have_the_papers_sizes():
    sizes = [sum(p.numel() for p in posteriors.build(v).parameters()) for v in posteriors.VARIANTS]
    assert sizes == [26_785, 4_801] * 2


def test_the_training_targets_are_the_true_marginals():
    tokens, marginals = posteriors.sample("chain-mlp", 1, torch.Generator().manual_seed(0))
    tables = {(0, 1): tokens[0, 1, 1:5].tolist(), (1, 2): tokens[0, 3, 1:5].tolist()}
    expected = by_enumeration(loopy.binary_network(tables), {})[0]
    assert marginals[0].tolist() == pytest.approx([Fraction(p["1"]) for p in expected.values()])
    assert not tokens[0, ::2, 1:5].any()
