import re

import pytest

from attnproof import bp
from attnproof.bp.bridge.certificates import model_certificate, posterior_certificate
from attnproof.bp.formats import parse
from attnproof.errors import InputError
from support import ROOT

PETS = """type pet: rex, tom
proposition barks(pet) prior 0.2
proposition asleep prior 0.7
proposition awake prior 0.1  # by herself
if barks(P) and not asleep or barks(rex) and barks(tom) then awake with 0.5
"""


def chance(model, name, **evidence):
    return model.posteriors(evidence)[name]["true"]


def test_rules_are_a_noisy_or_over_their_groundings():
    model = bp.compile(parse(PETS, "pets"))
    assert list(model.posteriors()) == ["barks(rex)", "barks(tom)", "asleep", "awake"]
    one, both = 2 * 0.2 * 0.8 * 0.3, 0.2 * 0.2
    assert chance(model, "awake") == pytest.approx(1 - 0.9 * (1 - 0.5 * one - 0.75 * both))


def test_thirty_premises_cost_thirty_gates():
    def compiled(count):
        names = [f"p{i}" for i in range(count)]
        text = "".join(f"proposition {name} prior 0.9\n" for name in names)
        return bp.compile(parse(f"{text}proposition q\nif {' and '.join(names)} then q", "wide"))

    assert chance(compiled(30), "q") == pytest.approx(0.9**30)
    assert len(compiled(30).circuit) < 2.2 * len(compiled(15).circuit)


def test_a_question_about_an_undeclared_proposition_is_refused():
    model = bp.compile(parse(PETS, "pets"))
    for name in ("barks(fido)", min(model.network.hidden)):
        with pytest.raises(InputError, match="unknown variable"):
            model.posteriors({name: "true"})


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("not asleep", "not aslep", 5, "Did you mean 'asleep'?"),
        ("barks(tom)", "barks(fido)", 5, "unknown pet 'fido'"),
        ("barks(P)", "barks(P, P)", 5, "takes 1 arguments"),
        ("with 0.5", "with 1.5", 5, "above 1"),
        ("then awake", "then not awake", 5, "drop the 'not'"),
        ("then awake", "then asleep", 5, "cycle"),
        ("barks(pet)", "barks(pets)", 2, "Did you mean 'pet'?"),
        ("barks(pet)", f"barks({', '.join(['pet'] * 30)})", 2, "passes the limit"),
        ("rex, tom", "Rex, tom", 1, "not capitalised"),
        ("proposition asleep", "propositon asleep", 3, "expected"),
    ],
)
def test_a_fault_is_named_with_its_line(old, new, line, cause):
    with pytest.raises(InputError, match=rf"^pets:{line}: .*{re.escape(cause)}"):
        parse(PETS.replace(old, new), "pets")


def test_the_examples_reason_backwards_and_are_certified(checker, tmp_path):
    dating, outage = (
        bp.compile(bp.read(ROOT / "examples" / f"{n}.kb")) for n in ("dating", "outage")
    )
    assert chance(dating, "likes(jack,jill)", **{"dates(jack,jill)": "true"}) == 1
    seen = {"shop_down": "true", "alert(db1)": "false"}
    assert chance(outage, "down(web)", **seen) > 0.9 > chance(outage, "down(web)")
    bp.save(outage, tmp_path / "outage")
    assert bp.load(tmp_path / "outage").network == outage.network
    assert checker.check(posterior_certificate(outage, seen, outage.infer(seen))).ok
    assert checker.check(model_certificate(dating)).ok


@pytest.mark.parametrize("rule", ["", "if asleep then fed(rex)"])
def test_a_proposition_that_nothing_can_make_true_is_refused(rule):
    with pytest.raises(InputError, match=r"^pets:6: fed\(\w+\) has no prior and no rule"):
        parse(f"{PETS}proposition fed(pet)\n{rule}", "pets")
    meant = parse(f"{PETS}proposition fed(pet) prior 0\n{rule}", "pets")
    assert chance(bp.compile(meant), "fed(tom)") == 0
