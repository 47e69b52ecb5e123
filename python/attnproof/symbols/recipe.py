"""How a model is trained: on what, for how long, and with which optimiser."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any


@dataclass(frozen=True)
class Leg:
    """A stretch of training. It starts from the weights alone, with a new optimiser."""

    steps: int
    rate: float
    #: For the paper's data: this many examples are drawn for each that is kept, and those with long
    #: answers are kept more often. A trained model's errors are nearly all among them.
    pool: int = 1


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
    more_legs: tuple[Leg, ...] = ()
    #: For a plain model: this many more steps after its conversion.
    tuning_steps: int = 0
    validation_size: int = 200

    @classmethod
    def from_settings(cls, settings: Mapping[str, Any]) -> "Recipe":
        legs = tuple(Leg(**leg) for leg in settings.get("more_legs", ()))
        return cls(**{**settings, "more_legs": legs})

    def as_settings(self) -> dict[str, Any]:
        return asdict(self) | {"more_legs": [asdict(leg) for leg in self.more_legs]}

    @property
    def legs(self) -> list[Leg]:
        return [Leg(self.steps, self.rate), *self.more_legs]
