"""What users wait for, each as a ratio of two measurements in one run. Use a quiet machine.

By default: the start-up of three commands, against a bare import of the library that each needs.
`--lean` adds the commands that run Lean, once built, against a warm `verify` of everything.
`--cold` adds the first use in a fresh clone, against a cold `verify` of everything. It clones the
last commit three times, and takes about half an hour.
"""

import argparse
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[1]
ATTNPROOF = Path(sys.executable).with_name("attnproof")

Command = Sequence[str | Path]


class Cost(NamedTuple):
    """In seconds. `cpu` counts every process that the command started and waited for."""

    cpu: float
    wall: float


def cost(command: Command, folder: Path, environment: Mapping[str, str] | None = None) -> Cost:
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    subprocess.run(command, cwd=folder, env=environment, check=True, stdout=subprocess.DEVNULL)
    wall, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    return Cost(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, wall)


def heading(*titles: str) -> None:
    print()
    row(*titles)
    row(*("---" for _ in titles))


def row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def start_up(alarm: Path, scratch: Path, runs: int) -> None:
    """A command and its baseline take turns, so that a busy moment slows both."""
    # The first run of each leaves bytecode, as an installation does, and is not counted.
    environment = os.environ | {
        "PYTHONPYCACHEPREFIX": str(scratch / "bytecode"),
        "PYTHONDONTWRITEBYTECODE": "",
        "OMP_NUM_THREADS": "1",
    }
    heading("Command", "CPU seconds", "Baseline", "CPU seconds", "Ratio (quartiles)", "Target")
    cases: list[tuple[str, Command, str]] = [
        ("--help", ["--help"], "import typer, rich"),
        ("claims", ["claims"], "import typer, rich"),
        ("bp infer alarm.bif", ["bp", "infer", alarm], "import numba"),
    ]
    for label, arguments, baseline in cases:
        commands: list[Command] = [[ATTNPROOF, *arguments], [sys.executable, "-c", baseline]]
        pairs = [[cost(c, ROOT, environment).cpu for c in commands] for _ in range(runs + 1)][1:]
        ours, bare = (statistics.median(column) for column in zip(*pairs, strict=True))
        low, middle, high = statistics.quantiles(a / b for a, b in pairs)
        ratio = f"{middle:.2f} ({low:.2f} to {high:.2f})"
        row(f"`{label}`", f"{ours:.3f}", f"`{baseline}`", f"{bare:.3f}", ratio, "1.5")


def once_built(networks: Path, scratch: Path) -> None:
    def seconds(*arguments: str | Path) -> list[float]:
        """The first run builds what is missing, and is not counted."""
        return [cost([ATTNPROOF, *arguments], scratch).wall for _ in range(4)][1:]

    def report(label: str, times: list[float]) -> None:
        median = statistics.median(times)
        spread = f"{median:.1f} ({min(times):.1f} to {max(times):.1f})"
        row(label, spread, f"{median / statistics.median(everything):.2f}")

    everything = seconds("verify")
    heading("Once built", "Seconds (range)", "Against `verify`")
    report("`verify`", everything)
    for argument in ("--quick", "bp.construction", "rank.accuracy"):
        report(f"`verify {argument}`", seconds("verify", argument))
    cost([ATTNPROOF, *certify_posterior(networks / "alarm.bif")], scratch)
    report("`check`, posteriors on alarm", seconds("check", "answer.json"))
    report("`check --kernel`, the same", seconds("check", "answer.json", "--kernel"))
    for name in ("hepar2", "insurance", "alarm"):
        network = networks / f"{name}.bif"
        cost([ATTNPROOF, "bp", "compile", network, "-o", "m", "--certify", "model.json"], scratch)
        report(f"`check`, compiled {name}", seconds("check", "model.json"))
    report("`check --kernel`, compiled alarm", seconds("check", "model.json", "--kernel"))


def certify_posterior(alarm: Path) -> Command:
    return ["bp", "infer", alarm, "-e", "HR=HIGH", "-e", "BP=LOW", "--certify", "answer.json"]


def in_fresh_clone(lean: str, arguments: Command, preparation: Command = ()) -> Cost:
    """The cost of a command in a clone that has built nothing, not even the audit.

    The state is that after `make setup`, with this environment's packages and Lean lent to it.
    """
    with tempfile.TemporaryDirectory() as scratch:
        clone = Path(scratch) / "clone"
        subprocess.run(["git", "clone", "--quiet", ROOT, clone], check=True)
        environment = os.environ | {
            "PATH": os.pathsep.join([lean, os.environ["PATH"]]),
            "PYTHONPATH": str(clone / "python"),
            "PYTHONDONTWRITEBYTECODE": "",
            "ATTNPROOF_CACHE": str(Path(scratch) / "cache"),
        }
        cost([sys.executable, "-m", "compileall", "-qq", "python"], clone, environment)
        attnproof: Command = [sys.executable, "-m", "attnproof"]
        if preparation:
            cost([*attnproof, *preparation], clone, environment)
        return cost([*attnproof, *arguments], clone, environment)


def cold(alarm: Path) -> None:
    lean = subprocess.check_output([ATTNPROOF, "toolchain"], cwd=ROOT, text=True).strip()
    one_claim = in_fresh_clone(lean, ["verify", "lrt.linear"])
    first_check = in_fresh_clone(lean, ["check", "answer.json"], certify_posterior(alarm))
    print(f"\nSo far: {one_claim} and {first_check}. Now the full `verify`.", file=sys.stderr)
    full = in_fresh_clone(lean, ["verify"])
    heading("From a fresh clone", "Seconds", "Share", "CPU seconds", "Share", "Target")
    for label, (cpu, wall), target in (
        ("`verify`", full, ""),
        ("`verify lrt.linear`", one_claim, "15%"),
        ("The first `check` of a posterior", first_check, "25%"),
    ):
        by_wall, by_cpu = f"{wall / full.wall:.1%}", f"{cpu / full.cpu:.1%}"
        row(label, f"{wall:.0f}", by_wall, f"{cpu:.0f}", by_cpu, target)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lean", action="store_true")
    parser.add_argument("--cold", action="store_true")
    parser.add_argument("--runs", type=int, default=21, help="of each start-up")
    parser.add_argument("--networks", type=Path, default=ROOT.parent / "shared/data/networks")
    options = parser.parse_args()
    networks = options.networks.resolve()
    if not (alarm := networks / "alarm.bif").exists():
        parser.error(f"no alarm.bif in {networks}. Name bnlearn's networks with --networks.")
    if options.runs < 2:
        parser.error("--runs must be at least 2")
    with tempfile.TemporaryDirectory() as scratch:
        start_up(alarm, Path(scratch), options.runs)
        if options.lean:
            once_built(networks, Path(scratch))
    if options.cold:
        cold(alarm)


if __name__ == "__main__":
    main()
