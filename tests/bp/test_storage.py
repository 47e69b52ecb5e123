from pathlib import Path

import pytest
import safetensors.torch

from attnproof import bp
from attnproof.bp.transformer import GateTransformer
from attnproof.errors import InputError


def test_a_saved_model_is_the_same_model_and_holds_the_modules_weights(asia, tmp_path):
    bp.save(asia, tmp_path / "asia.safetensors")
    loaded = bp.load(tmp_path / "asia.safetensors")
    assert (loaded.network, loaded.plan) == (asia.network, asia.plan)
    assert loaded.infer({"dysp": "yes"}) == asia.infer({"dysp": "yes"})
    stored = safetensors.torch.load_file(tmp_path / "asia.safetensors")
    assert GateTransformer().load_state_dict(stored, strict=False).missing_keys == []


def test_a_model_stored_in_format_1_opens():
    model = bp.load(Path(__file__).parents[1] / "stored" / "asia.v1.safetensors")
    assert model.posteriors({})["dysp"]["yes"] == pytest.approx(0.4359706, abs=1e-12)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda data: data[:-50], "not a usable compiled model"),
        (lambda data: data[:-50] + b"\x07" + data[-49:], "checksum"),
        (lambda data: data.replace(b'version\\": 1', b'version\\": 2'), "upgrade attnproof"),
    ],
)
def test_a_damaged_or_newer_file_is_refused(asia, tmp_path, damage, cause):
    path = tmp_path / "asia.safetensors"
    bp.save(asia, path)
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(InputError, match=cause):
        bp.load(path)
