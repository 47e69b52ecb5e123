"""Printing an experiment's figures beside the paper's."""

from attnproof.core.commands import output
from attnproof.ledger.entries import Claim
from attnproof.ledger.outcome import compare, outcome, with_spread
from attnproof.ledger.record import Record
from attnproof.ledger.wording import OUTCOMES


def print_outcome(claim: Claim, record: Record) -> None:
    found = outcome(claim, record)
    print(output.labelled("Outcome", f"{found}. {claim.inconclusive or OUTCOMES[found]}"))
    if comparisons := compare(claim, record):
        rows = output.table("Criterion", "Ours", "Paper", "Agrees if", "Met")
        for one in comparisons:
            rows.add_row(one.label, one.ours, one.paper, one.wanted, "yes" if one.met else "no")
        print()
        output.print_table(rows)


def print_figures(record: Record) -> None:
    rows = output.table("Figure", "Ours", "Role", "Basis")
    for figure in record.figures:
        role = "control" if figure.control else ""
        rows.add_row(figure.label, with_spread(figure.mean, figure.spread), role, figure.basis)
    output.print_table(rows)
    minutes = (record.cost["training_cpu_seconds"] + record.cost["measuring_cpu_seconds"]) / 60
    print(
        f"Mean and standard deviation over {len(record.seeds)} seeds; {minutes:.1f} core-minutes."
    )
    print(f"From: {record.command}")
