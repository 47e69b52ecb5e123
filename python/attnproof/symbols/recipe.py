"""How a model is trained: on what, for how long, and with which optimiser."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Recipe:
    task: str
    steps: int
    batch: int = 64
    rate: float = 0.005
    weight_decay: float = 0.05
    #: `muon`, or the paper's `adamw`.
    optimiser: str = "muon"
    #: `paper` is the paper's task. `simple` has formulas from our own generator, and assignments to
    #: every symbol, which a small model learns much sooner.
    data: str = "simple"
    shortest: int = 3
    longest: int = 20
    #: Over this many steps the longest formula grows to `longest`.
    curriculum_steps: int = 0
    alphabet: int = 5
    #: Symbols are named a, b, c... by first occurrence in the `source` or the `answer`, or freely.
    naming: str = "free"
    #: The share of the batches that are new. The rest repeat them.
    fresh: float = 1.0
    #: The log-odds that the model should want before it ends an answer.
    caution: float = 0.0
    #: The weight of the loss in `hints.py`, for the propositional task.
    hint_weight: float = 0.0
    #: The steps of further legs. Each starts from the weights alone, with a new optimiser.
    more_legs: Sequence[int] = ()
    #: For a plain model: this many more steps after its conversion.
    tuning_steps: int = 0
    validation_size: int = 200

    def __post_init__(self) -> None:
        object.__setattr__(self, "more_legs", tuple(self.more_legs))
