"""Linear and sparse probes, always scored on rows that they were not fitted to."""

import itertools
from dataclasses import dataclass
from typing import Any, Literal, get_args

import numpy as np
import sklearn
from numpy.typing import ArrayLike, NDArray
from scipy.special import log_softmax
from torch import Tensor

from attnproof.errors import InputError, unknown

Floats = NDArray[np.float64]
#: Whether the targets are labels, to be told apart, or quantities, to be regressed on.
Kind = Literal["classes", "values"]

MIN_ROWS = 10
# More distinct whole numbers than this may as well be counts as labels.
_PLAINLY_CLASSES = 20


@dataclass(frozen=True)
class Probe:
    """A fitted probe. It uses the features `selected`, and has this `score` on held-out rows."""

    #: (width,), or (width, classes) for more than two. They are on the features' own scale, and a
    #: sparse probe's are zero outside `selected`.
    weights: Floats
    #: A number, or (classes,).
    bias: float | Floats
    selected: list[int]
    #: `auroc` for classes, as a mean over each against the rest, and `r2` for values.
    metric: Literal["auroc", "r2"]
    score: float
    #: The labels in order, or nothing for values.
    classes: tuple[Any, ...] = ()

    def predict(self, features: ArrayLike) -> Floats:
        """Applies the probe to `features` (rows, width).

        The result is (rows,) of fitted values, (rows,) of the logit of the second of two classes,
        or (rows, classes) of logits. Raises InputError for values that are not finite.
        """
        return np.asarray(_array(features, "features") @ self.weights + self.bias)


def linear_probe(
    features: ArrayLike,
    targets: ArrayLike,
    held_out: ArrayLike | None = None,
    seed: int = 0,
    *,
    kind: Kind | None = None,
) -> Probe:
    """How well a linear function of `features` (rows, width) predicts `targets` (rows,).

    Classes get logistic regression, and values get ridge regression. Targets are classes if they
    are text, take two values, or are up to 20 whole numbers that repeat. `kind`, "classes" or
    "values", overrides that. `held_out` (rows,) of booleans marks the rows to score on: by default
    a quarter, drawn with `seed`.

    Raises InputError for other shapes, fewer than 10 rows, targets that do not vary, and more than
    20 whole numbers that repeat with no `kind`.
    """
    return _probe(features, targets, held_out, seed, None, kind)


def sparse_probe(
    features: ArrayLike,
    targets: ArrayLike,
    count: int,
    held_out: ArrayLike | None = None,
    seed: int = 0,
    *,
    kind: Kind | None = None,
) -> Probe:
    """A `linear_probe` on at most `count` features, chosen by the lasso on the fitting rows.

    `features` (rows, width), `targets` (rows,), `held_out`, `seed`, `kind` and the errors are as
    there. A count below 1 also raises InputError.
    """
    if count < 1:
        raise InputError(f"a sparse probe needs at least one feature, not {count}")
    return _probe(features, targets, held_out, seed, count, kind)


def _probe(
    features: ArrayLike,
    targets: ArrayLike,
    held_out: ArrayLike | None,
    seed: int,
    count: int | None,
    kind: Kind | None,
) -> Probe:
    x, labels = _array(features, "features"), _array(targets, "targets")
    if x.dtype.kind == "U" or x.ndim != 2 or labels.shape != x.shape[:1] or len(x) < MIN_ROWS:
        raise InputError(
            f"a probe needs numeric features (rows, width) and targets (rows,), with at least "
            f"{MIN_ROWS} rows; got {x.shape} and {labels.shape}"
        )
    classes: tuple[Any, ...] = ()
    y = labels
    if _kind_of(labels, kind) == "classes":
        distinct, y = np.unique(labels, return_inverse=True)
        classes = tuple(distinct.tolist())
    test = _held_out_rows(y, classes, held_out, seed)
    scaler = sklearn.preprocessing.StandardScaler().fit(x[~test])
    standard = scaler.transform(x[~test])
    # Each column is one thing to predict: the value, the second class, or one class of many.
    columns = np.eye(len(classes))[y] if len(classes) > 2 else y[:, None].astype(np.float64)
    selected = list(range(x.shape[1])) if count is None else _lasso(standard, columns[~test], count)
    fit: Any = (
        sklearn.linear_model.LogisticRegression(max_iter=2_000)
        if classes
        else sklearn.linear_model.RidgeCV(np.logspace(-4, 4, 9))
    )
    fit.fit(standard[:, selected], y[~test])
    weights = np.zeros((x.shape[1], columns.shape[1]))
    weights[selected] = (np.atleast_2d(fit.coef_) / scaler.scale_[selected]).T
    bias = fit.intercept_ - scaler.mean_ @ weights
    score = _score(columns[test], x[test] @ weights + bias, bool(classes))
    if len(classes) > 2:
        return Probe(weights, bias, selected, "auroc", score, classes)
    return Probe(
        weights[:, 0], float(bias[0]), selected, "auroc" if classes else "r2", score, classes
    )


