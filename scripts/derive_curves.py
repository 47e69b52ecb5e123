"""Derive the shipped curve tables from Cremona's data.

Usage: python scripts/derive_curves.py ALLBSD.00000-09999.xz ELLDATA_FOLDER
"""

import gzip
import lzma
import random
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from attnproof.files import write_atomically
from attnproof.rank.curve import Curve, parse_curve
from attnproof.rank.frobenius import equation_traces
from attnproof.rank.primes import primes_up_to
from attnproof.rank.table import FOLDER

BANDS = (range(10, 20), range(20, 50), range(50, 100), range(100, 500))  # thousands
PER_BAND = 1_000
HEADER = "conductor,class,a1,a2,a3,a4,a6,rank,size"

_ENTRY = re.compile(r'\["(\d+)([a-z]+)(\d+)",(\[[^\]]*\]),\[((?:\[[^\]]*\],?)*)\]\]')


def twist_signature(curve: Curve) -> tuple[int, ...]:
    """Below conductor 10,000 no twist is ramified above 100, so there it keeps each |a_p|."""
    a = equation_traces(curve, 300)
    return tuple(abs(int(a[p - 1])) for p in primes_up_to(300) if p > 100)


def all_classes(allbsd: Path) -> Iterator[str]:
    with lzma.open(allbsd, "rt") as file:
        curves = [line.split() for line in file]
    sizes = Counter((row[0], row[1]) for row in curves)
    first_twist: dict[tuple[int, ...], int] = {}
    yield HEADER + ",rows_after_twist,l_value"
    for index, row in enumerate(row for row in curves if row[2] == "1"):
        conductor, name, _, equation, rank = row[:5]
        after = index - first_twist.setdefault(twist_signature(parse_curve(equation)), index)
        l_value = f"{float(row[8]):.5g}" if rank == "0" else "0"
        size = sizes[conductor, name]
        yield f"{conductor},{name},{equation[1:-1]},{rank},{size},{after},{l_value}"


def larger_classes(elldata: Path) -> Iterator[str]:
    """In each band, classes of rank 0 or 1, uniformly. The rank is the number of generators."""
    generator = random.Random(0)
    yield HEADER
    for band in BANDS:
        rows = []
        for thousand in band:
            text = gzip.decompress((elldata / f"ell{thousand}.gz").read_bytes()).decode()
            entries = _ENTRY.findall("".join(text.split()))
            sizes = Counter(entry[:2] for entry in entries)
            rows += [
                f"{conductor},{name},{equation[1:-1]},{points.count('[')},{sizes[conductor, name]}"
                for conductor, name, number, equation, points in entries
                if number == "1" and points.count("[") <= 1
            ]
        yield from (rows[i] for i in sorted(generator.sample(range(len(rows)), PER_BAND)))


def write(name: str, lines: Iterable[str]) -> None:
    text = "".join(f"{line}\n" for line in lines)
    write_atomically(FOLDER / f"{name}.csv.xz", lzma.compress(text.encode(), preset=9))


if __name__ == "__main__":
    write("classes", all_classes(Path(sys.argv[1])))
    write("larger", larger_classes(Path(sys.argv[2])))
