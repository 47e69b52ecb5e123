"""The certificate that goes from a curve's equation to the transformer's logit."""

from fractions import Fraction
from pathlib import Path
from typing import Any

import torch

from attnproof.errors import InputError
from attnproof.files import read_bytes
from attnproof.forward.certificate import write
from attnproof.rank import checkpoints
from attnproof.rank.curve import Curve
from attnproof.rank.features import normalise
from attnproof.rank.frobenius import TRACES, traces
from attnproof.rank.reduction import minimal_model
from attnproof.rationals import exact, exact_nested

TOLERANCE = Fraction(1, 10**4)


@torch.no_grad()
def certify(checkpoint: Path, curve: Curve, path: Path) -> dict[str, Any]:
    """Write the certificate to `path`, with a copy of the checkpoint beside it, and return it.

    Its equation is the minimal model that Python found. Raises InputError for a model that reads
    only the primes.
    """
    weights = read_bytes(checkpoint)
    model, a = checkpoints.from_bytes(weights, str(checkpoint)), traces(curve)
    if model.architecture.primes_only:
        raise InputError(f"{checkpoint}: a model that reads only primes cannot be certified")
    stated = {
        "format": "attnproof.rank.logit",
        "version": 1,
        "equation": exact_nested(list(minimal_model(curve, TRACES))),
        "traces": exact_nested(a),
        "logit": exact(model(torch.from_numpy(normalise([a]))).item()),
        "tolerance": exact(TOLERANCE),
    }
    return write(path, stated, weights)
