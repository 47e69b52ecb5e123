"""Running the Lean audit: what each cited theorem says, and what it rests on."""

import hashlib
import json
import os
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from attnproof.core.audit.replay import replay
from attnproof.core.lake.workspace import Workspace, remembered
from attnproof.errors import CheckFailed
from attnproof.files import write_atomically
from attnproof.ledger.lock import digest

ALLOWED_AXIOMS = frozenset({"propext", "Classical.choice", "Quot.sound"})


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
    witnesses: list[str]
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
    axioms: list[str]
    faults: list[Fault]
    theorems: dict[str, Theorem]
    meanings: dict[str, Meaning]
    #: The kernel's complaint about each module that it refused.
    refused_modules: dict[str, str]


def run_audit(workspace: Workspace, theorems: Iterable[str], afresh: bool = False) -> Audit:
    """Audit a built project. Findings are reused only for byte-identical compiled modules,
    and not at all if `afresh`."""
    with workspace.locked(), ThreadPoolExecutor(1) as pool:
        for memory in ("audit.json", "replayed.json") if afresh else ():
            (workspace.scratch / memory).unlink(missing_ok=True)
        stamps = {module: _stamp(workspace, module) for module in workspace.project.modules()}
        # leanchecker takes a name as a prefix too, so `AttnProof`, which only imports, would
        # replay the whole library again.
        parents = {m for m in stamps if any(other.startswith(f"{m}.") for other in stamps)}
        replaying = pool.submit(replay, workspace, stamps, stamps.keys() - parents)
        report = _walk(workspace, sorted(set(theorems)), stamps)
        refused = replaying.result() | replay(workspace, stamps, parents & {*report["declaring"]})
    return Audit(
        report["axioms"],
        [Fault(**fault) for fault in report["faults"]],
        {name: Theorem(**found) for name, found in report["theorems"].items()},
        {name: Meaning(**found) for name, found in report["meanings"].items()},
        refused,
    )


def _stamp(workspace: Workspace, module: str) -> str:
    """Changes with the compiled module, and, through Lake's trace, with all that it imports."""
    base = workspace.folder.joinpath(".lake", "build", "lib", "lean", *module.split("."))
    try:
        imports = json.loads(Path(f"{base}.trace").read_text(encoding="utf-8"))["depHash"]
        return f"{hashlib.sha256(Path(f'{base}.olean').read_bytes()).hexdigest()}-{imports}"
    except (OSError, ValueError, KeyError):
        raise CheckFailed(
            f"the module {module} is not built by any glob of lakefile.lean"
        ) from None


def _walk(workspace: Workspace, theorems: list[str], stamps: dict[str, str]) -> dict[str, Any]:
    scratch = workspace.scratch
    key, memory = digest([theorems, stamps]), scratch / "audit.json"
    if (report := remembered(memory)).get("key") == key:
        return report
    imports = [f"import {'.'.join(f'«{part}»' for part in name.split('.'))}" for name in stamps]
    request, output = (scratch / name for name in ("request.json", "report.json"))
    paths = " ".join(json.dumps(os.path.relpath(p, workspace.folder)) for p in (request, output))
    script = [*imports, "open AttnProof", "set_option maxHeartbeats 0", f"#eval Audit.run {paths}"]
    write_atomically(request, json.dumps(theorems))
    write_atomically(scratch / "Audit.lean", "\n".join(script) + "\n")
    output.unlink(missing_ok=True)
    status, messages = workspace.run("lean", scratch / "Audit.lean")
    if status != 0 or not (report := remembered(output)):
        raise CheckFailed(f"the audit did not run: {messages.strip()[:1000]}")
    write_atomically(memory, json.dumps(report | {"key": key}))
    return report
