"""The paper's data, and what the shipped models are trained with."""

import itertools
import statistics
from collections import Counter
from dataclasses import replace
from random import Random
from types import SimpleNamespace

import numpy as np
import pytest
import torch

from attnproof import symbols
from attnproof.experiments.job import Job, execute
from attnproof.symbols import batches, checkpoints, training
from attnproof.symbols.hints import subformula_chances
from attnproof.symbols.logic import datasets, generators, randltl
from attnproof.symbols.logic.polish import ARITY, SYMBOLS, canonical, renamed, symbols_of
from attnproof.symbols.logic.propositional import find_partial_assignment
from attnproof.symbols.positions import REACH, RELATIONS, tree_relations
from attnproof.symbols.recipe import Leg, Recipe
from attnproof.symbols.vocabulary import VOCABULARIES

#: Of 20,000 formulas that Spot 2.16 drew with the paper's weights, 5 symbols and a tree size of 35:
#: the mean and standard deviation of the length, and each token's share in percent.
SPOT = {
    "ltl": (18.31, 10.43, {"0": 3.6, "1": 2.0, "!": 15.1, "&": 12.3, "X": 26.5, "U": 14.2}),
    "prop": (15.39, 8.67, {"0": 0.4, "!": 22.3, "&": 11.7, "|": 11.8, "=": 6.0, "^": 6.1}),
}


@pytest.mark.parametrize("task", SPOT)
def test_the_generator_has_spots_distribution(task):
    random, (mean, deviation, shares) = Random(0), SPOT[task]
    formulas = [randltl.draw(task, 35, "abcde", random) for _ in range(10_000)]
    lengths, tokens = list(map(len, formulas)), Counter("".join(formulas))
    assert statistics.fmean(lengths) == pytest.approx(mean, abs=0.3)
    assert statistics.stdev(lengths) == pytest.approx(deviation, abs=0.3)
    assert {t: 100 * tokens[t] / tokens.total() for t in shares} == pytest.approx(shares, abs=0.3)


@pytest.mark.parametrize("task", SPOT)
def test_training_stays_within_the_papers_limits_and_apart_from_the_grid(task):
    recipe = Recipe(task, 100, 16, data="paper", shortest=1, longest=35, curriculum_steps=50)
    early, late = (
        [example for batch in batches.block(recipe, 0, n) for part in batch for example in part]
        for n in (0, 1)
    )
    assert [max(len(formula) for formula, _ in block) for block in (early, late)] == [12, 35]
    assert set(symbols_of("".join(formula for formula, _ in early + late))) == set("abcde")
    assert all(symbols.judge(task, formula, answer) for formula, answer in late[::8])
    grid = list(datasets.grid(task, "test", 0, 4, range(8, 51, 21)))
    assert not {canonical(formula) for formula, _ in early + late} & set(map(canonical, grid))
    assert {generators.part_of(renamed(f, SYMBOLS, SYMBOLS[::-1])) for f in grid} == {"test"}
    cells = Counter((len(symbols_of(formula)), len(formula)) for formula in grid)
    assert (cells[10, 50], cells[3, 8], max(cells.values())) == (4, 4, 4)


@pytest.mark.parametrize(
    ("formula", "answer"),
    [("|a&bc", "a1"), ("&|ab!c", "c0a1"), ("^ab", "a1b0"), ("|a!a", ""), ("&a!a", None)],
)
def test_a_target_assigns_no_more_than_it_must(formula, answer):
    assert find_partial_assignment(formula) == answer


def paths_of(formula):
    """Each token's path from the root, as the operands taken."""
    paths, waiting = [], [()]
    for token in formula:
        paths.append(waiting.pop())
        waiting += [(*paths[-1], side) for side in reversed(range(ARITY.get(token, 0)))]
    return paths


def relation(start, end):
    shared = len(list(itertools.takewhile(lambda p: p[0] == p[1], zip(start, end, strict=False))))
    up, down = start[shared:], end[shared:]
    return min(len(up), REACH), min(len(down), REACH), (down or up or [0])[0]


