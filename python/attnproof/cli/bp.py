"""`attnproof bp`: exact inference in Bayesian networks."""

import json
import sys
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from attnproof.cli import output
from attnproof.errors import InputError
from attnproof.files import write_atomically

if TYPE_CHECKING:
    from attnproof.bp import Model, Network

app = typer.Typer(help="Exact inference in Bayesian networks.", no_args_is_help=True)

NetworkFile = Annotated[
    str, typer.Argument(help="A BIF file, a compiled model, or the built-in `asia`.")
]
MaxEntries = Annotated[
    int, typer.Option(min=1, help="Refuse a network whose junction tree has more table entries.")
]
Certificate = Annotated[
    Path | None, typer.Option(metavar="OUT.json", help="Write a certificate for `check`.")
]

_LOOPY_DAMPING = 0.5


@app.command()
def infer(
    network: NetworkFile,
    observations: Annotated[
        list[str] | None,
        typer.Option("-e", "--observe", metavar="VAR=STATE", help="An observation. Repeatable."),
    ] = None,
    engine: Annotated[
        str | None, typer.Option(help="dense (real softmax attention) or routed (the default).")
    ] = None,
    targets: Annotated[
        list[str] | None,
        typer.Option("--target", metavar="VAR", help="Print only this variable. Repeatable."),
    ] = None,
    loopy: Annotated[
        bool, typer.Option("--loopy", help="Approximate, by damped loopy belief propagation.")
    ] = False,
    certify: Certificate = None,
    trace: Annotated[
        Path | None,
        typer.Option(metavar="OUT.json", help="Write every layer's residual stream for `check`."),
    ] = None,
    max_entries: MaxEntries = 5_000_000,
    as_json: output.Json = False,
) -> None:
    """The posterior of every variable, computed by the transformer."""
    from attnproof import bp
    from attnproof.bridge.bp import certificates

    _refuse_overwriting(network, certify, trace)
    if loopy and (certify or trace):
        raise InputError("--loopy is approximate, so it has no certificate and no trace")
    net, model = _open(network)
    evidence = parse_observations(observations or [], net.variables)
    net.encode(evidence)
    shown = [net.names[net.index(name)] for name in targets or net.names]
    engine = engine or bp.model.DEFAULT_ENGINE
    if loopy:
        _infer_loopy(net, evidence, engine, shown, as_json)
        return
    model = model or bp.compile(net, max_entries)
    with output.spinner(f"Running {len(model.circuit):,} tokens"):
        answer = model.infer(evidence, engine)
        if trace:
            _write_certificate(trace, certificates.trace_certificate(model, evidence))
        if certify:
            _write_certificate(certify, certificates.posterior_certificate(model, evidence, answer))
    marginals = {name: answer.marginals[name] for name in shown}
    if as_json:
        header = {"engine": engine, "exact": True, "log_evidence": answer.log_evidence}
        output.print_json(header | {"marginals": marginals})
        return
    _print_marginals(marginals, evidence)
    # Adding zero turns the -0 that rounding may leave into 0.
    log_evidence = round(answer.log_evidence, 9) + 0.0
    print(f"\nlog P(evidence) = {log_evidence:.9g}; exact, by the {engine} engine.")
    for path in filter(None, (trace, certify)):
        print(f"Check it with: attnproof check {path}")


def _infer_loopy(
    net: "Network", evidence: dict[str, str], engine: str, shown: list[str], as_json: bool
) -> None:
    from attnproof.bp.loopy import LoopyModel

    with output.spinner("Passing messages"):
        answer = LoopyModel(net, _LOOPY_DAMPING).infer(evidence, engine)
    marginals = {name: answer.marginals[name] for name in shown}
    if as_json:
        header = {"engine": engine, "exact": False, "log_evidence": None}
        progress = {"converged": answer.converged, "rounds": answer.rounds}
        output.print_json({**header, **progress, "marginals": marginals})
    else:
        _print_marginals(marginals, evidence)
        print(f"\nApproximate, by {answer.rounds} rounds of loopy belief propagation.")
    if not answer.converged:
        print(f"warning: the messages did not converge in {answer.rounds} rounds", file=sys.stderr)


@app.command("compile")
def compile_network(
    network: NetworkFile,
    out: Annotated[Path, typer.Option("-o", "--output", metavar="MODEL.safetensors")],
    certify: Certificate = None,
    max_entries: MaxEntries = 5_000_000,
) -> None:
    """Save a network's prompt and weights. A certificate shows them right for all evidence."""
    from attnproof import bp
    from attnproof.bridge.bp.certificates import model_certificate

    _refuse_overwriting(network, out, certify)
    net, model = _open(network)
    model = model or bp.compile(net, max_entries)
    bp.save(model, out)
    print(f"Wrote {out}: {len(model.circuit):,} tokens, {model.circuit.depth} layers.")
    if certify:
        _write_certificate(certify, model_certificate(model))
        print(f"Check it with: attnproof check {certify}")


def _open(source: str) -> tuple["Network", "Model | None"]:
    from attnproof import bp

    if bp.storage.is_compiled(source):
        model = bp.load(source)
        return model.network, model
    return bp.read(source), None


def _refuse_overwriting(network: str, *outputs: Path | None) -> None:
    taken = {Path(network).resolve()}
    for path in filter(None, outputs):
        if path.resolve() in taken:
            raise InputError(f"{path}: this would overwrite the network or another output")
        taken.add(path.resolve())


def _write_certificate(path: Path, certificate: object) -> None:
    write_atomically(path, json.dumps(certificate, ensure_ascii=False) + "\n")


def parse_observations(observations: list[str], variables: Collection[str]) -> dict[str, str]:
    evidence: dict[str, str] = {}
    for text in observations:
        # Names and states may hold `=` themselves, as in `CO2Report=>=7.5`.
        splits = [(text[:i].strip(), text[i + 1 :].strip()) for i, c in enumerate(text) if c == "="]
        if not splits:
            raise InputError(f"-e {text}: expected VAR=STATE")
        name, state = next((split for split in splits if split[0] in variables), splits[0])
        if evidence.setdefault(name, state) != state:
            raise InputError(f"{name} is observed as both {evidence[name]!r} and {state!r}")
    return evidence


def _print_marginals(
    marginals: Mapping[str, Mapping[str, float]], observed: Collection[str]
) -> None:
    rows = output.table("Variable", "State", "Probability", "")
    for name, states in marginals.items():
        for index, (state, p) in enumerate(states.items()):
            note = "observed" if name in observed and p else ""
            rows.add_row("" if index else name, state, f"{p:.6g}", note)
    output.print_table(rows)
