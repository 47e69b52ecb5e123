"""Compiling the audit's own Lean, with the toolchain of the project that it is to audit."""

import os
import tempfile
from contextlib import suppress
from pathlib import Path

from attnproof.core.lake.toolchain import AUDITED_WITH, cache_folder, lean_version, run
from attnproof.core.lake.workspace import Workspace
from attnproof.errors import ToolchainMissing
from attnproof.files import make_folder
from attnproof.ledger.lock import digest

NAME = "AttnProofAudit"
#: Each imports only those before it.
MODULES = ("Reach", "Canonical", "Faults", "Statement", "Report")
SOURCES = Path(__file__).parent


def compiled_audit(workspace: Workspace) -> Path:
    """The folder to put on Lean's search path. Projects with one toolchain share it."""
    texts = [(SOURCES / NAME / f"{name}.lean").read_text(encoding="utf-8") for name in MODULES]
    toolchain = workspace.environment.get("LEAN_GITHASH", workspace.environment["LEAN_SYSROOT"])
    cache = cache_folder()
    home = cache / "audit" if os.access(cache, os.W_OK) else workspace.scratch
    folder = make_folder(home) / digest([toolchain, texts])[:16]
    if folder.exists():
        return folder
    with tempfile.TemporaryDirectory(dir=home) as temporary:
        partial = make_folder(Path(temporary, "build", NAME)).parent
        environment = workspace.environment | {"LEAN_PATH": str(partial)}
        for name in MODULES:
            source, compiled = SOURCES / NAME / f"{name}.lean", partial / NAME / f"{name}.olean"
            command: list[str | Path] = ["lean", "--root", SOURCES, "-o", compiled, source]
            status, output = run(command, workspace.folder, environment)
            if status != 0:
                raise ToolchainMissing(
                    f"the audit does not support Lean {lean_version(workspace.project)}, on which "
                    f"it does not compile. It is tested with {AUDITED_WITH}.\n{output[:500]}"
                )
        # Another run may have finished first.
        with suppress(OSError):
            partial.rename(folder)
    return folder
