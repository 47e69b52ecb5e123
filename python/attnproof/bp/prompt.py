"""All that happens outside the layers: a circuit becomes tokens, and outputs are normalised."""

import numpy as np
from numpy.typing import NDArray

from attnproof.bp.circuit import Circuit, Kind
from attnproof.bp.network import UNOBSERVED, Network
from attnproof.bp.weights import WIDTH, Slot


def build_prompt(circuit: Circuit, weights: NDArray[np.float64]) -> NDArray[np.float64]:
    """Tokens of shape (cases, gates, 14), from each case's `indicator_weights`."""
    tokens = np.zeros((len(weights), len(circuit), WIDTH))
    position = np.arange(len(circuit), dtype=np.float64)
    leaves = len(circuit.leaf_logs)
    tokens[..., Slot.ONE] = 1
    tokens[..., Slot.POSITION] = position
    tokens[..., Slot.SQUARE] = position**2
    tokens[..., Slot.LEFT_POINTER] = circuit.left
    tokens[..., Slot.RIGHT_POINTER] = circuit.right
    tokens[..., Slot.IS_SUM] = circuit.kind == Kind.SUM
    tokens[..., Slot.IS_PRODUCT] = circuit.kind == Kind.PRODUCT
    tokens[..., Slot.IS_QUOTIENT] = circuit.kind == Kind.QUOTIENT
    tokens[:, :leaves, Slot.LOG] = circuit.leaf_logs
    tokens[:, circuit.indicators, Slot.FLAG] = weights > 0
    tokens[:, circuit.indicators, Slot.LOG] = np.log(np.where(weights > 0, weights, 1))
    tokens[:, circuit.indicators.stop : leaves, Slot.FLAG] = 1
    return tokens


def indicator_weights(
    network: Network, cases: NDArray[np.int64], soft: NDArray[np.float64] | float = 1.0
) -> NDArray[np.float64]:
    """For each case and state, 0 if an observation rules it out, and else its soft weight."""
    state = np.arange(network.offsets[-1]) - np.repeat(network.offsets[:-1], network.sizes)
    seen = np.repeat(cases, network.sizes, axis=1)
    return np.where((seen == UNOBSERVED) | (seen == state), soft, 0.0)


def read_logs(tokens: NDArray[np.float64]) -> NDArray[np.float64]:
    """The logarithm of the number in each token, with -inf for zero."""
    return np.where(tokens[..., Slot.FLAG] > 0.5, tokens[..., Slot.LOG], -np.inf)


def softmax_by_variable(network: Network, logs: NDArray[np.float64]) -> NDArray[np.float64]:
    """From output logs (cases, all states) to posteriors of the same shape.

    Each variable is normalised on its own. One whose outputs are all zero gets zeros.
    """
    sizes, starts = network.sizes, network.offsets[:-1]
    peak = np.maximum.reduceat(logs, starts, axis=1)
    weights = np.exp(logs - np.repeat(np.where(np.isfinite(peak), peak, 0), sizes, axis=1))
    # The peak contributes 1, so the floor matters only where every weight is zero.
    totals = np.maximum(np.add.reduceat(weights, starts, axis=1), 1)
    posteriors: NDArray[np.float64] = weights / np.repeat(totals, sizes, axis=1)
    return posteriors
