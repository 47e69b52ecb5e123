"""Which tokens of a bibliography are cited. In doubt a token is checked, and one that is not gets
a warning."""

from collections.abc import Iterable, Iterator

from attnproof.core.citations.bibliography import Bibliography, Entry, folded
from attnproof.core.citations.found import Citation, Warn
from attnproof.core.citations.latex import Manuscript, Mention
from attnproof.core.citations.tokens import Scheme
from attnproof.errors import InputError

_MEND = "`attnproof cite ID` prints the entry."


def in_bibliography(bibliography: Bibliography, warn: Warn) -> Iterator[Citation]:
    """With no manuscript, all of it counts as cited."""
    for damage in bibliography.damage:
        warn(damage)
    _warn_of_undefined(bibliography.entries, warn)
    for entry in bibliography.entries:
        yield from _uncited(entry)
        scheme = entry.text.scheme
        claim_id = scheme.claim_of_key(entry.keys[0]) if entry.keys else None
        if claim_id and not any(other.tokens for other in bibliography.reached([entry])):
            problem = f"{entry.title} holds no token. {_MEND}"
            yield Citation(
                scheme.token(claim_id, ""), entry.text.place(entry.start), entry.title, problem
            )


def in_manuscript(manuscript: Manuscript, warn: Warn) -> list[Citation]:
    """A token in the text counts where it stands, and one in a `.bib` file where it is cited."""
    databases, printed, scheme = Bibliography(), Bibliography(), manuscript.scheme
    for text in manuscript.databases:
        databases.add_database(text)
    for text in [*manuscript.texts, *filter(None, [manuscript.typeset])]:
        printed.add_typeset(text)
    mentions = _mentions(manuscript, databases, printed)
    found = [citation for text in manuscript.texts for citation in text.citations()]
    found += _in_databases(manuscript, databases, mentions, warn)
    # A typeset bibliography may be all there is, or be older than its source.
    known = {citation.token for citation in found}
    for entry in printed.entries:
        if entry.tokens and entry.text is manuscript.typeset:
            citing = [mention for mention in mentions if entry in printed.named(mention.key)]
            cited = [citation for mention in citing for citation in _cited(entry, mention)]
            found += [c for c in cited or _uncited(entry) if c.token not in known]

    claim_ids = {c.token.claim_id for c in found if c.token.project == scheme.project}
    unknown = []
    for mention in mentions:
        entries = databases.reached(databases.named(mention.key)) + printed.named(mention.key)
        claim_id = scheme.claim_of_key(mention.key)
        if not entries and folded(mention.key).startswith(scheme.key_prefix):
            found.append(_tokenless(scheme, mention, "has no entry in the bibliography"))
        elif not entries:
            unknown.append(mention)
        elif claim_id and claim_id not in claim_ids and not any(e.tokens for e in entries):
            found.append(_tokenless(scheme, mention, "has an entry that holds no token"))
    _report_unknown(manuscript, unknown, warn)
    return found


def _mentions(
    manuscript: Manuscript, databases: Bibliography, printed: Bibliography
) -> list[Mention]:
    """The citing commands, and for a key that none of them has, its use as any argument."""
    cites = [cite for cite in manuscript.cites if cite.key != "*" and not cite.is_computed]
    cited = {folded(cite.key) for cite in cites}
    return cites + [
        argument
        for argument in manuscript.arguments
        if folded(argument.key) not in cited
        and (
            databases.named(argument.key)
            or (manuscript.scheme.claim_of_key(argument.key) and not printed.named(argument.key))
        )
    ]


def _in_databases(
    manuscript: Manuscript, databases: Bibliography, mentions: list[Mention], warn: Warn
) -> Iterator[Citation]:
    reached = set()
    for mention in mentions:
        for entry in databases.reached(databases.named(mention.key)):
            reached.add(entry)
            yield from _cited(entry, mention)
    for damage in databases.damage:
        warn(f"{damage}, so every token of the bibliography is checked")
    any_may_be_cited = (
        databases.damage
        or not manuscript.whole
        or any(cite.key == "*" or cite.is_computed for cite in manuscript.cites)
    )
    for entry in databases.entries:
        if entry in reached:
            continue
        if entry.always or any_may_be_cited:
            yield from _uncited(entry)
            continue
        for token, position in entry.tokens.items():
            warn(
                f"{entry.text.place(position)}: {token} is not checked, since it is in "
                f"{entry.title}, which is not cited"
            )
    _warn_of_undefined((entry for entry in databases.entries if entry in reached), warn)


def _cited(entry: Entry, mention: Mention) -> Iterator[Citation]:
    for token, position in entry.tokens.items():
        yield Citation(token, f"{mention.place} ({entry.text.place(position)})", mention.sentence)


def _uncited(entry: Entry) -> Iterator[Citation]:
    for token, position in entry.tokens.items():
        yield Citation(token, entry.text.place(position), entry.title)


def _tokenless(scheme: Scheme, mention: Mention, fault: str) -> Citation:
    token = scheme.token(folded(mention.key).removeprefix(scheme.key_prefix), "")
    return Citation(token, mention.place, mention.sentence, f"{mention.key} {fault}. {_MEND}")


def _report_unknown(manuscript: Manuscript, unknown: list[Mention], warn: Warn) -> None:
    """A missing file is an error if a token may be cited from it."""
    cites_all = any(cite.key == "*" for cite in manuscript.cites)
    keys = _listed(mention.key for mention in unknown)
    for missing in manuscript.missing:
        if (unknown or cites_all) and not manuscript.typeset:
            raise InputError(f"{missing}, so {keys or 'its entries'} cannot be checked")
        warn(missing)
    if unknown:
        warn(f"{unknown[0].place}: no entry was found for {keys}")


def _warn_of_undefined(entries: Iterable[Entry], warn: Warn) -> None:
    if using := [entry for entry in entries if entry.undefined]:
        names = _listed(name for entry in using for name in entry.undefined)
        warn(f"{using[0].text.place(using[0].start)}: no @string defines {names}")


def _listed(names: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(names))
    more = f" and {len(distinct) - 5} more" if len(distinct) > 5 else ""
    return ", ".join(distinct[:5]) + more
