"""Output loses nothing, and a command's exit status says how it ended."""

import json
import os
import resource
import shutil
import signal
import subprocess
import sys
import time

import pytest

from attnproof import assets
from support import REPORTED, ROOT, attnproof_here

COMMAND = [sys.executable, "-m", "attnproof"]
CASES = ["bp", "infer", "asia", "--evidence", str(REPORTED / "cases_row_names.csv")]


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_standard_output_is_added_to_a_log_and_holds_only_the_result(tmp_path):
    (tmp_path / "log").write_text("earlier\n")
    with open(tmp_path / "log", "a") as log:
        subprocess.run([*COMMAND, *CASES, "-o", "/dev/stdout"], stdout=log, check=True)
    lines = (tmp_path / "log").read_text().splitlines()
    assert [line[:7] for line in lines] == ["earlier", ",status", "1,ok,-0", "2,ok,-0"]


def test_a_dash_is_standard_output(tmp_path, capfd):
    finished = attnproof_here(capfd, "bp", "infer", "asia", "--certify", "-")
    assert json.loads(finished.stdout)["format"] == "attnproof.bp.posterior"
    assert "lung" in finished.stderr
    assert not list(tmp_path.iterdir())


def test_the_columns_that_were_used_are_named(capfd):
    stderr = attnproof_here(capfd, *CASES).stderr
    assert "column 1 copied, column 2 (smoke), column 3 (xray)" in stderr


@pytest.mark.parametrize(
    ("arguments", "source", "name"),
    [
        (["infer", "asia", "--certify"], assets.folder_of("bp") / "asia.bif", "mine.bif"),
        (["infer", "asia", "--trace"], ROOT / "examples/actuator.csv", "measured.csv"),
        (["infer", "asia", "--certify"], ROOT / "tests/stored/hysteresis.v1.json", "model.json"),
        (["infer", "asia", "--certify"], REPORTED / "counts_unseen_row.answers.json", "a.json"),
        (["infer", "asia", "-o"], assets.folder_of("bp") / "asia.bif", "mine.bif"),
        (["infer", "asia", "-o"], ROOT / "examples/dating.kb", "mine.kb"),
        (["compile", "asia", "-o"], assets.folder_of("bp") / "asia.bif", "mine.bif"),
        (["compile", "asia", "-o"], assets.checkpoint_path("lrt", "mean"), "a.safetensors"),
    ],
)
def test_a_file_of_another_kind_is_not_replaced(tmp_path, capfd, arguments, source, name):
    shutil.copy(source, name)
    finished = attnproof_here(capfd, "bp", *arguments, name)
    assert (finished.returncode, finished.stdout) == (2, "")
    assert f"{name}: exists and is not" in finished.stderr
    assert (tmp_path / name).read_bytes() == source.read_bytes()


@pytest.mark.parametrize(
    "arguments",
    [["infer", "asia", "--certify"], ["infer", "asia", "-o"], ["compile", "asia", "-o"]],
)
def test_a_command_replaces_its_own_output_under_any_name(capfd, arguments):
    assert [attnproof_here(capfd, "bp", *arguments, "out").returncode for _ in range(2)] == [0, 0]


def test_another_name_of_an_input_is_not_an_output(capfd):
    shutil.copy(CASES[-1], "cases.csv")
    os.link("cases.csv", "same.csv")
    finished = attnproof_here(capfd, *CASES[:-1], "cases.csv", "-o", "same.csv")
    assert (finished.returncode, "would overwrite an input" in finished.stderr) == (2, True)


@pytest.mark.parametrize("command", ["infer", "compile", "convert"])
@pytest.mark.parametrize("out", ["absent/out.bif", "folder.bif", "locked.bif"])
def test_an_unwritable_output_is_found_before_the_input_is_read(tmp_path, capfd, command, out):
    (tmp_path / "folder.bif").mkdir()
    (tmp_path / "locked.bif").touch(0o444)
    finished = attnproof_here(capfd, "bp", command, "absent.bif", "-o", out)
    assert (finished.returncode, f"{out}: cannot write it" in finished.stderr) == (2, True)


@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_write_that_stops_short_is_an_error(tmp_path, unbuffered):
    with open(tmp_path / "out", "w") as out:
        finished = subprocess.run(
            [*COMMAND, "cite", "bp.update"],
            stdout=out,
            stderr=subprocess.PIPE,
            text=True,
            env=os.environ | {"PYTHONUNBUFFERED": unbuffered, "PYTHONDONTWRITEBYTECODE": "1"},
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
        )
    assert finished.returncode == 2
    assert finished.stderr == "error: standard output: cannot write it: File too large\n"


@pytest.mark.parametrize("arguments", [["claims"], [*CASES, "-o", "-"]])
def test_a_closed_pipe_is_not_a_failed_check(arguments):
    reading, writing = os.pipe()
    os.close(reading)
    finished = subprocess.run([*COMMAND, *arguments], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (finished.returncode, finished.stderr) == (141, b"")


def test_sigterm_leaves_the_old_file_and_nothing_else(tmp_path):
    (tmp_path / "out.csv").write_text("old")
    command = [*COMMAND, *CASES[:-1], "/dev/stdin", "-o", "out.csv"]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as process:
        while not list(tmp_path.glob(".*.partial")) and process.poll() is None:
            time.sleep(0.05)
        process.terminate()
        assert process.wait(60) == -signal.SIGTERM
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out.csv", "old")]
