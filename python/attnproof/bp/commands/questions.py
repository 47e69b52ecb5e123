"""`bp explain`, `bp sample` and `bp diagnose`."""

import math
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from attnproof.bp.commands import arguments
from attnproof.core.commands import options, output, paths


def explain(
    network: arguments.NetworkFile,
    observations: arguments.Observations = None,
    soft: arguments.Soft = None,
    do: arguments.Interventions = None,
    over: Annotated[
        list[str] | None,
        typer.Option(
            metavar="VAR", help="Explain by this variable, and sum out the rest. Repeatable."
        ),
    ] = None,
    certify: arguments.Certificate = None,
    max_entries: arguments.MaxEntries = None,
    encoding: options.Encoding = None,
    as_json: output.Json = False,
) -> None:
    """The most probable states of the unobserved variables, taken together."""
    from attnproof.bp.commands.reading import read_question

    paths.check_outputs([network], (certify, paths.CERTIFICATE), as_json=as_json)
    question = read_question(
        network, encoding, observations or (), soft or (), targets=over or (), do=do or ()
    )
    with output.spinner("Searching for the explanation"):
        chosen = question.targets if over else None
        model = question.original(max_entries) if certify else question.sufficient(max_entries)
        if certify:
            from attnproof.bp.bridge.questions import explanation_certificate

            found, proof = explanation_certificate(model, question.evidence, chosen, question.do)
        else:
            found = model.explain(question.evidence, chosen, do=question.do)
    if certify:
        paths.write_certificate(certify, proof)
    if as_json:
        output.print_json(asdict(found))
        return
    table = output.table("Variable", "State")
    for name, state in found.assignment.items():
        table.add_row(name, state)
    output.print_table(table)
    log = round(found.log_probability, 9) + 0.0
    chance = f", which is {math.exp(log):.6g}" if abs(log) < 700 else ""
    print(f"\nlog P(these states, evidence) = {log:.9g}{chance}.")
    if certify:
        print(f"Check it with: attnproof check {certify}")


def sample(
    network: arguments.NetworkFile,
    count: Annotated[int, typer.Option("-n", "--count", min=1, help="How many cases to draw.")],
    observations: arguments.Observations = None,
    soft: arguments.Soft = None,
    do: arguments.Interventions = None,
    seed: Annotated[int | None, typer.Option(min=0, help="Makes the draws repeatable.")] = None,
    out: Annotated[
        Path | None, typer.Option("-o", "--output", metavar="CASES.csv", help="Write CSV here.")
    ] = None,
    max_entries: arguments.MaxEntries = None,
    encoding: options.Encoding = None,
) -> None:
    """Draw independent cases from the exact posterior."""
    from attnproof.bp.cases import write_cases
    from attnproof.bp.commands.reading import read_question

    paths.check_outputs([network], (out, paths.TABLE))
    question = read_question(network, encoding, observations or (), soft or (), do=do or ())
    with output.spinner("Drawing"):
        drawn = question.model(max_entries).sample(count, question.evidence, seed)
    with output.text_output(out) as file:
        write_cases(question.network, drawn, file)
    if out:
        print(f"Wrote {out}: {count:,} cases.")


def diagnose(
    network: arguments.NetworkFile,
    faults: Annotated[
        list[str],
        typer.Option("--fault", metavar="VAR=STATE", help="Or a proposition's name. Repeatable."),
    ],
    observations: arguments.Observations = None,
    soft: arguments.Soft = None,
    tests: Annotated[
        list[str] | None,
        typer.Option("--test", metavar="VAR", help="One that could be observed. Repeatable."),
    ] = None,
    max_entries: arguments.MaxEntries = None,
    encoding: options.Encoding = None,
    as_json: output.Json = False,
) -> None:
    """Rank some faults by probability, and say what to observe next."""
    from attnproof.bp.commands.reading import read_fault, read_question

    question = read_question(network, encoding, observations or (), soft or (), targets=tests or ())
    suspects = [read_fault(question.network, text) for text in faults]
    with output.spinner("Diagnosing"):
        model = question.model(max_entries)
        found = model.diagnose(suspects, question.evidence, question.targets if tests else None)
    if as_json:
        listed = [asdict(fault) | {"change": fault.change} for fault in found.faults]
        output.print_json({"faults": listed, "tests": found.tests})
        return
    table = output.table("Fault", "Probability", "Prior", "Change")
    for f in found.faults:
        numbers = f"{f.probability:.4g}", f"{f.prior:.4g}", f"{round(f.change, 12) + 0.0:+.4g}"
        table.add_row(f"{f.variable}={f.state}", *numbers)
    output.print_table(table)
    print()
    table = output.table("Observe next", "Bits")
    for name, bits in list(found.tests.items())[: None if tests else 5]:
        table.add_row(name, f"{bits:.4f}")
    output.print_table(table)
