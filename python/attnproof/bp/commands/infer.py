"""`attnproof bp infer`: one case, or a CSV file of them."""

import csv
import sys
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from attnproof.bp.commands import arguments
from attnproof.core.commands import options, output, paths
from attnproof.errors import InputError
from attnproof.files import read_text, stream_lines
from attnproof.tables import as_text

if TYPE_CHECKING:
    from attnproof.bp import Model, Network

_LOOPY_DAMPING = 0.5


def infer(
    network: arguments.NetworkFile,
    observations: arguments.Observations = None,
    soft: Annotated[
        list[str] | None,
        typer.Option(metavar="VAR=L,L,...", help="A likelihood for each state. Repeatable."),
    ] = None,
    evidence_file: Annotated[
        Path | None,
        typer.Option("--evidence", metavar="FILE", help="A UAI .evid file, or a CSV of cases."),
    ] = None,
    engine: Annotated[
        str | None, typer.Option(help="dense (real softmax attention), routed, or fused (default).")
    ] = None,
    loopy: Annotated[
        bool, typer.Option("--loopy", help="Approximate, by damped loopy belief propagation.")
    ] = False,
    targets: Annotated[
        list[str] | None,
        typer.Option("--target", metavar="VAR", help="Give only this variable. Repeatable."),
    ] = None,
    keep: Annotated[
        list[str] | None,
        typer.Option(metavar="COLUMN", help="Copy this column of the cases. Repeatable."),
    ] = None,
    out: Annotated[
        Path | None, typer.Option("-o", "--output", metavar="OUT.csv", help="Write CSV here.")
    ] = None,
    certify: arguments.Certificate = None,
    trace: Annotated[
        Path | None,
        typer.Option(metavar="OUT.json", help="Write every layer's residual stream for `check`."),
    ] = None,
    max_entries: arguments.MaxEntries = 5_000_000,
    encoding: options.Encoding = None,
    decimal: options.Decimal = None,
    as_json: output.Json = False,
) -> None:
    """The posterior of every variable."""
    from attnproof import bp
    from attnproof.bp.evidence import split_evidence
    from attnproof.bp.formats.uai import parse_evidence

    certificates = (certify, paths.CERTIFICATE), (trace, paths.CERTIFICATE)
    paths.check_outputs(
        [network, evidence_file], *certificates, (out, paths.TABLE), as_json=as_json
    )
    net, model = arguments.open_network(network, encoding)
    shown = [arguments.variable_named(net, name) for name in targets or net.declared]
    for name in shown:
        net.index(name)
    engine = engine or ("routed" if loopy else bp.model.DEFAULT_ENGINE)
    single = {"-e": observations, "--soft": soft, "--json": as_json, "--loopy": loopy}
    proofs = {"--certify": certify, "--trace": trace}
    if evidence_file and not _is_uai_evidence(evidence_file, encoding):
        _refuse("a CSV file of cases", single | proofs)
        model = model or bp.compile(net, max_entries)
        _answer_file(model, evidence_file, out, shown, keep or [], engine, encoding, decimal)
        return
    _refuse("a single case", {"--keep": keep})
    if evidence_file:
        listed = parse_evidence(read_text(evidence_file, encoding), str(evidence_file), net)
        observations = [
            *(f"{name}={state}" for name, state in listed.items()),
            *(observations or []),
        ]
    evidence = arguments.parse_evidence(net, observations, soft)
    split_evidence(net, evidence)
    if loopy:
        _refuse("--loopy, which is approximate", proofs)
        report = _approximate(net, evidence, engine)
    else:
        report = _exact(model or bp.compile(net, max_entries), evidence, engine, certify, trace)
    summary, marginals, closing = report
    marginals = {name: marginals[name] for name in shown}
    if out:
        _write_case(out, summary, marginals)
    if as_json:
        output.print_json({**summary, "marginals": marginals})
    else:
        if not out:
            _print_marginals(marginals, {v for v, s in evidence.items() if isinstance(s, str)})
        print(closing)


Marginals = Mapping[str, Mapping[str, float]]
#: The fields of --json, the marginals, and the closing lines for a reader.
Report = tuple[dict[str, object], Marginals, str]


def _refuse(mode: str, given: Mapping[str, object]) -> None:
    for option, value in given.items():
        if value:
            raise InputError(f"{option} does not go with {mode}")


