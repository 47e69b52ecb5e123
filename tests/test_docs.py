"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
import shutil

import pytest

from support import ROOT, attnproof_here

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)


@each_page
def test_the_python_examples_run(page, tmp_path, monkeypatch):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)
    names = {}
    for block in re.findall(r"```python\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL):
        exec(compile(block, page.name, "exec"), names)


@each_page
def test_the_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.MULTILINE)
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings], anchor


#: Other pages have transcripts that need Lean or a project, and tests of their own.
TRANSCRIBED = ["bp", "experiments", "formats", "glossary", "inference", "map", "preisach", "trust"]


def _rounded(text):
    """The last digits of a float differ from machine to machine."""
    return re.sub(r"\d\.\d{9,}", lambda number: f"{float(number[0]):.8g}", text)


@pytest.mark.parametrize("name", TRANSCRIBED)
def test_the_commands_print_what_the_page_shows(name, tmp_path, monkeypatch, capfd):
    text = (ROOT / "docs" / f"{name}.md").read_text("utf-8")
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    (tmp_path / "cases.csv").write_text("".join(re.findall(r"```csv\n(.*?)```", text, re.DOTALL)))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "100")
    transcripts = re.findall(r"```console\n\$ attnproof (.*?)\n(.*?)```", text, re.DOTALL)
    assert transcripts
    for command, shown in transcripts:
        finished = attnproof_here(capfd, *shlex.split(command))
        # A line of three dots stands for any lines.
        pattern = ".*".join(map(re.escape, re.split(r"(?m)^\.\.\.\n", _rounded(shown))))
        printed = _rounded(finished.stdout or finished.stderr)
        assert re.fullmatch(pattern, printed, re.DOTALL), printed


def test_each_definition_on_the_map_is_in_the_file_that_it_links():
    text = (ROOT / "docs" / "map.md").read_text("utf-8")
    linked = re.findall(r"\[`([\w.]+)(?<!\.py)(?<!\.lean)`\]\((\S+?\.(?:py|lean))\)", text)
    assert len(linked) >= 10
    for name, path in linked:
        source = (ROOT / "docs" / path).read_text("utf-8")
        assert re.search(rf"(def|class|theorem) {re.escape(name)}\b", source), name


def test_a_paper_is_found_by_its_ledger_file_alone(tmp_path, capfd):
    text = (ROOT / "docs" / "extending.md").read_text("utf-8")
    ledger, shown = re.search(r"```toml\n(.*?)```.*?```text\n(.*?)```", text, re.DOTALL).groups()
    shutil.copy(ROOT / "attnproof.toml", tmp_path)
    folder = tmp_path / "bridge" / "AttnProofBridge" / "Sixth"
    folder.mkdir(parents=True)
    (folder / "claims.toml").write_text(ledger)
    assert attnproof_here(capfd, "claims", "sixth", "--project", tmp_path).stdout.startswith(shown)
