"""The transformer's real forward pass on asia, for the page that steps through it."""

from typing import Any

import numpy as np
import torch

from attnproof import bp
from attnproof.bp.circuit import Kind
from attnproof.bp.prompt import read_logs
from attnproof.interpret.activations import recording

EVIDENCE = [{}, {"xray": "yes"}, {"xray": "yes", "smoke": "no", "dysp": "yes", "asia": "yes"}]


def asia_passes() -> dict[str, Any]:
    model = bp.compile(bp.read("asia"))
    circuit, variables = model.circuit, model.network.variables
    runs = []
    for evidence in EVIDENCE:
        prompt = torch.from_numpy(model.prompt(evidence))
        with torch.no_grad(), recording(model.transformer, ["out"]) as seen:
            model.transformer(prompt, circuit.depth)
        values = np.exp(read_logs(torch.stack([prompt, *seen["out"]]).numpy()))
        label = ", ".join(f"{name} = {state}" for name, state in evidence.items()) or "none"
        runs.append(
            {"label": label, "values": [[float(f"{v:.6g}") for v in row] for row in values]}
        )
    return {
        "kinds": [Kind(kind).name.lower() for kind in circuit.kind],
        "attends": model.transformer.patterns(prompt).argmax(-1).tolist(),
        "stages": circuit.stages.tolist(),
        "states": [[name, state] for name, states in variables.items() for state in states],
        "outputs": circuit.outputs.tolist(),
        "runs": runs,
    }
