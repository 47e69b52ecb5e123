"""The bounds of `bp.rounding`, as numbers. Lean has the same definitions.

`roundings` is the most that any term of a mass goes through, and `states` is the most that a
variable has. A bound is infinite where its theorem does not apply.
"""

import math

#: The relative error of a sum, a product or a quotient.
UNIT = 2.0**-53
#: The least positive float, which is twice the most that an underflow adds to that error.
UNDERFLOW = 2.0**-1074
#: The relative error that is assumed of the machine's exp, log and log1p.
LIBRARY = 2.0**-50
# Far more than the few roundings in each formula below can take away.
_UPWARDS = 1 + 2.0**-40


def plain_error_bound(roundings: float, states: int, exposure: float = 0.0) -> float:
    """How far a marginal from plain floats can be from the posterior.

    `exposure` is the sensitivity, times `UNDERFLOW`, over the computed total.
    """
    relative = (roundings + states) * UNIT
    applies = max(relative, exposure) * _UPWARDS < 1 / 10
    return (3 * relative + 5 * exposure + UNDERFLOW) * _UPWARDS if applies else math.inf


def log_error_bound(roundings: float, states: int, largest_log: float) -> float:
    """The same for a pass in logarithms, of which none is larger than `largest_log` in size."""
    bound = 24 * (roundings + states + 1) * LIBRARY * (largest_log + 2) * _UPWARDS
    return bound if bound < 1 / 3 else math.inf
