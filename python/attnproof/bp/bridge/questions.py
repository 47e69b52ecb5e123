"""Exporting explanations, joint posteriors and interventions. The formats are in docs/formats.md.

Each function takes the model before any intervention, and raises as its questions do.
"""

import itertools
import math
from collections.abc import Mapping, Sequence
from typing import Any

from attnproof.bp import Answer, Model
from attnproof.bp.answers import Explanation, JointAnswer
from attnproof.bp.bridge.certificates import TOLERANCES, stated_answer
from attnproof.bp.elimination import MAX_VARIABLES, Elimination
from attnproof.bp.evidence import Evidence, exact_likelihoods
from attnproof.bp.formats.exact_json import describe_network
from attnproof.bp.model import Do
from attnproof.bp.network import Network, log_of
from attnproof.bp.plan import TooLarge
from attnproof.rationals import exact

MAX_JOINT_STATES = 10_000


def explanation_certificate(
    model: Model, evidence: Evidence, over: Sequence[str] | None = None, do: Do = None
) -> tuple[Explanation, dict[str, Any]]:
    """The most probable explanation, and its certificate.

    It is that of `model.explain`, unless exact arithmetic finds one that weighs more.
    """
    network, cut = model.network, model.intervened(do, evidence).network
    observed, settings = _states(network, evidence), _states(network, do or {})
    unseen = [name for name in network.declared if network.index(name) not in observed]
    chosen = list(map(network.index, dict.fromkeys(unseen if over is None else over)))
    tables = Elimination(cut, observed | settings, exact_likelihoods(network, evidence), chosen)
    prior = Elimination(cut, settings, {}, [])
    found = _states(network, model.explain(evidence, over, do=do).assignment)
    states = max([found[v] for v in chosen], tables.heaviest(), key=tables.mass)
    assignment = _named(network, dict(zip(chosen, states, strict=True)))
    probability = tables.mass(states) / prior.mass([])
    return Explanation(assignment, log_of(probability)), {
        **_query("explanation", network, evidence, do),
        "assignment": assignment,
        "weight": exact(tables.mass(states)),
        "probability": exact(probability),
        "elimination": _steps(network, "sum", tables.summed) + _steps(network, "max", tables.last),
        "prior_elimination": _steps(network, "sum", prior.summed),
    }


def joint_certificate(
    model: Model, variables: Sequence[str], evidence: Evidence, do: Do = None
) -> tuple[JointAnswer, dict[str, Any]]:
    """The answer of `model.infer_joint`, and its certificate."""
    network, cut = model.network, model.intervened(do, evidence).network
    asked = list(map(network.index, dict.fromkeys(variables)))
    if (size := math.prod(network.sizes[v] for v in asked)) > MAX_JOINT_STATES:
        raise TooLarge(
            f"these variables have {size:,} joint states, and a certificate holds at most "
            f"{MAX_JOINT_STATES:,}"
        )
    fixed = _states(network, evidence) | _states(network, do or {})
    tables = Elimination(cut, fixed, exact_likelihoods(network, evidence), asked)
    answer = model.infer_joint(variables, evidence, do=do)
    floats = answer.probabilities
    masses = list(map(tables.mass, itertools.product(*map(range, floats.shape))))
    total = sum(masses)
    return answer, {
        **_query("joint", network, evidence, do),
        "question": list(variables),
        "evidence_mass": exact(total),
        "joint": [exact(mass / total) for mass in masses],
        "floats": list(map(exact, floats.ravel().tolist())),
        "tolerance": exact(TOLERANCES[0]),
        "elimination": _steps(network, "sum", tables.summed),
    }


def intervention_certificate(
    model: Model, evidence: Evidence, do: Do, answer: Answer, question: Sequence[str] = ()
) -> dict[str, Any]:
    """A certificate of the `answer` of `model.infer(evidence, do=do)`.

    `question` names the variables that were asked for, by default all.
    """
    network = model.network
    if len(network.sizes) > MAX_VARIABLES:
        raise TooLarge(
            f"a certificate of an intervention takes at most {MAX_VARIABLES:,} variables"
        )
    stated = stated_answer(model.intervened(do, evidence), evidence, answer)
    return {
        **_query("intervention", network, evidence, do),
        **{key: stated[key] for key in ("evidence_mass", "marginals", "transformer", "plan")},
        "question": list(dict.fromkeys(question or network.declared)),
        "tolerance": exact(TOLERANCES[0]),
    }


def _query(kind: str, network: Network, evidence: Evidence, do: Do) -> dict[str, Any]:
    soft = {
        network.names[v]: dict(
            zip(network.variables[network.names[v]], map(exact, row), strict=True)
        )
        for v, row in exact_likelihoods(network, evidence).items()
    }
    return {
        "format": f"attnproof.bp.{kind}",
        "version": 1,
        "network": describe_network(network),
        "interventions": _named(network, _states(network, do or {})),
        "evidence": {**_named(network, _states(network, evidence)), **soft},
    }


def _states(network: Network, given: Mapping[str, object]) -> dict[int, int]:
    """The index of each variable that is given one state, and of that state."""
    return {
        network.index(name): network.state(name, state)
        for name, state in given.items()
        if not isinstance(state, Mapping)
    }


def _named(network: Network, states: Mapping[int, int]) -> dict[str, str]:
    names = network.names
    return {names[v]: network.variables[names[v]][state] for v, state in states.items()}


def _steps(network: Network, reduction: str, order: Sequence[int]) -> list[list[str]]:
    return [[reduction, network.names[v]] for v in order]
