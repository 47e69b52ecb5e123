"""A training loop that resumes after a kill to the same weights, bit for bit."""

import hashlib
import json
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
from safetensors import SafetensorError
from torch import Tensor, nn

from attnproof.experiments.job import Workspace
from attnproof.files import write_atomically

STATE_VERSION = "1"


def stream(*key: object) -> torch.Generator:
    """A random generator seeded by `key`, any values that have a stable `repr`, such as a seed and
    a step. Different keys give independent streams.
    """
    digest = hashlib.sha256(repr(key).encode()).digest()
    return torch.Generator().manual_seed(int.from_bytes(digest[:8]) >> 1)


@dataclass
class Trainer:
    """Trains `model` with this `optimiser` and `schedule`, and resumes after a kill.

    Gradients are clipped to `clip_norm`. The state is saved at least every `save_seconds`.
    """

    model: nn.Module
    optimiser: torch.optim.Optimizer
    schedule: torch.optim.lr_scheduler.LRScheduler
    clip_norm: float = 1.0
    save_seconds: float = 20.0
    #: Tells apart the saved states of a job that trains more than once.
    stage: str = ""
    step: int = 0
    history: list[dict[str, float]] = field(default_factory=list)

    def fit(
        self,
        workspace: Workspace,
        steps: int,
        loss_at: Callable[[int], Tensor],
        validate: Callable[[], dict[str, float]],
        validate_every: int,
    ) -> list[dict[str, float]]:
        """Trains up to `steps` steps, and returns the validation history.

        `loss_at` gives the scalar loss of a step, and must draw its batch from the step's number
        alone, or a resumed run differs. `validate` gives metrics, every `validate_every` steps and
        at the end. The state is kept in the folder of `workspace`. Raises RuntimeError if a
        gradient is not finite.
        """
        path = workspace.folder / f"{self.stage}state.safetensors"
        self._restore(path, workspace)
        saved = reported = time.monotonic()
        while self.step < steps:
            self._take_step(loss_at(self.step))
            validating = self.step % validate_every == 0 or self.step == steps
            if validating:
                self.model.eval()
                with torch.no_grad():
                    self.history.append({"step": self.step, **validate()})
                self.model.train()
            now = time.monotonic()
            if validating or now - saved > self.save_seconds:
                self._save(path, workspace)
                saved = now
            if now - reported > 1:
                workspace.report_progress(self.step / steps)
                reported = now
        self.model.eval()
        return self.history

    def _take_step(self, loss: Tensor) -> None:
        self.optimiser.zero_grad()
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(self.model.parameters(), self.clip_norm, error_if_nonfinite=True)
        self.optimiser.step()
        self.schedule.step()
        self.step += 1

    def _save(self, path: Path, workspace: Workspace) -> None:
        optimiser = self.optimiser.state_dict()
        tensors = {f"model/{name}": value for name, value in self.model.state_dict().items()}
        for index, slots in optimiser["state"].items():
            tensors |= {f"optimiser/{index}/{name}": value for name, value in slots.items()}
        tensors["random/cpu"] = torch.get_rng_state()
        if workspace.device == "cuda":
            tensors["random/cuda"] = torch.cuda.get_rng_state()
        state = {
            "step": self.step,
            "history": self.history,
            "groups": optimiser["param_groups"],
            "schedule": self.schedule.state_dict(),
            "cpu_seconds": workspace.cpu_seconds(),
        }
        metadata = {"version": STATE_VERSION, "state": json.dumps(state)}
        write_atomically(path, safetensors.torch.save(tensors, metadata))

    def _restore(self, path: Path, workspace: Workspace) -> None:
        """Without a readable state, training starts over, which gives the same result."""
        try:
            with safetensors.safe_open(path, "pt") as file:
                metadata = file.metadata() or {}
            tensors = safetensors.torch.load(path.read_bytes())
        except (OSError, SafetensorError):
            return
        if metadata.get("version") != STATE_VERSION:
            return
        state = json.loads(metadata["state"])
        weights: dict[str, Tensor] = {}
        slots: dict[int, dict[str, Any]] = {}
        for key, value in tensors.items():
            match key.split("/"):
                case ["model", name]:
                    weights[name] = value
                case ["optimiser", index, name]:
                    slots.setdefault(int(index), {})[name] = value.clone()
        self.model.load_state_dict(weights)
        self.optimiser.load_state_dict({"state": slots, "param_groups": state["groups"]})
        self.schedule.load_state_dict(state["schedule"])
        torch.set_rng_state(tensors["random/cpu"])
        if workspace.device == "cuda" and "random/cuda" in tensors:
            torch.cuda.set_rng_state(tensors["random/cuda"])
        self.step, self.history = state["step"], state["history"]
        workspace.earlier_seconds = state["cpu_seconds"]
