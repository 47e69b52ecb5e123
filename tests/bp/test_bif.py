import re
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from attnproof import bp
from attnproof.bp.formats import bif
from attnproof.errors import InputError
from support import shared

GARDEN = """network garden { }
variable Rain { type discrete [ 2 ] { dry, wet }; }
variable Crop { type discrete [ 2 ] { poor, good }; }
probability ( Rain ) { table 0.35, 0.65; }
probability ( Crop | Rain ) {
  (dry) 0.9, 0.1;
  (wet) 0.25, 0.75;
}
"""


def parse(text):
    return bif.parse(text, "garden.bif")


def test_decimals_stay_exact_and_the_child_runs_fastest():
    network = parse(GARDEN)
    assert network.variables == {"Rain": ("dry", "wet"), "Crop": ("poor", "good")}
    entries = tuple(map(Fraction, ("9/10", "1/10", "1/4", "3/4")))
    assert network.factors[1] == bp.Factor((0, 1), entries)


def test_the_built_in_asia_is_the_public_one():
    assert bp.read("asia") == bp.read(shared("networks/asia.bif"))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("probability", "PROBABILITY"),
        ("type discrete [ 2 ]", "Type Discrete[2]"),
        ("type discrete [ 2 ]", "type discrete"),
        (", ", "\t"),
        (" ", "\u00a0"),
        ("\n", " "),
        ("\n", " // a note; with { marks\n"),
        ("(dry)", "/* first\nrow */ (DRY)"),
        ("Rain", '"Rain"'),
        ("Rain", "“Rain”"),
        ("( Crop | Rain )", "(Crop Rain)"),
        ("0.35", "+3.5E-1"),
        ("{ }", '{ property link = http://example.org/a?b={c}; property "x;y"; }'),
        ("(wet)", "default"),
        ("(dry) 0.9, 0.1;\n  (wet) 0.25, 0.75;", "table 0.9 0.25 0.1 0.75;"),
    ],
)
def test_spelling_changes_nothing(old, new):
    assert parse(GARDEN.replace(old, new)) == parse(GARDEN)


def test_unquoted_names_may_hold_spaces():
    network = parse(GARDEN.replace("dry", "very dry").replace("Rain", "Rain fall"))
    assert network.variables["Rain fall"] == ("very dry", "wet")
    assert network.factors == parse(GARDEN).factors


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("(wet) 0.25, 0.75;", "", 5, "Crop has no row for (wet) and no default"),
        ("0.25, 0.75", "0.55, 0.75", 7, "the row (wet) of Crop sums to 1.3"),
        ("0.25, 0.75", "0, 0", 5, "sums to 0"),
        ("0.25, 0.75", "-0.25, 1.25", 7, "-0.25 is negative"),
        ("0.25, 0.75", "nan, 0.75", 7, "'nan' is not a number"),
        ("0.25, 0.75", "1e-999999999, 1", 7, "past the limit"),
        ("0.25, 0.75", "0,25, 0,75", 7, "has 4 numbers, not 2"),
        ("(wet)", "(dry)", 7, "the row (dry) of Crop is given twice"),
        ("(wet)", "(wett)", 7, "Did you mean 'wet'?"),
        ("(wet)", "(wet, dry, dry)", 7, "names 3 states"),
        ("| Rain", "| Rian", 5, "Did you mean 'Rain'?"),
        ("| Rain", "| Rain, Rain", 5, "lists a parent twice"),
        ("( Rain ) { table", "( Rain | Crop ) { default", 4, "cycle: Rain -> Crop -> Rain"),
        ("( Rain ) { table", "( Rain | Rain ) { default", 4, "cycle: Rain -> Rain"),
        ("probability ( Rain ) { table 0.35, 0.65; }", "", 2, "Rain has no table"),
        ("( Crop | Rain )", "( Rain )", 5, "Rain has a second table"),
        ("variable Crop", "variable Rain", 3, "Rain is declared twice"),
        ("[ 2 ] { poor", "[ 3 ] { poor", 3, "declares 3 states and lists 2"),
        ("poor, good", "poor, poor", 3, "lists the state 'poor' twice"),
        ("discrete [ 2 ] { poor, good }", "continuous", 3, "'discrete' as the type of Crop"),
        ("0.35, 0.65;", "0.35, 0.65", 4, "expected ';'"),
        ("network garden { }", "<html>", 1, "expected a BIF block"),
        ("(wet)", '("wet)', 7, "never closed"),
    ],
)
def test_a_fault_is_named_with_its_line(old, new, line, cause):
    with pytest.raises(InputError, match=rf"^garden\.bif:{line}: .*{re.escape(cause)}"):
        parse(GARDEN.replace(old, new))


def test_every_cut_off_file_is_refused_as_such():
    for length in range(len(GARDEN.rstrip())):
        with pytest.raises(InputError, match="cut off"):
            parse(GARDEN[:length])


def test_a_huge_default_table_is_refused_before_it_is_built():
    names = [f"p{i}" for i in range(40)]
    text = "".join(f"variable {n} {{ type discrete[2] {{a, b}}; }}" for n in ["c", *names])
    text += "".join(f"probability ({n}) {{ table .5 .5; }}" for n in names)
    with pytest.raises(InputError, match="table of c is past the limit"):
        parse(text + f"probability (c | {', '.join(names)}) {{ default .5 .5; }}")


@given(
    st.integers(0, len(GARDEN)), st.integers(0, 6), st.text('{}(),;|"/*[] \n0.9e-adry', max_size=4)
)
def test_damage_gives_a_network_or_a_clear_error(start, length, noise):
    try:
        outcome = parse(GARDEN[:start] + noise + GARDEN[start + length :])
    except InputError as error:
        outcome = str(error)
    assert isinstance(outcome, bp.Network) or re.match(r"garden\.bif:\d+: ", outcome)
