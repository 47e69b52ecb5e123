"""The tokens of the three tasks."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from attnproof.symbols.logic.polish import ARITY, SYMBOLS

PAD, END, START = range(3)


@dataclass(frozen=True)
class Vocabulary:
    #: One character for each fixed token after pad, end and start.
    operators: str

    @property
    def fixed_tokens(self) -> int:
        return START + 1 + len(self.operators)

    @property
    def arities(self) -> list[int]:
        return [0] * (START + 1) + [ARITY.get(token, 0) for token in self.operators]

    def encode(self, texts: Sequence[str]) -> Tensor:
        """Each text with the end token, padded to the longest."""
        ids = {token: id_ for id_, token in enumerate(self.operators + SYMBOLS, START + 1)}
        longest = max(map(len, texts))
        rows = [[ids[t] for t in text] + [END] + [PAD] * (longest - len(text)) for text in texts]
        return torch.tensor(rows)

    def decode(self, rows: Tensor) -> list[str]:
        tokens = [""] * (START + 1) + list(self.operators + SYMBOLS)
        return ["".join(tokens[id_] for id_ in row) for row in rows.tolist()]


VOCABULARIES = {
    "copy": Vocabulary(""),
    "prop": Vocabulary("01!&|=^"),
    "ltl": Vocabulary("01!&|;{}UX"),
}
