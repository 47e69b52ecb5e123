"""Tree positions and rotary positions."""

import torch
from torch import Tensor
from torch.nn.functional import one_hot, pad

from attnproof.nn.positions import angles

#: Relations tell apart up to this many steps up, and down. Longer paths count as this long.
REACH = 4
#: The shape of a table with an entry for each relation: steps up, steps down, and side.
RELATIONS = (REACH + 1, REACH + 1, 2)


def _operands_wanted(arities: Tensor) -> Tensor:
    """How many subformulas are still to come before each token."""
    return 1 + pad((arities - 1).cumsum(1), (1, 0))[:, :-1]


def tree_relations(arities: Tensor) -> Tensor:
    """(batch, length, length): how each token is related to each, as a flat index to `RELATIONS`.

    The path from one to the other goes up to their nearest common ancestor, and then down. Its
    side is 0 if it ends in that ancestor's first operand, or starts there and only goes up. What
    follows the formula is a tree of its own, as far away as can be.
    """
    times = torch.arange(arities.shape[1], device=arities.device)
    wanted, later = _operands_wanted(arities), times.unsqueeze(1) <= times
    # A subformula lasts until fewer operands are wanted than at its start.
    fewest = wanted.unsqueeze(1).where(later, wanted.unsqueeze(2)).cummin(2).values
    contains = later & (fewest == wanted.unsqueeze(2))
    common = (contains.mT.float() @ contains.float()).long()
    up = (common.diagonal(0, 1, 2).unsqueeze(2) - common).clamp(max=REACH)
    up = up.where(common > 0, REACH)
    in_later_operand = contains & ~contains.roll(-1, 1) & (up.mT > 0)
    side = in_later_operand | in_later_operand.mT | (later & (up > 0))
    return (up * (REACH + 1) + up.mT) * 2 + side


def tree_codes(arities: Tensor, width: int) -> Tensor:
    """(batch, length, width) for formulas in Polish notation, given each token's arity.

    A token's code is its path from the root, latest step first: (1, 0) into a first operand and
    (0, 1) into a later one. The root, and all that follows the formula, get zeros.
    """
    times = torch.arange(arities.shape[1], device=arities.device)
    wanted = _operands_wanted(arities)
    # The parent is the latest token before which no more operands were wanted than now.
    above = (wanted.unsqueeze(1) <= wanted.unsqueeze(2)).tril(-1)
    inside = (wanted.cummin(1).values > 0) & (times > 0)
    parent = (above * times).amax(2) * inside
    step = one_hot((parent != times - 1).long(), 2) * inside.unsqueeze(2)
    ancestor, path = times.expand_as(parent), []
    for _ in range((width + 1) // 2):
        path.append(step.gather(1, ancestor.unsqueeze(2).expand_as(step)))
        ancestor = parent.gather(1, ancestor)
        if not ancestor.any():
            break
    codes = torch.cat(path, 2)
    return pad(codes, (0, width - codes.shape[2]))


def rotated(x: Tensor, first: int) -> Tensor:
    """RoPE on (streams, length, heads, head width), whose positions count from `first`."""
    wide = x.to(torch.promote_types(x.dtype, torch.float32))
    positions = torch.arange(first, first + x.shape[1], device=x.device)
    turn = angles(positions, x.shape[3] // 2).to(wide.dtype).unsqueeze(1)
    pairs = torch.view_as_complex(wide.unflatten(3, (-1, 2)))
    return torch.view_as_real(pairs * torch.polar(torch.ones_like(turn), turn)).flatten(3).to(x)
