import io
import itertools
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from attnproof.errors import InputError
from attnproof.tables import parse_number, read_numeric
from attnproof.tables.numbers import choose_columns, read_numbers


def numbers(text, *wanted, decimal=None, gaps=()):
    wanted = wanted or (None, None)
    table = read_numeric(io.StringIO(text), "file", decimal=decimal, least_columns=len(wanted))
    return read_numbers(table, choose_columns(table, *wanted), decimal, gaps).values.T.tolist()


@pytest.mark.parametrize(
    "text",
    [
        "0.5,-1200.25\n1,2\n-3e-1,4\n",
        "Rig 7, run 2\n\nu,y\nmm,N\n0.5, -1200.25\n1,2\n-3E-1,4\n,\n",
        "sep=;\nu;y;\n0,5;-1.200,25;\n1;2;\n-0,3;4;\n",
        '"u","y"\n"0.5","-1,200.25"\n"1","2"\n"−0.3","4"\n',
        "# comment\n  0.5\t-1200.25\n1\t2\n# 7\t8\n-.3\t4",
        "note,u,y\nfirst,０.５,-1200.25\n,1,2\nlast,-0.3,4\n",
        "u,y,note\n0.5,-1200.25,first\n1,2\n-0.3,4\n",
        "# u y\n0,5   -1200,25\n 1 2\n-0,3 +4\n",
        ",,\n,u,y\n,0.5,-1200.25\n,1,2\n,-0.3,4\n",
        ",0,1\n0,0.5,-1200.25\n1,1,2\n2,-0.3,4\n",
        '"u" "y"\n"1" 0.5 -1200.25\n"2" 1 2\n"3" -0.3 4\n',
        "id,u,y\n#1,0.5,-1200.25\n#2,1,2\n#3,-0.3,4\n",
        "id,u,y\n#1,0.5,-1200.25\nb,1,2\nc,-0.3,4\n",
        "Version\n1.3\nBYAPP,2.0,1.0\nu,empty,y\n0.5,,-1200.25\n\n1,,2\n-0.3,,4\n",
    ],
)
def test_tables_as_tools_write_them(text):
    assert numbers(text) == [[0.5, 1, -0.3], [-1200.25, 2, 4]]


def test_a_column_keeps_its_number_and_a_row_its_place():
    text = "note,t,u,y\n,,1,2\n,NA,3,4\n,7,5,6\n,8,7,8\n"
    assert numbers(text, "3", "Y") == [[1, 3, 5, 7], [2, 4, 6, 8]]
    _, y = numbers("u,y\n1,NA\n2,\n3,4\n5,6\n", gaps=[1])
    assert list(map(math.isnan, y)) == [True, True, False, False]


@pytest.mark.parametrize(
    ("text", "decimal", "expected"),
    [
        ('u\n969\n"1,191"\n"1,401"\n', "point", [969, 1191, 1401]),
        ("969\n1,191\n1,401\n", "point", [969, 1191, 1401]),
        ('u\n969\n"1,191"\n"1,401"\n', "comma", [969, 1.191, 1.401]),
        ('u\n"1,191"\n0.5\n', None, [1191, 0.5]),
        ("u\n1,191\n0,5\n\n\n", None, [1.191, 0.5]),
        ("1,5\n2,5\n", "comma", [1.5, 2.5]),
        ("u;y\n1.191;0,5\n2.000;1\n", None, [1191, 2000]),
        ("u,y\n1.191,1\n2.000,1\n", None, [1.191, 2]),
    ],
)
def test_the_decimal_mark_is_decided_once_for_the_file(text, decimal, expected):
    assert numbers(text, "1", decimal=decimal) == [expected]


@pytest.mark.parametrize(
    ("text", "columns", "cause"),
    [
        ('u\n969\n"1,191"\n"1,401"\n', 1, "file:3: .*--decimal"),
        ("u;y\n969;1\n1.191;2\n", 2, "file:3: .*--decimal"),
        ("1,5\n2,5\n", 1, "file:1: .*one number or two.*--decimal"),
        ("u;y\n0.5;1\n0,5;2\n", 2, "file:3: .*has a decimal point"),
        ("u\n1\n\n2\n", 1, "file:3: .*is empty"),
        ("u,y\nNA,NA\n1,NA\n3,4\n5,6\n", 2, "file:2: .*holds 'NA'"),
        ("u,y\nNone,None\n3,4\n5,6\n", 2, "file:2: .*holds 'None'"),
        ("1,x\n3,4\n5,6\n7,8\n", 2, "file:1: column 2 holds 'x'"),
        ("u,y\n#DIV/0!,#DIV/0!\n3,4\n5,6\n", 2, "file:2: .*holds '#DIV/0!'"),
        ("u,y\n1,2\n3,4\nu,y\n5,6\n7,8\n", 2, "file:4: .*holds 'u'"),
        ("u,y\n1,2\n3,4\n5,6\n9", 2, "file:5: too few cells"),
        ("u,y\n1,2,5\n3,4\n5,6\n", 2, "file:2: too many cells"),
        ("n,u,y\na,1,2\nb,3,4\nTotal,4,6\n", 2, "file:4: the row 'Total'"),
        ("t,u,y\n1,2,3\n4,5,6\n", 2, "Say which"),
        ("u\n1\n2\n", 2, "needs 2 columns"),
        ("words\nonly\n", 2, "no columns of numbers"),
        ("# only\n", 2, "no columns of numbers"),
    ],
)
def test_what_is_damaged_or_ambiguous_is_refused(text, columns, cause):
    with pytest.raises(InputError, match=cause):
        numbers(text, *[None] * columns)


def test_the_limit_ends_an_endless_file():
    table = read_numeric(itertools.repeat("1.5,2\n"), "file", max_rows=2000)
    with pytest.raises(InputError, match=r"file:2001: .*limit of 2,000 rows"):
        read_numbers(table, [0, 1])


@pytest.mark.parametrize("cell", ["10²", "1_0", "1,19", "1,", "nan", "1e999", "0,191", "1.2.3"])
def test_what_is_no_number(cell):
    assert parse_number(cell) is None


@given(
    st.lists(st.tuples(*[st.floats(-1e6, 1e6)] * 2), min_size=1, max_size=9),
    st.sampled_from([(",", "."), (";", ","), ("\t", ","), (" ", "."), (" ", ","), ("|", ".")]),
    st.sampled_from(["", "u,y\n", "My rig\n\nu,y\nV,mm\n"]),
)
def test_any_numbers_come_back(rows, marks, above):
    text = above + "".join(f"{u:.17e},{y:.17e}\n" for u, y in rows)
    text = text.translate(str.maketrans(",.", "".join(marks)))
    assert numbers(text) == [list(column) for column in zip(*rows, strict=True)]


@given(st.lists(st.sampled_from([*'12,,;\t "#.\n\n\n', "NA", "u", "1.5"]), max_size=25))
def test_noise_gives_numbers_or_a_clear_error(pieces):
    for wanted in ([None], [None, None]):
        try:
            outcome = numbers("".join(pieces), *wanted)
        except InputError as error:
            outcome = str(error)
        assert outcome[:5] == "file:" or len(outcome) == len(wanted)


def test_an_unused_column_with_the_other_mark_puts_a_number_in_doubt():
    assert numbers("t;u\n300,5;2.5\n", "u") == [[2.5]]
    with pytest.raises(InputError, match=r"'10\.000'.*--decimal"):
        numbers("t;u\n300,5;10.000\n300,5;2.5\n", "u")
