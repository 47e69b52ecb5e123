"""Preisach attention: hysteresis as a sequence layer, and as a model of measured loops."""

from typing import TYPE_CHECKING

from attnproof.lazy import lazy_names

if TYPE_CHECKING:
    from attnproof.preisach.fitting import fit
    from attnproof.preisach.hysteresis import Hysteresis
    from attnproof.preisach.layers import PAL, PreisachAttention, VectorPreisachAttention
    from attnproof.preisach.measurements import Measurement
    from attnproof.preisach.operator import extrema, scan
    from attnproof.preisach.outliers import drop_outliers, find_outliers
    from attnproof.preisach.range_heads import RangeHeads
    from attnproof.preisach.reading import read_measurement
    from attnproof.preisach.storage import load, save
    from attnproof.preisach.transformer import PALTransformer

__all__ = [
    "PAL",
    "Hysteresis",
    "Measurement",
    "PALTransformer",
    "PreisachAttention",
    "RangeHeads",
    "VectorPreisachAttention",
    "drop_outliers",
    "extrema",
    "find_outliers",
    "fit",
    "load",
    "read_measurement",
    "save",
    "scan",
]
__getattr__ = lazy_names(
    __name__,
    __all__,
    "measurements",
    "reading",
    "outliers",
    "hysteresis",
    "storage",
    "fitting",
    "operator",
    "layers",
    "transformer",
    "range_heads",
)
