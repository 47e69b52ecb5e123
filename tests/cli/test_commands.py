import json
import subprocess
import sys

import pytest

from attnproof import assets
from attnproof.cli.tree import CORE
from support import ROOT, attnproof, attnproof_here

AWKWARD = ROOT / "tests" / "bp" / "awkward"
START = "from attnproof.cli import main; main()"


def test_claims_has_the_fixed_json_shape():
    report = json.loads(attnproof("claims", "--json").stdout)
    assert report["ok"] is True
    for claim in report["claims"]:
        assert {"id", "status", "ok", "theorems", "axioms", "relation"} <= claim.keys()
        assert bool(claim["theorems"]) == (claim["status"] in ("proved", "refuted"))


def test_claims_filters_by_paper_and_by_words():
    report = json.loads(attnproof("claims", "lrt", "--search", "NADARAYA kernel", "--json").stdout)
    assert [claim["id"] for claim in report["claims"]] == ["lrt.not-a-kernel"]


def test_show_puts_the_wording_beside_the_statement_and_its_definitions():
    text = attnproof("show", "bp.every-transformer", "--definitions").stdout
    assert "refuted (our reading)" in text
    for part in ("True instead   bp.any-weights", "¬BP.EveryFeedForwardIsUpdate", "def logit"):
        assert part in text


def test_show_survives_a_terminal_without_unicode():
    assert attnproof("show", "bp.update", PYTHONIOENCODING="ascii").returncode == 0


@pytest.mark.parametrize(
    ("arguments", "unneeded"),
    [
        (["--help"], ["numpy", "pydantic"]),
        (["claims"], ["numpy", "pydantic"]),
        (["bp", "infer", "asia", "-e", "xray=yes"], []),
        (["bp", "infer", str(AWKWARD / "uai_markov_order.uai")], []),
    ],
)
def test_the_quick_commands_import_nothing_heavy(arguments, unneeded):
    banned = ["torch", "numba", "rattler", "rich.console", *unneeded]
    code = f"import sys; sys.modules |= dict.fromkeys({banned})\n" + START
    finished = subprocess.run([sys.executable, "-c", code, *arguments], capture_output=True)
    assert (finished.returncode, finished.stderr) == (0, b"")
    assert finished.stdout


def test_help_lists_every_command_and_any_other_is_refused(capfd):
    listed = attnproof_here(capfd, "--help").stdout.partition("Commands:\n")[2].splitlines()
    assert [line.split()[0] for line in listed] == [
        *CORE,
        "bp",
        "preisach",
        "symbols",
        "rank",
        "forward",
    ]
    assert attnproof_here(capfd, "clams").returncode == 2


def test_bare_claims_prints_what_the_parsed_one_does(capfd):
    parsed = attnproof_here(capfd, "claims", "--search", "")
    assert attnproof_here(capfd, "claims").stdout == parsed.stdout
    assert "bp.construction" in parsed.stdout


def test_infer_certify_and_check(tmp_path, checker):
    path = tmp_path / "asia.json"
    arguments = ["-e", "xray=yes", "--engine", "dense", "--target", "lung", "--target", "xray"]
    finished = attnproof("bp", "infer", "asia", *arguments, "--certify", path, "--json")
    assert json.loads(finished.stdout) == {
        "engine": "dense",
        "exact": True,
        "log_evidence": pytest.approx(-2.2046416560),
        "error_bound": None,
        "marginals": {
            "lung": pytest.approx({"yes": 0.0539 / 0.11029004, "no": 1 - 0.0539 / 0.11029004}),
            "xray": {"yes": 1.0, "no": 0.0},
        },
    }
    assert "accepted (checked)" in attnproof("check", path).stdout

    certificate = json.loads(path.read_text())
    path.write_text(json.dumps(certificate, indent=2).replace("\n", "\r\n"), encoding="utf-16")
    assert "accepted (kernel)" in attnproof("check", path, "--kernel").stdout

    certificate["marginals"]["lung"]["yes"] = "1/2"
    path.write_text(json.dumps(certificate))
    refused = attnproof("check", path)
    assert refused.returncode == 1
    assert "lung=yes" in refused.stderr


def test_a_compiled_model_is_certified_and_answers_and_its_trace_is_checked(tmp_path, checker):
    compiled = attnproof("bp", "compile", "asia", "-o", "m", "--certify", "m.json", cwd=tmp_path)
    assert compiled.returncode == 0
    finished = attnproof("bp", "infer", "m", "--trace", "t.json", "--json", cwd=tmp_path)
    assert json.loads(finished.stdout)["marginals"]["lung"]["yes"] == pytest.approx(0.055)
    for certificate in ("m.json", "t.json"):
        assert "accepted" in attnproof("check", tmp_path / certificate).stdout


