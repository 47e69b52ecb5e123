"""What the experiments measure on one trained model, on episodes that no training run has seen."""

import torch
from scipy.stats import pearsonr, spearmanr
from torch import Tensor

from attnproof import interpret
from attnproof.experiments.experiment import Subject
from attnproof.experiments.training import stream
from attnproof.lrt import baselines, checkpoints, tasks
from attnproof.lrt.model import InContextClassifier
from attnproof.lrt.training import accuracy, predict
from attnproof.lrt.variants import VARIANTS
from attnproof.nn import EncoderLayer

SHIFTS = (1, 3, 6, 9, 12)
LENS_TAPS = {"input": "query_embedding", "layer 1": "layers.0.out", "layer 2": "layers.1.out"}


def _setup(
    subject: Subject, shift: float = tasks.TRAINING_SHIFT
) -> tuple[str, InContextClassifier, tasks.Episodes]:
    recipe = VARIANTS[subject.variant][1]
    generator = stream("lrt", "test", subject.seed)
    episodes = recipe.episodes(subject.settings["episodes"], generator, shift)
    return recipe.task, checkpoints.from_bytes(subject.checkpoint or b""), episodes


def _pearson(a: Tensor, b: Tensor) -> float:
    return float(pearsonr(a.double(), b.double()).statistic)


def _spearman(a: Tensor, b: Tensor) -> float:
    return float(spearmanr(a, b).statistic)


def model_accuracy(subject: Subject) -> dict[str, float]:
    _, model, episodes = _setup(subject)
    return {"model": accuracy(predict(model, episodes), episodes.label)}


def accuracies(subject: Subject) -> dict[str, float]:
    task, model, episodes = _setup(subject)
    logits = {
        "model": predict(model, episodes),
        "oracle": episodes.log_ratio,
        "ceiling": baselines.context_only_logits(task, episodes),
        "plug-in": baselines.plug_in_logits(task, episodes),
    }
    found = {name: accuracy(values, episodes.label) for name, values in logits.items()}
    return found | {"shortfall": found["ceiling"] - found["model"]}


def correlations(subject: Subject) -> dict[str, float]:
    task, model, episodes = _setup(subject)
    learners = {
        "model": predict(model, episodes),
        "ideal": baselines.context_only_logits(task, episodes),
    }
    return {
        f"{learner} {name}": correlation(logits, episodes.log_ratio)
        for learner, logits in learners.items()
        for name, correlation in (("pearson", _pearson), ("spearman", _spearman))
    }


def under_shift(subject: Subject) -> dict[str, float]:
    found = {}
    for shift in SHIFTS:
        task, model, episodes = _setup(subject, shift)
        logits, best = (
            predict(model, episodes),
            baselines.context_only_logits(task, episodes, shift),
        )
        found[f"model {shift}"] = accuracy(logits, episodes.label)
        found[f"ceiling {shift}"] = accuracy(best, episodes.label)
        found[f"pearson {shift}"] = _pearson(logits, episodes.log_ratio)
    return found


def against_kernels(subject: Subject) -> dict[str, float]:
    task, model, episodes = _setup(subject)
    logits, ideal = predict(model, episodes), baselines.context_only_logits(task, episodes)
    found = {"model accuracy": accuracy(logits, episodes.label)}
    for name, centred in (("raw", False), ("centred", True)):
        scores = baselines.kernel_scores(episodes, centred)
        found[f"{name} accuracy"] = accuracy(scores, episodes.label)
        found[f"{name} with model"] = _pearson(scores, logits)
        found[f"{name} with ideal"] = _pearson(scores, ideal)
    return found


def by_depth(subject: Subject) -> dict[str, float]:
    _, model, episodes = _setup(subject)
    found = _head_ablations(model, episodes) | _alignments(model)
    taps = LENS_TAPS.values()
    lenses = [interpret.logit_lens(model, b, taps, model.readout) for b in episodes.batches()]
    for stage, tap in LENS_TAPS.items():
        lens = torch.cat([batch[tap] for batch in lenses])
        found[f"lens ratio {stage}"] = _pearson(lens, episodes.log_ratio)
        found[f"lens label {stage}"] = _pearson(lens, episodes.label)
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(subject.seed)
        untrained = InContextClassifier(model.architecture)
    return found | {f"untrained {name}": value for name, value in _alignments(untrained).items()}


def _alignments(model: InContextClassifier) -> dict[str, float]:
    """In each layer, the largest cosine between a head's image of the label and the readout."""
    label, readout = model.embed_label.weight[:, 0], model.readout.weight[0]
    layers = [layer for layer in model.layers if isinstance(layer, EncoderLayer)]
    cosines = [interpret.ov_alignment(layer.attention, label, readout) for layer in layers]
    return {f"ov layer {n}": heads.abs().max().item() for n, heads in enumerate(cosines, 1)}


def _head_ablations(model: InContextClassifier, episodes: tasks.Episodes) -> dict[str, float]:
    """Tests whether the heads act as voters: then each could be removed at little cost, and each
    alone would do better than chance.
    """
    heads = range(model.architecture.heads)

    def without(layer: int, silenced: list[int]) -> float:
        with interpret.ablate_heads(model, {f"layers.{layer}.attention": silenced}):
            return accuracy(predict(model, episodes), episodes.label)

    found = {"intact": without(0, [])}
    for layer in range(model.architecture.layers):
        lacking = [without(layer, [head]) for head in heads]
        alone = [without(layer, [other for other in heads if other != head]) for head in heads]
        found[f"layer {layer + 1} without its most needed head"] = min(lacking)
        found[f"layer {layer + 1} without its least needed head"] = max(lacking)
        found[f"layer {layer + 1} with its best head alone"] = max(alone)
        found[f"layer {layer + 1} with its worst head alone"] = min(alone)
        found[f"layer {layer + 1} with no head"] = without(layer, list(heads))
    return found
