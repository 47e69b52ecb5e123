"""The `fused` engine: the same circuit with each gate evaluated once, in compiled code."""

from attnproof.bp.fused.engine import FusedEngine

__all__ = ["FusedEngine"]
