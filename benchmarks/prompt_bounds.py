"""The proved bounds beside real prompts: `python benchmarks/prompt_bounds.py NETWORK...`.

Both are for one elimination order, the best of twelve greedy ones. Prints a Markdown table.
"""

import itertools
import math
import sys
from pathlib import Path

from attnproof import bp
from attnproof.bp.bounds import bounds_for_order, growth_of, softmax_error_bound
from attnproof.bp.circuit import build_circuit
from attnproof.bp.ordering import greedy_orders
from attnproof.bp.plan import MAX_PROMPT_ENTRIES, plan_for_order

TITLES = "Network | n | K | w | Tokens | Bound | Layers | Bound | Growth | Bound | Softmax error"


def row(path: str) -> str:
    network = bp.read(path)
    scopes = [factor.scope for factor in network.factors]
    orders = itertools.islice(greedy_orders(network.sizes, scopes, MAX_PROMPT_ENTRIES), 12)
    order = min(filter(None, orders), key=lambda order: order.entries).variables
    circuit = build_circuit(network, plan_for_order(network, order))
    bounds, growth = bounds_for_order(network, order), growth_of(circuit)
    largest_log = math.ceil(abs(circuit.leaf_logs).max())
    error = softmax_error_bound(len(circuit), growth, largest_log)
    counts = [len(network.sizes), max(network.sizes), bounds.width, len(circuit), bounds.tokens]
    counts += [circuit.depth, bounds.layers, growth, bounds.growth]
    cells = [f"{count:,}" if count < 10**7 else f"{count:.1e}" for count in counts]
    return " | ".join([Path(path).stem, *cells, f"1e{math.ceil(math.log10(error))}"])


if __name__ == "__main__":
    print(f"| {TITLES} |\n|{'---|' * len(TITLES.split('|'))}")
    for path in sys.argv[1:]:
        print(f"| {row(path)} |")
