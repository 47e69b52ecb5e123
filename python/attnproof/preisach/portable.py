"""The scan in plain torch, for any device: no loop over the samples, and O(n log n) work.

Keys, parents and tables are as in `kernels`.
"""

import torch
from torch import Tensor
from torch.nn.functional import pad


def keys_of(u: Tensor, levels: Tensor, smooth: bool) -> Tensor:
    x = u.to(levels.dtype).contiguous()
    if not smooth:
        return torch.bucketize(x, levels) + torch.bucketize(x, levels, right=True)
    x = x.clamp(levels[0], levels[-1])
    cell = torch.bucketize(x, levels).clamp(min=1) - 1
    return cell + (x - levels[cell]) / (levels[cell + 1] - levels[cell])


def portable_scan(u: Tensor, levels: Tensor, tables: Tensor, which: Tensor, smooth: bool) -> Tensor:
    keys = pad(keys_of(u, levels, smooth), (1, 0))
    parents = _parents(keys.detach())
    other = keys.gather(1, parents)
    falling = keys < other
    high, low = torch.where(falling, other, keys), torch.where(falling, keys, other)
    row = which.unsqueeze(1)
    weight = enclosed(tables, row, high, low) if smooth else tables[row, (high + 1) // 2, low // 2]
    y = torch.where(falling, -weight, weight)
    # Each round doubles the number of ancestors whose steps a sample has added up.
    for _ in range(u.shape[1].bit_length()):
        y, parents = y + y.gather(1, parents), parents.gather(1, parents)
    return y[:, 1:].to(u.dtype)


def _parents(keys: Tensor) -> Tensor:
    rising = keys >= pad(keys[:, :-1], (1, 0))
    return torch.where(rising, _lowest_since_higher(keys), _lowest_since_higher(-keys))


def _lowest_since_higher(keys: Tensor) -> Tensor:
    """For each sample, the lowest one since the last that was higher, by binary lifting."""
    times = torch.arange(keys.shape[1], device=keys.device).expand_as(keys)
    # For each power of two: the greatest key in the window that ends here, and where its least is.
    windows = [(keys, times)]
    for power in range((keys.shape[1] - 1).bit_length() - 1):
        greatest, least = windows[-1]
        before = (times - 2**power).clamp(min=0)
        lower = _lower(keys, least, least.gather(1, before))
        windows.append((torch.maximum(greatest, greatest.gather(1, before)), lower))
    end = best = (times - 1).clamp(min=0)
    for power, (greatest, least) in reversed(list(enumerate(windows))):
        clear = greatest.gather(1, end) <= keys
        best = torch.where(clear, _lower(keys, best, least.gather(1, end)), best)
        end = torch.where(clear, (end - 2**power).clamp(min=0), end)
    # A walk that stops one short of the start has still to look at it.
    return torch.where((end == 0) & (keys >= 0), 0, best)


def _lower(keys: Tensor, later: Tensor, earlier: Tensor) -> Tensor:
    return torch.where(keys.gather(1, earlier) < keys.gather(1, later), earlier, later)


def enclosed(tables: Tensor, row: Tensor, high: Tensor, low: Tensor) -> Tensor:
    a, b = (key.detach().long().clamp(max=tables.shape[1] - 3) for key in (high, low))
    f, g = high - a, low - b
    upper, lower = tables[row, a + 2, a], tables[row, b + 2, b]
    near, far = (torch.lerp(tables[row, a + k, b], tables[row, a + k, b + 1], g) for k in (1, 2))
    apart = torch.lerp(near, far, f) - upper * f * (1 - f) - lower * g * (1 - g)
    return torch.where(a == b, upper * (f - g) ** 2, apart)
