"""Ordinary transformers with a row for each symbol, and their conversion to invariant ones."""

from dataclasses import asdict
from typing import Any, Literal, get_args

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize, pad

from attnproof.errors import InputError, unknown
from attnproof.symbols.architecture import Architecture
from attnproof.symbols.model import SymbolInvariantTransformer
from attnproof.symbols.seq2seq import EncoderDecoder
from attnproof.symbols.streams import NO_SYMBOL, Streams

Embedding = Literal["learned", "shuffled", "random"]

_RANDOM_BITS = 5


class PlainTransformer(EncoderDecoder):
    """An ordinary encoder-decoder: the same body with a single stream.

    Its table has rows for `fixed_tokens` and then for so many `symbols`. By `embedding`, those of
    the symbols are `learned`; or learned and `shuffled` among them on every training pass; or one
    learned part joined to a `random` pattern of signs that is drawn anew on every training pass.
    `d_model` and the other `options` are those of `Architecture`. Raises `InputError` for any that
    do not fit together.
    """

    def __init__(
        self,
        fixed_tokens: int,
        d_model: int = 64,
        *,
        symbols: int = 10,
        embedding: Embedding = "learned",
        **options: Any,
    ) -> None:
        options.setdefault("attention", ("EP", "DP", "CP"))
        super().__init__(Architecture(fixed_tokens, d_model, **options))
        if embedding not in get_args(Embedding):
            raise InputError(unknown("embedding", embedding, get_args(Embedding)))
        if symbols < 2 or (embedding == "random" and symbols > 2**_RANDOM_BITS):
            raise InputError(f"a plain model with {embedding} rows cannot have {symbols} symbols")
        self.symbols, self.embedding = symbols, embedding
        rows, width = (1, d_model - _RANDOM_BITS) if embedding == "random" else (symbols, d_model)
        self.table = nn.Parameter(torch.randn(fixed_tokens + rows, width))

    def unit_table(self) -> Tensor:
        """The embedding rows, (rows, d_model), each of length 1."""
        table, fixed = normalize(self.table, dim=1), self.architecture.fixed_tokens
        if self.embedding == "shuffled" and self.training:
            return torch.cat([table[:fixed], table[fixed + torch.randperm(self.symbols)]])
        if self.embedding != "random":
            return table
        generator = None if self.training else torch.Generator().manual_seed(0)
        codes = torch.randperm(2**_RANDOM_BITS, generator=generator)[: self.symbols]
        signs = (2 * (codes.unsqueeze(1) >> torch.arange(_RANDOM_BITS) & 1) - 1).to(table)
        rows = torch.cat([table[fixed].expand(self.symbols, -1), normalize(signs, dim=1)], 1)
        return torch.cat([pad(table[:fixed], (0, _RANDOM_BITS)), normalize(rows, dim=1)])

    def _streams(self, source: Tensor) -> Streams:
        return Streams.named(torch.full_like(source[:, :1], NO_SYMBOL))

    def _table_rows(self, tokens: Tensor, streams: Streams) -> Tensor:
        if tokens.max() >= self.architecture.fixed_tokens + self.symbols:
            raise InputError(f"this plain model has {self.symbols} symbols; got id {tokens.max()}")
        return tokens

    def _columns(self, streams: Streams) -> Tensor:
        size = self.architecture.fixed_tokens + self.symbols
        return torch.arange(size, device=streams.row.device).expand(len(streams.row), -1)

    def _output(self, cosines: Tensor, streams: Streams) -> Tensor:
        return cosines


def convert(plain: PlainTransformer) -> SymbolInvariantTransformer:
    """An invariant model with the weights of `plain`, to be tuned.

    The first two symbol rows become ACTUAL and PLACEHOLDER, and no aggregated attention is added.
    Raises `InputError` for a model with random embeddings.
    """
    if plain.embedding == "random":
        raise InputError("a model with random embeddings has no symbol rows to convert")
    model = SymbolInvariantTransformer(**asdict(plain.architecture)).to(plain.table)
    model.load_state_dict(plain.state_dict() | {"table": plain.table[: len(model.table)]})
    return model
