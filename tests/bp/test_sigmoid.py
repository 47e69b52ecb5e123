import pytest
import torch

from attnproof.bp.bridge.sigmoid import random_run
from attnproof.bp.sigmoid import SigmoidLayer, cross_project, project_dim
from attnproof.errors import InputError


def test_the_two_families_of_matrices():
    x = torch.arange(1.0, 5.0, dtype=torch.float64)
    assert (project_dim(2, 4) @ x).tolist() == [0, 0, 3, 0]
    assert (cross_project(2, 0, 4) @ x).tolist() == [3, 0, 0, 0]


@pytest.mark.parametrize("seed", range(3))
def test_each_layer_is_a_round_on_its_implicit_graph(seed):
    model, x = random_run(seed, tokens=7, depth=3)
    batch = torch.stack([x, x.flip(1)])
    torch.testing.assert_close(model(batch)[..., 0], model.implicit_graph(batch, 2).round())
    first, second = model.implicit_graph(batch).edges
    assert not torch.allclose(first, second)


def test_the_published_heads_go_to_the_largest_index_not_the_matching_one():
    x = torch.zeros(3, 8, dtype=torch.float64)
    x[:, 0], x[:, 1] = 0.5, torch.tensor([1, 1, 2])
    assert SigmoidLayer.as_published(50).implicit_graph(x).edges[0, 0].argmax() == 2


def test_a_gathered_value_outside_the_unit_interval_is_named():
    with pytest.raises(InputError, match="head 0 gathers 2 for token 0"):
        SigmoidLayer()(torch.full((3, 8), 2.0, dtype=torch.float64))
