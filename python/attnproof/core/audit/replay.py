"""Replaying compiled modules through the kernel: `debug.skipKernelTC` leaves no other trace."""

import json
import os
import re

from attnproof.core.lake.workspace import Workspace, remembered
from attnproof.files import write_atomically

_BATCH = 8
# leanchecker replays one module on each thread, at up to 1 GB each.
_THREADS = min(8, os.cpu_count() or 1)
_REPLAYED = re.compile(r"^replaying (.+)$", re.MULTILINE)


def replay(workspace: Workspace, stamps: dict[str, str]) -> dict[str, str]:
    """The kernel's complaint about each of these modules that it refuses. One that passed is not
    replayed again until its stamp changes."""
    memory = workspace.scratch / "replayed.json"
    passed = remembered(memory)

    def pending() -> set[str]:
        return {module for module, stamp in stamps.items() if passed.get(module) != stamp}

    def leanchecker(*arguments: str) -> tuple[int, str]:
        return workspace.run("leanchecker", *arguments, LEAN_NUM_THREADS=str(_THREADS))

    def record(accepted: list[str]) -> None:
        passed.update((module, stamps[module]) for module in accepted if module in stamps)
        write_atomically(memory, json.dumps(passed))

    # leanchecker searches the whole toolchain for each name, which takes longer than most replays.
    # What a folder's run does not vouch for, by name, is left to the batches below.
    built = {module for module in workspace.modules if workspace.compiled(module)}
    for folder in _whole_folders(pending(), built):
        status, output = leanchecker("--verbose", folder)
        if status == 0:
            record(_REPLAYED.findall(output))

    left = sorted(pending())
    batches = [left[i : i + _BATCH] for i in range(0, len(left), _BATCH)]
    refused = {}
    while batches:
        batch = batches.pop()
        status, output = leanchecker(*batch)
        if status == 0:
            record(batch)
        elif len(batch) > 1:
            batches += [[module] for module in batch]
        else:
            refused[batch[0]] = " ".join(output.split())[:300]
    return refused


def _whole_folders(pending: set[str], modules: set[str]) -> list[str]:
    """The outermost folders that hold several modules, all of them pending."""
    inside: dict[str, set[str]] = {}
    for module in modules:
        parts = module.split(".")
        for depth in range(1, len(parts) + 1):
            inside.setdefault(".".join(parts[:depth]), set()).add(module)
    # The module of the folder's own name may only import, and is then never asked for.
    below = {folder: held - {folder} for folder, held in inside.items()}
    whole = {folder for folder, held in below.items() if len(held) > 1 and held <= pending}
    return sorted(folder for folder in whole if folder.rpartition(".")[0] not in whole)
