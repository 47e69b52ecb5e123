"""Five tasks on tokens. Each asks for one class at the last token, and stretches to any length."""

from collections.abc import Callable

import torch
from torch import Generator, Tensor

TOKENS, CLASSES = 40, 8

_FILLER, _QUERY = 0, 24
_VALUES = 16

Problem = Callable[[int, int, Generator], tuple[Tensor, Tensor]]


def _draw(generator: Generator, high: int, *shape: int) -> Tensor:
    return torch.randint(high, shape, generator=generator)


def _places(generator: Generator, count: int, length: int, how_many: int) -> Tensor:
    """Distinct places before the last, in random order."""
    return torch.rand(count, length - 1, generator=generator).topk(how_many).indices


def _ask(tokens: Tensor, query: Tensor | int) -> Tensor:
    tokens[:, -1] = _QUERY + query
    return tokens


def entity_state(count: int, length: int, generator: Generator) -> tuple[Tensor, Tensor]:
    """Twelve updates give one of four entities one of four states. What is this one's now?"""
    places = _places(generator, count, length, 12).sort().values
    entities, states = _draw(generator, 4, 2, count, 12)
    asked = entities.gather(1, _draw(generator, 12, count, 1))
    latest = ((entities == asked) * torch.arange(1, 13)).argmax(1, keepdim=True)
    tokens = torch.full((count, length), _FILLER).scatter(1, places, 1 + 4 * entities + states)
    return _ask(tokens, asked[:, 0]), states.gather(1, latest)[:, 0]


def range_anomaly(count: int, length: int, generator: Generator) -> tuple[Tensor, Tensor]:
    """Readings in a narrow band, and two that stick out. Do they span more than 8?"""
    span = 5 + _draw(generator, 8, count, 1)
    low = (torch.rand(count, 1, generator=generator) * (_VALUES - span)).long()
    band = low + (torch.rand(count, 1, generator=generator) * (span - 2)).long()
    values = band + _draw(generator, 4, count, length)
    values.scatter_(1, _places(generator, count, length, 2), torch.cat([low, low + span], 1))
    return _ask(1 + values, 0), (span[:, 0] > 8).long()


def ordered_events(count: int, length: int, generator: Generator) -> tuple[Tensor, Tensor]:
    """Three events happen once each, among noise. In which of the six orders?"""
    places = _places(generator, count, length, 3)
    tokens = 4 + _draw(generator, 8, count, length)
    tokens.scatter_(1, places, torch.arange(1, 4).expand(count, 3))
    order = places.argsort(1)
    return _ask(tokens, 0), 2 * order[:, 0] + (order[:, 1] > order[:, 2])


def threshold_dispatch(count: int, length: int, generator: Generator) -> tuple[Tensor, Tensor]:
    """A reading makes eight excursions from the middle. Of three bands, by which side did it last
    leave this one, if at all?"""
    values = 6 + _draw(generator, 4, count, length)
    places = _places(generator, count, length, 8)
    values.scatter_(1, places, _draw(generator, _VALUES, count, 8))
    asked = _draw(generator, 3, count, 1)
    side = (values >= 10 + 2 * asked) + 2 * (values <= 5 - 2 * asked)
    latest = ((side > 0) * torch.arange(1, length + 1))[:, :-1].argmax(1, keepdim=True)
    return _ask(1 + values, asked[:, 0]), side.gather(1, latest)[:, 0]


def random_access(count: int, length: int, generator: Generator) -> tuple[Tensor, Tensor]:
    """Letters of eight kinds. Which stood at this one of the first 16 places?"""
    letters, asked = _draw(generator, 8, count, length), _draw(generator, 16, count, 1)
    return _ask(1 + letters, asked[:, 0]), letters.gather(1, asked)[:, 0]


PROBLEMS: dict[str, Problem] = {
    "entity state": entity_state,
    "range anomaly": range_anomaly,
    "ordered events": ordered_events,
    "threshold dispatch": threshold_dispatch,
    "random access": random_access,
}
