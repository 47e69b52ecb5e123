"""Prints formulas that Spot itself draws with the symbol paper's weights, in Polish notation.

Usage: python scripts/spot_formulas.py prop|ltl > FILE

It needs Spot, from conda-forge, and not attnproof. `benchmarks/symbols.py score` reads the file.
"""

import itertools
import sys
from typing import Any

import spot

_UNUSED = "F=0,G=0,implies=0,R=0,W=0,M=0"
WEIGHTS = {
    "prop": f"false=1,true=1,not=1,and=1,or=1,equiv=0.5,xor=0.5,X=0,U=0,{_UNUSED}",
    "ltl": f"false=1,true=1,not=1,and=1,or=0,equiv=0,xor=0,X=1,U=1,{_UNUSED}",
}
TOKENS = {"tt": "1", "ff": "0", "Not": "!", "And": "&", "Or": "|", "Xor": "^", "Equiv": "="}


def polish(formula: Any) -> str:
    kind = formula.kindstr()
    token: str = formula.ap_name() if kind == "ap" else TOKENS.get(kind, kind)
    operands = [polish(operand) for operand in formula]
    if len(operands) < 2:
        return token + "".join(operands)
    return "".join(token + operand for operand in operands[:-1]) + operands[-1]


def main(task: str) -> None:
    for count in range(1, 11):
        drawn = spot.randltl(
            list("abcdefghij"[:count]),
            seed=count,
            tree_size=(2 * count - 1, 70),
            ltl_priorities=WEIGHTS[task],
            simplify=0,
            allow_dups=True,
        )
        for formula in itertools.islice(drawn, 12_000):
            if len(spot.atomic_prop_collect(formula)) == count:
                print(polish(formula))


if __name__ == "__main__":
    main(sys.argv[1])
