"""Probes for any model. An activation is a submodule's output, or an `attnproof.nn.Tap`."""

from attnproof.interpret.activations import capture, patched, recording, tap_names
from attnproof.interpret.attribution import logit_attribution, logit_lens
from attnproof.interpret.heads import ablate_heads, attention_maps, ov_alignment
from attnproof.interpret.patching import activation_patching
from attnproof.interpret.probes import Probe, linear_probe, sparse_probe

__all__ = [
    "Probe",
    "ablate_heads",
    "activation_patching",
    "attention_maps",
    "capture",
    "linear_probe",
    "logit_attribution",
    "logit_lens",
    "ov_alignment",
    "patched",
    "recording",
    "sparse_probe",
    "tap_names",
]