def _array(values: ArrayLike, name: str) -> NDArray[Any]:
    """Text stays text, and numbers become finite float64."""
    if isinstance(values, Tensor):
        values = values.detach().cpu().double().numpy()
    if np.ma.is_masked(values):
        raise InputError(f"the {name} have masked entries: take those rows out")
    array = np.asarray(values)
    if array.dtype.kind in "UO" and all(isinstance(cell, str) for cell in array.flat):
        return array.astype(str)
    if array.dtype.kind not in "biuf" or not np.isfinite(array).all():
        raise InputError(f"the {name} of a probe must be finite real numbers")
    return array.astype(np.float64)


def _kind_of(targets: NDArray[Any], kind: Kind | None) -> Kind:
    if kind not in (None, *get_args(Kind)):
        raise InputError(unknown("kind of targets", kind, get_args(Kind)))
    if targets.dtype.kind == "U":
        if kind == "values":
            raise InputError("targets that are text can only be classes")
        return "classes"
    if kind:
        return kind
    distinct = len(np.unique(targets))
    if distinct > 2 and ((targets % 1).any() or 2 * distinct > len(targets)):
        return "values"
    if distinct > _PLAINLY_CLASSES:
        raise InputError(
            f"the targets are {distinct} whole numbers that repeat, so they may be labels or "
            'quantities. Say which, with kind="classes" or kind="values".'
        )
    return "classes"


def _held_out_rows(
    y: NDArray[Any], classes: tuple[Any, ...], held_out: ArrayLike | None, seed: int
) -> NDArray[np.bool_]:
    if held_out is None:
        stratify = classes and np.bincount(y).min() > 1 and 4 * len(classes) <= len(y)
        chosen = sklearn.model_selection.train_test_split(
            np.arange(len(y)), random_state=seed, stratify=y if stratify else None
        )[1]
        held_out = np.isin(np.arange(len(y)), chosen)
    test = np.asarray(held_out)
    if test.shape != y.shape or test.dtype != np.bool_:
        raise InputError(f"held_out must be {len(y)} booleans, one for each row")
    if len(set(y[test])) < 2 or len(set(y[~test])) < 2:
        raise InputError("the targets must vary among both the fitting and the held-out rows")
    if classes and (unseen := set(y[test]) - set(y[~test])):
        raise InputError(f"the class {classes[min(unseen)]!r} is only among the held-out rows")
    return test


def _score(truth: Floats, predicted: Floats, classes: bool) -> float:
    if not classes:
        return float(sklearn.metrics.r2_score(truth, predicted))
    if truth.shape[1] > 1:
        predicted = log_softmax(predicted, axis=1)
    present = np.flatnonzero(truth.any(0))
    return float(
        np.mean([sklearn.metrics.roc_auc_score(truth[:, k], predicted[:, k]) for k in present])
    )


def _lasso(x: Floats, columns: Floats, count: int) -> list[int]:
    """The columns take turns to choose a feature from their own supports."""
    turns = itertools.zip_longest(*(_support(x, y, count) for y in columns.T))
    chosen = dict.fromkeys(index for turn in turns for index in turn if index is not None)
    if not chosen:
        raise InputError("no feature varies with the targets")
    return sorted(list(chosen)[:count])


def _support(x: Floats, y: Floats, count: int) -> list[int]:
    """The features at the last point of the lasso path that has at most `count`, heaviest first."""
    path = sklearn.linear_model.lars_path(
        x, y - y.mean(), method="lasso", max_iter=4 * count, Gram="auto"
    )[2]
    weights = [point for point in path.T if np.count_nonzero(point) <= count][-1]
    return [int(index) for index in np.argsort(-np.abs(weights))[: np.count_nonzero(weights)]]
