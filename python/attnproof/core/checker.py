"""Having Lean check a certificate."""

import hashlib
import json
import re
import subprocess
import tempfile
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO, Literal

from attnproof.core.audit.report import ALLOWED_AXIOMS
from attnproof.core.lake.workspace import Workspace, open_workspace
from attnproof.errors import CheckFailed, InputError
from attnproof.files import StrPath, read_text
from attnproof.ledger.entries import Ledger, load_ledger
from attnproof.ledger.project import own_project

_AXIOMS = re.compile(r"'[\w.]*Certified\.valid' depends on axioms: \[(.*?)\]", re.DOTALL)
_PROGRESS = re.compile(r"progress (\d+) (\d+)\n")


@dataclass(frozen=True)
class Verdict:
    ok: bool
    #: `checked` trusts Lean's compiler as well as its kernel.
    level: Literal["checked", "kernel"]
    format: str
    #: The soundness theorem, which says what acceptance means.
    theorem: str
    message: str


def read_certificate(path: StrPath, encoding: str | None = None) -> dict[str, Any]:
    """The JSON object in a file. Raises InputError if it is damaged or repeats a key."""

    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        # Readers differ on which of two equal keys counts.
        seen: dict[str, Any] = {}
        for key, value in pairs:
            if key in seen:
                raise ValueError(f"the key {key!r} stands twice in one object")
            seen[key] = value
        return seen

    text = read_text(path, encoding)
    try:
        certificate = json.loads(text, object_pairs_hook=without_repeats)
    except json.JSONDecodeError as error:
        raise InputError(
            f"{path}:{error.lineno}:{error.colno}: the certificate is damaged or cut off "
            f"(not JSON: {error.msg}). Export it again."
        ) from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: the certificate is damaged: {error}") from None
    if not isinstance(certificate, dict):
        raise InputError(f"{path}: not a certificate, which is a JSON object with a `format`")
    return certificate


def changed_file(digests: object, folder: Path) -> str:
    """The first file of a certificate's `sha256` that is in the folder with other content."""
    for name, digest in digests.items() if isinstance(digests, dict) else ():
        if (path := folder / name).name == name and path.is_file():
            with open(path, "rb") as file:
                if hashlib.file_digest(file, "sha256").hexdigest() != digest:
                    return str(name)
    return ""


