"""The `fused` engine: the same circuit with each gate evaluated once.

`engine` chooses between `direct`, which is numpy and has no start-up cost, and `program`, which
runs a `schedule` through the compiled `kernels`.
"""

from attnproof.bp.fused.engine import FusedEngine

__all__ = ["FusedEngine"]
