import json
import re

import pytest

from attnproof.errors import InputError
from attnproof.preisach import machines
from attnproof.preisach.bridge.machine import machine_certificate, runs
from attnproof.preisach.commands.simulate import simulate
from support import ROOT, changed, nudged


def certified(text, *arguments):
    machine = machines.parse(text)
    run = machines.run(machines.build_layer(machine), *arguments, record=True)
    return machine_certificate(machine, run)


@pytest.fixture(scope="module")
def beaver():
    """Its prompt has five tokens."""
    return certified("1RB1LB_1LA1RZ", "000")


def test_the_runs_of_verify_are_accepted(checker):
    verdicts = [checker.check(certificate) for _, certificate in runs()]
    assert all(verdict.ok for verdict in verdicts), verdicts
    assert "has halted after 107 steps, in state 'Z'" in verdicts[0].message


def test_the_command_writes_a_certificate(checker, tmp_path):
    simulate(ROOT / "examples" / "binary-increment.tm", "111", certify=tmp_path / "run.json")
    assert checker.check(json.loads((tmp_path / "run.json").read_text())).ok


@pytest.mark.parametrize(
    ("text", "word", "steps", "summary"),
    [("1LA0RA", "110", 30, "not halted after 30"), ("------", "", 9, "has halted after 0")],
)
def test_unfinished_and_empty_runs_are_accepted(checker, text, word, steps, summary):
    verdict = checker.check(certified(text, word, steps))
    assert verdict.ok
    assert summary in verdict.message


@pytest.mark.parametrize(
    ("path", "value", "place"),
    [
        (("weights", "w1", 17, 8), nudged("1e-30"), r"w1\[17\]\[8\].*off by 1e-30"),
        (("weights", "b1", 3), nudged(1), r"b1\[3\]"),
        (("weights", "w2", 3, 40), nudged(1), r"w2\[3\]\[40\], of .*state 'A' reading '1'"),
        (("weights", "b2", 2), nudged(1), r"b2\[2\]"),
        (("weights", "heads", 1, "relays", 4, 2), nudged(1), r"heads\[1\]\.relays\[4\]\[2\]"),
        (("weights", "heads", 0, "ratio"), "1/4", r"heads\[0\]\.ratio is 0.25.* 0.2"),
        (("weights", "heads", 0, "input", 4), "1/1", r"heads\[0\]\.input\[4\]"),
        (("tokens", 7, 4), nudged("1/25"), r"token 7, of step 2.*right signal"),
        (("input", 2), "1", r"token 1, of the prompt"),
        (("machine", "start"), "B", r"token 0, of the prompt"),
        (("machine", "blank"), "1", r"w2.*the rule for"),
        (("machine", "rules", 2, 3), "R", r"the rule for state 'B' reading '0'"),
        (("machine", "rules", 3), None, r"the rule for state 'B' reading '1'"),
        (("head_values", 3, 1), nudged(1), r"head_values\[3\]\[1\], at token 7"),
        (("result", "state"), "A", r"result has state 'A'.*in state 'Z'"),
        (("result", "left", 1), "0", r"result\.left\[1\] is '0'.*'1'"),
        (("result", "right"), [], r"result\.right\[0\] is nothing"),
        (("result", "halted"), False, r"result\.halted"),
    ],
)
def test_a_planted_fault_is_refused_with_its_place(checker, beaver, path, value, place):
    verdict = checker.check(changed(beaver, path, value))
    assert not verdict.ok
    assert re.search(place, verdict.message), verdict.message


@pytest.mark.parametrize(
    ("path", "value", "cause"),
    [
        (("machine", "rules", 1, 1), "0", r"rules\[1\]: a second rule"),
        (("machine", "rules", 0, 4), "Q", r"rules\[0\]\[4\]: unknown state 'Q'"),
        (("machine", "states"), [f"q{i}" for i in range(100)], "the limit is 500000"),
        (("weights", "w2", 0, 0), None, r"w2\[0\]: expected 432 entries"),
        (("tokens",), [], "the prompt alone has 5 tokens"),
        (("tokens", 9), None, "head_values: expected 13 pairs"),
    ],
)
def test_a_malformed_certificate_is_bad_input(checker, beaver, path, value, cause):
    with pytest.raises(InputError, match=cause):
        checker.check(changed(beaver, path, value))


def test_the_kernel_level_is_not_offered(checker, beaver):
    with pytest.raises(InputError, match="compiled checker only"):
        checker.check(beaver, kernel=True)
