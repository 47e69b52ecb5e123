"""Certificates of a Turing machine's run on one Preisach layer, and those that `verify` checks."""

from collections.abc import Iterator
from typing import Any

from attnproof.errors import InputError
from attnproof.preisach import machines
from attnproof.preisach.machines.layer import Vector
from attnproof.preisach.machines.weights import require_size
from attnproof.rationals import exact, exact_nested

MAX_ENTRIES = 500_000
MAX_STEPS = 5_000

_BUSY_BEAVER = "1RB1LB_1LA0LC_1RZ1LD_1RD0RA"
_INCREMENT = """
seek 0 0 R seek
seek 1 1 R seek
seek _ _ L carry
carry 1 0 L carry
carry 0 1 S done
carry _ 1 S done
"""


def require_certifiable(machine: machines.Machine, steps: int) -> None:
    require_size(machine.names, "cannot certify the run", MAX_ENTRIES)
    if steps > MAX_STEPS:
        raise InputError(f"cannot certify a run of {steps:,} steps; the limit is {MAX_STEPS:,}")


def machine_certificate(machine: machines.Machine, run: machines.Run) -> dict[str, Any]:
    """The machine, and a recorded run with the weights that made it."""
    require_certifiable(machine, run.steps)
    if not run.trace:
        raise InputError("a certificate needs a run made with `record=True`")
    names, encoding, mlp = machine.names, run.layer.encoding, run.layer.mlp

    def dense(vector: Vector, size: int = encoding.width) -> list[str]:
        return [exact(vector[i]) if i in vector else "0/1" for i in range(size)]

    generated = 2 * run.steps + run.halted
    return {
        "format": "attnproof.preisach.machine",
        "version": 1,
        "machine": {
            "states": list(names.states),
            "symbols": list(names.symbols),
            "start": names.start,
            "blank": names.blank,
            "rules": [[*case, *rule] for case, rule in machine.rules.items()],
        },
        "input": list(run.word),
        "weights": {
            "heads": [
                {
                    "input": dense(head.input),
                    "bias": exact(head.bias),
                    "relays": exact_nested([list(relay) for relay in head.relays]),
                    "ratio": exact(head.ratio),
                    "output": dense(head.output),
                }
                for head in run.layer.heads
            ],
            "w1": exact_nested([list(row) for row in mlp.w1]),
            "b1": exact_nested(list(mlp.b1)),
            "w2": [dense(row, encoding.hidden) for row in mlp.w2],
            "b2": exact_nested(list(mlp.b2)),
        },
        "tokens": [dense(token) for token, _ in run.trace],
        "head_values": exact_nested([list(values) for _, values in run.trace[-generated - 1 :]]),
        "result": {
            "halted": run.halted,
            "state": run.state,
            "scanned": run.scanned,
            "left": list(run.left),
            "right": list(run.right),
        },
    }


def runs() -> Iterator[tuple[str, dict[str, Any]]]:
    for label, text, word in [
        ("the four-state busy beaver", _BUSY_BEAVER, ""),
        ("binary increment of 10111", _INCREMENT, "10111"),
    ]:
        machine = machines.parse(text)
        run = machines.run(machines.build_layer(machine), word, record=True)
        yield label, machine_certificate(machine, run)
