"""What users pass to a model, as tensors."""

from numbers import Integral

import numpy as np
import torch
from torch import Tensor

from attnproof.errors import InputError


def as_real_tensor(values: object, name: str) -> Tensor:
    """A tensor as it is, or an array or a list as one. Raises InputError, which names `name`, for
    masked entries and for what is no array of real numbers."""
    if isinstance(values, Tensor):
        tensor = values
    elif np.ma.is_masked(values):
        raise InputError(f"{name} has masked entries: fill them or take them out")
    else:
        try:
            tensor = torch.from_numpy(np.array(values))
        except (TypeError, ValueError, RuntimeError) as error:
            raise InputError(f"{name} is not an array of numbers: {error}") from None
    if tensor.is_complex():
        raise InputError(f"{name} must be real")
    return tensor


def check_counts(least: int = 1, **counts: object) -> None:
    """Raises InputError unless each is a whole number of at least `least`."""
    for name, count in counts.items():
        if isinstance(count, bool) or not isinstance(count, Integral) or int(count) < least:
            raise InputError(f"{name} must be a whole number of at least {least}, not {count!r}")
