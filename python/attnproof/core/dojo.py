"""The tactic steps of the cited proofs and their lemmas, with goals, as lean-dojo reads them.

This is data to read or to train on. lean-dojo never decides that anything is proved: on this Lean
its `check_proof` accepts `sorry`. Its `trace` calls GitHub, so we run its extractor ourselves.
"""

import importlib
import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any
from unittest import mock

from attnproof.core.audit.report import Audit, run_audit
from attnproof.core.lake.toolchain import run
from attnproof.core.lake.workspace import Workspace, open_workspace
from attnproof.errors import CheckFailed, InputError
from attnproof.files import make_folder, read_text, write_atomically
from attnproof.ledger.library import Library, open_library
from attnproof.ledger.lock import RELOCK, Pin
from attnproof.ledger.project import Project

FORMAT = "attnproof.dojo"
VERSION = 1
FILE = "tactics.json"

Steps = list[dict[str, str]]

_INSTALL = "In a clone of attnproof, run: pip install '.[dojo]'"

# The extractor was written for Lean 4.20. Each pattern must match, or it is another version.
_PATCHES = (
    (r"\b(Substring|String\.Pos)\b", r"\1.Raw"),
    (r"\w+\.drop 2\b", r"(\g<0>).toString"),
    # A `have` is now a `let` whose value is hidden, and would be printed with its proof.
    (r"\| \.cdecl _ _ (\w+ \w+) _ _", r"\g<0> | .ldecl _ _ \1 _ true _"),
    # It finds the sources of premises and imports only in a project without `srcDir`.
    (r"(?<==> )visitTermInfo .*", "pure ()"),
    (r"\(← getImports \w+\)", '""'),
)


@dataclass(frozen=True)
class Export:
    #: What this export added to the file, by claim.
    claims: dict[str, Any]
    #: What was left out, and why.
    notes: list[str]


def export(
    folder: Path,
    names: Iterable[str],
    project: Project,
    progress: Callable[[str], None] = lambda stage: None,
) -> Export:
    """Write the steps of the named claims or papers, or of all if none is named, to `folder`.

    Each claim gets its cited theorems, and then every lemma of the project that they rest on.
    Claims that were exported there before are kept. `progress` is told each stage. Raises
    `InputError` if lean-dojo is missing, a name is unknown or there is nothing to export, and
    `CheckFailed` if the proofs do not build or lean-dojo cannot read a cited theorem's file.
    """
    library = open_library(project)
    pins, notes = _select(list(names), library)
    read_tactics(folder)  # Refuse a foreign file before the slow part.
    workspace = open_workspace(project)
    cited = _modules_of(pins.values(), library, workspace, notes)
    if not cited:
        raise InputError("\n".join(["the lock has no theorem to export.", *notes]))
    with tempfile.TemporaryDirectory() as temporary:
        root = Path(temporary).resolve()
        dojo = _import_offline(root / "cache")
        make_folder(folder)
        progress("Building the proofs")
        workspace.build(sorted(set(cited.values())))
        progress("Finding the lemmas")
        audit = run_audit(workspace, set(cited.values()), cited)
        proofs = {claim: _with_lemmas(pin, cited, audit) for claim, pin in pins.items()}
        wanted = {name: module for proof in proofs.values() for name, module in proof.items()}
        progress("Compiling lean-dojo's extractor")
        _compile_extractor(dojo, workspace, root)
        modules, traced = sorted(set(wanted.values())), {}
        for number, module in enumerate(modules, 1):
            progress(f"Tracing {module} ({number} of {len(modules)})")
            try:
                traced[module] = _trace(dojo, workspace, root, module)
            except CheckFailed as error:
                if module in cited.values():
                    raise
                notes.append(f"{module}: its lemmas are skipped. {error}")
    found: dict[str, Steps] = {}
    for name, module in wanted.items():
        # lean-dojo knows a private lemma by the name in the source.
        written = name.removeprefix(f"_private.{module}.0.")
        if written in traced.get(module, {}):
            found[name] = traced[module][written]
        elif module in traced:
            notes.append(f"{written}: skipped, since lean-dojo finds no such theorem in {module}.")
    claims = {
        claim: {"fingerprint": pins[claim].fingerprint, "theorems": theorems}
        for claim, proof in proofs.items()
        if (theorems := {name: found[name] for name in proof if name in found})
    }
    document = {"format": FORMAT, "version": VERSION, "claims": read_tactics(folder) | claims}
    write_atomically(folder / FILE, json.dumps(document, indent=1, ensure_ascii=False) + "\n")
    return Export(claims, notes)


def read_tactics(folder: Path) -> dict[str, Any]:
    """The claims exported to `folder`, if any. Needs neither Lean nor lean-dojo.

    Raises `InputError` if the file there is of another format or version.
    """
    path = folder / FILE
    if not os.path.exists(path):
        return {}
    text = read_text(path)
    try:
        stored = json.loads(text)
        if (stored["format"], stored["version"]) == (FORMAT, VERSION):
            return {**stored["claims"]}
    except (ValueError, KeyError, TypeError):
        pass
    raise InputError(
        f"{path}: not of format {FORMAT}, version {VERSION}. Remove it, or name another folder."
    )


