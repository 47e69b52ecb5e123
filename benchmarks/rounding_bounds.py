"""The `error_bound` beside the real error: `python benchmarks/rounding_bounds.py NETWORK...`.

Nothing is observed, and the real error is taken against exact fractions. Prints a Markdown table.
"""

import sys
from fractions import Fraction
from pathlib import Path

from attnproof import bp
from attnproof.bp.exact import exact_posteriors


def row(path: str) -> str:
    model = bp.compile(bp.read(path))
    answer = model.infer()
    exact, _ = exact_posteriors(model.network, model.plan, model.network.encode({}))
    error = max(abs(Fraction(found) - p) for found, p in zip(answer.row, exact, strict=True))
    way = "gates" if model.engines.by_gates else "tables"
    return f"{Path(path).stem} | {way} | {answer.error_bound:.1e} | {float(error):.1e}"


if __name__ == "__main__":
    print("| Network | Run as | `error_bound` | Real error |\n|---|---|---|---|")
    for path in sys.argv[1:]:
        print(f"| {row(path)} |")
