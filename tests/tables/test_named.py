import csv
import io

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from attnproof.errors import InputError
from attnproof.tables import as_text, read_named, split_line


def read(text, **options):
    return read_named(io.StringIO(text), "file", {"id", "curve"}.__contains__, **options)


@given(
    st.lists(st.tuples(*[st.text('ab ,;\t"#\n|').map(lambda cell: f"<{cell}>")] * 2), max_size=5),
    st.sampled_from(",;\t| "),
    st.sampled_from(["", "A curve list\n\n", "sep=;\n"]),
)
def test_what_csv_writes_comes_back(rows, separator, above):
    # Between spaces, a tab outside quotes separates too.
    assume(separator != " " or not any("\t" in cell for row in rows for cell in row))
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows([("id", "curve"), *rows])
    assert [tuple(row.cells) for row in read(above + text.getvalue())] == rows


def test_rows_know_their_lines_and_their_faults():
    text = '# remark\nid,curve\n#1,[0,1]\n# remark\n"two\nlines",b\nshort\n\nc,d,e\nf,g,,\n'
    table = read(text, comments=True, brackets=True)
    assert [(row.line, row.cells, row.fault[:8]) for row in table] == [
        (3, ["#1", "[0,1]"], ""),
        (5, ["two\nlines", "b"], ""),
        (7, ["short", ""], "too few "),
        (9, ["c", "d"], "too many"),
        (10, ["f", "g"], ""),
    ]
    assert table.describe([table.label(1)]) == (
        "Read file: column 2 (curve). Line 1 is above the data. "
        "Comments and empty rows passed over: 1."
    )


def test_tabs_keep_their_empty_cells():
    assert [row.cells for row in read("id\tcurve\n\tb\na\t\n")] == [["", "b"], ["a", ""]]


def test_without_a_header_each_line_is_one_cell():
    table = read('# id, curve\n"a b"\t[2, 2]\n\n37a1\n', needs_header=False, comments=True)
    assert table.header_line is None
    assert [split_line(row.cells[0]) for row in table] == [["a b", "[2, 2]"], ["37a1"]]


def test_a_title_that_two_columns_have_is_refused():
    table = read("id,curve,curve\n1,2,3\n")
    assert (table.find(" ID"), table.find("3")) == (0, 2)
    with pytest.raises(InputError, match="columns 2 and 3"):
        table.find("curve")


def test_no_cell_is_left_as_a_formula():
    assert list(map(as_text, ["=1+1", " @x", "-2.5", "-a"])) == ["'=1+1", "' @x", "-2.5", "'-a"]
