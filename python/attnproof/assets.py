"""Where each paper's shipped checkpoints, records and data lie."""

from pathlib import Path


def folder_of(paper: str) -> Path:
    return Path(__file__).parent / paper / "assets"


def checkpoint_path(paper: str, name: str, folder: Path | None = None) -> Path:
    return (folder or folder_of(paper)) / "checkpoints" / f"{paper}.{name}.safetensors"
