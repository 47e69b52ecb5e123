"""Having Lean check a certificate."""

import json
import re
import subprocess
import tempfile
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from attnproof.core.audit.report import ALLOWED_AXIOMS
from attnproof.core.lake.workspace import Workspace
from attnproof.errors import CheckFailed, InputError
from attnproof.files import StrPath, read_text
from attnproof.ledger.entries import Ledger

_AXIOMS = re.compile(r"'[\w.]*Certified\.valid' depends on axioms: \[(.*?)\]", re.DOTALL)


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


class Checker:
    """Hands each certificate to its paper's checker, which is built when it is first needed."""

    def __init__(self, workspace: Workspace, ledger: Ledger, built: Iterable[str] = ()) -> None:
        self.workspace, self.built = workspace, set(built)
        project = workspace.project.settings.name
        #: The program for the formats that start so.
        self.programs = {
            f"{project}.{p.name}.": p.checker for p in ledger.papers.values() if p.checker
        }

    def check(
        self, certificate: Mapping[str, Any], kernel: bool = False, source: str = "certificate"
    ) -> Verdict:
        """Lean's verdict. A malformed certificate raises `InputError`, naming `source`."""
        program = self._program(certificate.get("format"), source)
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "certificate.json"
            path.write_bytes(json.dumps(certificate, ensure_ascii=False).encode(errors="replace"))
            answer = self._answer(self._run(program, "check", path), source)
            ok = answer["verdict"] == "accepted"
            if ok and kernel:
                self._confirm_in_kernel(program, path, source)
        level: Literal["checked", "kernel"] = "kernel" if ok and kernel else "checked"
        return Verdict(ok, level, answer["format"], answer["theorem"], answer["message"])

    def _program(self, kind: object, source: str) -> Path:
        if kind is None:
            raise InputError(f"{source}: not a certificate: the field 'format' is missing")
        names = [name for start, name in self.programs.items() if str(kind).startswith(start)]
        if not names:
            known = ", ".join(f"{start}*" for start in self.programs)
            raise InputError(f"{source}: format: unknown format {kind!r:.60}; known are {known}")
        if names[0] not in self.built:
            self.workspace.build(programs=names[:1])
            self.built.add(names[0])
        return self.workspace.folder / ".lake" / "build" / "bin" / names[0]

    @staticmethod
    def _run(program: Path, command: str, path: Path) -> subprocess.CompletedProcess[str]:
        return subprocess.run([program, command, path], capture_output=True, encoding="utf-8")

    @staticmethod
    def _answer(finished: subprocess.CompletedProcess[str], source: str) -> dict[str, str]:
        try:
            answer: dict[str, str] = json.loads(finished.stdout)
        except ValueError:
            cause = finished.stderr.strip()[:300] or f"status {finished.returncode}"
            raise CheckFailed(f"{source}: the checker stopped with no verdict ({cause})") from None
        if answer["verdict"] == "malformed":
            raise InputError(f"{source}: {answer['message']}")
        return answer

    def _confirm_in_kernel(self, program: Path, path: Path, source: str) -> None:
        generated = self._run(program, "kernel", path)
        if generated.returncode != 0:
            raise InputError(f"{source}: {self._answer(generated, source)['message']}")
        theorem = path.with_name("Certified.lean")
        theorem.write_text(generated.stdout, encoding="utf-8")
        status, output = self.workspace.run("lean", theorem)
        printed = _AXIOMS.search(output)
        axioms = {name.strip() for name in printed[1].split(",")} if printed else None
        if status != 0 or axioms is None or not axioms <= ALLOWED_AXIOMS:
            raise CheckFailed(f"{source}: the kernel did not confirm it: {output.strip()[:500]}")
