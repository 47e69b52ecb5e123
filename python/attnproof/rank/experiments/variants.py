"""The models that the experiments train, at each preset."""

from dataclasses import asdict, replace

from attnproof.experiments.job import Settings
from attnproof.rank.model import Architecture
from attnproof.rank.training import Recipe

VARIANTS = {
    "class": (Architecture(), Recipe()),
    "curve": (Architecture(), Recipe(split="curve")),
    "twist": (Architecture(), Recipe(split="twist")),
    "primes-only": (Architecture(primes_only=True), Recipe()),
    # There is nothing to learn, so a short run serves.
    "shuffled-labels": (Architecture(), Recipe(shuffle_labels=True, steps=200)),
}


def settings(variant: str, preset: str) -> Settings | None:
    """A variant's training settings. The paper gives no width; its 512 neurons suggest 128."""
    if variant not in VARIANTS:
        return None
    architecture, recipe = VARIANTS[variant]
    if preset == "quick":
        architecture = replace(architecture, width=8, hidden=(8, 64))
        recipe = replace(recipe, steps=8, batch=16, classes=200, validation_classes=16)
    elif preset == "paper":
        architecture = replace(architecture, width=128, hidden=(512, 512))
        recipe = replace(recipe, steps=3 * recipe.steps, rate=0.005)
    shape = asdict(architecture) | {"hidden": list(architecture.hidden)}
    return {"architecture": shape, "recipe": asdict(recipe)}
