"""Tree positions and rotary positions."""

import torch
from torch import Tensor
from torch.nn.functional import one_hot, pad

from attnproof.nn.positions import angles


def tree_codes(arities: Tensor, width: int) -> Tensor:
    """(batch, length, width) for formulas in Polish notation, given each token's arity.

    A token's code is its path from the root, latest step first: (1, 0) into a first operand and
    (0, 1) into a later one. The root, and all that follows the formula, get zeros.
    """
    times = torch.arange(arities.shape[1], device=arities.device)
    wanted = 1 + pad((arities - 1).cumsum(1), (1, 0))[:, :-1]
    # The parent is the latest token before which no more operands were wanted than now.
    above = (wanted.unsqueeze(1) <= wanted.unsqueeze(2)).tril(-1)
    inside = (wanted.cummin(1).values > 0) & (times > 0)
    parent = (above * times).amax(2) * inside
    step = one_hot((parent != times - 1).long(), 2) * inside.unsqueeze(2)
    ancestor, path = times.expand_as(parent), []
    for _ in range(min(len(times), (width + 1) // 2)):
        path.append(step.gather(1, ancestor.unsqueeze(2).expand_as(step)))
        ancestor = parent.gather(1, ancestor)
    codes = torch.cat(path, 2)
    return pad(codes, (0, width - codes.shape[2]))


def rotated(x: Tensor, first: int) -> Tensor:
    """RoPE on (streams, length, heads, head width), whose positions count from `first`."""
    wide = x.to(torch.promote_types(x.dtype, torch.float32))
    positions = torch.arange(first, first + x.shape[1], device=x.device)
    turn = angles(positions, x.shape[3] // 2).to(wide.dtype).unsqueeze(1)
    pairs = torch.view_as_complex(wide.unflatten(3, (-1, 2)))
    return torch.view_as_real(pairs * torch.polar(torch.ones_like(turn), turn)).flatten(3).to(x)
