"""The models that the experiments train, at each preset."""

from dataclasses import asdict, replace

from attnproof.experiments.job import Settings
from attnproof.lrt.model import Architecture
from attnproof.lrt.training import Recipe

ABLATIONS = {
    "whole": (Architecture(), Recipe()),
    "no-positions": (Architecture(positions=False), Recipe()),
    "frozen-query-key": (Architecture(), Recipe(freeze_query_key=True)),
    "shuffled-labels": (Architecture(), Recipe(shuffle_labels=True)),
}

VARIANTS = {
    "mean-as-published": (Architecture(), Recipe()),
    # With the published recipe, the result depends on when the plateau happens to end.
    "mean": (Architecture(), Recipe(shift_ramp=0.3)),
    "variance": (Architecture(), Recipe(task="variance")),
    # Centred inputs leave no plateau, so a third of the steps is enough.
    "mean-robust": (Architecture(centred=True, positions=False), Recipe(steps=5_000)),
    **ABLATIONS,
}


def settings(variant: str, preset: str) -> Settings:
    """A variant's training settings. The `cpu` preset makes the ablations smaller, and keeps all
    else at the paper's size.
    """
    architecture, recipe = VARIANTS[variant]
    if preset == "quick":
        architecture = replace(architecture, width=16, hidden=32)
        recipe = replace(recipe, steps=20, validations=4, validation_episodes=64)
    elif preset == "cpu" and variant in ABLATIONS:
        architecture = replace(architecture, width=64, hidden=128)
        recipe = replace(recipe, steps=8_000, peak_rate=1e-3, shift_ramp=0.5)
    return {"architecture": asdict(architecture), "recipe": asdict(recipe)}
