"""For other projects' tests."""

import warnings
from collections.abc import Sequence
from pathlib import Path

from attnproof.core.verification.referee import referee
from attnproof.files import StrPath
from attnproof.ledger.project import open_project, own_project


def assert_citation_holds(
    citation: StrPath,
    *,
    status: str | None = None,
    recheck: bool = False,
    encoding: str | None = None,
    project: StrPath | None = None,
    other_projects: Sequence[str] = (),
) -> None:
    """Fail unless the token, or every token in the file, still holds.

    A refuted claim passes only with `status="refuted"`. With `recheck`, Lean builds and audits the
    claims; without, the lock of the installed release answers. `encoding` is that of the files,
    by default UTF-8. A token that is left unchecked gives a warning.

    `project` is the folder of another project's `attnproof.toml`, to check its tokens and not ours.
    A token of any further project fails, unless that is among `other_projects`.
    """
    report = referee(
        [str(citation)],
        "rechecked" if recheck else "recorded",
        open_project(Path(project)) if project else own_project(),
        encoding=encoding,
        other_projects=other_projects,
    )
    for text in report.warnings:
        warnings.warn(text, stacklevel=2)
    problems = [] if report.citations else [f"{citation} is neither a token nor a document"]
    for cited, found in report.citations:
        actual = found.pin.status if found.pin else ""
        unexpected = actual != status if status else actual == "refuted"
        if found.problem or unexpected:
            cause = found.problem or f"the claim is {actual}"
            problems.append(f"{cited.place} {cited.token}: {cause}".strip())
    if problems:
        raise AssertionError("\n".join(problems))
