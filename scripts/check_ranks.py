"""Compare the analytic rank with Cremona's tables or with PARI, at a size too slow for the tests.

Usage: python scripts/check_ranks.py cremona ALLBSD.00000-09999.xz
       python scripts/check_ranks.py pari CURVES_A_DECADE LAST_DECADE

The first covers all 38,042 classes of conductor below 10,000. The second draws seeded curves and
quadratic twists with conductors from 10^4 to 10^LAST_DECADE, and needs cypari. A disagreement is
printed, and makes the exit status 1.
"""

import lzma
import math
import random
import statistics
import sys
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from attnproof import rank
from attnproof.rank import table
from attnproof.rank.curve import Curve, parse_curve
from attnproof.rank.frobenius import TRACES, equation_traces


class Known(NamedTuple):
    curve: Curve
    conductor: int
    rank: int
    leading_value: float
    #: How far the other source's own value may be off, as a share of it.
    precision: float
    seconds: float = 0.0


def from_cremona(path: str) -> Iterator[Known]:
    with lzma.open(path, "rt") as file:
        rows = [row for row in map(str.split, file) if row[2] == "1"]
    for conductor, name, _, equation, order, *_, leading_value, _, _ in rows:
        curve = parse_curve(equation)
        row = table.find_class(int(conductor), equation_traces(curve, TRACES))
        if table.classes().labels[row] != conductor + name:
            sys.exit(f"{conductor}{name} is taken for {table.classes().labels[row]}")
        yield Known(curve, int(conductor), int(order), float(leading_value), 1e-13)


def from_pari(decade: int) -> Iterator[Known]:
    """With conductors just below 10^decade: a random equation and a twist take turns."""
    from cypari import pari

    pari.allocatemem(2**30, silent=True)
    generator, twist = random.Random(decade), False
    while True:
        if twist:
            c4, c6 = generator.choice(rank.classes().curves).c_invariants
            d = generator.choice((-1, 1)) * generator.randint(1, 10 ** (decade // 2))
            curve = Curve(0, 0, 0, -27 * c4 * d**2, -54 * c6 * d**3)
        else:
            sizes = (1, 1, 1, 10 ** (decade // 3), 10 ** (decade // 2))
            curve = Curve(*(generator.randint(-size, size) for size in sizes))
        if curve.discriminant == 0:
            continue
        started, theirs = time.process_time(), pari.ellinit(list(curve))
        conductor = int(theirs.ellglobalred()[0])
        if 10 ** (decade - 1) < conductor <= 10**decade:
            order, derivative = theirs.ellanalyticrank()
            value, twist = float(derivative) / math.factorial(int(order)), not twist
            yield Known(curve, conductor, int(order), value, 1e-15, time.process_time() - started)


def compare(title: str, curves: Iterable[Known]) -> bool:
    ranks, faults, ours, theirs = Counter[int](), 0, [], []
    difference, zero_bound, smallest = 0.0, 0.0, float("inf")
    for known in curves:
        started = time.process_time()
        found = rank.analytic_rank(known.curve)
        ours.append(time.process_time() - started)
        theirs.append(known.seconds)
        off = abs(found.leading_value - known.leading_value)
        allowed = found.error_bound + known.precision * known.leading_value
        if (found.conductor, found.rank) != (known.conductor, known.rank) or off > allowed:
            print(f"DISAGREE: {known}, {found}")
            faults += 1
        ranks[known.rank] += 1
        difference = max(difference, off / known.leading_value)
        zero_bound = max(zero_bound, found.zero_bound)
        smallest = min(smallest, found.leading_value)
    against = f" (PARI: {statistics.median(theirs):.3f})" if any(theirs) else ""
    print(
        f"{title}: {len(ours):,} curves, {faults} disagree. By rank: {sorted(ranks.items())}.\n"
        f"  Leading values differ by at most {difference:.1e} of their size. The smallest is "
        f"{smallest:.3g}, and what was taken for 0 is below {zero_bound:.1e}.\n"
        f"  CPU seconds a curve: median {statistics.median(ours):.3f}{against}, "
        f"most {max(ours):.3f}.",
        flush=True,
    )
    return faults == 0


def main(arguments: list[str]) -> bool:
    match arguments:
        case ["cremona", path]:
            return compare("Cremona", from_cremona(path))
        case ["pari", count, last]:
            rank.traces([-1, 0], 2_000)  # Compiling should not be timed.
            agreed = [
                compare(f"Up to 10^{decade}", islice(from_pari(decade), int(count)))
                for decade in range(5, int(last) + 1)
            ]
            return all(agreed)
    sys.exit(__doc__)


if __name__ == "__main__":
    sys.exit(0 if main(sys.argv[1:]) else 1)
