"""Named activations."""

from torch import nn


class Tap(nn.Identity):
    """Marks an activation. Its path in the model is the name that `attnproof.interpret` uses."""

    @property
    def watched(self) -> bool:
        """If not, a model may take a fused path that never forms the activation."""
        return bool(self._forward_hooks)
