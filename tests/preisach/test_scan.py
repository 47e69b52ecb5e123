import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from attnproof import preisach
from attnproof.errors import InputError
from attnproof.preisach.operator import everett_table
from attnproof.preisach.portable import portable_scan

LEVELS = torch.tensor([-2.0, -1.5, 0.0, 0.001, 0.002, 1.0, 3.0], dtype=torch.float64)
histories = st.lists(
    st.sampled_from([*LEVELS.tolist(), -9.0, -1.7, 0.0015, 0.5, 0.6, 2.0, 1e300]), max_size=40
).map(lambda u: torch.tensor(u, dtype=torch.float64))


def random(*shape, seed=0):
    return torch.randn(*shape, generator=torch.Generator().manual_seed(seed), dtype=torch.float64)


def by_relays(u, alphas, betas, weights):
    on, outputs = np.zeros(len(weights), dtype=bool), []
    for x in u.tolist():
        on = (x >= alphas) | (on & (x > betas))
        outputs.append(weights[on].sum())
    return torch.tensor(outputs, dtype=torch.float64)


def on_grid(u, levels, measure):
    i, j = np.tril_indices(len(levels), -1)
    return by_relays(u, levels.numpy()[i], levels.numpy()[j], measure.numpy()[i, j])


@given(histories)
def test_the_scan_is_the_sum_over_relays(u):
    measure = random(7, 7)
    torch.testing.assert_close(preisach.scan(u, LEVELS, measure), on_grid(u, LEVELS, measure))


def test_a_deep_stack_is_wiped_at_once():
    levels, measure = torch.linspace(-1, 1, 64, dtype=torch.float64), random(64, 64)
    spiral = torch.linspace(1, 0, 200, dtype=torch.float64) * (-1) ** torch.arange(200)
    u = torch.cat([spiral, spiral[20:], -spiral[50:], spiral.flip(0)])
    torch.testing.assert_close(preisach.scan(u, levels, measure), on_grid(u, levels, measure))


@pytest.mark.parametrize("count", [2, 3, 17, 64, 65])
@pytest.mark.parametrize("dtype", [torch.float32, torch.float64])
@pytest.mark.parametrize(("centre", "span"), [(0, 1), (1000, 1), (0, 1e-35), (0, 1e35)])
def test_long_rows_on_even_levels_are_the_sum_over_relays(count, dtype, centre, span):
    levels = (centre + span * torch.linspace(-1, 1, count, dtype=torch.float64)).to(dtype)
    noise, measure = random(700), random(4, count, count)
    on_levels = levels[(noise.abs() * count / 2).long() % count]
    beside = on_levels.nextafter((noise.flip(0) * torch.inf).to(dtype))
    free = (centre + span * torch.stack([noise / 2, (noise.cumsum(0) / 9).sin()])).to(dtype)
    u = torch.stack([on_levels, beside, *free])
    wanted = [on_grid(row.double(), levels.double(), m) for row, m in zip(u, measure, strict=True)]
    for trains in (False, True):
        found = preisach.scan(u, levels, measure.clone().requires_grad_(trains))
        torch.testing.assert_close(found, torch.stack(wanted))


def test_smooth_relays_are_the_limit_of_many_hard_ones():
    levels, measure, fine = torch.tensor([0.0, 1.0, 3.0, 4.0]).double(), random(4, 4), 200
    u, parts = 2 + 1.5 * random(60, seed=1), []
    offsets = (np.arange(fine) + 0.5) / fine
    for i, j in zip(*np.tril_indices(4, -1), strict=True):
        alpha, beta = np.meshgrid(*(np.interp(k + offsets, range(4), levels) for k in (i - 1, j)))
        keep = alpha > beta
        parts.append([alpha[keep], beta[keep], np.full(keep.sum(), measure[i, j] / keep.sum())])
    expected = by_relays(u, *np.concatenate(parts, axis=1))
    found = preisach.scan(u, levels, measure, "smooth")
    torch.testing.assert_close(found, expected, atol=0.02, rtol=0)
    assert (preisach.scan(u, levels, measure) - expected).abs().max() > 0.2


def test_smooth_relays_give_the_values_that_lean_computes():
    """`values` in lean/AttnProof/Preisach/Examples/Smooth.lean, for `preisach.smooth`."""
    measure = torch.tensor([[0.0, 0, 0], [1, 0, 0], [2, 4, 0]])
    found = preisach.scan(torch.tensor([1.5, 2, 0.5, 1.25]), torch.arange(3.0), measure, "smooth")
    assert found.tolist() == [3, 7, 7 / 4, 5 / 2]


