"""Feeding the layer its own tokens. A run sees the weights, and never the machine's rules."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from attnproof.errors import InputError
from attnproof.preisach.machines.encoding import FIRST_STATE, HALT, Token
from attnproof.preisach.machines.layer import Relays
from attnproof.preisach.machines.weights import Layer

DEFAULT_STEPS = 1_000
MAX_STEPS = 100_000
#: The signals of a stack of depth d have about d digits.
MAX_DEPTH = 2_000


@dataclass(frozen=True)
class Run:
    layer: Layer
    word: tuple[str, ...]
    halted: bool
    steps: int
    state: str
    scanned: str
    #: The tape on either side of the head, nearest cell first, as the relays hold it.
    left: tuple[str, ...]
    right: tuple[str, ...]
    #: The prompt's, two for each step, and one for the halt flag.
    token_count: int
    #: If recorded, each token with the values of both heads after it.
    trace: tuple[tuple[Token, tuple[int, ...]], ...]

    @property
    def head(self) -> int:
        """The scanned cell's index in `tape`."""
        return len(self._trimmed(self.left))

    @property
    def tape(self) -> tuple[str, ...]:
        """The shortest stretch that holds the scanned cell and all that are not blank."""
        return (*reversed(self._trimmed(self.left)), self.scanned, *self._trimmed(self.right))

    @property
    def ones(self) -> int:
        """How many cells are not blank."""
        return len(self.tape) - self.tape.count(self.layer.encoding.names.blank)

    def _trimmed(self, side: tuple[str, ...]) -> tuple[str, ...]:
        blank = self.layer.encoding.names.blank
        return side[: max((i for i, cell in enumerate(side, 1) if cell != blank), default=0)]


def run(
    layer: Layer,
    word: str | Sequence[str] = (),
    max_steps: int = DEFAULT_STEPS,
    record: bool = False,
) -> Run:
    """Generate until the halt flag rises, `max_steps` are done, or a stack passes `MAX_DEPTH`."""
    if not 0 <= max_steps <= MAX_STEPS:
        raise InputError(f"the steps must number between 0 and {MAX_STEPS:,}, not {max_steps:,}")
    encoding = layer.encoding
    symbols = encoding.names.word(word)
    memories = [Relays(head) for head in layer.heads]
    trace = []

    def attend(token: Token) -> Token:
        """Show the heads a token, and add what they write to it."""
        stream = dict(token)
        for head, relays in zip(layer.heads, memories, strict=True):
            relays.feed(head.signal(token))
            for slot, gain in head.output.items():
                stream[slot] = stream.get(slot, Fraction(0)) + gain * relays.value
        if record:
            trace.append((token, tuple(relays.value for relays in memories)))
        return stream

    prompt = encoding.prompt(symbols)
    for token in prompt:
        stream = attend(token)
    steps = 0
    while not (halted := (token := layer.mlp(stream)).get(HALT) == 1):
        if steps == max_steps or any(len(relays.levels) > MAX_DEPTH for relays in memories):
            break
        stream = attend(layer.mlp(attend(token)))
        steps += 1
    else:
        stream = attend(token)
    (control,) = (slot - FIRST_STATE for slot in stream if slot >= FIRST_STATE)
    state, scanned = encoding.state_and_scanned(control)
    left, right = (encoding.read_stack(relays.levels) for relays in memories)
    count = len(prompt) + 2 * steps + halted
    return Run(layer, symbols, halted, steps, state, scanned, left, right, count, tuple(trace))
