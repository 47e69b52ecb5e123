"""Linear and sparse probes, always scored on rows that they were not fitted to."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import sklearn
from numpy.typing import ArrayLike, NDArray

from attnproof.errors import InputError

Floats = NDArray[np.float64]
MIN_ROWS = 10


@dataclass(frozen=True)
class Probe:
    #: On the features' own scale. A sparse probe's are zero outside `selected`.
    weights: Floats
    bias: float
    selected: list[int]
    #: `auroc` for targets of 0 and 1, and `r2` otherwise.
    metric: Literal["auroc", "r2"]
    score: float

    def predict(self, features: ArrayLike) -> Floats:
        """The fitted value, or for a binary target its logit."""
        return np.asarray(features, dtype=np.float64) @ self.weights + self.bias


def linear_probe(
    features: ArrayLike, targets: ArrayLike, held_out: ArrayLike | None = None, seed: int = 0
) -> Probe:
    """Logistic or ridge regression. `held_out` marks the rows to score on: by default a quarter."""
    return _probe(features, targets, held_out, seed, None)


def sparse_probe(
    features: ArrayLike,
    targets: ArrayLike,
    count: int,
    held_out: ArrayLike | None = None,
    seed: int = 0,
) -> Probe:
    """A linear probe on at most `count` features, chosen by the lasso on the fitting rows."""
    if count < 1:
        raise InputError(f"a sparse probe needs at least one feature, not {count}")
    return _probe(features, targets, held_out, seed, count)


def _probe(
    features: ArrayLike,
    targets: ArrayLike,
    held_out: ArrayLike | None,
    seed: int,
    count: int | None,
) -> Probe:
    x, y = np.asarray(features, dtype=np.float64), np.asarray(targets, dtype=np.float64)
    if x.ndim != 2 or y.shape != x.shape[:1] or len(y) < MIN_ROWS:
        raise InputError(
            f"a probe needs features (rows, width) and targets (rows,), with at least {MIN_ROWS} "
            f"rows; got {x.shape} and {y.shape}"
        )
    if not (np.isfinite(x).all() and np.isfinite(y).all()):
        raise InputError("the features and targets of a probe must be finite")
    binary = bool(np.isin(y, (0, 1)).all())
    test = _held_out_rows(y, binary, held_out, seed)
    scaler = sklearn.preprocessing.StandardScaler().fit(x[~test])
    standard = scaler.transform(x[~test])
    selected = list(range(x.shape[1])) if count is None else _lasso(standard, y[~test], count)
    fit: Any = (
        sklearn.linear_model.LogisticRegression(max_iter=2_000)
        if binary
        else sklearn.linear_model.RidgeCV(np.logspace(-4, 4, 9))
    )
    fit.fit(standard[:, selected], y[~test])
    weights = np.zeros(x.shape[1])
    weights[selected] = np.ravel(fit.coef_) / scaler.scale_[selected]
    bias = float(np.ravel(fit.intercept_)[0] - weights @ scaler.mean_)
    score = (sklearn.metrics.roc_auc_score if binary else sklearn.metrics.r2_score)(
        y[test], x[test] @ weights + bias
    )
    return Probe(weights, bias, selected, "auroc" if binary else "r2", float(score))


def _held_out_rows(
    y: Floats, binary: bool, held_out: ArrayLike | None, seed: int
) -> NDArray[np.bool_]:
    if held_out is None:
        strata = y if binary and min(y.sum(), (1 - y).sum()) > 1 else None
        chosen = sklearn.model_selection.train_test_split(
            np.arange(len(y)), random_state=seed, stratify=strata
        )[1]
        held_out = np.isin(np.arange(len(y)), chosen)
    test = np.asarray(held_out)
    if test.shape != y.shape or test.dtype != np.bool_:
        raise InputError(f"held_out must be {len(y)} booleans, one for each row")
    if len(set(y[test])) < 2 or len(set(y[~test])) < 2:
        raise InputError("the targets must vary among both the fitting and the held-out rows")
    return test


def _lasso(x: Floats, y: Floats, count: int) -> list[int]:
    """The support at the last point of the lasso path that has at most `count` features."""
    path = sklearn.linear_model.lars_path(
        x, y - y.mean(), method="lasso", max_iter=4 * count, Gram="auto"
    )[2]
    supports = [np.flatnonzero(column) for column in path.T]
    fitting = [support for support in supports if 0 < len(support) <= count]
    if not fitting:
        raise InputError("no feature varies with the targets")
    return [int(index) for index in fitting[-1]]
