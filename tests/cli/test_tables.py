"""Tables look the same whether or not rich lays them out."""

import sys

import pytest

from attnproof.core.commands import output


def printed(capsys, *rows):
    made = output.table("Name", "Status", "")
    for row in rows:
        made.add_row(*row)
    output.print_table(made)
    return capsys.readouterr().out


def test_the_plain_layout_is_that_of_rich(capsys, monkeypatch):
    rows = [("[b]x²[/b]", output.status_text("proved"), "note"), ("", "a longer cell", "")]
    plain = printed(capsys, *rows)
    assert plain == "Name       Status\n[b]x²[/b]  proved         note\n           a longer cell\n"
    monkeypatch.setattr(output, "_one_cell_each", lambda text: False)
    assert printed(capsys, *rows) == plain


@pytest.mark.parametrize(
    ("name", "line"), [("天気予報", "天気予報  a"), ("e\u0301", "e\u0301     a")]
)
def test_wide_and_combining_characters_keep_the_columns_aligned(capsys, name, line):
    assert printed(capsys, (name, "a", "")).splitlines()[1] == line


def test_a_table_wider_than_the_room_wraps_and_loses_nothing(capsys):
    text = printed(capsys, ("a", "b", "x" * 300))
    assert max(map(len, text.splitlines())) <= output.width()
    assert text.count("x") == 300


@pytest.mark.parametrize(
    ("terminal", "no_colour", "coloured"),
    [(True, "", True), (True, "1", False), (False, "", False)],
)
def test_colour_is_only_for_a_terminal_that_wants_it(
    capsys, monkeypatch, terminal, no_colour, coloured
):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: terminal)
    monkeypatch.setenv("NO_COLOR", no_colour)
    monkeypatch.setenv("TERM", "xterm")
    assert ("\x1b[32m" in printed(capsys, ("a", output.status_text("proved"), ""))) == coloured
