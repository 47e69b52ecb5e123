"""The examples of each training step. They depend on the recipe, the seed and the step alone."""

import multiprocessing
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import contextmanager
from functools import lru_cache
from itertools import cycle, islice
from random import Random

from attnproof.experiments.executors import exit_with_parent
from attnproof.symbols.logic import datasets, generators
from attnproof.symbols.logic.generators import Example
from attnproof.symbols.logic.polish import SYMBOLS, renamed, symbols_of
from attnproof.symbols.recipe import Recipe

#: The parts of one step's batch. The examples of a part have about the same length.
Batch = list[list[Example]]

# Batches are cut from this many at once, sorted by length, which spares most padding.
_BLOCK = {"simple": 25, "paper": 50}
_FIRST_LONGEST = 12


def named(recipe: Recipe, example: Example) -> Example:
    source, answer = example
    if recipe.naming == "free":
        return example
    order = symbols_of(source if recipe.naming == "source" else answer + source)
    return renamed(source, order, SYMBOLS), renamed(answer, order, SYMBOLS)


def _simple_block(recipe: Recipe, random: Random) -> list[Batch]:
    lengths = range(recipe.shortest, recipe.longest + 1)
    found = generators.examples(recipe.task, "train", random, lengths, recipe.alphabet)
    block = [named(recipe, e) for e in islice(found, _BLOCK["simple"] * recipe.batch)]
    block.sort(key=lambda example: (len(example[1]) // 4, len(example[0])))
    batches = [[block[k : k + recipe.batch]] for k in range(0, len(block), recipe.batch)]
    return random.sample(batches, len(batches))


def _paper_block(recipe: Recipe, random: Random, first_step: int, pool: int) -> list[Batch]:
    """Each batch has two parts, so that no step sees one length alone."""
    grown = min(1, (first_step + 1) / (recipe.curriculum_steps + 1))
    longest = round(_FIRST_LONGEST + grown * (recipe.longest - _FIRST_LONGEST))
    size, half = _BLOCK["paper"] * recipe.batch, recipe.batch // 2
    # The five shortest lengths have next to no formulas.
    lengths, each = range(recipe.shortest, longest + 1), 1 + pool * size // (longest - 5)
    found = datasets.by_length(recipe.task, "train", random, lengths, each, recipe.alphabet)
    random.shuffle(found)
    if pool > 1:
        # A draw without replacement, weighted by the cube of the answer's length.
        found.sort(key=lambda example: random.expovariate(len(example[1]) ** 3))
    block = [named(recipe, example) for example in islice(cycle(found), size)]
    block.sort(key=lambda example: (len(example[0]) // 3, len(example[1])))
    parts = [block[k : k + half] for k in range(0, size, half)]
    random.shuffle(parts)
    return [parts[k : k + 2] for k in range(0, len(parts), 2)]


# Variants with one recipe and seed see the same blocks, and solving their problems is slow.
@lru_cache(maxsize=128)
def block(recipe: Recipe, seed: int, number: int, pool: int = 1) -> list[Batch]:
    random = Random(f"symbols {recipe.task} {seed} {number}")
    if recipe.data == "simple":
        return _simple_block(recipe, random)
    return _paper_block(recipe, random, number * _BLOCK["paper"], pool)


def _timed_block(recipe: Recipe, seed: int, number: int, pool: int) -> tuple[list[Batch], float]:
    started = time.process_time()
    return block(recipe, seed, number, pool), time.process_time() - started


@contextmanager
def batches(
    recipe: Recipe, seed: int, steps: int, spent: Callable[[float], None], pool: int = 1
) -> Iterator[Callable[[int], Batch]]:
    """A function from a step to its batch. For the paper's data a second process draws the next
    block during training, and `spent` is told the processor seconds that it took."""
    size = _BLOCK[recipe.data]
    blocks = max(1, round(recipe.fresh * steps / size + 0.49))
    # A Dask worker may not start processes.
    if recipe.data == "simple" or blocks == 1 or multiprocessing.current_process().daemon:
        yield lambda step: block(recipe, seed, step // size % blocks, pool)[step % size]
        return
    drawn: dict[int, Future[tuple[list[Batch], float]]] = {}
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), exit_with_parent) as drawer:

        def batch_at(step: int) -> Batch:
            nonlocal drawn
            now, following = step // size % blocks, (step // size + 1) % blocks
            drawn = {
                number: drawn.get(number) or drawer.submit(_timed_block, recipe, seed, number, pool)
                for number in (now, following)
            }
            found, seconds = drawn[now].result()
            spent(seconds / size)
            return found[step % size]

        yield batch_at
