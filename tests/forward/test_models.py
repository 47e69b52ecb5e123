"""The models that people have are certified as they are."""

import json

import pytest
import torch
import transformers
from torch import nn

from attnproof import forward
from attnproof.rationals import parse_exact
from forward_models import TinyGPT
from support import attnproof_here

TOLERANCES = {torch.float64: 1e-6, torch.float32: 1e-4, torch.bfloat16: 0.25}
each_dtype = pytest.mark.parametrize("dtype", TOLERANCES, ids=str)
PADDING = torch.tensor([[0, 0, 0, 0], [0, 0, 1, 1]], dtype=torch.bool)
IDS = torch.tensor([[3, 1, 4, 1], [5, 9, 0, 0]])


def stated(certificate):
    return torch.tensor([float(parse_exact(v)) for v in certificate["outputs"][0]], dtype=float)


@each_dtype
@pytest.mark.parametrize("norm_first", [False, True])
def test_pytorchs_encoder(accepted, dtype, norm_first):
    layer = nn.TransformerEncoderLayer(8, 2, 16, batch_first=True, norm_first=norm_first)
    model = nn.TransformerEncoder(layer, 2, nn.LayerNorm(8), not norm_first).to(dtype).eval()
    x, mask = torch.randn(2, 4, 8, dtype=dtype), torch.ones(4, 4, dtype=torch.bool).triu(1)
    for masks in ({}, {"src_key_padding_mask": PADDING}, {"mask": mask}):
        certificate = accepted(model, x, tolerance=TOLERANCES[dtype], **masks)
        wanted = model(x, **masks).flatten().double()
        assert torch.allclose(stated(certificate), wanted, atol=TOLERANCES[dtype])


@each_dtype
@pytest.mark.parametrize("norm_first", [False, True])
def test_pytorchs_decoder(accepted, dtype, norm_first):
    layer = nn.TransformerDecoderLayer(8, 2, 16, activation="gelu", norm_first=norm_first)
    model = nn.TransformerDecoder(layer, 2).to(dtype).eval()
    accepted(
        model,
        torch.randn(3, 2, 8, dtype=dtype),
        torch.randn(4, 2, 8, dtype=dtype),
        tgt_mask=nn.Transformer.generate_square_subsequent_mask(3, dtype=dtype),
        memory_mask=torch.randn(3, 4, dtype=dtype),
        memory_key_padding_mask=torch.zeros(2, 4, dtype=dtype).masked_fill(PADDING, -torch.inf),
        tolerance=TOLERANCES[dtype],
    )


def test_attention_that_returns_its_weights(accepted):
    x, model = torch.randn(4, 2, 8), nn.MultiheadAttention(8, 2).eval()
    assert len(accepted(model, x, x, x, key_padding_mask=PADDING)["outputs"]) == 2


@each_dtype
@pytest.mark.parametrize("fused", [False, True])
def test_a_small_gpt(accepted, dtype, fused):
    accepted(TinyGPT(fused).to(dtype).eval(), IDS, tolerance=TOLERANCES[dtype])


def test_an_exported_program(accepted):
    model = TinyGPT().eval()
    certificate = accepted(torch.export.export(model, (IDS,)).module(), IDS)
    assert torch.allclose(stated(certificate), model(IDS)[0].flatten().double(), atol=1e-5)


def hugging_face(name, attention="sdpa"):
    sizes = {"vocab_size": 12, "hidden_size": 8, "num_hidden_layers": 2, "num_attention_heads": 2}
    sizes |= {"initializer_range": 0.3, "max_position_embeddings": 8, "bos_token_id": 1}
    kind, more = {
        "gpt2": (transformers.AutoModelForCausalLM, {}),
        "bert": (transformers.AutoModel, {"intermediate_size": 16}),
        "llama": (
            transformers.AutoModelForCausalLM,
            {"intermediate_size": 16, "num_key_value_heads": 1},
        ),
    }[name]
    config = transformers.AutoConfig.for_model(name, **sizes, **more, eos_token_id=2)
    return kind.from_config(config, attn_implementation=attention).eval()


@each_dtype
@pytest.mark.parametrize("attention", ["sdpa", "eager"])
@pytest.mark.parametrize("name", ["gpt2", "bert", "llama"])
def test_hugging_faces_classes(accepted, name, attention, dtype):
    model = hugging_face(name, attention).to(dtype)
    # Llama takes its norms and angles in float32, whatever its weights are.
    tolerance = 1e-4 if name == "llama" and dtype == torch.float64 else TOLERANCES[dtype]
    for masks in ({}, {"attention_mask": (~PADDING).long()}):
        certificate = accepted(model, IDS, tolerance=tolerance, **masks)
        wanted = model(IDS, **masks)[0].flatten().double()
        assert torch.allclose(stated(certificate), wanted, atol=tolerance)


def test_the_commands_certify_the_next_token(tmp_path, path, capfd):
    import tokenizers

    words = {word: k for k, word in enumerate("abcdefghijkl")}
    tokenizer = tokenizers.Tokenizer(tokenizers.models.WordLevel(words, "a"))
    tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()
    model, folder = hugging_face("llama"), tmp_path / "model"
    model.save_pretrained(folder)
    transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer).save_pretrained(folder)

    def certify(text, model=folder):
        return attnproof_here(
            capfd, "forward", "certify", model, "--text", text, "-o", path, "--json"
        )

    best = int(model(torch.tensor([[3, 1, 4]])).logits[0, -1].argmax())
    assert json.loads(certify("d b e").stdout)["next_token"] == list(words)[best]
    assert json.loads(certify("d b e").stdout)["ids"] == [3, 1, 4]
    checked = attnproof_here(capfd, "check", path)
    assert (checked.returncode, f"entry {best} in row 0" in checked.stdout) == (0, True)
    assert "All " in attnproof_here(capfd, "forward", "layers", path).stdout
    assert attnproof_here(capfd, "check", path, "--kernel").returncode == 2
    for failed, cause in (
        (certify("a " * 9), "9 tokens"),
        (certify(""), "0 tokens"),
        (certify("a", tmp_path), "cannot load"),
    ):
        assert (failed.returncode, cause in failed.stderr) == (2, True), failed.stderr
    assert forward.check(path).ok
