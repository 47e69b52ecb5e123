"""For other projects' tests."""

import warnings

from attnproof.core.verification.referee import referee
from attnproof.files import StrPath


def assert_citation_holds(
    citation: StrPath,
    *,
    status: str | None = None,
    recheck: bool = False,
    encoding: str | None = None,
) -> None:
    """Fail unless the token, or every token in the file, still holds.

    A refuted claim passes only with `status="refuted"`. With `recheck`, Lean builds and audits the
    claims; without, the lock of the installed release answers. `encoding` is that of the files,
    by default UTF-8. A token that is left unchecked gives a warning.
    """
    report = referee([str(citation)], "rechecked" if recheck else "recorded", encoding=encoding)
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
