"""Judging a user's certificate: Lean's verdict, and what the paper's `subject` module adds."""

import importlib.util
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from types import ModuleType
from typing import Any

from attnproof.core.checker import Checker, Verdict
from attnproof.errors import InputError
from attnproof.ledger.entries import Ledger
from attnproof.ledger.project import Project

_IN_PART = (
    "  Kernel:      confirmed the first line only. The whole is too large for it, and was accepted "
    "by the compiled checker, under {theorem}."
)


@dataclass(frozen=True)
class Submission:
    """A certificate, and the path that it was read from."""

    checker: Checker
    project: Project
    ledger: Ledger
    certificate: Mapping[str, Any]
    source: str

    def judge(self, kernel: bool, network: str | None, encoding: str | None) -> Verdict:
        """The verdict, which is a refusal if the file `network` holds another network."""
        # The kernel is slow, so it waits until the network is known to be the right one.
        if network is not None:
            verdict = self._compared(network, encoding)
            if not (verdict.ok and kernel):
                return verdict
        try:
            return self._check(self.certificate, kernel)
        except InputError:
            if kernel and (in_part := self._confirmed_in_part()):
                return in_part
            raise

    def _check(self, certificate: Mapping[str, Any], kernel: bool = False) -> Verdict:
        return self.checker.check(certificate, kernel, self.source, Path(self.source).parent)

    def _compared(self, network: str, encoding: str | None) -> Verdict:
        verdict = self._check(self.certificate)
        if (subject := self._subject(verdict.format)) is None:
            raise InputError(f"--network does not go with {verdict.format}, which holds no network")
        if verdict.ok and (difference := subject.difference(self.certificate, network, encoding)):
            message = f"its network is not the one in {network}: {difference}"
            return replace(verdict, ok=False, message=message)
        return verdict

    def _confirmed_in_part(self) -> Verdict | None:
        """The kernel's verdict on a smaller claim within a certificate that is too large for it."""
        whole = self._check(self.certificate)
        subject = self._subject(whole.format)
        if not (subject and whole.ok and (smaller := subject.smaller_claim(self.certificate))):
            return None
        part = self._check(smaller, kernel=True)
        lines = part.message.split("\n")[:1] + whole.message.split("\n")[1:]
        return replace(part, message="\n".join([*lines, _IN_PART.format(theorem=whole.theorem)]))

    def _subject(self, kind: str) -> ModuleType | None:
        """The paper's `subject` module, if it has one for this kind of certificate."""
        package = self.ledger.papers[kind.split(".")[1]].package
        if not (package and importlib.util.find_spec(f"{package}.subject")):
            return None
        subject: ModuleType = self.project.resolve(f"{package}.subject")
        return subject if kind in subject.FORMATS else None
