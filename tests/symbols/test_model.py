import itertools
import json

import pytest
import torch

from attnproof import symbols
from attnproof.errors import InputError
from attnproof.symbols import sublayers
from attnproof.symbols.positions import tree_codes
from attnproof.symbols.streams import Streams
from support import ROOT

FIXED = 6
SOURCE = torch.tensor([[3, 9, 4, 7, 9, 6, 1], [5, 8, 1, 0, 0, 0, 0], [3, 4, 5, 1, 0, 0, 0]])
PREFIX = torch.tensor([[2, 7, 4, 9, 10], [2, 8, 8, 3, 5], [2, 3, 3, 4, 5]])
OPTIONS = [
    ("EP", "EA", "DP", "DA", "CP"),
    ("EA", "DA", "CA"),
    ("EP", "DP", "CA", "CP"),
    ("EP", "EA", "DP", "DA", "CP", "CA"),
    ("DP",),
]
each_option = pytest.mark.parametrize("attention", OPTIONS, ids=" ".join)


def build(kind=symbols.SymbolInvariantTransformer, **options):
    torch.manual_seed(0)
    arities = [0, 0, 0, 2, 2, 1]
    return kind(FIXED, 16, heads=2, arities=arities, tree_bias=True, **options).double().eval()


@each_option
def test_renaming_renames_the_logits_bit_for_bit(attention):
    model, renaming = build(attention=attention), torch.tensor([*range(FIXED), 40, 8, 11, 6, 7])
    logits = model(renaming[SOURCE], renaming[PREFIX])
    assert torch.equal(logits[..., renaming], model(SOURCE, PREFIX))
    assert logits[:, 0].isfinite().sum(1).tolist() == [FIXED + 3, FIXED + 1, FIXED]


@each_option
def test_the_order_of_the_streams_does_not_matter(attention):
    model = build(attention=attention)
    expected = model(SOURCE[:1], PREFIX[:1])
    for order in itertools.permutations([6, 7, 9, -1]):
        streams = torch.tensor([order])
        assert Streams.named(streams).symbols.tolist() == [list(order)]
        torch.testing.assert_close(model(SOURCE[:1], PREFIX[:1], streams), expected)


def test_it_sees_which_symbols_are_equal_and_a_plain_model_sees_names():
    same, apart = torch.tensor([[3, 6, 6, 7]]), torch.tensor([[3, 6, 7, 7]])
    assert not torch.allclose(build()(same, PREFIX[2:]), build()(apart, PREFIX[2:]))
    plain, swapped = build(symbols.PlainTransformer), torch.tensor([[3, 7, 7, 6]])
    assert not torch.allclose(
        plain(same, PREFIX[2:])[..., :FIXED], plain(swapped, PREFIX[2:])[..., :FIXED]
    )


@each_option
def test_a_row_depends_on_no_other_no_padding_and_no_later_token(attention):
    model = build(attention=attention)
    alone = model(SOURCE[1:2, :3], PREFIX[1:2, :3])
    torch.testing.assert_close(model(SOURCE, PREFIX)[1:2, :3, : alone.shape[2]], alone)


def slow_beam(model, source, beam, steps):
    """Beam search with no cache and no batch."""
    kept = [(0.0, [2])]
    for _ in range(steps):
        offered = [(score, tokens) for score, tokens in kept if tokens[-1] == 1]
        for score, tokens in (entry for entry in kept if entry[1][-1] != 1):
            logits = model(source[None], torch.tensor([tokens]))[0, -1].detach()
            chances = logits.index_fill(0, torch.tensor([0, 2]), -torch.inf).log_softmax(0)
            offered += [(score + p, [*tokens, t]) for t, p in enumerate(chances.tolist())]
        kept = sorted(offered, reverse=True)[:beam]
    return [tokens[1:] for _, tokens in sorted(kept, key=lambda e: -e[0] / (len(e[1]) - 1))]


@each_option
@pytest.mark.parametrize("beam", [1, 3])
def test_the_cached_search_is_the_plain_one(attention, beam):
    model = build(attention=attention, scale=1.5)
    for source, found in zip(SOURCE, model.candidates(SOURCE, 5, beam).tolist(), strict=True):
        if "CP" in attention:  # without it, symbols tie
            assert [[t for t in row if t] for row in found] == slow_beam(model, source, beam, 5)
        else:
            assert (
                found[0]
                == (model.generate(source[None], 5, beam)[0].tolist() + [0] * 5)[: len(found[0])]
            )


def test_ties_go_to_the_symbol_that_occurs_first():
    model = build(attention=("DP",))
    with torch.no_grad():
        model.table[FIXED] = model.table[2]
    answers = [model.generate(torch.tensor([row]), 1, 9) for row in ([7, 9], [9, 7])]
    found = [
        model.candidates(torch.tensor([row]), 1, 9)[0, :, 0].tolist() for row in ([7, 9], [9, 7])
    ]
    assert [[t for t in row if t >= FIXED] for row in found] == [[7, 9], [9, 7]]
    assert [answer.item() for answer in answers] == [row[0] for row in found]


