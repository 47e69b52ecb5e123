"""Small Lake projects of other people, and running commands in them."""

import contextlib
import io
import json
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

import pytest

from attnproof import cli
from support import ROOT

SORTING = ROOT / "examples" / "sorting"
REJECTED = ROOT / "tests" / "rejected"
TOOLCHAIN = (ROOT / "lean-toolchain").read_text()

#: The least that a project needs, beside its lakefile and its Lean.
LEAST = {
    "lean-toolchain": TOOLCHAIN,
    "attnproof.toml": 'name = "sorting"\nlibraries = ["Sorting"]\nledgers = ["claims.toml"]\n',
    "claims.toml": """version = 1

[paper]
title = "Sorting twice"
authors = ["The Sorting project"]

[[claim]]
id = "sort.idempotent"
statement = "Sorting a sorted list changes nothing."
where = "Theorem 2"
relation = "as published"
does_not_show = "That it is fast."
theorems = ["Sorting.sort_sort"]
""",
}
LAKEFILE = 'name = "sorting"\n[[lean_lib]]\nname = "Sorting"\n'


@dataclass(frozen=True)
class Folder:
    root: Path

    def copy(self, root, built=True):
        left_out = None if built else shutil.ignore_patterns(".lake")
        return Folder(shutil.copytree(self.root, root, ignore=left_out))

    def read(self, name):
        return (self.root / name).read_text(encoding="utf-8")

    def write(self, files):
        for name, text in files.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_text(text, encoding="utf-8")
        return self

    def edit(self, name, old, new):
        assert old in self.read(name)
        return self.write({name: self.read(name).replace(old, new)})

    def run(self, *arguments):
        """The command line, in this process, with this as the working folder."""
        out, errors = io.StringIO(), io.StringIO()
        with (
            contextlib.chdir(self.root),
            contextlib.redirect_stdout(out),
            contextlib.redirect_stderr(errors),
            mock.patch("sys.argv", ["attnproof", *map(str, arguments)]),
            pytest.raises(SystemExit) as ended,
        ):
            cli.main()
        status = ended.value.code
        return subprocess.CompletedProcess(arguments, status, out.getvalue(), errors.getvalue())

    def verify(self, *arguments):
        """The report, and standard error."""
        finished = self.run("verify", "--json", *arguments)
        assert finished.stdout, finished.stderr
        report = json.loads(finished.stdout)
        assert finished.returncode == (0 if report["ok"] else 1)
        return report, finished.stderr

    def passes(self, *arguments):
        report, errors = self.verify(*arguments)
        assert report["ok"], errors
        return report

    def fails(self, *arguments):
        """Standard error."""
        report, errors = self.verify(*arguments)
        assert not report["ok"]
        return errors

    def token(self, claim_id="sort.idempotent"):
        return self.run("cite", claim_id, "--format", "markdown").stdout.split("`")[-2]
