"""Network files as other tools really write them."""

import json
from fractions import Fraction

import pytest

from attnproof import bp
from attnproof.bp.formats import parse, uai
from attnproof.errors import InputError
from support import REPORTED, largest_error


def changed(name, old, new):
    text = (REPORTED / name).read_text()
    assert old in text
    return parse(text.replace(old, new), "file")


@pytest.mark.parametrize("path", sorted(REPORTED.glob("*.answers.json")), ids=lambda p: p.name)
def test_a_file_gives_its_answers(path):
    answers = json.loads(path.read_text())
    model = bp.compile(bp.read(REPORTED / answers["network"]))
    for case in answers["cases"]:
        assert largest_error(model.posteriors(case["evidence"]), case["marginals"]) < 1e-12


@pytest.mark.parametrize(
    ("name", "variable", "expected"),
    [
        ("hugin_class.net", "a", {"x": 0.3, "y": 0.7}),
        ("genie_intervals.xdsl", "speed", {"0..50": 0.3, "50..100": 0.7}),
        ("genie_no_strengths.xdsl", "b", {"yes": 0.4, "no": 0.6}),
        ("uai_c_comments.uai", "0", {"0": 0.25, "1": 0.75}),
    ],
)
def test_a_file_gives_its_priors(name, variable, expected):
    assert bp.compile(bp.read(REPORTED / name)).posteriors()[variable] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("attributes", "states"),
    [
        ('states = ("" ""); subtype = boolean;', ("false", "true")),
        ('states = ("" ""); subtype = interval; state_values = (-5 0 9);', ("-5..0", "0..9")),
        ("subtype = number; state_values = (1 2.5);", ("1", "2.5")),
        ('states = ("few" ""); subtype = number; state_values = (1 5);', ("few", "5")),
        ('states = ("" "");', ("0", "1")),
    ],
)
def test_hugin_states_without_labels(attributes, states):
    assert changed("hugin_class.net", 'states = ("x" "y");', attributes).variables["a"] == states


@pytest.mark.parametrize("level", ["[5,10)", "(-Inf,1e+03]", "(5_10]", "(0.5, 10]"])
def test_the_levels_of_cut_are_names(tmp_path, level):
    network = changed("bnlearn_cut_levels.bif", "(5,10]", level)
    assert network.variables["Dose"] == ("[0,5]", level, "(10,20]")
    bp.write(network, tmp_path / "again.bif")
    assert bp.read(tmp_path / "again.bif") == network


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("counts_unseen_row.net", "30.0 0.0", "29.0 1.0", r"\(shut, yes\) of Candle .* can occur"),
        ("hugin_numbered_states.net", "(1 2 3)", "(1 2)", "3 states, and values for 2"),
        ("hugin_class.net", "node a", "instance i : other () {} node a", "instance of a class"),
        ("hugin_class.net", "class plain", "class other {} class plain", "one class"),
        ("hugin_class.net", "}\n}", "}", "cut off"),
        ("genie_intervals.xdsl", "0 50 100", "0 50", "2 states, and values for 1"),
        ("genie_intervals.xdsl", "<intervals>0 50 100</intervals>", "", "has no name"),
        ("agrum_parent_order.xdsl", "3.3.1", "9.0", "aGrUM 9.0 wrote this file.*BIF"),
    ],
)
def test_what_cannot_be_read_rightly_is_refused(name, old, new, cause):
    with pytest.raises(InputError, match=rf"^file:\d+: .*{cause}"):
        changed(name, old, new)


def test_a_file_that_genie_signs_has_the_order_of_the_format():
    lawn = changed("agrum_parent_order.xdsl", "aGrUM 3.3.1", "GeNIe 4.1").factors[2]
    assert (lawn.scope, lawn.entries[2]) == ((0, 1, 2), Fraction("0.1"))


@pytest.mark.parametrize(
    "text", [(REPORTED / "two_cases.evid").read_text(), "1 1 0\n0\n", "2\n0\n0\n"]
)
def test_several_cases_are_not_read_as_one(asia, text):
    with pytest.raises(InputError, match="several cases"):
        uai.parse_evidence(text, "file", asia.network)


def test_one_case_may_have_a_line_for_each_observation(asia):
    found = uai.parse_evidence("c two\n2\n0 1\n1 0\n", "file", asia.network)
    assert found == {"asia": "no", "tub": "yes"}


RAIN = """<smile><nodes>
<cpt id="Дождь"><state id="a"/><probabilities>1</probabilities></cpt></nodes></smile>"""


@pytest.mark.parametrize("encoding", ["windows-1251", "Shift_JIS", "UTF-8", "UTF-16"])
def test_xml_follows_its_own_declaration(tmp_path, encoding):
    path = tmp_path / "rain.xdsl"
    path.write_bytes(f'<?xml version="1.0" encoding="{encoding}"?>{RAIN}'.encode(encoding))
    assert bp.read(path).names == bp.read(path, encoding="latin-1").names == ("Дождь",)


def test_a_wrong_declaration_is_named(tmp_path):
    (tmp_path / "a").write_bytes(f'<?xml version="1.0" encoding="UTF-8"?>{RAIN}'.encode("cp1251"))
    with pytest.raises(InputError, match="Correct the declaration"):
        bp.read(tmp_path / "a")


@pytest.mark.parametrize("text", [RAIN, "proposition Дождь prior 0.5"])
def test_any_other_file_needs_its_encoding_named(tmp_path, text):
    (tmp_path / "rain").write_bytes(text.encode("cp1251"))
    with pytest.raises(InputError, match=r"rain:[12]: .*--encoding"):
        bp.read(tmp_path / "rain")
    assert bp.read(tmp_path / "rain", encoding="windows-1251").names == ("Дождь",)
