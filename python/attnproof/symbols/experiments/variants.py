"""The models that the experiments train, at each preset. A name is `TASK` or `TASK: KIND`."""

from dataclasses import replace
from typing import Any

from attnproof.experiments.job import Settings
from attnproof.symbols.recipe import Leg, Recipe
from attnproof.symbols.vocabulary import VOCABULARIES

_ATTENTION = {
    "copy": ["EP", "EA", "DP", "DA", "CP"],
    "prop": ["EP", "EA", "DP", "DA", "CP"],
    "ltl": ["EP", "EA", "DP", "CP"],
}
_SMALL: dict[str, dict[str, Any]] = {
    "copy": {"d_model": 32, "layers": 1, "decoder_layers": 2, "hidden": 64},
    "prop": {"layers": 3, "decoder_layers": 2},
    "ltl": {"layers": 3},
}
_PAPER: dict[str, dict[str, Any]] = {
    "copy": {"layers": 2, "hidden": 64},
    "prop": {"d_model": 96, "heads": 6, "layers": 6, "hidden": 768},
    "ltl": {"layers": 8, "hidden": 1024},
}
_PAPER_PLAIN = {"prop": {"d_model": 132, "hidden": 512}, "ltl": {"d_model": 128, "heads": 8}}

_SHIPPED_SHAPES: dict[str, dict[str, Any]] = {
    "prop": {"layers": 6, "decoder_layers": 2, "rope": "D", "tree_bias": True},
    "ltl": {"layers": 5, "decoder_layers": 3, "rope": "D", "tree_bias": True},
}
_PAPERS_TASK: dict[str, Any] = {"data": "paper", "shortest": 1, "longest": 35}
#: To train further, add a leg to `more_legs`, and reproduce `symbols.shipped` with `--publish`.
_SHIPPED_RECIPES = {
    "prop": Recipe(
        "prop",
        9_000,
        curriculum_steps=2_500,
        caution=3.5,
        hint_weight=4,
        more_legs=(Leg(11_000, 0.005), Leg(14_000, 0.002, pool=4)),
    ),
    "ltl": Recipe("ltl", 3_000, curriculum_steps=600),
}
#: These kinds are the shipped propositional model, but smaller, and without these codes.
_ABLATED = {"all attention": [], "no EA": ["EA"], "no DA": ["DA"], "no EA or DA": ["EA", "DA"]}
_ABLATION_RUN: dict[str, Any] = {"steps": 1_400, "curriculum_steps": 500, "more_legs": ()}
_COMPARED_STEPS = {"copy": 600, "prop": 2_000, "ltl": 2_000}

#: For each plain kind, its embedding, and for every kind what it changes in the recipe.
_PLAIN = {
    "plain": "learned",
    "full vocabulary": "learned",
    "alpha-renaming": "shuffled",
    "random embedding": "random",
    "first occurrence": "learned",
    "plain, biased": "learned",
    "plain, a tenth": "learned",
    "converted": "learned",
}
_RECIPES: dict[str, dict[str, Any]] = {
    "full vocabulary": {"alphabet": 10},
    "first occurrence": {"naming": "source"},
    "plain, biased": {"naming": "answer"},
    "invariant, biased": {"naming": "answer"},
    "plain, a tenth": {"fresh": 0.1},
    "invariant, a tenth": {"fresh": 0.1},
}


def settings(variant: str, preset: str) -> Settings:
    """A bare task is a shipped model. Those of one experiment see equally many examples."""
    task, _, kind = variant.partition(": ")
    vocabulary = VOCABULARIES[task]
    dropped = kind.split()[1:] if kind.startswith("without") else _ABLATED.get(kind, [])
    shape: dict[str, Any] = {
        "fixed_tokens": vocabulary.fixed_tokens,
        "attention": [code for code in _ATTENTION[task] if code not in dropped],
        "arities": None if task == "copy" else vocabulary.arities,
    }
    recipe = Recipe(task, _COMPARED_STEPS[task], **_RECIPES.get(kind, {}))
    if task == "copy":
        recipe = replace(recipe, shortest=5, longest=10, batch=32, rate=0.01)
    if preset == "paper":
        shape |= _PAPER[task] | {"dropout": 0.1, "rope": "EDC" if task == "copy" else "DC"}
        shape |= _PAPER_PLAIN.get(task, {}) if kind in _PLAIN else {}
        recipe = replace(recipe, optimiser="adamw", rate=1e-3, weight_decay=0.1, batch=512)
        if task != "copy":
            batch = 1_024 if task == "prop" else 768
            recipe = replace(recipe, steps=50_000, batch=batch, **_PAPERS_TASK)
            recipe = replace(recipe, fresh=recipe.fresh / 60)
    else:
        # In short runs a fixed scale learned faster than AdaCos.
        shape |= _SMALL[task] | {"norm_first": True, "scale": 16}
        if not kind:
            shape |= _SHIPPED_SHAPES[task]
            recipe = replace(_SHIPPED_RECIPES[task], validation_size=800, **_PAPERS_TASK)
        elif kind in _ABLATED:
            shape |= _SHIPPED_SHAPES[task] | {"layers": 4}
            recipe = replace(_SHIPPED_RECIPES[task], **_ABLATION_RUN, **_PAPERS_TASK)
    if preset == "quick":
        shape |= {"d_model": 16, "heads": 2, "layers": 1, "decoder_layers": 1, "hidden": 16}
        recipe = replace(recipe, steps=2, batch=2, validation_size=2, more_legs=())
    if kind in _PLAIN:
        symbols = 26 if task == "copy" else 10
        shape |= {"attention": ["EP", "DP", "CP"], "embedding": _PLAIN[kind], "symbols": symbols}
    if kind == "converted":
        recipe = replace(recipe, tuning_steps=max(1, recipe.steps // 10))
    return {"architecture": shape, "recipe": recipe.as_settings()}
