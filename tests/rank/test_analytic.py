import lzma
import math
import random

import numpy as np
import pytest
from cypari import pari

from attnproof import rank
from attnproof.errors import CheckFailed, InputError
from attnproof.rank import lseries
from attnproof.rank.curve import Curve, parse_curve
from attnproof.rank.frobenius import equation_traces
from support import shared


def assert_is_paris(curve):
    theirs, found = pari.ellinit(list(curve)), rank.analytic_rank(curve)
    order, derivative = theirs.ellanalyticrank()
    assert (found.rank, found.root_number, found.conductor) == (
        order,
        theirs.ellrootno(),
        theirs.ellglobalred()[0],
    ), curve
    value = float(derivative) / math.factorial(found.rank)
    assert abs(found.leading_value - value) <= found.error_bound < 1e-9, curve


@pytest.mark.parametrize(
    ("curve", "order", "conductor"),
    [
        ([0, -1, 1, 0, 0], 0, 11),
        ([0, 0, 0, -24649, 0], 1, 788_768),
        ([0, 0, 0, -1156, 0], 2, 18_496),
        ([0, 1, 1, -2, 0], 2, 389),
        ([0, 0, 1, -7, 6], 3, 5_077),
        ([1, -1, 0, -79, 289], 4, 234_446),
        ([0, 0, 1, -79, 342], 5, 19_047_851),
        ([1, 1, 0, -2582, 48720], 6, 5_187_563_742),
    ],
    ids=str,
)
def test_curves_of_known_rank(curve, order, conductor):
    found = rank.analytic_rank(curve)
    assert (found.rank, found.conductor, found.root_number) == (order, conductor, (-1) ** order)
    assert found.leading_value > 1e9 * found.error_bound
    assert 0 < found.zero_bound < 1e-9 if order > 1 else found.zero_bound == 0


def test_a_sample_of_the_shipped_tables():
    generator = random.Random(0)
    for table in (rank.classes(), rank.larger_classes()):
        for row in generator.sample(range(len(table.curves)), 200):
            found = rank.analytic_rank(table.curves[row])
            assert (found.rank, found.conductor) == (table.rank[row], table.conductor[row])
            if table.l_value[row] > 0:
                assert found.leading_value == pytest.approx(table.l_value[row], rel=1e-4)


def test_a_sample_of_cremonas_leading_values():
    with lzma.open(shared("curves/allbsd.00000-09999.xz"), "rt") as file:
        rows = random.Random(1).sample([line.split() for line in file], 500)
    assert {row[4] for row in rows} == {"0", "1", "2"}
    for row in rows:
        found = rank.analytic_rank(parse_curve(row[3]))
        assert found.rank == int(row[4]), row
        assert found.leading_value == pytest.approx(float(row[8]), rel=1e-13), row


def test_random_curves_against_pari():
    generator = random.Random(2)
    for _ in range(40):
        curve = Curve(*(generator.randint(-size, size) for size in (1, 1, 1, 20, 60)))
        if curve.discriminant:
            assert_is_paris(curve)


def test_twists_against_pari():
    generator = random.Random(3)
    for curve in generator.sample(rank.classes().curves[:2_000], 40):
        (c4, c6), d = curve.c_invariants, generator.choice((-1, 1)) * generator.randint(2, 40)
        assert_is_paris(Curve(0, 0, 0, -27 * c4 * d**2, -54 * c6 * d**3))


@pytest.mark.parametrize("cutoff", [12, 20, 30])
def test_the_error_bound_covers_a_series_that_is_cut_short(monkeypatch, cutoff):
    true = rank.analytic_rank([1, -1, 0, -79, 289])
    monkeypatch.setattr(lseries, "_CUTOFF", cutoff)
    series = lseries.Theta.of(rank.reduction.reduce_everywhere(Curve(1, -1, 0, -79, 289)))
    found = dict(series.taylor_coefficients(1))
    assert found[0].may_be_zero
    assert found[2].may_be_zero
    assert abs(found[4].value - true.leading_value) <= found[4].error
    assert found[4].error > 100 * true.error_bound


def test_a_small_value_is_not_taken_for_zero():
    traces = equation_traces(Curve(0, 1, 1, -2, 0), 200).astype(float)
    assert next(lseries.Theta(traces, 389).taylor_coefficients(1))[1].may_be_zero
    traces[0] += 1e-12
    assert not next(lseries.Theta(traces, 389).taylor_coefficients(1))[1].may_be_zero


def test_a_wrong_trace_or_conductor_breaks_the_functional_equation():
    traces = equation_traces(Curve(0, 0, 1, -7, 6), 600)
    assert lseries.Theta(traces, 5_077).root_number() == -1
    for wrong, conductor in ((traces + (np.arange(600) == 210), 5_077), (traces, 5_078)):
        with pytest.raises(CheckFailed, match="functional equation"):
            lseries.Theta(wrong, conductor).root_number()


@pytest.mark.parametrize(
    "curve",
    [[12345, 67891], [10**999 + 7, 10**999 + 1], [-(176_777**2), 0]],
    ids=["large", "cannot be factored", "just above"],
)
def test_a_conductor_past_the_limit_is_refused(curve):
    with pytest.raises(InputError, match="limit of 1,000,000,000,000"):
        rank.analytic_rank(curve)
