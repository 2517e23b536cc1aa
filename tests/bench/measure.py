"""The benchmark's logdirs, and its ways of timing and reporting."""

import http.client
import json
import re
import statistics
import subprocess
import tempfile
import time

import tensorboard_data_server
from servers import ROOT, running, tbserve, tensorboard, wait_until

SHAPES = {
    "long": (10, 20, 100_000, "simple"),
    "single": (1, 10, 1_000_000, "simple"),
    "sweep": (2000, 20, 200, "simple"),
    "wide": (4, 5000, 200, "tensor"),
    "media": (4, 10, 2500, "media"),
    "small": (4, 10, 1000, "simple"),
    "one_series": (1, 4, 100_000, "simple"),
    "batched": (4, 500, 2000, "batched"),
    "restarts": (1, 20, 100_000, "restarts"),
    "tiny_files": (50_000, 1, 3, "simple"),
    "fewer_tiny_files": (15_000, 1, 3, "simple"),
    "irregular": (4, 20, 100_000, "irregular"),
    "float64": (4, 20, 40_000, "float64"),
    "long_tags": (4, 200, 400, "long_tags"),
    "histograms": (2, 20, 500, "histograms"),
    "long_10x": (100, 20, 100_000, "simple"),
    "sweep_10x": (20_000, 20, 200, "simple"),
}
SCALARS = "/data/plugin/scalars"


def logdir(name):
    folder = ROOT / "build" / "bench" / name
    if not folder.exists():
        unfinished = folder.with_suffix(".partial")
        writer = ROOT / "build" / "tests" / "write_logs"
        subprocess.run([writer, unfinished, *map(str, SHAPES[name])], check=True)
        unfinished.rename(folder)
        subprocess.run(["sync"], check=True)
    return folder


def report(what, ours, theirs, unit, target, higher_is_better=False):
    ratio = ours / theirs if higher_is_better else theirs / ours
    verdict = "" if target is None else f"{target}x" + ("" if ratio >= target else " MISSED")
    print(f"| {what} | {ours:.4g} {unit} | {theirs:.4g} {unit} | {ratio:.1f}x | {verdict} |", flush=True)


def report_limit(what, ours, unit, limit, at_least=False):
    met = ours >= limit if at_least else ours <= limit
    bound = f"{'at least' if at_least else 'at most'} {limit:.4g} {unit}"
    print(f"| {what} | {ours:.4g} {unit} | | | {bound}{'' if met else ' MISSED'} |", flush=True)


def median_of(count, measure):
    return statistics.median(measure() for _ in range(count))


def our_load(folder):
    with tbserve(folder) as server:
        server.fetch("/data/plugins_listing")  # Waits for the load, without polling.
        assert not server.json("/api/v1/status")["loading"]
        return time.perf_counter() - server.started, server.peak_megabytes()


def their_load(folder):
    command = [tensorboard_data_server.server_binary(), "--logdir", folder, "--port", "0"]
    started = time.perf_counter()
    pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    with running([*command, "-v", "--reload", "once"], **pipes) as process:
        assert any(b"Finished load cycle" in line for line in process.stderr)
        return time.perf_counter() - started


def wait_for_all(server, name):
    runs, tags, steps, _ = SHAPES[name]

    def has_all():
        listed = server.json(f"{SCALARS}/tags")
        if sum(map(len, listed.values())) < runs * tags:
            return False
        found = server.json(f"{SCALARS}/scalars_multirun", {"tag": "train/metric_0", "runs": list(listed)})
        return all(points[-1][1] == steps - 1 for points in found.values())

    wait_until(has_all, pause=1)


def series_paths(server):
    tags = server.json(f"{SCALARS}/tags")
    return [f"{SCALARS}/scalars?run={run}&tag={tag}" for run in tags for tag in tags[run]]


def requests_per_second(server, paths, encoding):
    with tempfile.NamedTemporaryFile("w", suffix=".lua") as script:
        script.write(f"paths = {{{json.dumps(paths)[1:-1]}}}\nn = 0\n")
        script.write('request = function() n = n + 1; return wrk.format("GET", paths[n % #paths + 1]) end')
        script.flush()
        command = ["wrk", "-t1", "-c16", "-d4s", "-H", f"Accept-Encoding: {encoding}", "-s", script.name]
        output = subprocess.run([*command, server.url], check=True, capture_output=True, text=True).stdout
    assert "Non-2xx" not in output, output
    return float(re.search(r"Requests/sec:\s+([\d.]+)", output)[1])


def milliseconds(server, requests, encoding="identity"):
    """The median time to the last byte. A request is a path, or a path and a form."""
    connection = http.client.HTTPConnection("127.0.0.1", server.port)
    buffer, times = bytearray(1 << 20), []
    for request in requests:
        path, form = (request, None) if isinstance(request, str) else request
        kind = "text/plain" if form and form[0] == "{" else "application/x-www-form-urlencoded"
        headers = {"Accept-Encoding": encoding, "Content-Type": kind}
        started = time.perf_counter()
        connection.request("POST" if form else "GET", path, form, headers)
        response = connection.getresponse()
        while response.readinto(buffer):
            pass
        times.append(time.perf_counter() - started)
        assert response.status == 200, path
    connection.close()
    return 1000 * statistics.median(times)


def side_by_side(name, measure, *their_flags):
    """Measures each server while the other is not running."""
    figures = []
    for start, flags in ((tbserve, ()), (tensorboard, their_flags)):
        with start(logdir(name), *flags) as server:
            wait_for_all(server, name)
            figures.append(measure(server, start is tbserve))
    return list(zip(*figures))


def run_measured(*command):
    """Returns the seconds and the peak megabytes."""
    started = time.perf_counter()
    timed = ["/usr/bin/time", "-f", "%M", *map(str, command)]
    kilobytes = subprocess.run(timed, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE).stderr.split()[-1]
    return time.perf_counter() - started, int(kilobytes) * 1024 / 1e6


def time_page(server, *flags):
    command = ["node", ROOT / "tests" / "bench" / "page.js", server.url, *flags]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
