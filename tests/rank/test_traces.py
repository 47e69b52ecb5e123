import random

import numpy as np
import pytest
from cypari import pari

from attnproof import rank
from attnproof.errors import InputError
from attnproof.rank.curve import Curve, parse_curve
from attnproof.rank.frobenius import equation_traces
from attnproof.rank.point_orders import large_prime_traces
from attnproof.rank.primes import sieve
from attnproof.rank.reduction import _base_within_limit, minimal_model


def by_pari(curve, n=128):
    minimal = pari.ellinit(list(curve)).ellminimalmodel()
    return [int(a) for a in (minimal if len(minimal) > 2 else minimal[0]).ellan(n)]


def disguised(curve, u, generator):
    scaled = Curve(*(a * u**weight for a, weight in zip(curve, (1, 2, 3, 4, 6), strict=True)))
    return scaled.moved(*(generator.randint(-50, 50) for _ in range(3)))


def test_every_class_has_paris_traces_and_cremonas_conductor():
    table = rank.classes()
    assert len(table.curves) == 38_042
    for curve, conductor in zip(table.curves, table.conductor, strict=True):
        assert rank.traces(curve) == [int(a) for a in pari.ellinit(list(curve)).ellan(128)], curve
        assert rank.conductor(curve) == conductor, curve


def test_an_equation_need_not_be_minimal():
    generator, table = random.Random(0), rank.classes()
    for row in generator.sample(range(len(table.curves)), 400):
        u = generator.choice(
            [2, 3, 4, 5, 6, 9, 12, 35, 127, 131, 2**20, 1_000_003][: 12 - (row % 20 > 0)]
        )
        curve = disguised(table.curves[row], u, generator)
        assert rank.traces(curve) == rank.traces(table.curves[row]), (curve, u)
        assert rank.conductor(curve) == table.conductor[row], (curve, u)


def test_random_equations_with_high_powers_of_2_and_3():
    generator = random.Random(1)
    for _ in range(600):
        p = generator.choice([2, 3, 5])
        curve = Curve(
            *(generator.randint(-4, 4) * p ** generator.randint(0, k) for k in (2, 3, 4, 6, 8))
        )
        if curve.discriminant:
            assert rank.traces(curve, 60) == by_pari(curve, 60), curve
            true = int(pari.ellinit(list(curve)).ellglobalred()[0])
            assert rank.conductor(curve) == (true if true <= 10**12 else None), curve


def test_small_and_large_counts():
    assert [rank.traces([0, -1, 1, 0, 0], n) for n in (1, 2, 4)] == [[1], [1, -2], [1, -2, -1, 2]]
    assert rank.traces(np.array([-1, 0]), 2_000) == by_pari([0, 0, 0, -1, 0], 2_000)
    assert rank.traces([10**60 + 7, -(10**90)]) == by_pari([0, 0, 0, 10**60 + 7, -(10**90)])


@pytest.mark.parametrize(
    "curve",
    [
        [0, 0, 0, -1, 0],
        [0, 0, 0, 0, 1],
        [1, 0, 0, -1070, 7812],  # Its torsion has order 16, so points have small orders.
        [0, 0, 1, -7, 6],  # Its node at 5077 is not split, and the next one's at 1153 is.
        [1, -1, 1, -19, 68],
        [0, 0, 0, -(1031**2), 0],
    ],
    ids=str,
)
def test_traces_at_large_primes_are_paris(curve):
    found = equation_traces(minimal_model(Curve(*curve), 100), 30_000).tolist()
    assert found == by_pari(curve, 30_000)


def test_traces_at_the_largest_primes_that_are_needed():
    curve, primes = Curve(1, -1, 0, -79, 289), sieve(7_200_000)[-200:]
    expected = [int(pari.ellinit(list(curve)).ellap(int(p))) for p in primes]
    assert large_prime_traces(curve, primes).tolist() == expected


def test_a_conductor_needs_no_factoring_beyond_trial_division():
    generator, large = random.Random(2), int(pari(10**30).nextprime())
    # The prime 19,047,851 divides the first's discriminant once, and 1,034,353 the second's twice.
    for curve in (Curve(0, 0, 1, -79, 342), Curve(0, -2 * 1017, 0, 1_034_353, 0)):
        true = int(pari.ellinit(list(curve)).ellglobalred()[0])
        for u in (1, large, 1_000_003 * true * 6):
            assert rank.conductor(disguised(curve, u, generator)) == true
    q = 1_000_003
    for k in range(1, 200):
        assert _base_within_limit(999_999_999_989**k) == 999_999_999_989
        assert _base_within_limit(q**k) == q
        assert _base_within_limit(q**k * 1_000_033) is None
    assert rank.conductor([-(2**3300), 0]) == 32
    assert rank.conductor([-(large**2), 0]) is None


def test_the_mestre_nagao_sum():
    expected = (-2 * np.log(2) / 2 - np.log(3) / 3 + np.log(5) / 5) / np.log(6)
    assert rank.mestre_nagao([1, -2, -1, 2, 1, 2]) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("curve", "n", "message"),
    [
        ([0, 0], 5, "singular"),
        ([0, 1, 0, 0, 0], 5, "singular"),
        ([1, 2, 3], 5, "5 or 2 coefficients"),
        ([1.5, 2], 5, "integers"),
        ("[1,2]", 5, "integers"),
        ([10**1000, 1], 5, "limit"),
        ({1, 2}, 5, "not a set"),
        ([1, 1], True, "n must be"),
        ([1, 1], 0, "n must be"),
        ([1, 1], 10**9, "n must be"),
    ],
    ids=range(10),
)
def test_bad_input_is_refused(curve, n, message):
    with pytest.raises(InputError, match=message):
        rank.traces(curve, n)


@pytest.mark.parametrize(
    "text", ["[0,-1,1,0,0]", " (0, −1, +1, 0, 0) ", "0 -1 1 0 0", "0;- 1;1;0;0"]
)
def test_equations_as_people_write_them(text):
    assert parse_curve(text) == (0, -1, 1, 0, 0)


def test_the_splits_keep_apart_what_they_say():
    table = rank.classes()
    by_curve, by_class, by_twist = map(rank.split, ("curve", "class", "twist"))
    assert [sum(map(len, parts)) for parts in (by_curve, by_class, by_twist)] == [
        62_298,
        36_072,
        36_072,
    ]
    assert 0.59 < np.isin(by_curve[1], by_curve[0]).mean() < 0.62
    assert not np.isin(*by_class).any()
    assert not np.isin(*(table.twist_group[part] for part in by_twist)).any()
    assert len(set(table.twist_group[table.rank <= 1])) == 19_245
