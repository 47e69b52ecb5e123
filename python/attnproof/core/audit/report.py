"""Running the Lean audit: what each cited theorem says, and what it rests on."""

import hashlib
import json
import os
import re
from collections.abc import Collection, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec

from attnproof.core.audit import library
from attnproof.core.audit.replay import replay
from attnproof.core.lake.workspace import Workspace, remembered
from attnproof.errors import CheckFailed
from attnproof.files import write_atomically
from attnproof.ledger.lock import digest

ALLOWED_AXIOMS = frozenset({"propext", "Classical.choice", "Quot.sound"})

_MAIN = re.compile(r"^(?:\w+ )*def main\b", re.MULTILINE)
_CLASH = "environment already contains"
#: Under Lean's module system, a module's proofs are in the last of these.
_COMPILED = (".olean", ".olean.server", ".olean.private")


@dataclass(frozen=True)
class Fault:
    declaration: str
    cause: str
    #: Whether it is refused even where no claim or checker rests on it.
    anywhere: bool
    users: list[str]


@dataclass(frozen=True)
class Theorem:
    statement: str
    #: The axioms and faulty declarations that it reaches.
    rests_on: list[str]
    #: The project's modules that its statement and proof reach.
    modules: list[str]
    #: The other cited theorems that it reaches.
    builds_on: list[str]
    needs_witness: bool
    #: Each with its module.
    witnesses: dict[str, str]
    #: The project's theorems that its proof reaches, each with its module.
    lemmas: dict[str, str]
    proves: str | None
    refutes: str | None


@dataclass(frozen=True)
class Meaning:
    name: str
    module: str
    #: The first and last line of its source, if a person wrote it.
    lines: list[int] | None
    canonical: str
    uses: list[str]


@dataclass(frozen=True)
class Audit:
    axioms: set[str] = field(default_factory=set)
    faults: list[Fault] = field(default_factory=list)
    theorems: dict[str, Theorem] = field(default_factory=dict)
    meanings: dict[str, Meaning] = field(default_factory=dict)
    #: The project's modules that were audited, and those of them that declare anything.
    imported: set[str] = field(default_factory=set)
    declaring: set[str] = field(default_factory=set)
    #: The kernel's complaint about each module that it refused.
    refused_modules: dict[str, str] = field(default_factory=dict)

    def settled(self) -> set[str]:
        """The theorems of which further modules have nothing to add, not even a witness."""
        return {name for name, t in self.theorems.items() if t.witnesses or not t.needs_witness}

    def add(self, other: "Audit") -> None:
        self.axioms.update(other.axioms)
        self.faults.extend([fault for fault in other.faults if fault not in self.faults])
        for name, meaning in other.meanings.items():
            if (known := self.meanings.setdefault(name, meaning)).module != meaning.module:
                raise CheckFailed(
                    f"the claims rest on two declarations called `{name}`, in {known.module} and "
                    f"in {meaning.module}. Rename one."
                )
        for name, theorem in other.theorems.items():
            self.theorems.setdefault(name, theorem).witnesses.update(theorem.witnesses)
        self.imported.update(other.imported)
        self.declaring.update(other.declaring)


