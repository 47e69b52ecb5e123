"""Wall-clock time of the commands that users wait for. Run it on a quiet machine.

With `--first`, also the first `make verify` of a fresh clone, with an empty cache and no Lean.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ATTNPROOF = Path(sys.executable).with_name("attnproof")

Command = Sequence[str | Path]


def seconds(command: Command, folder: Path, environment: Mapping[str, str] | None = None) -> float:
    start = time.perf_counter()
    subprocess.run(command, cwd=folder, env=environment, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def report(label: str, times: Sequence[float], target: float) -> None:
    """The ratio to the target is below 1 where it is met."""
    median = statistics.median(times)
    spread = f"{min(times):.2f} to {max(times):.2f}, {len(times)} runs"
    print(
        f"| {label} | {median:.2f} s ({spread}) | {target:g} s | {median / target:.2f} |",
        flush=True,
    )


def first_and_second_verify(scratch: Path) -> None:
    clone = scratch / "clone"
    subprocess.run(["git", "clone", "--quiet", ROOT, clone], check=True)
    path = [p for p in os.environ["PATH"].split(os.pathsep) if not shutil.which("lake", path=p)]
    fresh = os.environ | {"PATH": os.pathsep.join(path), "PIP_NO_CACHE_DIR": "1"}
    fresh["ATTNPROOF_CACHE"] = str(scratch / "cache")
    report("first `make verify`", [seconds(["make", "verify"], clone, fresh)], 900)
    report(
        "second `make verify`", [seconds(["make", "verify"], clone, fresh) for _ in range(3)], 60
    )


def certificates(networks: Path, scratch: Path) -> None:
    def timed(label: str, arguments: Command, target: float) -> None:
        report(
            label, [seconds([ATTNPROOF, "check", *arguments], scratch) for _ in range(3)], target
        )

    infer: Command = [ATTNPROOF, "bp", "infer", networks / "alarm.bif"]
    report("`bp infer alarm.bif`, warm", [seconds(infer, scratch) for _ in range(6)][1:], 1.5)
    observed = ["-e", "HR=HIGH", "-e", "BP=LOW"]
    seconds([*infer, *observed, "--certify", "p"], scratch)
    seconds([ATTNPROOF, "check", "p"], scratch)
    timed("`check`, posteriors on alarm", ["p"], 10)
    timed("`check --kernel`, the same", ["p", "--kernel"], 60)
    for name in ("alarm", "hepar2", "insurance"):
        network = networks / f"{name}.bif"
        seconds([ATTNPROOF, "bp", "compile", network, "-o", "m", "--certify", "c"], scratch)
        timed(f"`check`, compiled {name}", ["c"], 10)
        if name == "alarm":
            timed("`check --kernel`, compiled alarm", ["c", "--kernel"], 60)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", action="store_true")
    parser.add_argument("--networks", type=Path, default=ROOT.parent / "shared/data/networks")
    options = parser.parse_args()
    print("| Command | Median | Target | Ratio |\n|---|---|---|---|")
    for argument in ("--help", "claims"):
        report(f"`{argument}`", [seconds([ATTNPROOF, argument], ROOT) for _ in range(9)], 0.5)
    for label, arguments, target in (
        ("`verify --quick`", ["--quick"], 2),
        ("`verify bp.construction`, once built", ["bp.construction"], 10),
        ("`verify rank.accuracy`, once built", ["rank.accuracy"], 10),
    ):
        report(label, [seconds([ATTNPROOF, "verify", *arguments], ROOT) for _ in range(3)], target)
    with tempfile.TemporaryDirectory() as scratch:
        if (options.networks / "alarm.bif").exists():
            certificates(options.networks.resolve(), Path(scratch))
        else:
            print(f"No alarm.bif in {options.networks}: see --networks.", file=sys.stderr)
        if options.first:
            first_and_second_verify(Path(scratch))


if __name__ == "__main__":
    main()
