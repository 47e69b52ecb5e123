"""A job is one seeded call whose result is kept on disk, so that it runs once."""

import hashlib
import json
import pkgutil
import threading
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from filelock import FileLock

from attnproof import __version__
from attnproof.files import make_folder, write_atomically

Settings = Mapping[str, Any]

# Jobs seed torch's global generator, so two of them must not share a process at once.
_ONE_JOB_AT_A_TIME = threading.Lock()


@dataclass(frozen=True)
class Result:
    values: dict[str, Any]
    #: A safetensors file, if the job trained a model.
    checkpoint: bytes | None = None
    cpu_seconds: float = 0.0
    device: str = "cpu"


@dataclass(frozen=True)
class Job:
    name: str
    #: `module:function`. It takes a `Workspace` and returns a `Result`.
    function: str
    settings: Settings
    seed: int
    #: The checkpoint to work on, if any.
    checkpoint: bytes | None = field(default=None, repr=False)
    use_gpu: bool = False
    peers: tuple[bytes, ...] = field(default=(), repr=False)

    def folder(self, root: Path) -> Path:
        """Named by all that the result depends on, so that experiments share equal jobs."""
        identity = [__version__, self.function, self.settings, self.seed, self.use_gpu]
        digest = hashlib.sha256(json.dumps(identity, sort_keys=True).encode())
        digest.update(b"".join((self.checkpoint or b"", *self.peers)))
        return root / "jobs" / f"{self.name}-seed{self.seed}-{digest.hexdigest()[:12]}"


@dataclass
class Workspace:
    """What a running job is handed."""

    job: Job
    folder: Path
    device: str = "cpu"
    #: Time spent before the last interruption, restored with the training state.
    earlier_seconds: float = 0.0
    started: float = field(default_factory=time.process_time)

    def cpu_seconds(self) -> float:
        return self.earlier_seconds + time.process_time() - self.started

    def report_progress(self, fraction: float) -> None:
        write_atomically(self.folder / "progress", f"{fraction:.4f}")


def read_progress(job: Job, root: Path) -> float:
    try:
        return float((job.folder(root) / "progress").read_text())
    except (OSError, ValueError):
        return 0.0


def stored_result(job: Job, root: Path) -> Result | None:
    """The finished result, or None if there is none or it is damaged."""
    folder = job.folder(root)
    try:
        stored = json.loads((folder / "result.json").read_text())
        checkpoint = (folder / "model.safetensors").read_bytes() if stored["sha256"] else None
        if checkpoint is not None and hashlib.sha256(checkpoint).hexdigest() != stored["sha256"]:
            return None
        return Result(stored["values"], checkpoint, stored["cpu_seconds"], stored["device"])
    except (OSError, ValueError, KeyError, TypeError):
        return None


def store_result(job: Job, root: Path, result: Result) -> None:
    folder = make_folder(job.folder(root))
    if result.checkpoint is not None:
        write_atomically(folder / "model.safetensors", result.checkpoint)
    stored = {
        "values": result.values,
        "sha256": result.checkpoint and hashlib.sha256(result.checkpoint).hexdigest(),
        "cpu_seconds": result.cpu_seconds,
        "device": result.device,
    }
    write_atomically(folder / "result.json", json.dumps(stored))
    for state in folder.glob("*state.safetensors"):
        state.unlink(missing_ok=True)


def execute(job: Job, root: Path) -> Result:
    """Run the job here, on one thread, unless it is already done."""
    import torch

    folder = make_folder(job.folder(root))
    with _ONE_JOB_AT_A_TIME, FileLock(folder / "lock"):
        if done := stored_result(job, root):
            return done
        device = "cuda" if job.use_gpu and torch.cuda.is_available() else "cpu"
        # The order of floating-point sums depends on the number of threads.
        threads = torch.get_num_threads()
        torch.set_num_threads(1)
        try:
            torch.manual_seed(job.seed)
            workspace = Workspace(job, folder, device)
            made: Result = pkgutil.resolve_name(job.function)(workspace)
        finally:
            torch.set_num_threads(threads)
        result = Result(made.values, made.checkpoint, workspace.cpu_seconds(), device)
        store_result(job, root, result)
        return result