def test_a_csv_of_cases_gives_a_csv_of_posteriors(tmp_path):
    (tmp_path / "in.csv").write_text("id;Smoke\r\nrené;YES\r\n", encoding="cp1252")
    options = ["--evidence", "in.csv", "--target", "lung", "-o", "out.csv", "--encoding", "cp1252"]
    (tmp_path / "out.csv").write_text("old")
    assert attnproof("bp", "infer", "asia", *options, cwd=tmp_path).returncode == 2
    assert (tmp_path / "out.csv").read_text() == "old"
    assert attnproof("bp", "infer", "asia", *options, "--keep", "id", cwd=tmp_path).returncode == 0
    header, row = (tmp_path / "out.csv").read_text(encoding="utf-8").splitlines()
    assert header == "id,status,log_evidence,lung=yes,lung=no"
    assert row.split(",")[:2] == ["rené", "ok"]
    assert float(row.split(",")[3]) == pytest.approx(0.1)


def test_a_converted_network_takes_a_uai_evidence_file_and_soft_evidence(tmp_path):
    assert attnproof("bp", "convert", "asia", "-o", "a.uai", cwd=tmp_path).returncode == 0
    (tmp_path / "seen").write_text("1\n1 2 0\n")
    options = ["--evidence", "seen", "--soft", "3=9,1", "--json"]
    answer = json.loads(attnproof("bp", "infer", "a.uai", *options, cwd=tmp_path).stdout)
    assert answer["marginals"]["3"]["0"] == pytest.approx(0.5)


@pytest.mark.parametrize("options", [["-e", "down(web)=true"], ["--attention"]])
def test_plots_are_written(tmp_path, options):
    network = "asia" if "--attention" in options else ROOT / "examples" / "outage.kb"
    assert attnproof("bp", "plot", network, *options, "-o", tmp_path / "p.png").returncode == 0
    assert (tmp_path / "p.png").read_bytes().startswith(b"\x89PNG")


def test_loopy_answers_are_labelled_approximate():
    answer = json.loads(attnproof("bp", "infer", "asia", "--loopy", "--json").stdout)
    assert (answer["exact"], answer["converged"], answer["log_evidence"]) == (False, True, None)
    assert answer["marginals"]["dysp"]["yes"] == pytest.approx(0.436, abs=0.01)


def test_states_are_text_not_markup_or_syntax(tmp_path):
    text = (AWKWARD / "symbol_states.bif").read_text().replace("poor", '"[/bold]:smile:"')
    (tmp_path / "net.bif").write_text(text)
    finished = attnproof("bp", "infer", tmp_path / "net.bif", "-e", "Rain=>=2.5")
    assert finished.returncode == 0
    assert "[/bold]:smile:" in finished.stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["bp", "infer", "absent.bif"], "absent.bif: cannot read it"),
        (["bp", "infer", "cut.bif"], "cut off"),
        (["bp", "infer", AWKWARD / "missing_row.bif"], "Crop has no row for (sand, wet)"),
        (["bp", "infer", AWKWARD / "row_sum_wrong.bif"], "sums to 1.3"),
        (["bp", "infer", "asia", "-e", "smok=yes"], "Did you mean 'smoke'?"),
        (["bp", "infer", "asia", "-e", "smoke=yse"], "Did you mean 'yes'?"),
        (["bp", "infer", "asia", "-e", "smoke"], "expected VAR=STATE"),
        (["bp", "infer", "asia", "-e", "smoke=yes", "-e", "smoke=no"], "observed as both"),
        (["bp", "infer", "asia", "-e", "lung=yes", "-e", "either=no"], "probability zero"),
        (["bp", "infer", "asia", "--target", "lungs"], "Did you mean 'lung'?"),
        (["bp", "infer", "asia", "--engine", "dens"], "Did you mean 'dense'?"),
        (["bp", "infer", "asia", "--certify", "no/such/folder.json"], "cannot write it"),
        (["bp", "infer", "cut.bif", "--certify", "cut.bif"], "would overwrite"),
        (["bp", "infer", "asia", "--encoding", "klingon"], "unknown encoding 'klingon'"),
        (["bp", "infer", "asia", "--json", "-o", "-"], "--json needs standard output"),
        (["check", "cut.bif"], "damaged or cut off"),
        (["check", "absent.json"], "cannot read it"),
        (["show", "bp.updat"], "Did you mean 'bp.update'?"),
        (["claims", "preisac"], "Did you mean 'preisach'?"),
        (["verify", "bp.nonsense"], "unknown claim"),
        (["reproduce", "bp.update"], "has no experiment"),
        (["reproduce", "lrt.shift", "--preset", "fast"], "unknown preset"),
        (["reproduce", "lrt.shift", "--seeds", "0"], "--seeds must be"),
        (["reproduce", "lrt.shift", "--preset", "quick", "--publish"], "--publish needs"),
    ],
)
def test_bad_input_exits_2_with_the_cause(tmp_path, monkeypatch, capfd, arguments, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "cut.bif").write_bytes((assets.folder_of("bp") / "asia.bif").read_bytes()[:700])
    finished = attnproof_here(capfd, *arguments)
    assert (finished.returncode, finished.stdout) == (2, "")
    assert cause in finished.stderr
    assert len(finished.stderr.splitlines()) <= 3
