"""Verifying whatever a user names: claims, papers, tokens and documents."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from attnproof.core.citations.documents import SUFFIXES, read_citations
from attnproof.core.citations.found import Citation, Warn
from attnproof.core.citations.standing import Standing, standing_of
from attnproof.core.citations.tokens import Scheme
from attnproof.core.verification.results import Verification, look_up
from attnproof.errors import InputError
from attnproof.ledger.library import Library, open_library
from attnproof.ledger.project import Project, find_project

#: `recorded` only reads the lock.
Depth = Literal["recorded", "rechecked", "deep"]


@dataclass(frozen=True)
class Report:
    depth: Depth
    verification: Verification
    citations: list[tuple[Citation, Standing]]
    #: Tokens that were not checked, and parts of documents that could not be read.
    warnings: list[str]

    @property
    def ok(self) -> bool:
        return self.verification.ok and not any(found.problem for _, found in self.citations)


def referee(
    targets: Sequence[str],
    depth: Depth = "rechecked",
    project: Project | None = None,
    progress: Callable[[str], None] = lambda stage: None,
    *,
    encoding: str | None = None,
    update_lock: bool = False,
    other_projects: Sequence[str] = (),
) -> Report:
    """With no target, all claims. Raises InputError for a target that is unknown or unreadable.

    A token of another project fails, unless that project is among `other_projects`.
    """
    library, warnings = open_library(project or find_project()), list[str]()
    if not library.ledger.claims:
        raise InputError(f"{library.project.ledger_files()[0]}: has no [[claim]] yet. Add one.")
    names, citations = _sort_out(targets, library, warnings.append, encoding)
    if update_lock and citations:
        raise InputError("--update-lock takes claims and papers, not citations")
    if library.project.settings.name in other_projects:
        raise InputError(f"--except takes other projects, not {library.project.settings.name}")
    foreign = [cited for cited in citations if cited.token.project != library.project.settings.name]
    left_out = [cited for cited in foreign if cited.token.is_of(other_projects)]
    warnings += [f"{cited.token} is not checked, as was asked" for cited in left_out]
    citations = [cited for cited in citations if cited not in left_out]
    if left_out and not (names or citations):
        raise InputError("every token is of another project, so nothing was checked")
    standings = [_standing(citation, library) for citation in citations]
    names += [name for found in standings for name in found.claim_ids]
    if targets and not names:
        verification = Verification()
    elif depth == "recorded":
        verification = look_up(names, library)
    else:
        from attnproof.core.verification.run import verify

        verification = verify(
            names, library.project, update_lock=update_lock, deep=depth == "deep", progress=progress
        )
    standings = [_after(verification, found) for found in standings]
    cited = list(zip(citations, standings, strict=True))
    # A retired claim is audited with the rest, and is listed only if it is asked for or fails.
    verification.claims = [
        result
        for result in verification.claims
        if not result.claim.retired or result.problems or result.claim.id in names
    ]
    return Report(depth, verification, cited, warnings + verification.notes)


def _standing(citation: Citation, library: Library) -> Standing:
    standing = standing_of(citation.token, library)
    return replace(standing, problem=citation.problem or standing.problem)


def _sort_out(
    targets: Sequence[str], library: Library, warn: Warn, encoding: str | None
) -> tuple[list[str], list[Citation]]:
    names, citations, scheme = [], [], Scheme.of(library)
    for target in targets:
        if target in library.ledger.claims or target in library.ledger.papers:
            names.append(target)
        elif os.path.exists(target) or target.lower().endswith(SUFFIXES):
            citations += read_citations(Path(target), scheme, warn, encoding)
        elif tokens := [token for token, _, _ in scheme.find_tokens(target) if token.project]:
            citations += [Citation(token, "", "") for token in tokens]
        elif "@" in target or target.lower().startswith(f"{scheme.project}:"):
            raise InputError(
                f"{target[:100]!r} is no token: one is {scheme.project}:ID@FINGERPRINT"
            )
        else:
            library.ledger.select([target])
    return names, citations


def _after(verification: Verification, standing: Standing) -> Standing:
    """A citation fails with its claim, and with the project as a whole."""
    own = [p for r in verification.claims if r.claim.id in standing.claim_ids for p in r.problems]
    problems = [standing.problem, *own, *verification.problems]
    return replace(standing, problem=next(filter(None, problems), ""))
