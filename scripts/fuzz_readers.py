"""Fuzz one reader, guided by coverage. It needs `pip install atheris`.

Usage: python scripts/fuzz_readers.py READER CPU_MINUTES SAMPLE_FILE...

READER is `network`, which tells the format by content, `numbers`, `evid` or `cases`. The last two
are read against asia, and cases need a column `id`. The first fault stops the run, and its input is
saved as `crash-*` or `timeout-*`. A run that accepts no input fails, since it reached nothing.
"""

import csv
import io
import math
import os
import random
import re
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path

import atheris

# The compiled kernels are left out, since numba cannot read instrumented code.
with atheris.instrument_imports(include=["attnproof"], exclude=["attnproof.bp.fused"]):
    from attnproof import bp
    from attnproof.bp.cases import answer_cases
    from attnproof.bp.formats import parse, uai, writers
    from attnproof.errors import InputError
    from attnproof.files import read_text, stream_lines
    from attnproof.tables import read_numeric
    from attnproof.tables.numbers import read_numbers

_WORD = re.compile(rb"[\w.+-]+|\s+|.", re.DOTALL)
_STARTS = {"bytes": b"", "words": b"", "lines": b"", "name": b"[A-Za-z]", "number": b"[0-9]"}
_EXTREMES = (b"0", b"-1", b"1e-29999", b"1e400", b"nan", b"9" * 30, b'""', b"\xc2\xb2", b"\0")


def network(path: Path) -> None:
    """What is accepted must come back the same after it is written."""
    read = bp.read(path)
    if sum(len(factor.entries) for factor in read.factors) + read.offsets[-1] > 200:
        return
    for writer in (writers.as_uai, writers.as_bif):
        try:
            text = writer(read)
        except InputError:
            continue
        # A refusal of the copy does not name the input, so it counts as a fault.
        again = parse(text, "the written copy")
        assert again.sizes == read.sizes
        ours, theirs = (sorted(n.factors, key=lambda f: f.scope) for n in (read, again))
        for a, b in zip(ours, theirs, strict=True):
            assert a.scope == b.scope
            assert all(abs(x - y) * 10**30 <= x for x, y in zip(a.entries, b.entries, strict=True))
        assert writer is writers.as_uai or again.variables == read.variables


@cache
def _asia() -> bp.Model:
    return bp.compile(bp.read("asia"))


def evid(path: Path) -> None:
    asia = _asia().network
    evidence = uai.parse_evidence(read_text(path), str(path), asia)
    assert all(state in asia.variables[name] for name, state in evidence.items())


def cases(path: Path) -> None:
    """Every case gets one row, which is marked or holds a distribution."""
    out = io.StringIO()
    lines = stream_lines(path)
    tally = answer_cases(_asia(), lines, out, source=str(path), targets=["lung"], keep=["id"])
    _, *rows = csv.reader(io.StringIO(out.getvalue()))
    assert len(rows) == tally.ok + tally.invalid + tally.impossible
    for *_, status, _, yes, no in rows:
        assert math.isclose(float(yes) + float(no), 1) if status == "ok" else yes == no == ""


def numbers(path: Path) -> None:
    """Every row that is read has finite numbers, and a line of its own."""
    table = read_numeric(stream_lines(path), str(path))
    found = read_numbers(table, table.numeric)
    assert all(map(math.isfinite, found.values.flat))
    assert found.lines.tolist() == sorted(set(found.lines.tolist()))


def mutate(data: bytes, max_size: int, seed: int) -> bytes:
    """Mostly change whole words or lines, since most changes of bytes end at the scanner."""
    choose = random.Random(seed)
    way = choose.choice(list(_STARTS))
    pieces = data.splitlines(keepends=True) if way == "lines" else _WORD.findall(data)
    starts = re.compile(_STARTS[way]).match
    alike = [k for k, piece in enumerate(pieces) if starts(piece)]
    if way == "bytes" or not alike:
        return bytes(atheris.Mutate(data, max_size))
    at, other = choose.choice(alike), choose.choice(alike)
    new = choose.choice((pieces[other], pieces[other], choose.choice(_EXTREMES)))
    if way in ("words", "lines"):
        pieces[at : at + choose.choice((0, 1, 5))] = pieces[other : other + choose.randrange(4)]
    elif choose.random() < 0.5:
        pieces[at], pieces[other] = new, pieces[at]
    else:
        pieces = [new if piece == pieces[at] else piece for piece in pieces]
    return b"".join(pieces)[:max_size]


def fuzz(reader: Callable[[Path], None], minutes: float, samples: list[str]) -> None:
    scratch = Path(tempfile.mkdtemp())
    corpus, path = scratch / "corpus", scratch / "input"
    corpus.mkdir()
    for sample in samples:
        shutil.copy(sample, corpus)
    accepted = refused = 0
    valid: list[bytes] = []

    def attempt(data: bytes) -> None:
        nonlocal accepted, refused
        path.unlink(missing_ok=True)
        path.write_bytes(data)
        try:
            reader(path)
            accepted += 1
            valid.append(data)
        except InputError as error:
            if str(path) not in str(error):
                raise AssertionError("a refusal must name the file") from error
            refused += 1
        if time.process_time() > 60 * minutes:
            print(f"No fault: {accepted:,} inputs accepted, {refused:,} refused.", flush=True)
            shutil.rmtree(scratch)
            # libFuzzer counts any orderly exit as a crash.
            os._exit(0 if accepted else 1)

    def next_input(data: bytes, max_size: int, seed: int) -> bytes:
        # Coverage alone drifts towards refusals, so half of the inputs grow from accepted ones.
        return mutate(valid[seed // 2 % len(valid)] if valid and seed % 2 else data, max_size, seed)

    options = ["-max_len=4096", "-timeout=120", "-seed=1", "-mutate_depth=2", "-verbosity=0"]
    atheris.Setup([sys.argv[0], str(corpus), *options], attempt, custom_mutator=next_input)
    atheris.Fuzz()


if __name__ == "__main__":
    readers = {"network": network, "evid": evid, "cases": cases, "numbers": numbers}
    if len(sys.argv) < 4 or sys.argv[1] not in readers:
        sys.exit(__doc__)
    _asia().posteriors_batch([[-1] * 8])  # compiling the kernels would count as a timeout
    fuzz(readers[sys.argv[1]], float(sys.argv[2]), sys.argv[3:])
