"""From the audit's findings to each claim's status and fingerprint."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from attnproof.core.audit.report import Audit, Fault, Meaning
from attnproof.core.audit.scope import Scope
from attnproof.core.lake.workspace import Workspace
from attnproof.errors import InputError
from attnproof.ledger.entries import Claim
from attnproof.ledger.lock import RELOCK, Declaration, Lock, Pin, Status, digest, fingerprint
from attnproof.ledger.outcome import outcome
from attnproof.ledger.wording import status_of


@dataclass
class Findings:
    """The lock that the project deserves today, and what stands in its way."""

    lock: Lock = field(default_factory=Lock)
    claim_problems: dict[str, list[str]] = field(default_factory=dict)
    #: Faults that are refused wherever they stand.
    general_problems: list[str] = field(default_factory=list)
    #: What is worth saying, and fails nothing.
    notes: list[str] = field(default_factory=list)


def assess(scope: Scope, audit: Audit) -> Findings:
    """The findings on the scope's claims and checks."""
    findings = Findings()
    revisions = scope.workspace.revisions() if audit.theorems else {}

    def witnessed(pin: Pin, problems: list[str]) -> tuple[Pin, list[str]]:
        lacking = _lacking_witnesses(audit, pin.theorems)
        if lacking and scope.library.project.settings.witnesses:
            return replace(pin, status="open"), problems + lacking
        findings.notes.extend(note for note in lacking if note not in findings.notes)
        return pin, problems

    check_problems = {}
    for check in scope.checks:
        pin, problems = witnessed(*_pin_theorems(audit, [check.soundness], ""))
        findings.lock.checks[check.name] = replace(pin, fingerprint=pin.content)
        check_problems[check.name] = [f"the checker of {check.name}: {p}" for p in problems]
    for claim in scope.claims:
        pin, problems = witnessed(*_pin_claim(scope, audit, claim))
        dependencies = revisions if claim.theorems else {}
        pin = replace(
            pin, dependencies=dependencies, statement=claim.statement, relation=claim.relation
        )
        findings.lock.claims[claim.id] = replace(pin, fingerprint=fingerprint(claim, pin))
        problems += [problem for name in claim.checks for problem in check_problems[name]]
        findings.claim_problems[claim.id] = problems
    pins = [*findings.lock.claims.values(), *findings.lock.checks.values()]
    if audit.theorems:
        shown = {name for pin in pins for name in pin.theorems + pin.definitions}
        findings.lock.declarations.update(_declarations(scope.workspace, audit, shown))
    findings.general_problems += [_describe(f) for f in audit.faults if f.anywhere]
    findings.general_problems += [_refusal(audit, module) for module in audit.refused_modules]
    return findings


def supersede(stored: Lock, fresh: Lock, audit: Audit) -> None:
    """Give `fresh` every settled statement of `stored` that is no longer current."""
    for name, current in fresh.claims.items():
        known = [*stored.superseded.get(name, []), stored.claims.get(name, current)]
        earlier = {pin.fingerprint: pin for pin in known if pin.status != "open"}
        earlier.pop(current.fingerprint, None)
        for pin in earlier.values():
            modules = _pin_theorems(audit, pin.theorems, "")[0].modules
            fresh.superseded.setdefault(name, []).append(replace(pin, modules=modules))


def broken_promises(audit: Audit, earlier: Iterable[Pin], errata: str) -> list[str]:
    """A superseded statement stays citable only while its theorems say what they said."""
    return [
        f"the superseded statement {pin.fingerprint} no longer builds as it was. Keep its theorems "
        f"and definitions, or withdraw it in {errata}. If nothing in the lock was ever cited, "
        "delete the lock instead."
        for pin in earlier
        if pin.theorems
        for now, problems in [_pin_theorems(audit, pin.theorems, "")]
        if problems or now.content != pin.content
    ]


def _pin_claim(scope: Scope, audit: Audit, claim: Claim) -> tuple[Pin, list[str]]:
    if claim.theorems:
        pin, problems = _pin_theorems(audit, claim.theorems, claim.proposition)
        if pin.status == "refuted" and not claim.instead:
            problems.append("a refuted claim must name the nearest true one in `instead`")
        return pin, problems
    try:
        record = scope.library.record_of(claim)
        found = outcome(claim, record) if record else None
    except InputError as error:
        return Pin(), [str(error)]
    if record is None:
        return Pin(), []
    if record.preset == "quick":
        return Pin(), ["its record is of the quick preset, which never counts as a result"]
    return Pin("measured", content=digest(record.cited_content()), outcome=found), []