@given(st.lists(st.integers(0, 6), max_size=30))
def test_smooth_and_hard_agree_on_the_levels(indices):
    u, measure = LEVELS[indices], random(7, 7)
    torch.testing.assert_close(
        preisach.scan(u, LEVELS, measure, "smooth"), preisach.scan(u, LEVELS, measure)
    )


@given(histories, st.booleans())
def test_the_portable_scan_gives_the_same_values(u, smooth):
    measure = random(7, 7)
    found = portable_scan(u[None], LEVELS, everett_table(measure)[None], torch.tensor([0]), smooth)
    expected = preisach.scan(u, LEVELS, measure, "smooth" if smooth else "hard")
    torch.testing.assert_close(found[0], expected)


def test_the_portable_scan_gives_the_same_gradients():
    u, measure = (2 * random(3, 70)).requires_grad_(), random(3, 7, 7).requires_grad_()
    ours = preisach.scan(u, LEVELS, measure, "smooth")
    theirs = portable_scan(u, LEVELS, everett_table(measure), torch.arange(3), True)
    torch.testing.assert_close(
        *(torch.autograd.grad(y, (u, measure), random(3, 70, seed=2)) for y in (ours, theirs))
    )


def test_another_device_takes_the_portable_scan():
    y = preisach.scan(torch.empty(2, 9, device="meta"), LEVELS, random(7, 7), "smooth")
    assert (y.shape, y.device.type) == ((2, 9), "meta")


def test_gradcheck():
    u, measure = (2 * random(2, 25)).requires_grad_(), random(2, 7, 7).requires_grad_()
    assert torch.autograd.gradcheck(
        lambda u, m: preisach.scan(u, LEVELS, m, "smooth"), (u, measure)
    )
    assert torch.autograd.gradcheck(lambda m: preisach.scan(u.detach(), LEVELS, m), (measure,))


@pytest.mark.parametrize("smooth", [False, True])
def test_opcheck(smooth):
    u, tables = random(3, 20).requires_grad_(), everett_table(random(2, 7, 7)).requires_grad_()
    arguments = u, LEVELS, tables, torch.tensor([0, 1, 0]), smooth, True
    results = torch.library.opcheck(torch.ops.attnproof.preisach_scan.default, arguments)
    assert set(results.values()) == {"SUCCESS"}


def test_straight_through_has_hard_values_and_smooth_slopes():
    u, measure = random(30).requires_grad_(), random(7, 7)
    mixed, smooth = (preisach.scan(u, LEVELS, measure, r) for r in ("straight-through", "smooth"))
    assert torch.equal(mixed, preisach.scan(u, LEVELS, measure))
    assert torch.equal(*(torch.autograd.grad(y.sum(), u)[0] for y in (mixed, smooth)))


def test_threads_change_nothing():
    u, measure, threads = random(5, 40_000), random(7, 7).requires_grad_(), torch.get_num_threads()
    results = []
    for count in (1, 3):
        torch.set_num_threads(count)
        y = preisach.scan(u, LEVELS, measure)
        results.append((y, torch.autograd.grad(y.sum(), measure)))
    torch.set_num_threads(threads)
    assert torch.equal(results[0][0], results[1][0])
    torch.testing.assert_close(results[0][1], results[1][1])


@given(histories, histories, st.booleans())
def test_the_extrema_stand_for_the_history(before, after, smooth):
    measure, relays = random(7, 7), "smooth" if smooth else "hard"
    stack = preisach.extrema(before, None if smooth else LEVELS)
    whole, short = (
        preisach.scan(torch.cat([past, after]), LEVELS, measure, relays)[len(past) :]
        for past in (before, stack)
    )
    torch.testing.assert_close(whole, short)


def test_the_extrema_are_the_stack():
    u = torch.tensor([[1, 9, 2, 5, 0, 3, 7, 4, 6, 5], [1, 2, 3, 4, 5, 6, 7, 8, 8, 2]])
    assert preisach.extrema(u).tolist() == [[9, 0, 7, 4, 6, 5], [8, 8, 8, 8, 8, 2]]


def test_shapes_and_types():
    measure = torch.ones(7, 7)
    assert preisach.scan(torch.empty(2, 0), LEVELS, measure).shape == (2, 0)
    assert preisach.scan(torch.empty(0, 3, 5), LEVELS, measure).shape == (0, 3, 5)
    assert preisach.scan(torch.zeros(4, 1, 5), LEVELS, measure.expand(3, 7, 7)).shape == (4, 3, 5)
    assert preisach.scan(torch.tensor([0, 3]), LEVELS, measure).tolist() == [3, 21]
    assert preisach.scan([0, 1], [0, 1], [[np.nan, np.inf], [2, 5]]).tolist() == [0, 2]
    assert preisach.scan(torch.ones(3).half(), LEVELS, measure.half()).dtype == torch.half
    assert preisach.scan(torch.full((4,), 3e38), LEVELS, measure).tolist() == [21] * 4


