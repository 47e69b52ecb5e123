"""Installs Lean from conda-forge. It runs as a process of its own: `-m ... VERSION PREFIX`.

rattler's threads can crash the interpreter as it shuts down, so this process skips the shutdown.
"""

import asyncio
import os
import shutil
import sys
from pathlib import Path

import rattler
from filelock import FileLock
from rattler.networking import AuthenticationMiddleware, RetryMiddleware

from attnproof.core.lake.toolchain import COMPLETE, Toolchain


def install(version: str, prefix: Path) -> None:
    """A conda prefix cannot be moved, so it is built in place, from nothing, under a lock."""
    toolchain, downloads = Toolchain(prefix / "bin"), prefix.parent / f"{prefix.name}.downloads"
    prefix.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(prefix.parent / f"{prefix.name}.lock"):
        # Another process may have installed it while this one waited.
        if (prefix / COMPLETE).exists() and toolchain.has_version(version, prefix):
            return
        (prefix / COMPLETE).unlink(missing_ok=True)
        for leftover in (prefix, downloads):
            if leftover.exists():
                shutil.rmtree(leftover)
        try:
            asyncio.run(_fetch(version, prefix, downloads))
            if not toolchain.has_version(version, prefix):
                raise OSError("the installed `lake` does not run on this system")
        except Exception:
            shutil.rmtree(prefix, ignore_errors=True)
            raise
        finally:
            shutil.rmtree(downloads, ignore_errors=True)
        (prefix / COMPLETE).touch()


def client() -> rattler.Client:
    """It sends a host the login that `.netrc` or rattler's own store has for that host."""
    return rattler.Client([RetryMiddleware(), AuthenticationMiddleware()])


async def _fetch(version: str, prefix: Path, downloads: Path) -> None:
    records = await rattler.solve(
        [os.environ.get("ATTNPROOF_CHANNEL", "conda-forge")],
        [f"lean4=={version}"],
        gateway=rattler.Gateway(cache_dir=downloads / "index", client=client()),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    megabytes = sum(record.size or 0 for record in records) / 1e6
    size = f"{megabytes:.0f} MB to download, about 4 GB on disk"
    print(f"Installing Lean {version} into {prefix}: {size}.", file=sys.stderr, flush=True)
    await rattler.install(
        records,
        prefix,
        cache_dir=downloads / "packages",
        client=client(),
        show_progress=sys.stderr.isatty(),
    )


if __name__ == "__main__":
    try:
        install(sys.argv[1], Path(sys.argv[2]))
    except (Exception, KeyboardInterrupt) as error:  # rattler's errors share no base class.
        print(str(error).strip().partition("\n")[0][:200], flush=True)
        os._exit(1)
    os._exit(0)
