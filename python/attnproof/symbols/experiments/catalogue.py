"""The experiments. The paper's accuracies are on its grid of symbols by length."""

from collections.abc import Callable, Mapping

from matplotlib.figure import Figure as Plot

from attnproof.experiments.experiment import Experiment, Figure, Preset
from attnproof.experiments.job import Settings
from attnproof.ledger.record import Record
from attnproof.symbols.experiments import plots, variants
from attnproof.symbols.recipe import Recipe

_MEASURES = "attnproof.symbols.experiments.measures"
_SIZES: dict[str, Settings] = {
    "quick": {"formulas": 4, "cell": 0, "inputs": 1, "renamings": 3, "strings": 2},
    "cpu": {"formulas": 1_000, "cell": 12, "inputs": 30, "renamings": 12, "strings": 300},
    "paper": {
        "data": "paper",
        "cell": 100,
        "length_step": 1,
        "inputs": 3_000,
        "renamings": 120,
        "strings": 3_000,
    },
}
_FEW = {"data": "paper", "cell": 2, "length_step": 20, "inputs": 1, "renamings": 4}
_SHIPPED_SIZES: dict[str, Settings] = {
    "quick": _FEW,
    "cpu": {"data": "paper", "cell": 10, "length_step": 1, "inputs": 30, "renamings": 12},
    "paper": _SIZES["paper"],
}


def _examples(settings: Settings) -> int:
    recipe = Recipe.from_settings(settings["recipe"])
    return sum(leg.steps for leg in recipe.legs) * recipe.batch


def _core_minutes(settings: Settings) -> float:
    shape, recipe = settings["architecture"], settings["recipe"]
    width = shape.get("d_model", 64)
    weights = shape["layers"] * width * (4 * width + shape.get("hidden", 128))
    streams = 1 if "embedding" in shape else 3
    return float(_examples(settings) * recipe["longest"] * weights * streams / 7e10)


def _share_of_the_paper(variant: str, preset: str) -> str:
    ours, theirs = (variants.settings(variant, name) for name in (preset, "paper"))

    def size(settings: Settings) -> str:
        shape, recipe = settings["architecture"], settings["recipe"]
        return (
            f"{shape['layers']} encoder layers of width {shape.get('d_model', 64)}, and "
            f"{_examples(settings):,} examples of up to {recipe['longest']} tokens"
        )

    return f"{variant!r} has {size(ours)}. The paper's has {size(theirs)}."


def _experiment(
    measure: str,
    plot: Callable[[Record], Plot],
    *figures: Figure,
    ships: Mapping[str, int] | None = None,
    sizes: Mapping[str, Settings] = _SIZES,
) -> Experiment:
    def preset(name: str, seeds: int) -> Preset:
        training = {figure.variant: variants.settings(figure.variant, name) for figure in figures}
        minutes = sum(map(_core_minutes, training.values()))
        note = _share_of_the_paper(figures[0].variant, name) if name != "paper" else ""
        return Preset(seeds, training, sizes[name], minutes / (seeds if ships else 1), note)

    return Experiment(
        train="attnproof.symbols.training:train",
        measure=f"{_MEASURES}:{measure}",
        presets={"quick": preset("quick", 2), "cpu": preset("cpu", 2), "paper": preset("paper", 3)},
        figures=figures,
        plot=plot,
        ships=ships or {},
        sample=_FEW if ships else {},
        trains_once=bool(ships),
    )


def _compared(task: str, metric: str, *kinds: str) -> list[Figure]:
    """The first kind is the subject, and the rest are its controls."""
    return [
        Figure(f"{task}, {kind}: {metric} (%)", f"{task}: {kind}", metric, control=k > 0)
        for k, kind in enumerate(kinds)
    ]


def _blind(task: str) -> Figure:
    label = f"{task}, every symbol true: familiar (%)"
    return Figure(label, f"{task}: invariant", "familiar, blind", control=True)


