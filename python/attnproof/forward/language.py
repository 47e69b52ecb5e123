"""A Hugging Face language model, as a module that gives the logits of the next token."""

from typing import Any

import torch
from torch import Tensor, nn

from attnproof.errors import InputError, unknown

DTYPES = {"float32": torch.float32, "float64": torch.float64, "bfloat16": torch.bfloat16}


class NextToken(nn.Module):
    """From ids (batch, length) to the logits (batch, vocabulary) of the token that follows."""

    def __init__(self, model: nn.Module) -> None:
        super().__init__()
        self.model = model

    def forward(self, ids: Tensor) -> Tensor:
        logits: Tensor = self.model(ids, use_cache=False, logits_to_keep=1).logits
        return logits[:, -1]


def load(name: str, dtype: str = "float32") -> tuple[NextToken, Any]:
    """The model and the tokenizer of a name on the hub, or of a folder.

    Only safetensors are read, and none of the model's own code is run. Raises InputError if it
    cannot be loaded whole.
    """
    if dtype not in DTYPES:
        raise InputError(unknown("dtype", dtype, DTYPES))
    try:
        import transformers
    except ImportError:
        raise InputError("this needs the extra `hf`: pip install 'path/to/attnproof[hf]'") from None
    from safetensors import SafetensorError

    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        loaded: Any = transformers.AutoModelForCausalLM.from_pretrained(
            name,
            dtype=DTYPES[dtype],
            use_safetensors=True,
            trust_remote_code=False,
            output_loading_info=True,
        )
    except (OSError, ValueError, RuntimeError, SafetensorError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise InputError(f"{name}: cannot load it as a causal language model: {cause}") from None
    model, loading = loaded
    if missing := sorted(loading["missing_keys"]):
        raise InputError(f"{name}: its files lack the weight {missing[0]}, which would be random")
    return NextToken(model).eval(), tokenizer


def encode(model: NextToken, tokenizer: Any, text: str) -> Tensor:
    """The ids (1, length) of a prompt. Raises InputError if it is empty, or too long."""
    ids: Tensor = tokenizer(text, return_tensors="pt")["input_ids"]
    longest = getattr(model.model.config, "max_position_embeddings", ids.shape[1])
    if not 0 < ids.shape[1] <= longest:
        raise InputError(f"the text has {ids.shape[1]} tokens, and the model takes 1 to {longest}")
    return ids
