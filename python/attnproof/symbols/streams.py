"""One stream for each symbol of a source. The streams of a batch lie side by side, unpadded."""

from dataclasses import dataclass

import torch
from torch import Tensor

NO_SYMBOL = -1


@dataclass(frozen=True)
class Streams:
    #: (batch, slots): the symbol of each stream, and `NO_SYMBOL` in unused slots.
    symbols: Tensor
    #: For each stream, its row and slot there. A row with no symbol has one stream all the same.
    row: Tensor
    slot: Tensor

    @classmethod
    def named(cls, symbols: Tensor) -> "Streams":
        used = symbols != NO_SYMBOL
        used[:, 0] |= ~used.any(1)
        return cls(symbols, *used.nonzero(as_tuple=True))

    @classmethod
    def of_source(cls, source: Tensor, fixed_tokens: int) -> "Streams":
        """In order of first occurrence, so that even the rounding ignores the names."""
        repeated = (source.unsqueeze(2) == source.unsqueeze(1)).tril(-1).any(2)
        first = (source >= fixed_tokens) & ~repeated
        slots = max(1, int(first.sum(1).max())) if len(source) else 1
        order = (~first).int().argsort(dim=1, stable=True)[:, :slots]
        return cls.named(source.where(first, NO_SYMBOL).gather(1, order))

    def own(self, tokens: Tensor) -> Tensor:
        """(streams, length): where each stream meets its own symbol."""
        return tokens[self.row] == self.symbols[self.row, self.slot].unsqueeze(1)

    def total(self, x: Tensor) -> Tensor:
        return x.new_zeros(len(self.symbols), *x.shape[1:]).index_add(0, self.row, x)

    def shares(self) -> Tensor:
        return 1 / self.row.bincount(minlength=len(self.symbols)).double()[self.row]

    def fusion_weights(self, tokens: Tensor) -> Tensor:
        """(streams, length, 1): a symbol's position is its own stream's, and others are shared."""
        own = self.own(tokens)
        owned = self.total(own.int())[self.row] > 0
        return torch.where(owned, own, self.shares().unsqueeze(1)).unsqueeze(2)

    def selected(self, rows: Tensor) -> tuple["Streams", Tensor]:
        """The streams of these rows, which may repeat, and where each one was."""
        places = torch.zeros_like(self.symbols)
        places[self.row, self.slot] = torch.arange(len(self.row), device=rows.device)
        chosen = Streams.named(self.symbols[rows])
        return chosen, places[rows[chosen.row], chosen.slot]
