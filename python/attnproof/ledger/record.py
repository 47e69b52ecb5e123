"""The record of a run. A claim is `measured` only through one that is committed."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Literal

import msgspec

from attnproof.errors import InputError
from attnproof.files import StrPath, read_text, write_atomically

FORMAT = "attnproof.record"
VERSION = 1


@dataclass(frozen=True)
class RecordedFigure:
    label: str
    variant: str
    metric: str
    control: bool
    mean: float
    #: The standard deviation over the seeds, if there are several.
    spread: float | None
    #: A whole number stays one, since the fingerprint is of these as they were written.
    paper: int | float | None
    tolerance: int | float
    agrees: bool | None
    #: `checkpoint` if a shipped model gives one seed's value, and `recorded` if only a run can.
    basis: str


@dataclass(frozen=True)
class ShippedCheckpoint:
    variant: str
    seed: int
    sha256: str
    #: What the model gives under the record's `sample` settings.
    sample: dict[str, float]


@dataclass(frozen=True)
class Record:
    claim: str
    preset: str
    command: str
    seeds: list[int]
    #: `training` (by variant), `evaluation` and `sample`.
    settings: dict[str, Any]
    versions: dict[str, str]
    cost: dict[str, Any]
    figures: list[RecordedFigure]
    #: Every metric, by variant, with one value for each seed.
    measurements: dict[str, dict[str, list[float]]]
    #: The validation history, by variant and seed.
    histories: dict[str, list[list[dict[str, float]]]]
    checkpoints: list[ShippedCheckpoint]

    @property
    def agrees(self) -> bool | None:
        """Whether every figure that the paper also gives agrees with it."""
        compared = [figure.agrees for figure in self.figures if figure.agrees is not None]
        return all(compared) if compared else None

    def cited_content(self) -> object:
        """What a citation's fingerprint pins."""
        return [asdict(figure) for figure in self.figures]

    def as_json(self) -> dict[str, Any]:
        return {"format": FORMAT, "version": VERSION, "agrees": self.agrees, **asdict(self)}


def write_record(path: StrPath, record: Record) -> None:
    write_atomically(path, json.dumps(record.as_json(), indent=1, allow_nan=False) + "\n")


class _Header(msgspec.Struct):
    format: Literal["attnproof.record"]
    version: Literal[1]


def read_record(path: StrPath) -> Record:
    text = read_text(path)
    try:
        msgspec.json.decode(text, type=_Header)
        return msgspec.json.decode(text, type=Record)
    except msgspec.DecodeError as error:
        raise InputError(f"{path}: not a readable record: {error}") from None


def record_path(claim_id: str, assets: Path) -> Path:
    return assets / "records" / f"{claim_id}.json"


def find_record(claim_id: str, assets: Path) -> Record | None:
    """The committed record of a claim, if its paper's assets hold one."""
    path = record_path(claim_id, assets)
    if not path.exists():
        return None
    record = read_record(path)
    if record.claim != claim_id:
        raise InputError(f"{path}: is the record of {record.claim}, not of {claim_id}")
    return record
