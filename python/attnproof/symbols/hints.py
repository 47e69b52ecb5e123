"""An extra loss that tells a propositional model, in training only, what each subformula is worth.

An answer is a few tokens, which says little about why it is right. So a linear probe must also read
probabilities off the encoder, all from the formula's truth table. The probe is thrown away after
training, and no answer ever uses it.
"""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from attnproof.symbols.logic import propositional
from attnproof.symbols.logic.polish import symbols_of

#: Truth tables, each over at most five symbols.
Tables = NDArray[np.uint32]


class Hints(nn.Module):
    def __init__(self, d_model: int) -> None:
        super().__init__()
        self.probe = nn.Linear(d_model, 4)

    def forward(self, encoded: Tensor, formulas: Sequence[str]) -> Tensor:
        """The probe's loss on the encoder's output, (streams, length, d_model)."""
        chances, real = map(torch.from_numpy, subformula_chances(formulas, encoded.shape[1]))
        return binary_cross_entropy_with_logits(
            self.probe(encoded)[real], chances[real].to(encoded)
        )


def subformula_chances(
    formulas: Sequence[str], length: int
) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
    """(streams, length, 4), and where it is no padding. For each symbol and subformula: the chance
    of the subformula if the symbol is true, and if it is false; and the chances of the subformula
    and of the symbol if the whole formula is true."""
    rows, true, false, lengths = [], [], [], []
    for formula in formulas:
        tables, count = propositional.subformula_tables(formula), len(symbols_of(formula))
        for column in propositional.columns(count):
            rows.append(tables + [0] * (length - len(tables)))
            true.append([column])
            false.append([propositional.all_rows(count) ^ column])
            lengths.append([len(formula)])
    parts, symbol, negation = (np.array(x, np.uint32) for x in (rows, true, false))
    whole = parts[:, :1]
    pairs = [(parts, symbol), (parts, negation), (parts, whole), (symbol, whole)]
    chances = np.broadcast_arrays(*(_chance(event, given) for event, given in pairs))
    return np.stack(chances, 2), np.arange(length) < np.array(lengths)


def _chance(event: Tables, given: Tables) -> NDArray[np.float32]:
    both: NDArray[np.float32] = np.bitwise_count(event & given).astype(np.float32)
    both /= np.bitwise_count(given)
    return both
