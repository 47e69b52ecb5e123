import csv
import json
import signal
import subprocess
import sys
import time

import pytest

from attnproof.cli import app
from attnproof.errors import InputError
from attnproof.rank import prediction
from support import attnproof


@pytest.fixture
def predict(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "curves.csv").write_text("id,ainvs\n#1,[0,0,1,-1,0]\n=x,[-1156,0]\nlast,11a1\n")
    return lambda *arguments: app(["rank", "predict", *arguments], standalone_mode=False)


def rows_of(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def test_the_rank_is_analytic_and_a_guess_stands_only_beside_familiar_curves(predict, capsys):
    curves = "[0,0,0,-24649,0]", "[0,0,0,-1156,0]", "389a1", "5077a1", "[1,-1,0,-79,289]", "37a1"
    predict(*curves, "--json")
    report = json.loads(capsys.readouterr().out)
    *unlike, like = report["predictions"]
    assert [(p["rank"], p["guess"]) for p in unlike] == [(r, None) for r in (1, 2, 2, 3, 4)]
    assert (like["rank"], like["guess"]["rank"], like["guess"]["primes"][0]["p"]) == (1, 1, 3)
    assert like["leading_value"] == pytest.approx(0.305999773834052, abs=1e-14)
    assert "numerical" in report["note"]


def test_the_text_says_what_is_computed_and_what_is_guessed(predict, capsys):
    predict("[-16,16]", "389a1")
    printed = capsys.readouterr().out
    for words in (
        "[-16,16]: analytic rank 1",
        "L'(1) = 0.3059997738",
        "Mestre-Nagao sum",
        "guesses 1, rightly",
        "deciding primes",
        "389a1: analytic rank 2",
        "no guess",
        "numerical",
    ):
        assert words in printed


def test_a_file_gives_a_table_with_its_ids(predict, tmp_path, capsys):
    for options, primes in (([], ""), (["--explain"], "3 29 59 71 67")):
        predict("curves.csv", "-o", "ranks.csv", *options)
        rows = rows_of(tmp_path / "ranks.csv")
        assert [(row["id"], row["line"], row["rank"], row["guess"]) for row in rows] == [
            ("#1", "2", "1", "1"),
            ("'=x", "3", "2", ""),
            ("last", "4", "0", "0"),
        ]
        assert rows[0]["primes"] == primes
    assert "curves from column 2 (ainvs), ids from column 1 (id)" in capsys.readouterr().err
    assert sorted(path.name for path in tmp_path.iterdir()) == ["curves.csv", "ranks.csv"]


def test_the_command_goes_past_a_bad_line_and_needs_no_torch_without_a_guess(tmp_path):
    (tmp_path / "curves.txt").write_text("389a1\n[0,0]\n[12345,67891]\n5077a1\n")
    (tmp_path / "torch.py").write_text("raise ImportError")
    finished = attnproof("rank", "predict", "curves.txt", "--json", cwd=tmp_path)
    first, singular, large, last = json.loads(finished.stdout)["predictions"]
    assert (finished.returncode, first["rank"], last["rank"]) == (2, 2, 3)
    assert "curves.txt:2: [0,0,0,0,0] is singular" in singular["error"]
    assert "curves.txt:3: the conductor is above the limit" in large["error"]


def test_an_interruption_keeps_the_answers_and_the_old_file(predict, tmp_path, monkeypatch):
    predict("389a1", "-o", "ranks.json")
    (tmp_path / "ranks.json").chmod(0o600)
    old, answer = (tmp_path / "ranks.json").read_text(), prediction.answer

    def interrupted(curve, *rest):
        if curve == (0, -1, 1, -10, -20):
            raise KeyboardInterrupt
        return answer(curve, *rest)

    monkeypatch.setattr(prediction, "answer", interrupted)
    for name in ("ranks.partial.json", "ranks.partial-2.json"):
        assert predict("curves.csv", "-o", "ranks.json") == 130
        kept = json.loads((tmp_path / name).read_text())
        assert ([p["rank"] for p in kept["predictions"]], kept["complete"]) == ([1, 2], False)
        assert (tmp_path / name).stat().st_mode & 0o777 == 0o600
    assert (tmp_path / "ranks.json").read_text() == old


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM], ids=["SIGINT", "SIGTERM"])
def test_rows_appear_as_they_are_done_and_survive_a_signal(tmp_path, sent):
    (tmp_path / "many.txt").write_text("[0,1,1,-2,0]\n" * 100_000)
    out, command = tmp_path / "ranks.csv", [sys.executable, "-m", "attnproof", "rank", "predict"]
    with subprocess.Popen(
        [*command, tmp_path / "many.txt", "-o", out],
        stderr=subprocess.PIPE,
        text=True,
        # A test run in the background inherits an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as running:
        while running.poll() is None and not (out.exists() and out.stat().st_size > 1_000):
            time.sleep(0.05)
        running.send_signal(sent)
        errors = running.communicate()[1]
    assert running.returncode in (128 + sent, -sent)
    assert f"What was done is in {out}" in errors
    assert {(row["rank"], row["error"]) for row in rows_of(out)} == {("2", "")}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["curves.csv", "-o", "curves.csv"], "overwrite an input"),
        (["curves.csv", "-o", "nowhere/ranks.csv"], "cannot write it"),
        (["curves.csv", "gone.csv", "-o", "ranks.csv"], "gone.csv: cannot read it"),
        (["curves.csv", "--id", "nme", "-o", "ranks.csv"], "unknown column"),
        (["389a1", "--model", "curves.csv", "-o", "ranks.csv"], "not an attnproof checkpoint"),
    ],
)
def test_what_cannot_work_is_refused_before_the_work(predict, tmp_path, arguments, message):
    with pytest.raises(InputError, match=message):
        predict(*arguments)
    assert [path.name for path in tmp_path.iterdir()] == ["curves.csv"]


def test_traces_prints_a_line_for_each_curve(predict, capsys):
    app(["rank", "traces", "curves.csv", "-n", "3"], standalone_mode=False)
    assert capsys.readouterr().out == "1,-2,-3\n1,0,0\n1,-2,-1\n"
