import gzip
import itertools
import math
import re
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from attnproof import bp
from attnproof.bp.formats import parse, uai
from attnproof.errors import InputError
from support import largest_error, shared

AWKWARD = Path(__file__).parent / "awkward"
GARDEN = bp.read(AWKWARD / "table_parents.bif")
CROP = "0.9 0.1 0.6 0.4 0.45 0.55 0.15 0.85 0.8 0.2 0.3 0.7"
TEXTS = {
    "net": f"""% a garden
net {{ node_size = (80 40); }}
node Soil {{ label = "100% soil"; states = ("clay" "loam" "sand"); }}
discrete node Rain {{ states = ("dry" "wet"); }}
node Crop {{ states = ("poor" "good"); }}
potential (Soil) {{ data = (20 50 30); }}
potential (Rain |) {{ data = (0.35 0.65); experience = 4; }}
potential (Crop | Soil Rain) {{ data = (({CROP})); }}""",
    "xmlbif": f"""<?xml version="1.0" encoding="US-ASCII"?>
<!DOCTYPE BIF [<!ELEMENT BIF (NETWORK)*>]><BIF><NETWORK>
<VARIABLE><NAME>Soil</NAME><OUTCOME>clay</OUTCOME><OUTCOME>loam</OUTCOME><OUTCOME>sand</OUTCOME>
</VARIABLE><VARIABLE><NAME> Rain </NAME><OUTCOME>dry</OUTCOME><OUTCOME>wet</OUTCOME></VARIABLE>
<variable type="nature"><name>Crop</name><outcome>poor</outcome><outcome>good</outcome></variable>
<DEFINITION><FOR>Soil</FOR><TABLE>0.2 0.5 0.3</TABLE></DEFINITION>
<DEFINITION><FOR>Rain</FOR><TABLE>0.35 0.65</TABLE></DEFINITION>
<DEFINITION><FOR>Crop</FOR><GIVEN>Soil</GIVEN><GIVEN>Rain</GIVEN><TABLE>{CROP}</TABLE></DEFINITION>
</NETWORK></BIF>""",
    "xdsl": f"""<smile><nodes>
<cpt id="Soil"><state id="clay"/><state id="loam"/><state id="sand"/>
<probabilities>0.2 0.5 0.3</probabilities></cpt>
<cpt id="Rain"><state id="dry"/><state id="wet"/><probabilities>0.35 0.65</probabilities></cpt>
<cpt id="Crop"><state id="poor"/><state id="good"/><parents>Soil Rain</parents>
<probabilities>{CROP}</probabilities></cpt>
</nodes></smile>""",
    "uai": f"BAYES 3\n3 2 2\n3\n1 0\n1 1\n3 0 1 2\n3 0.2 0.5 0.3\n2 0.35 0.65\n12 {CROP}",
}


@pytest.mark.parametrize("kind", TEXTS)
def test_every_format_is_told_by_content_and_gives_the_same_tables(tmp_path, kind):
    text = "\n" + TEXTS[kind].replace("\n", "\r\n")
    (tmp_path / "wrong.bif").write_bytes(gzip.compress(text.encode("utf-16")))
    network = bp.read(tmp_path / "wrong.bif")
    assert network.factors == GARDEN.factors
    assert kind == "uai" or network == GARDEN


@pytest.mark.parametrize(
    ("kind", "old", "new", "line", "cause"),
    [
        (
            "net",
            "discrete node Rain",
            "decision Rain",
            4,
            "'decision Rain' is not a discrete chance",
        ),
        ("net", "data = (20 50 30)", "model_data = (Uniform(0, 1))", 6, "Soil has no `data`"),
        ("net", "20 50 30", "0 0 0", 6, "sums to 0"),
        ("net", "20 50 30", "20 50", 6, "has 2 numbers, not 3"),
        ("xmlbif", 'type="nature"', 'type="utility"', 5, "Crop is a utility node"),
        (
            "xmlbif",
            "<!ELEMENT BIF (NETWORK)*>",
            '<!ENTITY a "aa">',
            2,
            "entity 'a' is not expanded",
        ),
        ("xmlbif", "0.35 0.65", "0.65 0.65", 7, "the table of Rain sums to 1.3"),
        ("xmlbif", "<GIVEN>Rain", "<GIVEN>Rian", 8, "Did you mean 'Rain'?"),
        ("xdsl", "</nodes>", '<equation id="E"/></nodes>', 7, "E is a equation node"),
        ("xdsl", "</nodes></smile>", "</nod", 7, "cut off"),
        ("uai", "3 0 1 2", "3 0 1 3", 6, "a variable of factor 2 is 3"),
        ("uai", "3 0 1 2", "3 0 2 2", 6, "lists a variable twice"),
        ("uai", "2 0.35", "3 0.35", 8, "its scope needs 2"),
        ("uai", " 0.7", "", 9, "cut off"),
        ("uai", " 0.7", " 0.7 0.1", 9, "expected the end of the file"),
        ("uai", "BAYES 3", "BAYES 99999999999", 1, "must be below"),
    ],
)
def test_a_fault_is_named_with_its_line(kind, old, new, line, cause):
    with pytest.raises(InputError, match=rf"^file:{line}: .*{re.escape(cause)}"):
        parse(TEXTS[kind].replace(old, new), "file")


