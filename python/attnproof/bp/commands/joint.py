"""`bp infer --joint`: the posterior of some variables together."""

import csv
from pathlib import Path

from attnproof.bp.commands.reading import Question
from attnproof.core.commands import output, paths
from attnproof.tables import as_text


def answer_jointly(
    question: Question,
    max_entries: int | None,
    out: Path | None,
    certify: Path | None,
    as_json: bool,
) -> None:
    """The variables are the question's targets."""
    network, names = question.network, question.targets
    with output.spinner("Computing the joint posterior"):
        if certify:
            from attnproof.bp.bridge.questions import joint_certificate

            model = question.original(max_entries)
            answer, certificate = joint_certificate(model, names, question.evidence, question.do)
        else:
            model = question.sufficient(max_entries)
            answer = model.infer_joint(names, question.evidence, do=question.do)
    table = answer.probabilities
    if certify:
        paths.write_certificate(certify, certificate)
    rows = zip(network.joint_states(list(map(network.index, names))), table.flat, strict=True)
    if out:
        with output.text_output(out) as file:
            writer = csv.writer(file, lineterminator="\n")
            writer.writerow([*map(as_text, names), "probability"])
            writer.writerows([*map(as_text, states), float(p)] for states, p in rows)
    if as_json:
        states = [list(network.variables[name]) for name in names]
        joint = {"variables": names, "states": states, "probabilities": table.tolist()}
        output.print_json({"joint": joint, "error_bound": answer.error_bound})
    elif out:
        print(f"Wrote {out}.")
    else:
        shown = output.table(*names, "Probability")
        for row, p in rows:
            shown.add_row(*row, f"{p:.6g}")
        output.print_table(shown)
    if certify and not as_json:
        print(f"Check it with: attnproof check {certify}")
