"""`attnproof bp infer`: one case, or a CSV file of them."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

import typer

from attnproof.bp.commands import arguments
from attnproof.core.commands import options, output, paths
from attnproof.errors import InputError


def infer(
    network: arguments.NetworkFile,
    observations: arguments.Observations = None,
    soft: arguments.Soft = None,
    do: arguments.Interventions = None,
    joint: Annotated[
        str | None, typer.Option(metavar="VAR,VAR,...", help="Give these variables together.")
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
    answer_only: Annotated[
        bool, typer.Option("--answer-only", help="Certify without the weights and the prompt.")
    ] = False,
    trace: Annotated[
        Path | None,
        typer.Option(metavar="OUT.json", help="Write every layer's residual stream for `check`."),
    ] = None,
    max_entries: arguments.MaxEntries = None,
    encoding: options.Encoding = None,
    decimal: options.Decimal = None,
    as_json: output.Json = False,
) -> None:
    """The posterior of every variable."""
    from attnproof.bp.commands import answering, reading, writing
    from attnproof.bp.engines import DEFAULT_ENGINE

    certificates = (certify, paths.CERTIFICATE), (trace, paths.CERTIFICATE)
    paths.check_outputs(
        [network, evidence_file], *certificates, (out, paths.TABLE), as_json=as_json
    )
    if joint is not None:
        others = {"--engine": engine, "--loopy": loopy, "--target": targets, "--keep": keep}
        _refuse("--joint", others | {"--trace": trace})
        targets = reading.split_names(joint)
    if do:
        _refuse("--do", {"--trace": trace})
    engine = engine or ("routed" if loopy else DEFAULT_ENGINE)
    proofs = {"--certify": certify, "--trace": trace}
    if answer_only and not certify:
        raise InputError("--answer-only goes with --certify")
    if evidence_file and not reading.is_uai_evidence(evidence_file, encoding):
        from attnproof.bp.commands.batch import answer_file

        single = {"-e": observations, "--soft": soft, "--json": as_json, "--loopy": loopy}
        _refuse("a CSV file of cases", single | proofs | {"--joint": joint})
        answer_file(
            reading.read_question(network, encoding, targets=targets or (), do=do or ()),
            evidence_file,
            out,
            keep=keep or [],
            engine=engine,
            max_entries=max_entries,
            encoding=encoding,
            decimal=decimal,
        )
        return
    _refuse("a single case", {"--keep": keep})
    if loopy:
        _refuse("--loopy, which is approximate", proofs | {"--do": do})

    question = reading.read_question(
        network, encoding, observations or (), soft or (), evidence_file, targets or (), do or ()
    )
    if joint is not None:
        from attnproof.bp.commands.joint import answer_jointly

        answer_jointly(question, max_entries, out, certify, as_json)
        return
    with output.spinner("Computing the posteriors"):
        if loopy:
            reply = answering.answer_approximately(question, engine)
        else:
            reply = answering.answer_exactly(
                question, engine, max_entries, certify, trace, answer_only
            )
    writing.write_reply(reply, question.evidence, out, as_json)


def _refuse(mode: str, given: Mapping[str, object]) -> None:
    for option, value in given.items():
        if value:
            raise InputError(f"{option} does not go with {mode}")