def _against_baselines(task: str) -> Experiment:
    baselines = "full vocabulary", "alpha-renaming", "random embedding", "plain", "first occurrence"
    metrics = "grid", "familiar", "more symbols", "familiar, top 3"
    return _experiment(
        "accuracies",
        plots.comparison,
        *(f for metric in metrics for f in _compared(task, metric, "invariant", *baselines)),
        _blind(task),
    )


SHIPPED = _experiment(
    "shipped_model",
    plots.shipped,
    *(
        figure
        for task in ("prop", "ltl")
        for figure in (
            Figure(f"{task}: the grid (%)", task, "grid"),
            Figure(f"{task}: the grid, any of the top 3 (%)", task, "grid, top 3"),
            Figure(f"{task}: up to 35 tokens and 5 symbols (%)", task, "familiar"),
            Figure(f"{task}: 36 to 50 tokens, up to 5 symbols (%)", task, "longer"),
            Figure(f"{task}: 6 to 10 symbols (%)", task, "more symbols"),
            Figure(f"{task}: alpha-covariance (%)", task, "covariance"),
            Figure(f"{task}: the grid, every symbol true (%)", task, "grid, blind", control=True),
        )
    ),
    Figure("prop: symbols that an answer assigns (%)", "prop", "assigned"),
    Figure("prop: the same, by the solver (%)", "prop", "assigned by the solver", control=True),
    ships={"prop": 0, "ltl": 0},
    sizes=_SHIPPED_SIZES,
)

PROPOSITIONAL = _against_baselines("prop")
LTL = _against_baselines("ltl")

ALPHA_COVARIANCE = _experiment(
    "covariance",
    plots.covariance,
    *_compared(
        "prop",
        "covariance",
        "invariant",
        "plain",
        "random embedding",
        "alpha-renaming",
        "first occurrence",
    ),
    *_compared("ltl", "covariance", "invariant", "plain"),
)

BIASED_DATA = _experiment(
    "accuracies",
    plots.comparison,
    *_compared("prop", "familiar", "invariant, biased", "plain, biased"),
    *_compared("prop", "familiar", "invariant, a tenth", "plain, a tenth"),
    *_compared("prop", "familiar", "invariant", "plain"),
    _blind("prop"),
)

ABLATIONS = _experiment(
    "accuracies",
    plots.comparison,
    *_compared("prop", "grid", "no EA", "all attention"),
    *_compared("prop", "grid", "no DA"),
    *_compared("prop", "grid", "no EA or DA"),
    *_compared("prop", "familiar", "no EA or DA", "all attention"),
    Figure("prop, every symbol true: grid (%)", "prop: all attention", "grid, blind", control=True),
    sizes=_SHIPPED_SIZES | {"cpu": {**_SHIPPED_SIZES["cpu"], "cell": 5}},
)

CONVERSION = _experiment(
    "accuracies",
    plots.comparison,
    *_compared("ltl", "grid", "converted", "without EA", "plain"),
    *_compared("ltl", "familiar", "converted", "without EA", "plain"),
    *_compared("ltl", "more symbols", "converted", "without EA", "plain"),
)

COPYING = _experiment(
    "copying",
    plots.copying,
    *(
        figure
        for count in (5, 8, 10, 20)
        for figure in _compared(
            "copy",
            f"exact {count}",
            "invariant",
            "plain",
            "alpha-renaming",
            "random embedding",
        )
    ),
)


def _timing(seeds: int, streams: list[int], length: list[int]) -> Preset:
    return Preset(seeds, {"invariant": None}, {"streams": streams, "length": length}, 0.2)


COST = Experiment(
    measure=f"{_MEASURES}:cost",
    presets={
        "quick": _timing(2, [1, 2], [16, 32]),
        "cpu": _timing(3, [2, 4, 8, 16, 32], [64, 256, 1_024, 2_048, 4_096]),
        "paper": _timing(10, [2, 4, 8, 16, 32, 64], [64, 256, 1_024, 2_048, 4_096, 8_192]),
    },
    figures=(
        Figure("time grows as streams to the", "invariant", "streams exponent"),
        Figure("time grows as length to the", "invariant", "length exponent"),
        Figure(
            "the same, at the shortest lengths", "invariant", "length first exponent", control=True
        ),
    ),
    plot=plots.cost,
)
