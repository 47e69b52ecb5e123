import itertools
from pathlib import Path

import pytest

from attnproof import rank
from attnproof.errors import InputError
from attnproof.rank.sources import CurveReader

FIRST, SECOND = (0, -1, 1, -10, -20), (0, 0, 1, -1, 0)
LINK = '"=HYPERLINK(""https://www.lmfdb.org/knowledge/show/ec.q"", ""{}"")"'


@pytest.fixture
def read(tmp_path):
    def read(text, **options):
        (tmp_path / "curves").write_bytes(text if isinstance(text, bytes) else text.encode())
        return list(CurveReader(**options).curves_in(str(tmp_path / "curves")))

    return read


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("# two curves\n[0,-1,1,-10,-20]\n\n#old\n37A1  # rank 1\n", [None, None]),
        ("\ufeff11 a 1 [0,-1,1,-10,-20] 0 5\r\n0,0,1,-1,0\r\n,,,,\r\n", ["11a1", None]),
        ('EllipticCurve([0,-1,1,-10,-20])\n"(0, 0, 1, -1, 0)",,\n', [None, None]),
        ("#1,[0,-1,1,-10,-20]\n#2\t[]\t[0,0,1,-1,0]\n", ["#1", "#2"]),
        ("My curves\nname;A1;a2;a3;a4;a6\nx;0;-1;1;-10;-20\n;;;;;\ny;0;0;1;-1;0\n", ["x", "y"]),
        ("id,a1,a2,a3,a4,a6\n#1,0,-1,1,-10,-20\n# a note\nno #2,0,0,1,-1,0\n", ["#1", "no #2"]),
        ("a6,a4,a3,a2,a1,ID\n-20.0,-10,1,-1,0,x\n0,-1,1,0,0,y\n", ["x", "y"]),
        ('"","ainvs"\n"1","{0,-1,1,-10,-20}"\n"2","[0,0,1,-1,0]"\n', ["1", "2"]),
        ("label,ainvs\n11.a2,[0, -1, 1, -10, -20]\n37.a1,[0,0,1,-1,0]\n", ["11.a2", "37.a1"]),
        ("Label\n11a3\n37a\n\n\n", [None, None]),
        ("label,a1,a2,a3,a4,a5,a6\n11a,1,-2,-1,2,1,2\n37a,1,-2,-3,2,-2,6\n", [None, None]),
        (
            ",".join(map(LINK.format, ["lmfdb_label", "torsion_structure", "ainvs"]))
            + '\r\n11.a2,[5],"[0, -1, 1, -10, -20]"\r\n37.a1,[],"[0, 0, 1, -1, 0]"\r\n',
            ["11.a2", "37.a1"],
        ),
        (
            '# Search link: x\n\ncolumns = ["lmfdb_label", "degrees", "ainvs"]\ndata = [\n'
            '["11.a2", [1, 2, 4, 8, 16], [0, -1, 1, -10, -20]],\n["37.a1", [], [0, 0, 1, -1, 0]]\n'
            "]\n\ndef create_record(row):\n    curve = EllipticCurve(ainvs)\n",
            ["11.a2", "37.a1"],
        ),
    ],
)
def test_files_of_curves(read, text, ids):
    assert [(g.curve(), g.id) for g in read(text)] == list(zip([FIRST, SECOND], ids, strict=True))


def test_an_lmfdb_download_with_the_torsion_first():
    path = Path(__file__).parent / "samples/lmfdb_torsion_first.txt"
    assert [(g.id, rank.traces(g.curve(), 7)) for g in CurveReader().curves_in(str(path))] == [
        ("32.a3", [1, 0, 0, 0, -2, 0, 0]),
        ("15.a5", [1, -1, -1, -1, 1, 1, 0]),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,a4,a6\nx,1,1\ny,1,191,5\nz,2,3\n", "too many cells"),
        ("a1,a2,a3,a4,a6\n0,0,0,1,1\n1,1\n0,0,0,2,3\n", "too few cells"),
        ("a4,a6\n1,1\n,5\n2,3\n", "coefficient 1 is missing"),
        ('a4,a6\n1,1\n"1,234,567","1,234"\n2,3\n', "--decimal"),
        ("a4;a6\n1;1\n1.000;5\n2;3\n", "--decimal"),
        ("a4,a6\n1,1\n1.23E+17,5\n2,3\n", "may have been rounded"),
        ("id,a4,a6\nx,1E+00,1\nTotal,3,4\nz,2,3\n", "'Total' is no curve"),
        ("ainvs\n[1,1]\n\n[2,3]\n", "the curve is missing"),
        ('\n[1,1]\n"32.a3"\t[2, 2]\t[2, 3, 5, 7, 11]\n[2,3]\n', "has no equation"),
        ("\n[1,1]\nx,[2, 2]\n[2,3]\n", "in doubt"),
        ("\n[1,1]\nx [0,0,1,-1,0] [0,0,1,-7,6]\n[2,3]\n", "in doubt"),
        ("\n1,1\n7,0,0,1,-1,0\n2,3\n", "has 6 cells"),
    ],
)
def test_a_row_in_doubt_gets_no_curve_and_the_others_do(read, text, message):
    before, bad, after = read(text)
    assert (before.curve()[3:], bad.line, after.curve()[3:]) == ((1, 1), 3, (2, 3))
    with pytest.raises(InputError, match=message):
        bad.curve()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a1,a4,a6\n1,2,3\n", "needs a1, a2, a3"),
        ("a1,a2,a3,a4,a5,a6\n1,-2,-1,2,1,2\n", "with no a5"),
        ("conductor,rank\n37,1\n", "has the columns conductor, rank"),
        ("a4,a6,A4\n1,2,3\n", "has both column 1"),
        ("a4,a6\n", "holds no curves"),
        ("# nothing\n", "holds no curves"),
        ("id,a4,a6\nДождь,1,1\n".encode("cp1251"), ":2: .*--encoding"),
    ],
)
def test_a_file_in_doubt_is_refused(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_the_options_settle_what_is_in_doubt(read):
    text, notes = "id;место;a4;a6\n7;Дождь;1.000;5\n".encode("cp1251"), []
    for decimal, a4 in (("point", 1), ("comma", 1000)):
        (given,) = read(text, encoding="cp1251", decimal=decimal, id_column="2", note=notes.append)
        assert (given.id, given.curve()) == ("Дождь", (0, 0, 0, a4, 5))
    assert "curves from column 3 (a4), column 4 (a6), ids from column 2 (место)" in notes[0]


def test_a_file_is_read_only_as_far_as_it_is_used(tmp_path):
    (tmp_path / "curves.txt").write_bytes(b"[1,1]\n" * 50_000 + b"\xff")
    assert len(list(itertools.islice(CurveReader().curves_in(f"{tmp_path}/curves.txt"), 5))) == 5


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[1,2,x,4,5]", "coefficient 3"),
        ("[1 156, 1 234 567]", "coefficient 1"),
        ("[10²,1]", "has a power"),
        ("[1,2", "coefficient 1"),
        ("[1/2,3]", "not an integer"),
        ("11a4", "has curves 1 to 3"),
        ("11z1", "not in the table"),
        ("11.a2", "LMFDB label"),
        ("1200.ab", "LMFDB label"),
        ("missing.txt", "cannot read it"),
    ],
)
def test_a_malformed_curve_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        next(CurveReader().curves_in(text)).curve()
