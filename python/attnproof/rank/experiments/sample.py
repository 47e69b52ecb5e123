"""What a measurement works on: a model, classes to fit probes on, and classes to test on."""

from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from attnproof import interpret
from attnproof.experiments.experiment import Subject
from attnproof.rank import checkpoints, table
from attnproof.rank.frobenius import TRACES
from attnproof.rank.model import RankTransformer
from attnproof.rank.primes import Integers, primes_up_to
from attnproof.rank.training import examples, training_rows

Floats = NDArray[np.float64]

PRIMES = np.array(primes_up_to(TRACES))
COMPOSITES = np.setdiff1d(np.arange(2, TRACES + 1), PRIMES)


def some(rows: Integers, count: int | None) -> Integers:
    """A fixed random choice of the rows, or all."""
    return np.random.RandomState(2).permutation(rows)[:count]


def percent(hits: NDArray[np.bool_] | Tensor) -> float:
    return 100 * float(np.mean(np.asarray(hits)))


def model_of(subject: Subject) -> RankTransformer:
    return checkpoints.from_bytes(subject.checkpoint or b"")


def untrained(like: RankTransformer, seed: int) -> RankTransformer:
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        return RankTransformer(like.architecture).eval()


@dataclass(frozen=True)
class Sample:
    """Rows of the split by class: first from its training part, then from its test part."""

    rows: Integers
    held_out: NDArray[np.bool_]
    inputs: Tensor
    ranks: Integers

    @classmethod
    def of(cls, subject: Subject, fitting: bool = True) -> "Sample":
        count = subject.settings["classes"]
        fit, test = training_rows("class")[: count * fitting], some(table.split()[1], count)
        return cls._of_rows(fit, test)

    @classmethod
    def drawn(cls, subject: Subject) -> "Sample":
        """Another choice of rows for each seed."""
        count, generator = subject.settings["classes"], np.random.default_rng(subject.seed)
        parts = training_rows("class"), table.split()[1]
        return cls._of_rows(*(generator.permutation(rows)[:count] for rows in parts))

    @classmethod
    def _of_rows(cls, fit: Integers, test: Integers) -> "Sample":
        rows = np.append(fit, test)
        inputs, ranks = examples(rows)
        return cls(rows, np.arange(len(rows)) >= len(fit), inputs, ranks.numpy())

    @property
    def test_inputs(self) -> Tensor:
        return self.inputs[torch.from_numpy(self.held_out)]

    def at_cls(self, model: RankTransformer) -> tuple[Floats, Floats]:
        """The last layer's neurons, and the vector that the readout reads."""
        taps = [f"layers.{len(model.layers) - 1}.neurons", "cls"]
        seen = [interpret.capture(model, [batch], taps)[1] for batch in self.inputs.split(128)]
        neurons, final = (torch.cat([part[tap] for part in seen]).double().numpy() for tap in taps)
        return neurons[:, 0], final
