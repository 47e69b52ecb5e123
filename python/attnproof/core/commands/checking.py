"""`check` and `toolchain`."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from attnproof.core.commands import options, output
from attnproof.ledger.entries import load_ledger
from attnproof.ledger.project import find_project, own_project


def check(
    certificate: Annotated[Path, typer.Argument(help="A file that --certify wrote.")],
    kernel: Annotated[
        bool, typer.Option("--kernel", help="Have Lean's kernel confirm the checker's verdict.")
    ] = False,
    network: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Refuse a certificate of any network but this one."),
    ] = None,
    encoding: options.Encoding = None,
    as_json: output.Json = False,
) -> None:
    """Check a certificate with the checker that Lean has proved sound."""
    from attnproof.core.checker import Checker, read_certificate
    from attnproof.core.lake.workspace import open_workspace
    from attnproof.core.submission import Submission

    content = read_certificate(certificate, encoding)
    project = own_project()
    with output.spinner("Preparing. The first check of a paper builds its checker."):
        ledger = load_ledger(project.ledger_files())
        checker = Checker(open_workspace(project), ledger)
        checker.program(content.get("format"), str(certificate))
    with output.progress_bars() as checker.progress:
        submission = Submission(checker, project, ledger, content, str(certificate))
        verdict = submission.judge(kernel, network, encoding)
    if as_json:
        output.print_json(asdict(verdict))
    elif verdict.ok:
        trusted = "Lean's kernel" if kernel else "Lean's kernel and compiler"
        print(f"{certificate}: accepted ({verdict.level}): {verdict.message}")
        if network is not None:
            print(f"Its network is the one in {network}.")
        elif "network" in content:
            print("Its network was compared with no file. --network FILE does that.")
        print(f"What that means: {verdict.theorem}. Trusted: {trusted}.")
    if not verdict.ok:
        print(f"error: {certificate}: refused: {verdict.message}", file=sys.stderr)
        raise typer.Exit(1)


def toolchain() -> None:
    """Find or install Lean, and print the folder that holds `lake`."""
    from attnproof.core.lake.toolchain import find_toolchain

    print(find_toolchain(find_project()).bin)
