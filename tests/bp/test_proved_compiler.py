"""Lean's compiler runs, and the PyTorch module gives Python's answers on the prompts it makes."""

import json
import math
from dataclasses import astuple
from pathlib import Path

import numpy as np
import pytest
import torch

from attnproof import bp
from attnproof.bp.bounds import bounds_for_order, growth_of
from attnproof.bp.circuit import Kind, sorted_by_depth
from attnproof.bp.evidence import split_evidence
from attnproof.bp.ordering import greedy_orders
from attnproof.bp.prompt import build_prompt, indicator_weights, read_logs, softmax_by_variable
from attnproof.bp.weights import Slot
from support import shared

CASES = {
    "asia": [{}, {"xray": "yes", "smoke": {"yes": 0.2, "no": 0.7}}, {"either": "no"}],
    "alarm": [{}, {"HR": "HIGH", "BP": {"LOW": 3, "NORMAL": 0.5, "HIGH": 0}}],
}


def compile_in_lean(workspace, folder, network, order):
    shape = f"({list(network.sizes)}, {[list(factor.scope) for factor in network.factors]})"
    runner = Path(__file__).with_name("Compile.lean").read_text(encoding="utf-8")
    program = folder / "Run.lean"
    program.write_text(f"{runner}#eval report {shape} {list(order)} {max(network.sizes)}", "utf-8")
    workspace.build(["AttnProof.BP.Spec.Compile", "AttnProof.BP.Spec.Growth"])
    status, output = workspace.run("lean", program)
    assert status == 0, output
    return json.loads(output)


def as_circuit(network, compiled):
    """Lean's circuit as Python's, and its leaves for entries that are zero, which Python folds."""
    leaves = compiled["leaves"]
    states = [[1, v, state] for v, size in enumerate(network.sizes) for state in range(size)]
    assert leaves[: 1 + len(states)] == [[0], *states]
    values = [1] * (1 + len(states))
    values += [network.factors[factor].entries[i] for _, factor, i in leaves[len(values) :]]
    rows = [(Kind.LEAF, i, i, 0) for i in range(len(leaves))]
    for operation, left, right in compiled["gates"]:
        rows.append((operation + 1, left, right, 1 + max(rows[left][3], rows[right][3])))
    logs = [math.log(value or 1) for value in values]
    circuit, _ = sorted_by_depth(*np.array(rows).T, logs, compiled["outputs"], compiled["total"])
    return circuit, [i for i, value in enumerate(values) if value == 0]


@pytest.mark.parametrize(("name", "engine"), [("asia", "dense"), ("alarm", "routed")])
def test_the_proved_prompt_gives_pythons_answers_within_its_bounds(
    workspace, tmp_path, name, engine
):
    network = bp.read(name if name == "asia" else shared(f"networks/{name}.bif"))
    scopes = [factor.scope for factor in network.factors]
    order = next(greedy_orders(network.sizes, scopes, 10**6)).variables
    compiled = compile_in_lean(workspace, tmp_path, network, order)
    circuit, zeros = as_circuit(network, compiled)

    bounds = bounds_for_order(network, order)
    assert list(astuple(bounds)) == compiled["bounds"]
    assert len(circuit) <= bounds.tokens
    assert circuit.depth == compiled["depth"] <= bounds.layers
    assert growth_of(circuit) == compiled["growth"] <= bounds.growth

    model = bp.compile(network)
    for evidence in CASES[name]:
        case, soft, log_scale = split_evidence(network, evidence)
        prompt = build_prompt(circuit, indicator_weights(network, case, soft))
        prompt[:, zeros, Slot.FLAG] = 0
        with torch.no_grad():
            logs = read_logs(model.transformer.run(torch.tensor(prompt), circuit, engine).numpy())
        answer = model.infer(evidence)
        row = softmax_by_variable(network, logs[:, circuit.outputs])[0]
        assert row == pytest.approx(answer.row, abs=1e-12)
        assert logs[0, circuit.total] + log_scale == pytest.approx(answer.log_evidence, abs=1e-12)
