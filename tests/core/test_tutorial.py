"""The commands of docs/own-project.md are run as they stand, and print what the page says."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from attnproof.ledger.entries import Claim, Paper
from attnproof.ledger.project import Settings
from core.projects import SORTING, TOOLCHAIN, Folder
from support import ROOT

PAGE = (ROOT / "docs/own-project.md").read_text(encoding="utf-8")


def blocks(text):
    """Each with its language."""
    return re.findall(r"^```(\w+)\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


def matches(shown, printed):
    """`...` stands for anything, and all white space is alike."""
    pattern = ".*".join(re.escape(" ".join(part.split())) for part in shown.split("..."))
    return re.fullmatch(pattern, " ".join(printed.split())) is not None


def run_session(session, folder):
    """Run each `$` line of a console block, and return the folder that it ends in."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for step in re.split(r"^\$ ", session, flags=re.MULTILINE)[1:]:
        command, _, shown = step.partition("\n")
        if command.startswith("cd "):
            folder /= command.removeprefix("cd ")
            continue
        options = {"cwd": folder, "env": os.environ | {"PATH": path}, "stdin": subprocess.DEVNULL}
        finished = subprocess.run(command, shell=True, capture_output=True, text=True, **options)
        assert finished.returncode == 0, (command, finished.stderr)
        assert matches(shown, finished.stdout), (command, finished.stdout)
    return folder


def test_the_tutorial(tmp_path):
    Folder(SORTING).copy(tmp_path / "examples/sorting", built=False)
    folder = tmp_path
    for language, text in blocks(PAGE.partition("## Tutorial")[2].partition("\n## ")[0]):
        if language != "console":
            # The first line is a comment with the file's name.
            Folder(folder).write({text.split()[1]: text})
        elif "pdflatex" not in text or shutil.which("pdflatex"):
            folder = run_session(text, folder)
    assert (folder / "site/claims/sort.idempotent.html").exists()


def test_the_examples_of_the_page_on_citing(tmp_path):
    page = blocks((ROOT / "docs/citing.md").read_text(encoding="utf-8"))
    sessions = [text for language, text in page if language == "console"]
    assert sessions
    for session in sessions:
        run_session(session, tmp_path)


def test_other_output_than_the_page_shows_is_noticed(tmp_path):
    with pytest.raises(AssertionError, match="1 open"):
        run_session("$ echo Checked: 1 open.\nChecked... 1 proved.\n", tmp_path)


def test_the_example_project_verifies_against_its_lock(sorting):
    assert [claim["status"] for claim in sorting.passes()["claims"]] == ["proved", "proved"]
    assert sorting.read("lean-toolchain") == TOOLCHAIN
    assert sorting.token() in PAGE


@pytest.mark.parametrize(
    ("kind", "heading"), [(Settings, "attnproof.toml"), (Paper, "The paper"), (Claim, "A claim")]
)
def test_the_reference_lists_every_key(kind, heading):
    section = PAGE.partition(f"### {heading}\n")[2].partition("\n#")[0]
    first_column = " ".join(re.findall(r"^\| (`.*?) \|", section, re.MULTILINE))
    assert set(re.findall(r"`(\w+)`", first_column)) == set(kind.__struct_fields__) - {"paper"}


@pytest.mark.skipif(not shutil.which("actionlint"), reason="needs actionlint")
def test_the_workflow_is_valid():
    def lint(text):
        return subprocess.run(["actionlint", "-"], input=text, capture_output=True, text=True)

    workflow = dict(blocks(PAGE))["yaml"]
    assert lint(workflow).returncode == 0, lint(workflow).stdout
    assert lint(workflow.replace("runs-on", "run-on")).returncode == 1
