"""In-context likelihood-ratio tests: two Gaussian tasks, the paper's model, and its yardsticks."""

from attnproof.lrt.baselines import context_only_logits, kernel_scores, plug_in_logits
from attnproof.lrt.checkpoints import load, save
from attnproof.lrt.model import Architecture, InContextClassifier
from attnproof.lrt.tasks import Episodes, mean_log_ratio, sample, variance_log_ratio

__all__ = [
    "Architecture",
    "Episodes",
    "InContextClassifier",
    "context_only_logits",
    "kernel_scores",
    "load",
    "mean_log_ratio",
    "plug_in_logits",
    "sample",
    "save",
    "variance_log_ratio",
]
