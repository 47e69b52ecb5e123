"""Named activations."""

from torch import nn


class Tap(nn.Identity):
    """Marks an activation. Its path in the model is the name that `attnproof.interpret` uses."""