def _select(names: list[str], library: Library) -> tuple[dict[str, Pin], list[str]]:
    pins, notes = {}, []
    for claim in library.ledger.select(names):
        if not claim.theorems:
            if claim.id in names:
                notes.append(f"{claim.id}: skipped, since it has no theorem.")
        elif pin := library.lock.current(claim):
            pins[claim.id] = pin
        else:
            notes.append(f"{claim.id}: skipped, since the lock is stale for it, so {RELOCK}.")
    return pins, notes


def _modules_of(
    pins: Iterable[Pin], library: Library, workspace: Workspace, notes: list[str]
) -> dict[str, str]:
    """The module of each cited theorem, by the lock. One that it misplaces is added to `notes`."""
    modules = {path.as_posix(): module for module, path in workspace.modules.items()}
    found = {}
    for name in dict.fromkeys(name for pin in pins for name in pin.theorems):
        declaration = library.lock.declarations.get(name)
        if declaration and declaration.file in modules:
            found[name] = modules[declaration.file]
        else:
            notes.append(f"{name}: skipped, since the lock does not say where it is, so {RELOCK}.")
    return found


def _with_lemmas(pin: Pin, cited: dict[str, str], audit: Audit) -> dict[str, str]:
    """A claim's theorems and then their lemmas, each with its module."""
    theorems = {name: cited[name] for name in pin.theorems if name in cited}
    lemmas = {
        (module, lemma)
        for name in theorems.keys() & audit.theorems.keys()
        for lemma, module in audit.theorems[name].lemmas.items()
    }
    return theorems | {lemma: module for module, lemma in sorted(lemmas)}


def _import_offline(cache: Path) -> ModuleType:
    # On import, lean-dojo creates its cache, and logs in to GitHub if it has a token. An empty
    # token, unlike a missing one, is not filled in from a `.env` file.
    offline = {"GITHUB_ACCESS_TOKEN": "", "DISABLE_REMOTE_CACHE": "1", "CACHE_DIR": str(cache)}
    try:
        with mock.patch.dict(os.environ, offline):
            return importlib.import_module("lean_dojo")
    except ModuleNotFoundError:
        too_new = sys.version_info >= (3, 13)
        python = "It needs Python below 3.13, so use 3.11 or 3.12. " if too_new else ""
        raise InputError(f"this needs lean-dojo, the `dojo` extra. {python}{_INSTALL}") from None
    except (ImportError, AssertionError, subprocess.CalledProcessError) as error:
        cause = str(error).partition("\n")[0]
        raise InputError(f"lean-dojo, which needs Git 2.25 or later, failed: {cause}") from None


def _compile_extractor(dojo: ModuleType, workspace: Workspace, root: Path) -> None:
    """Compiled once, since that takes longer than tracing a file."""
    source = read_text(Path(dojo.__path__[0], "data_extraction", "ExtractData.lean"))
    for pattern, replacement in _PATCHES:
        source, count = re.subn(pattern, replacement, source)
        if not count:
            raise InputError(f"lean-dojo {dojo.__version__} is not supported. {_INSTALL}")
    write_atomically(root / "Extractor.lean", source)
    write_atomically(root / "Run.lean", "import Extractor\n")
    _lean(workspace, root, "-o", "Extractor.olean", "Extractor.lean")


def _lean(workspace: Workspace, root: Path, *arguments: str | Path) -> None:
    search = f"{workspace.environment['LEAN_PATH']}{os.pathsep}{root}"
    status, output = run(["lean", *arguments], root, workspace.environment | {"LEAN_PATH": search})
    if status != 0:
        raise CheckFailed(f"lean-dojo's extractor failed on {arguments[-1]}: {output[-1000:]}")


def _trace(dojo: ModuleType, workspace: Workspace, root: Path, module: str) -> dict[str, Steps]:
    """The steps of every theorem in a module."""
    file = workspace.modules[module]
    # lean-dojo takes a module's name from its path, and refuses Windows line endings.
    copy = Path(*module.split(".")).with_suffix(".lean")
    make_folder(root / copy.parent)
    write_atomically(root / copy, read_text(workspace.folder / file))
    _lean(workspace, root, "--run", "Run.lean", copy)
    syntax = root / ".lake" / "build" / "ir" / copy.with_suffix(".ast.json")
    _backdate_scopes(syntax)
    try:
        # There is no `LeanGitRepo` here: making one clones the project.
        traced = dojo.TracedFile.from_traced_file(root, syntax, None)
        traced.traced_repo = dojo.TracedRepo(None, {}, root, [traced], None)
        return {found.theorem.full_name: _steps(found) for found in traced.get_traced_theorems()}
    except AssertionError:
        raise CheckFailed(f"{file}: it uses syntax that lean-dojo cannot read") from None


def _backdate_scopes(syntax: Path) -> None:
    """Give `section` and `end` their shape in Lean 4.20, from which lean-dojo gets full names."""
    trace = json.loads(syntax.read_bytes())
    for command in trace["commandASTs"]:
        node = command["node"]
        if node["kind"] == "Lean.Parser.Command.section":
            del node["args"][0]
        elif node["kind"] == "Lean.Parser.Command.end":
            del node["args"][1]["node"]["args"][1:]
    syntax.write_text(json.dumps(trace))


def _steps(theorem: Any) -> Steps:
    """In the order of the source, without the tactics that are part of the statement."""
    proof_start = theorem.locate_proof()[0]
    return [
        {"tactic": step.tactic, "before": step.state_before, "after": step.state_after}
        for step in sorted(theorem.get_traced_tactics(), key=lambda step: step.start)
        if proof_start <= step.start
    ]
