import pytest
import torch
from torch import nn

from attnproof.nn import EncoderLayer


@pytest.mark.parametrize("norm_first", [False, True])
def test_it_equals_pytorchs_layer_at_all_positions_or_at_one(norm_first):
    torch.manual_seed(0)
    theirs = nn.TransformerEncoderLayer(
        12, 3, 20, dropout=0, activation="gelu", batch_first=True, norm_first=norm_first
    )
    for parameter in theirs.parameters():
        nn.init.normal_(parameter, std=0.4)
    ours, source = EncoderLayer(12, 3, 20, norm_first=norm_first), theirs.state_dict()
    names = {"attention.output": "self_attn.out_proj", "up": "linear1", "down": "linear2"}
    names |= {"attention_norm": "norm1", "feed_norm": "norm2"}
    state = {}
    for part in ("weight", "bias"):
        state |= {f"{mine}.{part}": source[f"{other}.{part}"] for mine, other in names.items()}
        thirds = zip(
            ("query", "key", "value"), source[f"self_attn.in_proj_{part}"].chunk(3), strict=True
        )
        state |= {f"attention.{name}.{part}": third for name, third in thirds}
    ours.load_state_dict(state)
    x = torch.randn(4, 7, 12)
    torch.testing.assert_close(ours(x), theirs(x))
    torch.testing.assert_close(ours(x, slice(-1, None)), theirs(x)[:, -1:])
