"""Fitted models as JSON files."""

import json
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from attnproof.errors import InputError
from attnproof.files import StrPath, read_text, write_atomically
from attnproof.preisach.hysteresis import Hysteresis

FORMAT = "attnproof.preisach.model"
VERSION = 2

_ARRAYS = ("levels", "measure", "reversible")
# Version 1 has no margin. Its stand-in is three times the fit's error, and at most this share.
_LARGEST_ASSUMED_MARGIN = 0.005


def save(model: Hysteresis, path: StrPath) -> None:
    """Writes the fitted `model` to the JSON file `path`. Raises InputError if that fails."""
    if not isinstance(model, Hysteresis):
        raise InputError(f"save takes a model from `fit`, and then a path; got {type(model)}")
    fields = {name: value for name, value in asdict(model).items() if name not in _ARRAYS}
    arrays = {name: getattr(model, name).tolist() for name in _ARRAYS}
    stored = {"format": FORMAT, "version": VERSION} | fields | arrays
    write_atomically(path, json.dumps(stored, allow_nan=False) + "\n")


def load(path: StrPath, encoding: str | None = None) -> Hysteresis:
    """The model that this or an earlier release saved to `path`.

    `encoding` is UTF-8 by default. Raises InputError for a damaged file or any other.
    """
    text = read_text(path, encoding)
    try:
        return _model(json.loads(text))
    except (ValueError, KeyError, TypeError, RecursionError, OverflowError) as error:
        cause = f"it has no {error}" if isinstance(error, KeyError) else error
        raise InputError(f"{path}: not a model from `attnproof preisach fit`: {cause}") from None


def _model(stored: dict[str, Any]) -> Hysteresis:
    if stored["format"] != FORMAT or stored["version"] not in (1, VERSION):
        raise ValueError(
            f"it is version {stored['version']} of {stored['format']}, and this release reads "
            f"{FORMAT} up to version {VERSION}"
        )
    levels, measure, reversible = (np.array(stored[key], dtype=np.float64) for key in _ARRAYS)
    first, second = map(str, stored["names"])
    model = Hysteresis(
        levels,
        measure,
        reversible,
        float(stored["offset"]),
        stored["sign"],
        stored["start"],
        (first, second),
        {name: float(value) for name, value in dict(stored["errors"]).items()},
    )
    if stored["version"] == 1:
        return _from_version_1(model)
    flags = {name: stored[name] for name in ("reversal_curves", "unmeasured_top")}
    if not all(isinstance(flag, bool) for flag in flags.values()):
        raise ValueError(f"{' and '.join(flags)} must be true or false")
    return replace(model, loops=stored["loops"], margin=float(stored["margin"]), **flags)


def _from_version_1(model: Hysteresis) -> Hysteresis:
    """Version 1 does not say whether it was fitted to reversal curves. Their names and start tell,
    and an uneven last level is the saturating field.
    """
    reversal_curves = (model.names, model.start) == (("field", "moment"), "high")
    widths = np.diff(model.levels)
    share = min(3 * model.errors.get("fitted", 0), _LARGEST_ASSUMED_MARGIN)
    return replace(
        model,
        reversal_curves=reversal_curves,
        unmeasured_top=reversal_curves and not np.isclose(widths[-1], widths[0], atol=0),
        margin=float(share * np.ptp(model.output_range)),
    )
