"""Exact inference and learning against pyAgrum, one thread each. The answers are compared too.

Usage: python benchmarks/inference.py [NETWORK]... [learning]

Times are CPU seconds. Each network gets a process, so that its peak memory is its own.
"""

import gzip
import math
import multiprocessing
import resource
import signal
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pyagrum
from peer import Peer, as_evidence, as_pyagrum, draw_cases, public_networks

from attnproof import bp

SINGLES, REPEATS = 5, 3
#: pyAgrum's explanation is tried on so many cases, within these seconds and bytes.
TRIED, PATIENCE, ROOM = 30, 4, 8 * 2**30

Result = TypeVar("Result")


def timed(run: Callable[[], Result]) -> tuple[float, Result]:
    start = time.process_time()
    result = run()
    return time.process_time() - start, result


def least(run: Callable[[], object]) -> float:
    return min(timed(run)[0] for _ in range(REPEATS))


def warm_up() -> None:
    """Loads the compiled code, which counts as an import."""
    model = bp.compile(bp.read("asia"))
    cases = draw_cases(model, 8)
    model.posteriors_batch(cases)
    model.explain()
    model.explain(over=["lung"])
    engine = model.engines.contractions
    engine.marginals(engine.case(cases[0], np.ones(16)))
    bp.learn(model.network, cases, steps=1)


def their_explanations(peer: Peer, tried: list[dict[str, str]]) -> tuple[float, Any] | None:
    """The time, and each case with its answer, for those on which it raises no error. It runs in a
    process of its own, since it may take any time and memory."""
    receiver, sender = multiprocessing.Pipe()

    def work() -> None:
        signal.alarm(PATIENCE)
        resource.setrlimit(resource.RLIMIT_AS, (ROOM, ROOM))
        sys.stderr = None
        seconds, finished = 0.0, []
        for evidence in tried:
            with suppress(pyagrum.GumException):
                taken, answer = timed(partial(peer.explanation, evidence))
                seconds += least(partial(peer.explanation, evidence)) if taken < 0.1 else taken
                finished.append((evidence, answer))
                sender.send((seconds, finished))

    process = multiprocessing.get_context("fork").Process(target=work)
    process.start()
    sender.close()
    latest = None
    with suppress(EOFError):
        while True:
            latest = receiver.recv()
    process.join()
    return latest


def measure(name: str) -> dict[str, float]:
    warm_up()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "network.bif"
        path.write_bytes(gzip.decompress(public_networks()[name].read_bytes()))
        model = bp.compile(network := bp.read(path))
        cases = draw_cases(model, 4_096 if model.engines.by_gates else 64)
        singles = [as_evidence(network, case) for case in cases[:SINGLES]]
        first = least(lambda: bp.compile(bp.read(path)).posteriors(singles[0]))
        model.posteriors()
        answers = model.posteriors_batch(cases, threads=1)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        try:
            their_first, _ = timed(lambda: Peer(pyagrum.loadBN(str(path))).marginals(singles[0]))
        except pyagrum.GumException:
            their_first = math.nan
    peer = Peer(as_pyagrum(network))
    theirs, wanted = timed(lambda: [peer.marginals(evidence) for evidence in singles])
    np.testing.assert_allclose(answers[:SINGLES], wanted, atol=1e-9)
    np.testing.assert_allclose([model.infer(e).row for e in singles], wanted, atol=1e-9)
    if theirs < 1:
        theirs = least(lambda: [peer.marginals(evidence) for evidence in singles])
    batch = least(lambda: model.posteriors_batch(cases, threads=1)) / len(cases)

    explanation = math.nan
    if found := their_explanations(peer, [as_evidence(network, case) for case in cases[:TRIED]]):
        seconds, finished = found
        for evidence, answer in finished:
            np.testing.assert_allclose(model.explain(evidence).log_probability, answer, rtol=1e-9)
        explanation = seconds / least(lambda: [model.explain(evidence) for evidence, _ in finished])
    return {
        "pyAgrum, ms a case": 1e3 * theirs / SINGLES,
        "One case": theirs / least(lambda: [model.posteriors(evidence) for evidence in singles]),
        "A batch": theirs / SINGLES / batch,
        "Explanation": explanation,
        "First answer, s": first,
        "pyAgrum's, s": their_first,
        "Peak, MB": peak,
    }


def learning() -> str:
    """One step of EM on alarm: 10,000 cases, with a fifth of the cells missing."""
    import pandas

    warm_up()
    network = bp.read(public_networks()["alarm"])
    cases, start = draw_cases(bp.compile(network), 10_000, 0.8), as_pyagrum(network)
    frame = pandas.DataFrame([as_evidence(network, case) for case in cases], columns=network.names)
    ours, fitted = timed(lambda: bp.learn(network, frame, prior=1, steps=1))
    learner = pyagrum.BNLearner(frame.fillna("?"), start, ["?"])
    learner.setNumberOfThreads(1)
    learner.useSmoothingPrior(1)
    learner.useEMWithRateCriterion(1e-9, 0)
    learner.EMsetMaxIter(1)
    theirs, wanted = timed(lambda: learner.learnParameters(start))
    tables = zip(fitted.factors, bp.from_pyagrum(wanted).factors, strict=True)
    gap = max(abs(np.sort(a.floats) - np.sort(b.floats)).max() for a, b in tables)
    return (
        f"One EM step: {ours:.3f} s against {theirs:.1f} s, {theirs / ours:.0f} times faster. "
        f"The tables differ by {gap:.1g}."
    )


def main() -> None:
    names = sys.argv[1:] or [*public_networks(), "learning"]
    networks, batches = [name for name in names if name != "learning"], list[float]()
    show = partial(print, flush=True)
    with ProcessPoolExecutor(
        1, multiprocessing.get_context("spawn"), max_tasks_per_child=1
    ) as pool:
        for name, row in zip(networks, pool.map(measure, networks), strict=True):
            if not batches:
                show(f"| Network | {' | '.join(row)} |\n{'|---' * (1 + len(row))}|")
            cells = (
                f"{v:,.0f}" if v >= 10 else f"{v:.2g}".replace("nan", "") for v in row.values()
            )
            show(f"| {name} | {' | '.join(cells)} |")
            batches.append(row["A batch"])
    if batches:
        show(f"A batch, geometric mean: {statistics.geometric_mean(batches):.0f} times faster.")
    if "learning" in names:
        show(learning())


if __name__ == "__main__":
    main()