def test_tree_codes_list_the_latest_step_first():
    # & ! a b, and then the end token
    codes = tree_codes(torch.tensor([[2, 1, 0, 0, 0]]), 5)[0].tolist()
    assert codes == [[0] * 5, [1, 0, 0, 0, 0], [1, 0, 1, 0, 0], [0, 1, 0, 0, 0], [0] * 5]
    assert tree_codes(torch.tensor([[1, 2, 0, 0]]), 4)[0, 3].tolist() == [0, 1, 1, 0]


def test_adacos_follows_its_formula_and_is_saved(tmp_path):
    model, target = build(), torch.tensor([[7, 4, 9, 1]])
    before = model.scale.item()
    logits = model(SOURCE[:1], torch.tensor([[2, 7, 4, 9]]))[0].detach()
    torch.testing.assert_close(
        model.loss(SOURCE[:1], target[:, :3]).double(),
        torch.nn.functional.cross_entropy(logits, target[0]),
        rtol=1e-5,
        atol=0,
    )
    right = logits.gather(1, target.T)[:, 0]
    rivals = (logits.exp().sum(1) - right.exp()).mean()
    expected = rivals.log() / torch.cos((right / before).median().acos().clamp(max=torch.pi / 4))
    model.train().loss(SOURCE[:1], target)
    assert model.scale.item() == pytest.approx(expected.item(), rel=1e-5)
    symbols.save(model, tmp_path / "m.safetensors")
    assert symbols.load(tmp_path / "m.safetensors").scale.item() == pytest.approx(
        expected.item(), rel=1e-5
    )


def test_a_plain_loop_learns_to_reverse_symbols_that_it_never_saw():
    torch.manual_seed(0)
    model = symbols.SymbolInvariantTransformer(3, d_model=32, layers=1, hidden=32)
    optimiser = torch.optim.AdamW(model.parameters(), 5e-3)
    for _ in range(150):
        source = torch.randint(3, 7, (16, 3))
        optimiser.zero_grad()
        model.loss(source, source.flip(1)).backward()
        optimiser.step()
    assert model.generate(torch.tensor([[900, 17, 44]])).tolist() == [[44, 17, 900, 1]]


def test_caution_favours_the_end_in_the_loss_alone():
    model, target = build(scale=4), torch.tensor([[7, 1]])
    logits = model(SOURCE[:1], torch.tensor([[2, 7]]))[0].detach()
    logits[:, 1] += 3
    expected = torch.nn.functional.cross_entropy(logits, target[0])
    assert model.loss(SOURCE[:1], target, caution=3).item() == pytest.approx(float(expected))


def test_long_inputs_get_the_same_attention_from_the_fused_kernel(monkeypatch):
    model = build()
    expected = model(SOURCE, PREFIX)
    monkeypatch.setattr(sublayers, "_SHORT", 0)
    torch.testing.assert_close(model(SOURCE, PREFIX), expected)


def test_a_checkpoint_of_the_first_release_gives_the_logits_that_it_gave():
    model = symbols.load(ROOT / "tests/stored/symbols.v1.safetensors")
    stored = json.loads((ROOT / "tests/stored/symbols.v1.logits.json").read_text())
    torch.testing.assert_close(model(SOURCE, PREFIX)[:, -1, :FIXED], torch.tensor(stored))


def test_conversion_keeps_the_weights():
    plain = build(symbols.PlainTransformer)
    converted, source = symbols.convert(plain), torch.tensor([[3, 6, 6, 1]])
    # With one symbol, which is ACTUAL, nothing has changed.
    torch.testing.assert_close(converted(source, source), plain(source, source)[..., : FIXED + 1])


@pytest.mark.parametrize("embedding", ["shuffled", "random"])
def test_baseline_rows_are_redrawn_only_in_training(embedding):
    model = build(symbols.PlainTransformer, embedding=embedding)
    assert torch.equal(model.unit_table(), model.unit_table())
    first, second = model.train().unit_table(), model.unit_table()
    assert torch.equal(first[:FIXED], second[:FIXED])
    assert not torch.equal(first, second)
    assert len(first.unique(dim=0)) == FIXED + 10


def test_bad_input_is_refused():
    model = build()
    for call, message in [
        (lambda: model(SOURCE.float(), PREFIX), "must be integers"),
        (lambda: model(SOURCE, PREFIX[:2]), "3 sources and 2 targets"),
        (lambda: model(-SOURCE, PREFIX), "ids start at 0"),
        (lambda: model.loss(SOURCE, PREFIX), r"target\[0, 4\] is the symbol 10"),
        (lambda: model.generate(SOURCE, beam=0), "at least 1"),
        (lambda: build(attention=["XP"]), "unknown attention option"),
        (lambda: symbols.SymbolInvariantTransformer(2), "pad, end and start"),
        (lambda: build(symbols.PlainTransformer, symbols=2)(SOURCE, PREFIX), "has 2 symbols"),
    ]:
        with pytest.raises(InputError, match=message):
            call()
