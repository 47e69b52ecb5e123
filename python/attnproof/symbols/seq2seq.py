"""What the symbol-invariant model and the plain ones share: the stacks, the loss and the search.

Inside, the logits have one *column* for each token that a row may emit, and `_columns` names them.
"""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from attnproof.errors import InputError
from attnproof.nn import Tap
from attnproof.symbols.architecture import Architecture
from attnproof.symbols.positions import tree_codes, tree_relations
from attnproof.symbols.search import beam_search
from attnproof.symbols.streams import NO_SYMBOL, Streams
from attnproof.symbols.sublayers import Context, stack

MAX_SCALE = 100.0


class EncoderDecoder(nn.Module):
    """Taps, each (streams, length, d_model): `embedded`; `encoded`, the encoder's output; and
    `directions`, the unit vectors that the output compares with the table."""

    #: Saved with the weights, so that a loaded model gives the same probabilities.
    scale: Tensor

    def __init__(self, shape: Architecture) -> None:
        super().__init__()
        self.architecture = shape
        decoder_layers = shape.layers if shape.decoder_layers is None else shape.decoder_layers
        self.encoder = stack(shape, "E", shape.layers)
        self.decoder = stack(shape, "DC", decoder_layers)
        self.encoder_norm = nn.LayerNorm(shape.d_model) if shape.norm_first else nn.Identity()
        self.dropout = nn.Dropout(shape.dropout)
        self.embedded, self.encoded, self.directions = Tap(), Tap(), Tap()
        first_scale = math.sqrt(2) * math.log(shape.fixed_tokens + 4)
        self.register_buffer("scale", torch.tensor(float(shape.scale or first_scale)))

    def unit_table(self) -> Tensor:
        raise NotImplementedError

    def _streams(self, source: Tensor) -> Streams:
        raise NotImplementedError

    def _table_rows(self, tokens: Tensor, streams: Streams) -> Tensor:
        raise NotImplementedError

    def _columns(self, streams: Streams) -> Tensor:
        raise NotImplementedError

    def _output(self, cosines: Tensor, streams: Streams) -> Tensor:
        raise NotImplementedError

    def forward(
        self, source: Tensor, target_prefix: Tensor, streams: Tensor | None = None
    ) -> Tensor:
        """Logits (batch, prefix length, ids) for the token after each one of the prefix.

        `source` and `target_prefix`, which begins with `start`, are ids (batch, length), or
        `InputError` is raised. The logits' ids run up to the largest given, and those that the
        model cannot emit get −∞. `streams` (batch, slots) may fix the symbol of each stream, with
        −1 for none.
        """
        self._check(source, target_prefix)
        context = self._encode(source, None if streams is None else Streams.named(streams))
        cosines, columns = self._decode(target_prefix, context), self._columns(context.streams)
        size = 1 + int(torch.cat([columns, source, target_prefix], 1).max())
        # Unused columns all go to one spare id, which is cut off.
        ids = columns.where(columns != NO_SYMBOL, size).unsqueeze(1).expand_as(cosines)
        logits = cosines.new_full((*cosines.shape[:2], size + 1), -math.inf)
        return logits.scatter(2, ids, self.scale.clone() * cosines)[..., :size]

    def loss(self, source: Tensor, target: Tensor, caution: float = 0.0) -> Tensor:
        """The mean cross-entropy of the target's tokens.

        `source` and `target` are ids (batch, length), padded on the right. The target has no
        `start`, and a row without `end` gets one. Raises `InputError` if it holds a symbol that
        its source lacks.

        `caution` is added to the logit of `end` in the loss alone. A model trained so learns a
        logit that is lower by as much, and stops only when it is sure that it may.
        """
        self._check(source, target)
        shape = self.architecture
        target = self._ended(target)
        context = self._encode(source)
        cosines = self._decode(functional.pad(target[:, :-1], (1, 0), value=shape.start), context)
        columns, real = self._columns(context.streams).unsqueeze(1), target != shape.pad
        right = (columns == target.unsqueeze(2))[real]
        if not right.any(1).all():
            row, place = real.nonzero()[~right.any(1)][0].tolist()
            raise InputError(
                f"target[{row}, {place}] is the symbol {target[row, place]}, which is not in that "
                "row's source, so the model cannot emit it"
            )
        unused, cosines = (columns == NO_SYMBOL).expand_as(cosines)[real], cosines[real].float()
        if self.training and shape.scale is None:
            self._adapt_scale(cosines.detach(), right, unused)
        logits = (self.scale.clone() * cosines).masked_fill(unused, -math.inf)
        logits[:, shape.end] += caution
        return -logits.log_softmax(1)[right].mean()

    def generate(self, source: Tensor, max_length: int = 100, beam: int = 1) -> Tensor:
        """The best answer, by a search of width `beam`, to each row of `source` (batch, length).

        The answers are (batch, at most `max_length`), each with `end` and then padding. Raises
        `InputError` if the source is not such ids.
        """
        return self.candidates(source, max_length, beam)[:, 0]

    @torch.no_grad()
    def candidates(self, source: Tensor, max_length: int = 100, beam: int = 3) -> Tensor:
        """All answers of a beam search, best first: (batch, beam, length)."""
        self._check(source, source)
        if min(beam, max_length) < 1:
            raise InputError(f"beam and max_length must be at least 1; got {beam}, {max_length}")
        shape, training = self.architecture, self.training
        try:
            context = self.eval()._encode(source)

            def advance(rows: Tensor, tokens: Tensor) -> tuple[Tensor, Tensor]:
                nonlocal context
                context = context.selected(rows)
                logits = self.scale * self._decode(tokens.unsqueeze(1), context)[:, 0]
                columns = self._columns(context.streams)
                barred = torch.isin(
                    columns, columns.new_tensor([NO_SYMBOL, shape.pad, shape.start])
                )
                return logits.masked_fill(barred, -math.inf).log_softmax(1), columns

            return beam_search(advance, source, shape, beam, max_length)
        finally:
            self.train(training)

    def _encode(self, source: Tensor, streams: Streams | None = None) -> Context:
        shape, streams = self.architecture, streams or self._streams(source)
        visible = source != shape.pad
        visible |= ~visible.any(1, keepdim=True)
        weights = streams.fusion_weights(source)
        context = Context(streams, self.unit_table(), visible[:, None, None], weights)
        x = self._embed(source, context)
        if shape.arities is not None:
            arities = source.new_tensor([*shape.arities, 0])[source.clamp(max=shape.fixed_tokens)]
            x = x + tree_codes(arities, shape.d_model).to(x)[streams.row]
            context.relations = tree_relations(arities) if shape.tree_bias else None
        x = self.dropout(x)
        for sublayer in self.encoder.values():
            x = sublayer(x, context)
        context.memory = self.encoded(self.encoder_norm(x)), weights
        return context

    def _decode(self, tokens: Tensor, context: Context) -> Tensor:
        context.weights = context.streams.fusion_weights(tokens)
        x = self.dropout(self._embed(tokens, context))
        for sublayer in self.decoder.values():
            x = sublayer(x, context)
        context.seen += tokens.shape[1]
        directions = self.directions(functional.normalize(x, dim=2))
        return self._output(directions @ context.table.T, context.streams)

    def _embed(self, tokens: Tensor, context: Context) -> Tensor:
        rows = functional.embedding(self._table_rows(tokens, context.streams), context.table)
        embedded: Tensor = self.embedded(rows)
        return embedded * math.sqrt(self.architecture.d_model)

    def _adapt_scale(self, cosines: Tensor, right: Tensor, unused: Tensor) -> None:
        """AdaCos. The scale is kept from 1 up, since below that it would flatten or flip."""
        rivals = (self.scale * cosines).masked_fill(right | unused, -math.inf).flatten()
        log_mean = rivals.logsumexp(0) - math.log(len(cosines))
        typical = cosines[right].median().clamp(min=math.cos(math.pi / 4))
        self.scale.copy_((log_mean / typical).clamp(1, MAX_SCALE))

    def _ended(self, target: Tensor) -> Tensor:
        shape = self.architecture
        open_rows = ~(target == shape.end).any(1)
        if not open_rows.any():
            return target
        longer = functional.pad(target, (0, 1), value=shape.pad)
        places = torch.arange(1, longer.shape[1] + 1, device=target.device)
        longer[open_rows, ((longer != shape.pad) * places).amax(1)[open_rows]] = shape.end
        return longer

    def _check(self, source: Tensor, target: Tensor) -> None:
        for name, tokens in (("source", source), ("target", target)):
            if tokens.ndim != 2 or 0 in tokens.shape or tokens.dtype not in (torch.int, torch.long):
                raise InputError(
                    f"the {name} must be integers (batch, length), and not empty; "
                    f"got {tuple(tokens.shape)} of {tokens.dtype}"
                )
            if tokens.min() < 0:
                raise InputError(f"the {name} holds the id {tokens.min()}; ids start at 0")
        if len(source) != len(target):
            raise InputError(f"there are {len(source)} sources and {len(target)} targets")
