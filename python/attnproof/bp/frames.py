"""pandas in, and pandas out. Nothing here runs unless a frame is passed."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from attnproof.bp.names import Names, state_reader
from attnproof.bp.network import UNOBSERVED, Network
from attnproof.errors import InputError, unknown


def is_frame(cases: object) -> bool:
    return hasattr(cases, "columns") and hasattr(cases, "iloc")


def cases_of(network: Network, frame: Any) -> NDArray[np.int64]:
    """The index of each observed state (rows, variables), or -1. Columns and cells are read as
    those of a CSV file are. Raises InputError, which names the column and the row."""
    if not is_frame(frame):
        raise InputError(f"expected a pandas DataFrame, not {type(frame).__name__}")
    cases = np.full((len(frame), len(network.sizes)), UNOBSERVED)
    variables, used = Names(network.declared), set[str]()
    for column, title in enumerate(frame.columns):
        if (found := variables.find(str(title))) is None:
            cause = unknown("variable", title, network.declared)
            raise InputError(f"column {title!r}: {cause} Drop it, or make it the index.")
        if (name := network.declared[found]) in used:
            raise InputError(f"two columns are for {name}")
        used.add(name)
        # In a column of mixed objects, pandas takes True and 1 for one value.
        cells = frame.iloc[:, column]
        cells = cells.map(str, na_action="ignore") if cells.dtype == object else cells
        codes, values = cells.factorize()
        states = [*map(state_reader(network, name, "point"), map(str, values)), UNOBSERVED]
        for code, state in enumerate(states):
            if isinstance(state, str):
                raise InputError(f"row {frame.index[np.argmax(codes == code)]!r}: {state}")
        cases[:, network.index(name)] = np.array(states)[codes]
    return cases


def frame_of(
    network: Network, names: Sequence[str], marginals: NDArray[np.float64], index: Any
) -> Any:
    """With a column `VAR=STATE` for each state of these variables."""
    import pandas

    labels = [f"{name}={state}" for name in names for state in network.variables[name]]
    return pandas.DataFrame(marginals, index, labels)
