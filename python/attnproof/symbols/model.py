"""The symbol-invariant transformer."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from attnproof.symbols.architecture import Architecture
from attnproof.symbols.seq2seq import EncoderDecoder
from attnproof.symbols.streams import Streams


class SymbolInvariantTransformer(EncoderDecoder):
    """An encoder-decoder to which ids from `fixed_tokens` up are symbols with no identity.

    It runs one stream for each symbol of the source. There that symbol is the row ACTUAL of the
    table, and every other is PLACEHOLDER. `d_model` is its width, and the other `options` are those
    of `Architecture`, which raises `InputError` for any that do not fit together.
    """

    def __init__(self, fixed_tokens: int, d_model: int = 64, **options: Any) -> None:
        super().__init__(Architecture(fixed_tokens, d_model, **options))
        #: The fixed tokens, then ACTUAL, then PLACEHOLDER.
        self.table = nn.Parameter(torch.randn(fixed_tokens + 2, d_model))

    def unit_table(self) -> Tensor:
        """The embedding rows, (rows, d_model), each of length 1."""
        return normalize(self.table, dim=1)

    def _streams(self, source: Tensor) -> Streams:
        return Streams.of_source(source, self.architecture.fixed_tokens)

    def _table_rows(self, tokens: Tensor, streams: Streams) -> Tensor:
        actual = self.architecture.fixed_tokens
        rows = tokens.where(tokens < actual, actual + 1)[streams.row]
        return rows.masked_fill(streams.own(tokens), actual)

    def _columns(self, streams: Streams) -> Tensor:
        fixed = torch.arange(self.architecture.fixed_tokens, device=streams.symbols.device)
        return torch.cat([fixed.expand(len(streams.symbols), -1), streams.symbols], 1)

    def _output(self, cosines: Tensor, streams: Streams) -> Tensor:
        actual = self.architecture.fixed_tokens
        fixed = streams.total(cosines[..., :actual] * streams.shares().to(cosines)[:, None, None])
        own = cosines.new_zeros(*streams.symbols.shape, cosines.shape[1])
        own = own.index_put((streams.row, streams.slot), cosines[..., actual])
        return torch.cat([fixed, own.mT], 2)
