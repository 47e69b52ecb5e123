"""The command that runs a Turing machine on one layer of Preisach attention."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from attnproof.core.commands import options, output, paths
from attnproof.errors import InputError

if TYPE_CHECKING:
    from attnproof.preisach.machines import Run


def simulate(
    file: Annotated[
        Path,
        typer.Argument(
            metavar="MACHINE",
            help="A file of rules `state read write move next`, or of one line: 1RB1LB_1LA1RZ.",
        ),
    ],
    word: Annotated[
        str, typer.Option("--input", metavar="WORD", help="The tape from the head on, at first.")
    ] = "",
    max_steps: Annotated[int, typer.Option(min=0, help="Give up after this many steps.")] = 1_000,
    certify: Annotated[
        Path | None, typer.Option(metavar="OUT.json", help="Write a certificate for `check`.")
    ] = None,
    encoding: options.Encoding = None,
    as_json: output.Json = False,
) -> None:
    """Run a Turing machine exactly, on two Preisach heads and a ReLU MLP."""
    from attnproof.preisach import machines
    from attnproof.preisach.bridge.machine import machine_certificate, require_certifiable
    from attnproof.preisach.machines.simulation import MAX_DEPTH, MAX_STEPS

    paths.check_outputs([file], (certify, paths.CERTIFICATE))
    machine = machines.read(file, encoding)
    if certify:
        require_certifiable(machine, max_steps)
    with output.spinner("Generating tokens"):
        run = machines.run(machines.build_layer(machine), word, max_steps, record=bool(certify))
    if certify:
        paths.write_certificate(certify, machine_certificate(machine, run))
    if as_json:
        keys = "halted", "steps", "state", "tape", "head", "ones"
        output.print_json({key: getattr(run, key) for key in keys} | {"tokens": run.token_count})
    else:
        _print_run(run)
        if certify:
            print(f"Check it with: attnproof check {certify}")
    if run.halted:
        return
    if run.steps < max_steps:
        advice = f" It has passed the limit of {MAX_DEPTH:,} cells on one side of its head."
    else:
        advice = f" Raise --max-steps, up to {MAX_STEPS:,}." if max_steps < MAX_STEPS else ""
    raise InputError(
        f"{file}: the machine did not halt within {_count(run.steps, 'step')}.{advice}"
    )


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _print_run(run: "Run") -> None:
    encoding = run.layer.encoding
    cells = [f"[{cell}]" if i == run.head else cell for i, cell in enumerate(run.tape)]
    print(
        f"{'Halted' if run.halted else 'Stopped'} after {_count(run.steps, 'step')} in state "
        f"{run.state}, with {_count(run.ones, 'non-blank cell')}."
    )
    print(f"Tape, read from the relays: {encoding.names.separator.join(cells)}")
    print(
        f"{_count(run.token_count, 'token')} of width {encoding.width}, two heads, "
        f"{encoding.hidden:,} hidden units."
    )
