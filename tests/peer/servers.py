"""Starts tbserve and TensorBoard on loopback, for the comparisons and the benchmark."""

import contextlib
import json
import os
import re
import socket
import subprocess
import sys
import time
import urllib.error
import urllib.parse
import urllib.request
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TBSERVE = Path(os.environ.get("TBSERVE_BINARY", ROOT / "build" / "tbserve")).resolve()


class Server:
    def __init__(self, process, port, started):
        self.process, self.port, self.started = process, port, started
        self.url = f"http://127.0.0.1:{port}"

    def fetch(self, path, form=None, **query):
        """Posts `form`, a dict or bytes, if given. Returns the status, content type and body."""
        url = f"{self.url}{path}?{urllib.parse.urlencode(query, doseq=True)}"
        if isinstance(form, dict):
            url = urllib.request.Request(url, urllib.parse.urlencode(form, doseq=True).encode())
        elif form:
            url = urllib.request.Request(url, form, {"Content-Type": "text/plain"})
        try:
            response = urllib.request.urlopen(url, timeout=120)
        except urllib.error.HTTPError as error:
            response = error
        with response:
            return response.status, response.headers.get_content_type(), response.read()

    def json(self, path, form=None, **query):
        status, _, body = self.fetch(path, form, **query)
        assert status == 200, (path, query, status, body)
        return json.loads(body)

    def peak_megabytes(self):
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.search(r"VmHWM:\s+(\d+)", status)[1]) * 1024 / 1e6


def wait_until(condition, pause=0.002, seconds=180):
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with contextlib.suppress(OSError):
            if condition():
                return
        time.sleep(pause)
    raise TimeoutError(f"gave up after {seconds} s")


@contextlib.contextmanager
def running(command, **options):
    with subprocess.Popen([str(word) for word in command], **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextlib.contextmanager
def _serving(command):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    started = time.perf_counter()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with running([*command, "--port", port], **quiet) as process:
        server = Server(process, port, started)
        wait_until(lambda: server.fetch("/data/logdir")[0] == 200, pause=0.001)
        server.first_answer = time.perf_counter() - started
        yield server


def tbserve(logdir, *flags):
    return _serving([TBSERVE, "--logdir", logdir, *flags])


def tensorboard(logdir, *flags):
    program = Path(sys.executable).parent / "tensorboard"
    return _serving([program, "--logdir", logdir, "--host", "127.0.0.1", *flags])
