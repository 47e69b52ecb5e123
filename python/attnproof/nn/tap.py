"""Named activations."""

from torch import nn


class Tap(nn.Identity):
    """Marks an activation. Its path in the model is the name that `attnproof.interpret` uses.

    `head_axis` says which axis, if any, runs over the heads of an attention module.
    """

    def __init__(self, head_axis: int | None = None) -> None:
        super().__init__()
        self.head_axis = head_axis

    @property
    def watched(self) -> bool:
        """Whether a probe is reading it. If not, a model may use a fused kernel that skips it."""
        return bool(self._forward_hooks)