def _pin_theorems(audit: Audit, names: Sequence[str], proposition: str) -> tuple[Pin, list[str]]:
    found = {name: audit.theorems[name] for name in names if name in audit.theorems}
    problems = [
        f"the project has no theorem `{name}`. Give the full name of a public `theorem` of the "
        "audited libraries."
        for name in names
        if name not in found
    ]
    for name, theorem in found.items():
        problems += [
            f"{name}: {f.cause}" for f in audit.faults if f.declaration in theorem.rests_on
        ]
        problems += [_refusal(audit, m) for m in theorem.modules if m in audit.refused_modules]
    status: Status = "proved"
    if proposition and any(theorem.refutes == proposition for theorem in found.values()):
        status = "refuted"
    elif proposition and all(theorem.proves != proposition for theorem in found.values()):
        problems.append(f"no theorem proves or refutes `{proposition}` outright")
    reached = _reach(audit, found)
    witnesses = dict(min(t.witnesses.items()) for t in found.values() if t.witnesses)
    pin = Pin(
        status="open" if problems else status,
        content=digest(sorted((meaning.name, meaning.canonical) for meaning in reached)),
        theorems=list(names),
        axioms=sorted({a for t in found.values() for a in t.rests_on} & audit.axioms),
        witnesses=sorted(witnesses),
        definitions=[m.name for m in reached if m.lines and m.name not in found],
        modules=sorted({*(audit.meanings[name].module for name in found), *witnesses.values()}),
    )
    return pin, list(dict.fromkeys(problems))


def _lacking_witnesses(audit: Audit, names: Iterable[str]) -> list[str]:
    return [
        f"{name}: no witness in an Examples module meets its hypotheses"
        for name in names
        if (theorem := audit.theorems.get(name)) and theorem.needs_witness and not theorem.witnesses
    ]


def _reach(audit: Audit, roots: Iterable[str]) -> list[Meaning]:
    """The declarations that the roots' meanings reach, the nearest first."""
    order = list(roots)
    seen = set(order)
    for name in order:
        fresh = [used for used in dict.fromkeys(audit.meanings[name].uses) if used not in seen]
        seen.update(fresh)
        order += fresh
    return [audit.meanings[name] for name in order]


def _declarations(workspace: Workspace, audit: Audit, names: set[str]) -> dict[str, Declaration]:
    declarations = {}
    for meaning in sorted(audit.meanings.values(), key=lambda meaning: meaning.name):
        if meaning.name not in names:
            continue
        path = workspace.modules[meaning.module]
        if meaning.name in audit.theorems:
            text = f"theorem {audit.theorems[meaning.name].statement}"
        else:
            first, last = meaning.lines or (1, 0)
            source = (workspace.folder / path).read_text(encoding="utf-8").split("\n")
            text = "\n".join(source[first - 1 : last])
        theorem = audit.theorems.get(meaning.name)
        declarations[meaning.name] = Declaration(
            path.as_posix(),
            text,
            _uses(audit, meaning, names),
            theorem.builds_on if theorem else [],
        )
    return declarations


def _uses(audit: Audit, meaning: Meaning, shown: set[str]) -> list[str]:
    """What it mentions, looking through projections, constructors and Lean's own helpers."""
    found, waiting = set(), list(meaning.uses)
    for key in waiting:
        used = audit.meanings[key]
        if used.name in shown:
            found.add(used.name)
        else:
            waiting += [other for other in used.uses if other not in waiting]
    return sorted(found - {meaning.name})


def _describe(fault: Fault) -> str:
    direct = fault.declaration == "sorryAx" and fault.users
    return f"{', '.join(fault.users[:3])}: {fault.cause}" if direct else fault.cause


def _refusal(audit: Audit, module: str) -> str:
    return f"the kernel refuses the module {module} on replay: {audit.refused_modules[module]}"


def staleness(stored: Lock, fresh: Lock, claim: Claim) -> list[str]:
    """How the committed lock differs from today's, for this claim and its checkers."""
    pairs = [("", stored.claims.get(claim.id), fresh.claims[claim.id])]
    pairs += [
        (f" for {name}", stored.checks.get(name), fresh.checks[name]) for name in claim.checks
    ]
    return [
        f"the lock is stale{about}: {change}. If that is meant, {RELOCK}."
        for about, old, new in pairs
        if (change := _change(stored, fresh, old, new))
    ]


def _change(stored: Lock, fresh: Lock, old: Pin | None, new: Pin) -> str:
    if old is None:
        return "it has no entry"
    reworded = [
        name
        for name in new.theorems + new.definitions
        if name not in stored.declarations
        or stored.declarations[name].code != fresh.declarations[name].code
        or stored.declarations[name].file != fresh.declarations[name].file
    ]
    where = ", ".join(reworded[:3])
    if (old.status, old.outcome) != (new.status, new.outcome):
        return f"it says {status_of(old)}, and the claim is {status_of(new)}"
    if old.content != new.content:
        what = "the figures" if new.status == "measured" else "a statement or a definition"
        return f"the fingerprint changed with {where or what}"
    if moved := sorted(dict(old.dependencies.items() ^ new.dependencies.items())):
        return f"the fingerprint changed with the revision of {', '.join(moved)}"
    if old.fingerprint != new.fingerprint:
        return "the fingerprint changed with the claim's wording, relation or criteria"
    if old != new:
        return "its theorems, axioms or witnesses changed"
    return f"it shows another text or file for {where}" if reworded else ""