@pytest.mark.parametrize("kind", TEXTS)
@given(st.integers(0, 800), st.integers(0, 9), st.text('{}()<>/;|="%&# \n019.e-a', max_size=4))
def test_damage_gives_a_network_or_a_clear_error(kind, start, length, noise):
    text, start = TEXTS[kind], start % len(TEXTS[kind])
    try:
        outcome = parse(text[:start] + noise + text[start + length :], "file")
    except InputError as error:
        outcome = str(error)
    assert isinstance(outcome, bp.Network) or re.match(r"file:\d+: ", outcome)


def test_deterministic_and_noisy_max_nodes():
    nodes = """<deterministic id="D"><state id="x"/><state id="y"/><parents>Soil</parents>
    <resultingstates>y x y</resultingstates></deterministic>
    <noisymax id="N"><state id="high"/><state id="low"/><state id="none"/>
    <parents>Soil Rain</parents><strengths>2 0 1 1 0</strengths>
    <parameters>.5 .3 .2  .1 .1 .8  0 0 1  .2 .7 .1  0 0 1  .01 .02 .97</parameters></noisymax>"""
    *_, fixed, noisy = parse(TEXTS["xdsl"].replace("</nodes>", nodes + "</nodes>"), "file").factors
    assert fixed.entries == (0, 1, 1, 0, 0, 1)
    soil, rain = [(10, 10, 80), (0, 0, 100), (50, 30, 20)], [(0, 0, 100), (20, 70, 10)]
    expected = []
    for columns in itertools.product(soil, rain, [(1, 2, 97)]):
        row = [Fraction(0)] * 3
        for draws in itertools.product(range(3), repeat=3):
            row[min(draws)] += Fraction(math.prod(map(tuple.__getitem__, columns, draws)), 100**3)
        expected += row
    assert list(noisy.entries) == expected


@pytest.mark.parametrize(
    "name", ["Promedus_24", "Promedus_34", "CSP_12", "Grids_12", "Segmentation_11", "Pedigree_11"]
)
def test_uai_instances_give_their_published_marginals(name):
    path = shared(f"networks/{name}.uai")
    network = bp.read(path)
    evidence = uai.parse_evidence(Path(f"{path}.evid").read_text(), name, network)
    published = iter(Path(f"{path}.MAR").read_text().split()[2:])
    expected = {
        v: {str(s): float(next(published)) for s in range(int(next(published)))}
        for v in network.names
    }
    assert largest_error(bp.compile(network).posteriors(evidence), expected) < 1e-6


def test_a_network_past_the_limit_is_refused_and_offered_loopy():
    with pytest.raises(bp.TooLarge, match="--loopy"):
        bp.compile(bp.read(shared("networks/munin1.bif")), 5_000_000)


def test_the_other_public_files():
    def priors(name):
        return bp.compile(bp.read(shared(f"networks/{name}"))).posteriors()

    assert largest_error(priors("alarm_agrum.net"), priors("alarm.bif")) < 1e-6
    assert priors("hugin_test1.net")["C4"]["State 1"] == pytest.approx(0.1)
    assert priors("dog.xmlbif")["light-on"]["true"] == pytest.approx(0.15 * 0.6 + 0.85 * 0.05)
    assert priors("sample_bn.xdsl")["Forecast"]["3"] == pytest.approx(0.2 * 0.2 + 0.8 * 0.6)
    assert len(bp.read(shared("networks/hugin_test2.net")).variables["Date_2"]) == 12


@pytest.mark.parametrize("text", ["1 2 1", "1\n1 2 1\n", "2 2 1 2 1 # twice"])
def test_evidence_files_come_with_and_without_a_count(text):
    assert uai.parse_evidence(text, "file", GARDEN) == {"Crop": "good"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [("1 3 0", "below 3"), ("1 2 2", "below 2"), ("2 2 1", "cut off"), ("2 1 2 0 1 2 1", "CSV")],
)
def test_a_faulty_evidence_file_is_named(text, cause):
    with pytest.raises(InputError, match=cause):
        uai.parse_evidence(text, "file", GARDEN)


@pytest.mark.parametrize("name", ["comma_states.bif", "symbol_states.bif", "uai_markov_order.uai"])
def test_what_is_written_reads_back_the_same(tmp_path, name):
    network = bp.read(AWKWARD / name)
    bp.write(network, tmp_path / name)
    bp.write(network, tmp_path / "other.uai")
    assert bp.read(tmp_path / name) == network
    assert bp.read(tmp_path / "other.uai").factors == network.factors


def test_an_entry_that_could_not_be_read_back_is_not_written(tmp_path):
    network = parse(TEXTS["net"].replace("20 50 30", "1e-29999 50 30"), "file")
    with pytest.raises(InputError, match=r"1\.25e-30001 could not be read back"):
        bp.write(network, tmp_path / "net.bif")
    assert not list(tmp_path.iterdir())
    bp.save(bp.compile(network), tmp_path / "net.safetensors")
    assert bp.load(tmp_path / "net.safetensors").network == network


def test_a_row_of_weights_must_have_a_positive_sum():
    with pytest.raises(InputError, match=r"file:6: .*Soil sums to 0; it must be positive"):
        parse(TEXTS["net"].replace("20 50 30", "0 0 0"), "file")
