"""A curve's analytic rank, with the transformer's guess beside it."""

from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, SupportsIndex

from attnproof.errors import InputError
from attnproof.rank import table
from attnproof.rank.curve import Curve, as_curve
from attnproof.rank.features import mestre_nagao
from attnproof.rank.frobenius import TRACES, equation_traces
from attnproof.rank.lseries import AnalyticRank, analytic_rank
from attnproof.rank.reduction import minimal_model

if TYPE_CHECKING:
    from attnproof.rank.guessing import Guess
    from attnproof.rank.model import RankTransformer


@dataclass(frozen=True)
class Prediction(AnalyticRank):
    #: Over the primes up to 128.
    mestre_nagao: float
    #: Cremona's class and the rank in his table, below conductor 10,000.
    label: str | None
    known_rank: int | None
    #: None for a curve unlike the training set: of rank above 1, or of conductor from 10,000.
    guess: "Guess | None"


def predict(
    model: "RankTransformer", curve: Iterable[SupportsIndex] | str, *, explain: bool = True
) -> Prediction:
    """The analytic rank of `curve`, found numerically, with the guess of `model` beside it.

    The curve is [a1, a2, a3, a4, a6] or [a4, a6], as integers or as text, or a Cremona label. The
    guess is None unless the curve is like those that the model was trained on. With `explain`, it
    names the primes that decide it.

    Raises InputError for what is no model or no elliptic curve, and for a conductor above 10¹².
    """
    from attnproof.rank.model import RankTransformer

    if not isinstance(model, RankTransformer):
        raise InputError(
            f"the first argument must be a model, as from rank.load(), not {type(model).__name__}"
        )
    equation = table.named_curve(curve) if isinstance(curve, str) else as_curve(curve)
    return answer(equation, lambda: model, explain)


def answer(curve: Curve, model: Callable[[], "RankTransformer"], explain: bool) -> Prediction:
    """`model` is called only if there is a guess to make, since torch takes seconds to load."""
    found = analytic_rank(curve)
    a = equation_traces(minimal_model(curve, TRACES), TRACES)
    label = known_rank = guessed = None
    if found.conductor < table.TRAINING_CONDUCTOR:
        row = table.find_class(found.conductor, a)
        label, known_rank = table.classes().labels[row], int(table.classes().rank[row])
        if found.rank <= 1:
            from attnproof.rank.guessing import guess

            guessed = guess(model(), a, explain)
    return Prediction(
        **asdict(found),
        mestre_nagao=float(mestre_nagao(a)),
        label=label,
        known_rank=known_rank,
        guess=guessed,
    )
