"""Rows of zeros, which a table of counts has for parents' states that were never seen."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from attnproof.bp.formats.tables import describe_row
from attnproof.bp.model import compile
from attnproof.bp.network import Network
from attnproof.bp.plan import TooLarge
from attnproof.errors import InputError

_AT_ONCE = 256


class EmptyRow(NamedTuple):
    child: str
    parent_states: dict[str, str]
    place: Callable[[str], InputError]

    def error(self, cause: str) -> InputError:
        row = describe_row(self.child, list(self.parent_states.values()))
        return self.place(f"{row} sums to 0{cause}. Give it probabilities.")


def require_unreachable(network: Network, rows: Sequence[EmptyRow]) -> None:
    """Refuses a row of zeros unless its parents' states have probability zero.

    In `network`, each such row has been replaced by a uniform one. That changes no answer only if
    the row can never be reached.
    """
    try:
        model = compile(network)
    except TooLarge:
        raise rows[0].error(", and the network is too large to tell if that matters") from None
    for start in range(0, len(rows), _AT_ONCE):
        batch = rows[start : start + _AT_ONCE]
        _, logs = model.infer_batch([network.encode(row.parent_states) for row in batch])
        for row, log in zip(batch, logs, strict=True):
            if log > float("-inf"):
                raise row.error(", and these states of its parents can occur")
