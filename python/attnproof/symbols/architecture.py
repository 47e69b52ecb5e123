"""The settings of an encoder-decoder."""

from collections.abc import Sequence
from dataclasses import dataclass

from attnproof.errors import InputError, unknown

ATTENTION = ("EP", "EA", "DP", "DA", "CP", "CA")


@dataclass(frozen=True)
class Architecture:
    """The shape of an encoder-decoder.

    `d_model` is its width, which its `heads` share, and `hidden` that of its feed-forwards.
    `decoder_layers` is by default as many as the encoder's. `dropout` acts in training, and
    `norm_first` puts each layer norm before its sublayer. `pad`, `end` and `start` are the ids of
    those fixed tokens. Raises `InputError` for settings that do not fit together.
    """

    #: Ids under this are fixed tokens, and all others are symbols.
    fixed_tokens: int
    d_model: int = 64
    heads: int = 4
    #: Of the encoder, and of the decoder unless `decoder_layers` is given.
    layers: int = 2
    decoder_layers: int | None = None
    hidden: int = 128
    #: Any of `ATTENTION`. Options of one place run in the order given.
    attention: Sequence[str] = ("EP", "EA", "DP", "DA", "CP")
    #: Where RoPE is used: any of E, D and C.
    rope: str = "EDC"
    #: The arity of each fixed token, if sources are in Polish notation and get tree positions.
    arities: Sequence[int] | None = None
    #: Whether the encoder's heads also learn a bias for each way in which two tokens of the source
    #: are related in its tree, such as parent or sibling. It needs `arities`.
    tree_bias: bool = False
    #: What the cosines are multiplied by. None lets AdaCos adapt it during training.
    scale: float | None = None
    dropout: float = 0.0
    norm_first: bool = False
    pad: int = 0
    end: int = 1
    start: int = 2

    def __post_init__(self) -> None:
        special = self.pad, self.end, self.start
        if len(set(special)) < 3 or not all(0 <= token < self.fixed_tokens for token in special):
            raise InputError(
                f"pad, end and start must be three of the {self.fixed_tokens} fixed tokens; "
                f"got {special}"
            )
        # RoPE turns pairs of coordinates.
        pieces = 2 * self.heads if self.rope else self.heads
        if min(self.heads, self.d_model) < 1 or self.d_model % pieces:
            raise InputError(f"{self.heads} heads cannot share a width of {self.d_model} evenly")
        for code in self.attention:
            if code not in ATTENTION:
                raise InputError(unknown("attention option", code, ATTENTION))
        if not set(self.rope) <= set("EDC"):
            raise InputError(f"rope takes the letters E, D and C, not {self.rope!r}")
        if self.tree_bias and self.arities is None:
            raise InputError("tree_bias needs the arities of the fixed tokens")
        if self.arities is not None and len(self.arities) != self.fixed_tokens:
            raise InputError(f"arities needs one number for each of {self.fixed_tokens} tokens")