def _is_uai_evidence(path: Path, encoding: str | None) -> bool:
    """By its name, or else by holding only whole numbers that do not form a table."""
    suffixes = {suffix.lower() for suffix in path.suffixes}
    if suffixes & {".evid", ".csv", ".tsv"} or not path.is_file() or path.stat().st_size > 2**22:
        return ".evid" in suffixes
    text = read_text(path, encoding).strip().replace("\t", ",")
    # A table of cases has a header and at least one row, all of one width.
    widths = [len(line.split()) for line in text.split("\n") if line.strip()]
    is_table = len(widths) > 1 and len(set(widths)) == 1 and widths[0] > 1
    return not is_table and all(word.isdecimal() for word in text.split())


def _exact(
    model: "Model",
    evidence: dict[str, object],
    engine: str,
    certify: Path | None,
    trace: Path | None,
) -> Report:
    from attnproof.bp.bridge import certificates

    with output.spinner(f"Running {len(model.circuit):,} gates"):
        answer = model.infer(evidence, engine)
        if trace:
            paths.write_certificate(trace, certificates.trace_certificate(model, evidence))
        if certify:
            certificate = certificates.posterior_certificate(model, evidence, answer)
            paths.write_certificate(certify, certificate)
    # Adding zero turns the -0 that rounding may leave into 0.
    lines = [f"log P(evidence) = {round(answer.log_evidence, 9) + 0.0:.9g}; exact, by {engine}."]
    lines += [f"Check it with: attnproof check {path}" for path in (trace, certify) if path]
    summary = {"engine": engine, "exact": True, "log_evidence": answer.log_evidence}
    return summary, answer.marginals, "\n".join(lines)


def _approximate(net: "Network", evidence: dict[str, object], engine: str) -> Report:
    from attnproof.bp.loopy import LoopyModel

    with output.spinner("Passing messages"):
        answer = LoopyModel(net, _LOOPY_DAMPING).infer(evidence, engine)
    if not answer.converged:
        print(f"warning: the messages did not converge in {answer.rounds} rounds", file=sys.stderr)
    summary: dict[str, object] = {"engine": engine, "exact": False, "log_evidence": None}
    summary |= {"converged": answer.converged, "rounds": answer.rounds}
    outcome = "converged" if answer.converged else "did not converge"
    closing = f"Approximate: loopy belief propagation {outcome} in {answer.rounds} rounds."
    return summary, answer.marginals, closing


def _answer_file(
    model: "Model",
    path: Path,
    out: Path | None,
    shown: list[str],
    keep: list[str],
    engine: str,
    encoding: str | None,
    decimal: str | None,
) -> None:
    from attnproof.bp.cases import answer_cases

    hide = out is None and sys.stdout.isatty()
    with output.progress_bars(hide) as show, output.text_output(out) as file:
        lines = stream_lines(path, lambda fraction: show("Cases", fraction), encoding)
        tally = answer_cases(
            model,
            lines,
            file,
            source=str(path),
            targets=shown,
            keep=keep,
            engine=engine,
            decimal=decimal,
        )
    output.note(tally.description)
    if out:
        print(f"Wrote {out}: {tally.ok:,} cases answered.")
    if tally.first_failure:
        output.note(
            f"warning: {tally.impossible:,} impossible and {tally.invalid:,} invalid cases are "
            f"marked in the column `status`. The first is {tally.first_failure}"
        )


def _write_case(path: Path, summary: Mapping[str, object], marginals: Marginals) -> None:
    status = "ok"
    if not summary["exact"]:
        status = "approximate" if summary["converged"] else "approximate, not converged"
    row = {"status": status, "log_evidence": summary["log_evidence"]}
    row |= {as_text(f"{v}={s}"): p for v, states in marginals.items() for s, p in states.items()}
    with output.text_output(path) as file:
        csv.writer(file, lineterminator="\n").writerows([row.keys(), row.values()])


def _print_marginals(marginals: Marginals, observed: Collection[str]) -> None:
    rows = output.table("Variable", "State", "Probability", "")
    for name, states in marginals.items():
        for index, (state, p) in enumerate(states.items()):
            note = "observed" if name in observed and p else ""
            rows.add_row("" if index else name, state, f"{p:.6g}", note)
    output.print_table(rows)
    print()
