"""Where the shipped checkpoints, records and data lie."""

from pathlib import Path

FOLDER = Path(__file__).parent


def checkpoint_path(paper: str, name: str, folder: Path = FOLDER) -> Path:
    return folder / "checkpoints" / f"{paper}.{name}.safetensors"


def record_path(claim_id: str, folder: Path = FOLDER) -> Path:
    return folder / "records" / f"{claim_id}.json"
