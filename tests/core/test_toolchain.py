"""Installs run for real, from a channel on disk whose `lean4` is a shell script."""

import base64
import functools
import hashlib
import http.server
import io
import json
import os
import signal
import subprocess
import sys
import tarfile
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from support import attnproof

VERSION = "4.33.0"


def lake_script(version):
    return f'#!/bin/sh\necho "Lake version 5.0.0 (Lean version {version})"\n'.encode()


@pytest.fixture
def channel(tmp_path):
    index = {"name": "lean4", "version": VERSION, "build": "0", "build_number": 0}
    index |= {"subdir": "noarch", "noarch": "generic", "depends": []}
    members = {"bin/lake": lake_script(VERSION)}
    members |= {f"lib/part{i}": os.urandom(200) for i in range(2000)}
    members |= {
        "info/files": "\n".join(members).encode(),
        "info/index.json": json.dumps(index).encode(),
    }
    folder = tmp_path / "channel" / "noarch"
    folder.mkdir(parents=True)
    package = folder / f"lean4-{VERSION}-0.tar.bz2"
    with tarfile.open(package, "w:bz2") as archive:
        for name, data in members.items():
            entry = tarfile.TarInfo(name)
            entry.size, entry.mode = len(data), 0o755
            archive.addfile(entry, io.BytesIO(data))
    index["sha256"] = hashlib.sha256(package.read_bytes()).hexdigest()
    (folder / "repodata.json").write_text(json.dumps({"packages": {package.name: index}}))
    return folder.parent.as_uri()


@pytest.fixture
def machine(tmp_path):
    """The environment of a machine with no Lean, whose channel cannot be reached."""
    (tmp_path / "bin").mkdir()
    return {
        "PATH": str(tmp_path / "bin"),
        "ATTNPROOF_CACHE": str(tmp_path / "cache"),
        "ATTNPROOF_CHANNEL": (tmp_path / "nowhere").as_uri(),
    }


def is_whole(tmp_path):
    return len(list((tmp_path / "cache" / f"lean-{VERSION}" / "lib").iterdir())) == 2000


@pytest.mark.parametrize("command", ["verify", "toolchain"])
def test_no_toolchain_and_no_network_exits_3_and_says_what_to_do(machine, command):
    finished = attnproof(command, **machine)
    assert finished.returncode == 3
    assert "elan" in finished.stderr


def test_claims_and_inference_need_no_toolchain(machine):
    assert attnproof("claims", **machine).returncode == 0
    assert attnproof("bp", "infer", "asia", **machine).returncode == 0


@pytest.mark.parametrize(
    ("version", "status"), [(VERSION, 0), ("4.32.0", 3), (f"{VERSION}-rc1", 3)]
)
def test_a_lake_on_path_is_used_only_if_it_matches(machine, tmp_path, version, status):
    (tmp_path / "bin" / "lake").write_bytes(lake_script(version))
    (tmp_path / "bin" / "lake").chmod(0o755)
    assert attnproof("toolchain", **machine).returncode == status


def test_two_installs_at_once_make_one_toolchain(machine, channel, tmp_path):
    online = machine | {"ATTNPROOF_CHANNEL": channel}
    with ThreadPoolExecutor() as pool:
        runs = list(pool.map(lambda _: attnproof("toolchain", **online), range(2)))
    assert [run.returncode for run in runs] == [0, 0]
    assert sum("Installing Lean" in run.stderr for run in runs) == 1
    assert is_whole(tmp_path)
    assert attnproof("toolchain", **machine).stdout == runs[0].stdout


def test_a_killed_install_is_never_used_and_is_mended(machine, channel, tmp_path):
    online = machine | {"ATTNPROOF_CHANNEL": channel}
    command = [sys.executable, "-m", "attnproof", "toolchain"]
    options = {"env": os.environ | online, "stderr": subprocess.PIPE, "start_new_session": True}
    with subprocess.Popen(command, **options) as process:
        assert b"Installing Lean" in process.stderr.readline()
        os.killpg(process.pid, signal.SIGKILL)
    # The worst that a kill can leave: a `lake` that answers, and half of the rest.
    prefix = tmp_path / "cache" / f"lean-{VERSION}"
    (prefix / "bin").mkdir(parents=True, exist_ok=True)
    (prefix / "bin" / "lake").write_bytes(lake_script(VERSION))
    (prefix / "bin" / "lake").chmod(0o755)
    (prefix / ".attnproof-complete").unlink(missing_ok=True)
    assert attnproof("toolchain", **machine).returncode == 3
    assert attnproof("toolchain", **online).returncode == 0
    assert is_whole(tmp_path)


class Mirror(http.server.SimpleHTTPRequestHandler):
    def send_head(self):
        if self.headers["Authorization"] == f"Basic {base64.b64encode(b'user:word').decode()}":
            return super().send_head()
        return self.send_error(401)


@pytest.mark.parametrize(("host", "status"), [("127.0.0.1", 0), ("another.invalid", 3)])
def test_a_mirror_gets_its_own_login_from_netrc(machine, channel, tmp_path, host, status):
    (tmp_path / ".netrc").write_text(f"machine {host} login user password word\n")
    (tmp_path / ".netrc").chmod(0o600)
    handler = functools.partial(Mirror, directory=tmp_path)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        mirror = {"ATTNPROOF_CHANNEL": f"http://127.0.0.1:{server.server_port}/channel"}
        direct = {"NO_PROXY": "127.0.0.1", "no_proxy": "127.0.0.1"}
        finished = attnproof("toolchain", HOME=tmp_path, **machine | mirror | direct)
        server.shutdown()
    assert finished.returncode == status, finished.stderr
    assert is_whole(tmp_path) if status == 0 else ".netrc" in finished.stderr