def test_relations_are_the_paths_between_tokens():
    random = Random(0)
    for formula in (randltl.draw("ltl", 40, "abc", random) for _ in range(30)):
        arities = torch.tensor([[ARITY.get(token, 0) for token in formula] + [0, 0]])
        found = np.stack(np.unravel_index(tree_relations(arities)[0].numpy(), RELATIONS), 2)
        paths = paths_of(formula)
        assert found[:-2, :-2].tolist() == [[list(relation(a, b)) for b in paths] for a in paths]
        assert (found[-2:, :-2, :2] == REACH).all()


def test_hints_are_the_chances_of_the_subformulas():
    chances, real = subformula_chances(["|a!b"], 5)
    assert real.tolist() == [[True] * 4 + [False]] * 2
    # In the stream of b: the whole formula, and then !b.
    assert chances[1, 0].tolist() == pytest.approx([1 / 2, 1, 1, 1 / 3])
    assert chances[1, 2].tolist() == pytest.approx([0, 1, 2 / 3, 1 / 3])


def small_settings(*more_legs):
    vocabulary = VOCABULARIES["prop"]
    shape = {"fixed_tokens": vocabulary.fixed_tokens, "arities": vocabulary.arities}
    shape |= {"d_model": 8, "heads": 2, "layers": 1, "hidden": 8, "tree_bias": True, "scale": 8}
    recipe = Recipe("prop", 3, 2, data="paper", caution=1, hint_weight=1, validation_size=1)
    recipe = replace(recipe, more_legs=tuple(Leg(steps, 0.002, pool=2) for steps in more_legs))
    return {"architecture": shape, "recipe": recipe.as_settings()}


def train(settings, folder):
    return execute(Job("prop", "attnproof.symbols.training:train", settings, 0), folder)


def test_training_goes_on_from_the_shipped_weights_as_if_it_had_not_stopped(tmp_path, monkeypatch):
    whole, first = train(small_settings(2), tmp_path / "a"), train(small_settings(), tmp_path / "b")

    published = SimpleNamespace(
        settings={"training": {"prop": small_settings()}},
        histories={"prop": [first.values["history"]]},
    )
    legs, fit = [], training._fit
    monkeypatch.setattr(training, "find_record", lambda *_: published)
    monkeypatch.setattr(checkpoints, "load", lambda _: checkpoints.from_bytes(first.checkpoint))
    monkeypatch.setattr(training, "_fit", lambda *given: legs.append(given[2:4]) or fit(*given))
    resumed = train(small_settings(2), tmp_path / "another machine")
    assert legs == [(Leg(2, 0.002, pool=2), 3)]
    assert first.checkpoint != resumed.checkpoint == whole.checkpoint
    assert [point["step"] for point in resumed.values["history"]] == [1, 2, 3, 4, 5]


def test_only_more_legs_of_the_same_recipe_go_on_from_the_shipped_weights():
    wider = small_settings(2) | {"architecture": {"d_model": 16}}
    others = [small_settings(2, 4), small_settings(2), small_settings(3, 4), wider]
    found = [training.continues(settings, small_settings(2)) for settings in others]
    assert found == [True, False, False, False]


def test_a_pool_keeps_longer_answers_of_the_same_task():
    recipe, literals = Recipe("prop", 100, 8, data="paper", shortest=1, longest=35), []
    for pool in (1, 4):
        kept = [e for batch in batches.block(recipe, 0, 0, pool) for part in batch for e in part]
        assert len(set(kept)) == 400
        assert all(len(f) <= 35 and len(symbols_of(f)) <= 5 for f, _ in kept)
        assert {generators.part_of(f) for f, _ in kept} == {"train"}
        literals.append(sum(len(answer) // 2 for _, answer in kept) / len(kept))
    assert literals[1] > literals[0] + 0.7


def test_the_second_process_draws_the_same_batches():
    recipe, seconds = Recipe("prop", 100, 2, data="paper"), []
    with batches.batches(recipe, 0, 100, seconds.append) as batch_at:
        found = [batch_at(step) for step in (0, 49, 50)]
    assert found == [batches.block(recipe, 0, step // 50)[step % 50] for step in (0, 49, 50)]
    assert sum(seconds) > 0