def run_audit(
    workspace: Workspace, modules: Collection[str], theorems: Iterable[str], afresh: bool = False
) -> Audit:
    """Audit these built modules, and all of the project's that they import. Findings are reused
    only for byte-identical compiled modules, and not at all if `afresh`."""
    # leanchecker takes a name as a prefix too, so a module that only imports those in the folder
    # of its name would replay them all again.
    everything = workspace.modules
    parents = {m for m in everything if any(other.startswith(f"{m}.") for other in everything)}
    audit = Audit()
    with workspace.locked(), ThreadPoolExecutor(1) as pool:
        for memory in workspace.scratch.glob("*.json") if afresh else ():
            memory.unlink()
        workspace.remove_orphans()
        early = set(modules) - parents if len(modules) == len(everything) else set()
        replaying = pool.submit(replay, workspace, _stamps(workspace, early))
        wanted = set(theorems)
        groups = _importable_together(workspace, modules)
        for group in groups:
            try:
                audit.add(_walk(workspace, group, sorted(wanted - audit.settled())))
            except CheckFailed as failure:
                if _CLASH not in str(failure) or len(group) == 1:
                    raise
                # Two of them declare one name, so each half is tried by itself.
                groups += [group[: len(group) // 2], group[len(group) // 2 :]]
        audit.refused_modules.update(replaying.result())
        late = (audit.imported - early - parents) | (parents & audit.declaring)
        refused = replay(workspace, _stamps(workspace, late))
    # For the same reason, a module may be refused for an old build of one that lies under it.
    under = {m for m in everything for parent in refused if m.startswith(f"{parent}.")}
    if unbuilt := under - audit.imported:
        workspace.build(unbuilt)
        with workspace.locked():
            refused = replay(workspace, _stamps(workspace, refused))
    audit.refused_modules.update(refused)
    return audit


def _importable_together(workspace: Workspace, modules: Collection[str]) -> list[list[str]]:
    """Two programs cannot be imported at once, since each declares `main`."""
    sources = {module: workspace.folder / workspace.modules[module] for module in sorted(modules)}
    programs = [m for m, path in sources.items() if _MAIN.search(path.read_text(encoding="utf-8"))]
    return [[m for m in sources if m not in programs[1:]], *([m] for m in programs[1:])]


def _stamps(workspace: Workspace, modules: Iterable[str]) -> dict[str, str]:
    """Each changes with the compiled module, and, through Lake's trace, with all it imports."""
    stamps = {}
    for module in modules:
        if compiled := workspace.compiled(module):
            imports = remembered(compiled.with_suffix(".trace")).get("depHash")
            parts = filter(Path.exists, map(compiled.with_suffix, _COMPILED))
            content = hashlib.sha256(b"".join(part.read_bytes() for part in parts))
            stamps[module] = f"{content.hexdigest()}-{imports}"
    return stamps


def _traces(workspace: Workspace, modules: Iterable[str]) -> list[object]:
    """Lake's hash of the sources of a dependency's modules. Under the module system, a proof there
    can change and leave no mark on the modules that import it."""
    built = filter(None, map(workspace.compiled, modules))
    return [remembered(compiled.with_suffix(".trace")).get("depHash") for compiled in built]


def _walk(workspace: Workspace, modules: list[str], theorems: list[str]) -> Audit:
    scratch, namespace = workspace.scratch, workspace.project.settings.namespace
    request = {"modules": list(workspace.modules), "theorems": theorems, "ownNamespace": namespace}
    audit_folder = library.compiled_audit(workspace)

    def key(report: dict[str, Any]) -> str:
        stamps = _stamps(workspace, report.get("imported", []))
        traces = _traces(workspace, report.get("foreign", []) if workspace.packages else [])
        return digest([audit_folder.name, request, stamps, traces])

    memory = scratch / f"audit-{digest(modules)[:16]}.json"
    if (report := remembered(memory)).get("key") == key(report):
        return msgspec.convert(report, Audit)
    asked, answered = scratch / "request.json", scratch / "report.json"
    paths = " ".join(json.dumps(os.path.relpath(p, workspace.folder)) for p in (asked, answered))
    script = [
        *(f"import {module}" for module in (*modules, f"{library.NAME}.Report")),
        f"namespace {namespace} end {namespace} open {namespace}" if namespace else "",
        "set_option maxHeartbeats 0",
        f"#eval {library.NAME}.run {paths}",
    ]
    write_atomically(asked, json.dumps(request))
    write_atomically(scratch / "Audit.lean", "\n".join(script) + "\n")
    answered.unlink(missing_ok=True)
    search = f"{audit_folder}{os.pathsep}{workspace.environment['LEAN_PATH']}"
    status, messages = workspace.run("lean", scratch / "Audit.lean", LEAN_PATH=search)
    if status != 0 or not (report := remembered(answered)):
        raise CheckFailed(f"the audit did not run: {messages.strip()[:1000]}")
    write_atomically(memory, json.dumps(report | {"key": key(report)}))
    return msgspec.convert(report, Audit)