@pytest.mark.parametrize(
    ("u", "levels", "measure", "message"),
    [
        ([0, np.nan], [0, 1], np.ones((2, 2)), "nan at sample 1"),
        ([[0], [-np.inf]], [0, 1], np.ones((2, 2)), "-inf at sample 0 of sequence 1"),
        ([0], [0, 2, 1], np.ones((3, 3)), r"levels\[1\] is 2 and levels\[2\] is 1"),
        ([0], [1, 1], np.ones((2, 2)), "strictly increasing"),
        ([0], [0, np.inf], np.ones((2, 2)), "levels must be finite"),
        ([0], [0, 1], np.ones((3, 3)), "measure must be"),
        ([0], [0, 1], np.full((2, 2), np.nan), "measure must be finite"),
        (0, [0, 1], np.ones((2, 2)), "u must be"),
        ([[0], [0]], [0, 1], np.ones((3, 2, 2)), "do not broadcast"),
        (["a"], [0, 1], np.ones((2, 2)), "u is not an array of numbers"),
    ],
)
def test_bad_input_is_refused(u, levels, measure, message):
    with pytest.raises(InputError, match=message):
        preisach.scan(u, levels, measure)


def test_a_transposed_measure_is_refused():
    measure = random(7, 7).tril(-1)
    for wrong in (measure.T, measure.T + torch.eye(7), torch.stack([measure, measure.T])):
        with pytest.raises(InputError, match="transposed"):
            preisach.scan(LEVELS, LEVELS, wrong)
    assert not preisach.scan(LEVELS, LEVELS, 0 * measure).any()


@pytest.mark.parametrize("relays", ["hard", "straight-through"])
@pytest.mark.parametrize(
    ("of_input", "of_levels"),
    [
        (torch.float64, torch.float32),
        (torch.float32, torch.float64),
        (torch.float16, torch.float32),
    ],
)
@pytest.mark.parametrize("computed", [False, True])
def test_a_relay_switches_on_its_level_in_any_two_precisions(relays, of_input, of_levels, computed):
    tenths = torch.arange(-10, 11, dtype=torch.float64) / 10
    levels = torch.linspace(-1, 1, 21, dtype=of_levels) if computed else tenths.to(of_levels)
    u, measure = torch.cat([tenths, tenths.flip(0)]), random(21, 21)
    found = preisach.scan(u.to(of_input), levels, measure, relays)
    torch.testing.assert_close(found, on_grid(u, tenths, measure))


def test_only_rounding_is_forgiven():
    levels, measure = torch.tensor([0, 1e-9, 0.1]), torch.ones(3, 3)
    near = torch.tensor([0.9e-9, 1e-9, 0.099999, 0.1], dtype=torch.float64)
    assert preisach.scan(near, levels, measure).tolist() == [0, 1, 1, 3]
    assert preisach.scan([0.5 - 1e-15], [0, 0.5], np.ones((2, 2))).tolist() == [0]


def test_slips_are_refused_by_the_other_entries():
    masked = np.ma.masked_equal([0.0, -9999.0], -9999)
    with pytest.raises(InputError, match="masked"):
        preisach.scan(masked, [0, 1], np.ones((2, 2)))
    with pytest.raises(InputError, match="nan at sample 1"):
        preisach.extrema([0, np.nan, 1])
    with pytest.raises(InputError, match="strictly increasing"):
        preisach.extrema([0, 1], LEVELS.flip(0))
    heads = preisach.RangeHeads(torch.tensor([0, 0.1, 1]))
    assert heads([0.1, 1.0]).tolist() == pytest.approx([0, 0.9], abs=1e-6)
    with pytest.raises(InputError, match=r"0\.5 is not on the grid"):
        heads([0.1, 0.5])


def test_a_large_result_is_reused_only_once_nothing_holds_it():
    u, measure = torch.rand(2, 2**19, generator=torch.Generator().manual_seed(0)), torch.ones(7, 7)
    held = preisach.scan(u, LEVELS, measure)[1].numpy()
    wanted = held.copy()
    addresses = [preisach.scan(-u, LEVELS, measure).data_ptr() for _ in range(2)]
    assert ((held == wanted).all(), addresses[0]) == (True, addresses[1])