class Checker:
    """Hands each certificate to its paper's checker, which is built when it is first needed.

    Files that a certificate names are looked for in `folder`. `source` names it in errors.
    """

    def __init__(self, workspace: Workspace, ledger: Ledger, built: Iterable[str] = ()) -> None:
        self.workspace, self.built = workspace, set(built)
        project = workspace.project.settings.name
        #: The program for the formats that start so.
        self.programs = {
            f"{project}.{p.name}.": p.checker for p in ledger.papers.values() if p.checker
        }
        #: Is told what a long check is doing, and what share of that is done.
        self.progress: Callable[[str, float], None] = lambda stage, share: None

    def check(
        self,
        certificate: Mapping[str, Any],
        kernel: bool = False,
        source: str = "certificate",
        folder: Path = Path(),
    ) -> Verdict:
        """Lean's verdict. A malformed certificate raises `InputError`."""
        if not (unchanged := self.read(certificate, source, folder)).ok:
            return unchanged
        answer = self.ask("check", certificate, source, folder)
        ok = answer["verdict"] == "accepted"
        if ok and kernel:
            theorem = self._run("kernel", certificate, source, folder)
            if theorem.returncode != 0:
                raise InputError(f"{source}: {self._answer(theorem, source)['message']}")
            self._confirm_in_kernel(theorem.stdout, source)
        level: Literal["checked", "kernel"] = "kernel" if ok and kernel else "checked"
        return Verdict(ok, level, answer["format"], answer["theorem"], answer["message"])

    def read(self, certificate: Mapping[str, Any], source: str, folder: Path) -> Verdict:
        """Not `ok` if a file beside the certificate is another than it was made with. It checks no
        more than that. Raises `InputError` if that file is damaged too."""
        if not (name := changed_file(certificate.get("sha256"), folder)):
            return Verdict(True, "checked", "", "", "")
        answer = self.ask("read", certificate, source, folder)
        message = f"{name} is not the file that the certificate was made with: its SHA-256 differs"
        return Verdict(False, "checked", answer["format"], answer["theorem"], message)

    def ask(
        self, command: str, certificate: Mapping[str, Any], source: str, folder: Path
    ) -> dict[str, Any]:
        """What the checker prints for one of its commands."""
        return self._answer(self._run(command, certificate, source, folder), source)

    def program(self, kind: object, source: str) -> Path:
        """The checker of this format, built if need be."""
        if kind is None:
            raise InputError(f"{source}: not a certificate: the field 'format' is missing")
        names = [name for start, name in self.programs.items() if f"{kind}.".startswith(start)]
        if not names:
            known = ", ".join(f"{start}*" for start in self.programs)
            raise InputError(f"{source}: format: unknown format {kind!r:.60}; known are {known}")
        if names[0] not in self.built:
            self.workspace.build(programs=names[:1])
            self.built.add(names[0])
        return self.workspace.folder.absolute() / ".lake" / "build" / "bin" / names[0]

    def _run(
        self, command: str, certificate: Mapping[str, Any], source: str, folder: Path
    ) -> subprocess.CompletedProcess[str]:
        program = self.program(certificate.get("format"), source)
        with tempfile.TemporaryDirectory() as scratch:
            path, printed = Path(scratch) / "certificate.json", Path(scratch) / "printed"
            path.write_bytes(json.dumps(certificate, ensure_ascii=False).encode(errors="replace"))
            with open(printed, "wb") as out:
                status, errors = self._wait_for([program, command, path], folder, out)
            return subprocess.CompletedProcess([], status, printed.read_text("utf-8"), errors)

    def _wait_for(self, call: list[Path | str], folder: Path, out: BinaryIO) -> tuple[int, str]:
        errors, stage = "", ""
        with subprocess.Popen(
            call, cwd=folder, stdout=out, stderr=subprocess.PIPE, encoding="utf-8"
        ) as running:
            try:
                for line in running.stderr or ():
                    if not (step := _PROGRESS.fullmatch(line)):
                        errors += line
                        continue
                    earlier, stage = stage, f"Checking with {step[2]} bits"
                    if earlier not in ("", stage):
                        self.progress(earlier, 1)
                    self.progress(stage, int(step[1]) / 100)
                return running.wait(), errors
            finally:
                running.kill()

    @staticmethod
    def _answer(finished: subprocess.CompletedProcess[str], source: str) -> dict[str, Any]:
        try:
            answer: dict[str, Any] = json.loads(finished.stdout)
        except ValueError:
            cause = finished.stderr.strip()[:300] or f"status {finished.returncode}"
            raise CheckFailed(f"{source}: the checker stopped with no verdict ({cause})") from None
        if answer["verdict"] == "malformed":
            raise InputError(f"{source}: {answer['message']}")
        return answer

    def _confirm_in_kernel(self, theorem: str, source: str) -> None:
        with tempfile.TemporaryDirectory() as scratch:
            path = Path(scratch) / "Certified.lean"
            path.write_text(theorem, encoding="utf-8")
            status, output = self.workspace.run("lean", path)
        printed = _AXIOMS.search(output)
        axioms = {name.strip() for name in printed[1].split(",")} if printed else None
        if status != 0 or axioms is None or not axioms <= ALLOWED_AXIOMS:
            raise CheckFailed(f"{source}: the kernel did not confirm it: {output.strip()[:500]}")


def own_checker() -> Checker:
    """The checker of attnproof's own certificates."""
    project = own_project()
    return Checker(open_workspace(project), load_ledger(project.ledger_files()))
