"""Runs the commands with each dependency at the lowest version that pyproject.toml allows.

Usage: python scripts/check_floors.py [--with-torch] [NAME==VERSION]...

The floors go into a temporary environment. torch is a large download, so it is borrowed from the
running environment unless `--with-torch` is given. NAME==VERSION tries another floor.
"""

import os
import subprocess
import sys
import sysconfig
import tempfile
import tomllib
import venv
from pathlib import Path

from packaging.requirements import Requirement

ROOT = Path(__file__).parents[1]

#: Between them, these use every dependency. None needs Lean.
COMMANDS: list[list[str | Path]] = [
    ["--help"],
    ["bp", "infer", "--help"],
    ["claims"],
    ["cite", "bp.update"],
    ["report", "site"],
    [
        "bp",
        "infer",
        "asia",
        "--evidence",
        "cases.csv",
        "--encoding",
        "latin-1",
        "--decimal",
        "point",
    ],
    ["bp", "compile", "asia", "-o", "asia.safetensors"],
    ["bp", "infer", "asia.safetensors", "-e", "xray=yes", "--engine", "dense", "--json"],
    ["bp", "plot", "asia", "-o", "asia.png"],
    ["preisach", "fit", ROOT / "examples/actuator.csv", "-o", "model.json", "--plot", "fit.png"],
    ["symbols", "solve", "prop", "rain & !sun"],
    ["rank", "predict", "37a1"],
]
#: These must exit with status 2. typer 0.16 with today's click lets a missing argument through.
REFUSED: list[list[str | Path]] = [["bp", "infer"], ["bp", "convert", "asia"]]
#: What the commands above do not reach without Lean or a network.
LIBRARY = r"""
import pathlib, numpy, rattler, torch
from attnproof import interpret, preisach
from attnproof.core.lake import install
from attnproof.core.citations.documents import read_citations
from attnproof.core.citations.tokens import Scheme

scheme = Scheme("attnproof", frozenset({"bp"}))
rattler.Gateway(client=install.client())
features = numpy.random.default_rng(0).normal(size=(60, 3))
interpret.linear_probe(features, features[:, 0] > 0)
assert preisach.scan(torch.tensor([2.0, 0.5]), torch.arange(3.0), torch.ones(3, 3))[1] == 2
with torch.no_grad():
    layer = preisach.PreisachAttention(2, 2)
    layer.step(torch.ones(1, 2), layer.initial_state(1))
pathlib.Path("a.tex").write_text(r"\cite{key} \bibliography{refs}")
pathlib.Path("refs.bib").write_text("@misc{key, note={attnproof:bp.update@0123456789ab}}")
assert read_citations(pathlib.Path("a.tex"), scheme, print)
assert read_citations(pathlib.Path(ROOT, "tests/stored/cited.v1.pdf"), scheme, print)
"""


def floors(changed: list[str]) -> dict[str, str]:
    """`name==floor` for each dependency. One with no floor is a fault."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    pins = {}
    for needed in map(Requirement, project["dependencies"]):
        lowest = [bound.version for bound in needed.specifier if bound.operator in (">=", "==")]
        if not lowest:
            sys.exit(f"{needed.name} has no floor in pyproject.toml")
        pins[needed.name] = f"{needed.name}=={lowest[0]}"
    return pins | {Requirement(pin).name: pin for pin in changed}


def install(folder: Path, pins: list[str]) -> Path:
    """The Python of a new environment, in which `pins` come before the running one's packages."""
    venv.create(folder)
    python = folder / "bin" / "python"
    pip = [sys.executable, "-m", "pip", "--python", str(python)]
    if subprocess.run([*pip, "install", "--quiet", "--no-compile", *pins]).returncode:
        sys.exit("The floors cannot be installed together.")
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": str(folder)}))
    (packages / "borrowed.pth").write_text(f"{ROOT / 'python'}\n{sysconfig.get_path('purelib')}\n")
    return python


def main(arguments: list[str]) -> int:
    pins = floors([argument for argument in arguments if argument != "--with-torch"])
    if "--with-torch" not in arguments:
        del pins["torch"]
    failures = 0
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        python = install(work / "venv", list(pins.values()))
        (work / "cases.csv").write_text("smoke,xray\nyes,no\n")
        # Another numba would overwrite the checkout's cache.
        environment = os.environ | {"NUMBA_CACHE_DIR": str(work / "numba")}
        runs: list[tuple[list[str | Path], int]] = [
            *((["-m", "attnproof", *command], 2) for command in REFUSED),
            *((["-m", "attnproof", *command], 0) for command in COMMANDS),
            (["-c", f"ROOT = {str(ROOT)!r}{LIBRARY}"], 0),
        ]
        for run, status in runs:
            finished = subprocess.run(
                [python, *run], cwd=work, env=environment, capture_output=True, text=True
            )
            if finished.returncode != status:
                failures += 1
                print(f"Failed: {' '.join(map(str, run))}\n{finished.stderr[-1500:]}")
    print(f"{failures} of {len(runs)} runs failed with {', '.join(pins.values())}.")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
