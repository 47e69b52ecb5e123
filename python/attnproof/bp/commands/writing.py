"""The last step of `bp infer`: a reply as a table, JSON or CSV, and its certificates."""

import csv
from collections.abc import Mapping
from pathlib import Path

from attnproof.bp.commands.answering import Reply
from attnproof.core.commands import output, paths


def write_reply(
    reply: Reply, evidence: Mapping[str, object], out: Path | None, as_json: bool
) -> None:
    for path, certificate in reply.certificates.items():
        paths.write_certificate(path, certificate)
    if reply.note:
        output.note(reply.note)
    if not reply.converged:
        output.note(f"warning: the messages did not converge in {reply.rounds} rounds")
    if out:
        _write_csv(reply, out)
    if as_json:
        _print_json(reply)
        return
    if not out:
        _print_marginals(reply, evidence)
    _print_closing(reply)


def _write_csv(reply: Reply, path: Path) -> None:
    from attnproof.tables import as_text

    status = "ok"
    if not reply.exact:
        status = "approximate" if reply.converged else "approximate, not converged"
    row: dict[str, object] = {"status": status, "log_evidence": reply.log_evidence}
    for name, states in reply.marginals.items():
        row |= {as_text(f"{name}={state}"): p for state, p in states.items()}
    with output.text_output(path) as file:
        csv.writer(file, lineterminator="\n").writerows([row.keys(), row.values()])


def _print_json(reply: Reply) -> None:
    fields = {"engine": reply.engine, "exact": reply.exact, "log_evidence": reply.log_evidence}
    fields["error_bound"] = reply.error_bound
    if not reply.exact:
        fields |= {"converged": reply.converged, "rounds": reply.rounds}
    output.print_json({**fields, "marginals": reply.marginals})


def _print_marginals(reply: Reply, evidence: Mapping[str, object]) -> None:
    rows = output.table("Variable", "State", "Probability", "")
    for name, states in reply.marginals.items():
        for index, (state, p) in enumerate(states.items()):
            note = "observed" if evidence.get(name) == state else ""
            rows.add_row("" if index else name, state, f"{p:.6g}", note)
    output.print_table(rows)
    print()


def _print_closing(reply: Reply) -> None:
    if reply.log_evidence is None:
        outcome = "converged" if reply.converged else "did not converge"
        print(f"Approximate: loopy belief propagation {outcome} in {reply.rounds} rounds.")
        return
    # Adding zero turns the -0 that rounding may leave into 0.
    print(f"log P(evidence) = {round(reply.log_evidence, 9) + 0.0:.9g}; exact, by {reply.engine}.")
    for path in reply.certificates:
        print(f"Check it with: attnproof check {path}")
