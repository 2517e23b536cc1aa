"""Logdirs and conditions that the loader was not tuned to. None may be slower than TensorBoard."""

import os
import statistics
import tempfile
import threading
import time
import urllib.parse
from pathlib import Path

from measure import (
    SCALARS, logdir, median_of, milliseconds, our_load, report, report_limit,
    requests_per_second, run_measured, series_paths, their_load, time_page,
)
from servers import TBSERVE, tbserve, tensorboard, wait_until
from tensorboard.compat.proto.event_pb2 import Event
from tensorboard.summary.writer.record_writer import RecordWriter

UNTUNED = ("batched", "restarts", "tiny_files", "fewer_tiny_files", "irregular", "float64", "long_tags", "histograms")
# What TensorBoard gives on its defaults.
EQUAL_SAMPLES = ("--samples_per_plugin", "scalars=1000,histograms=500")


def shared_routes(name, tag, run="run_0"):
    one = f"run={run}&tag={tag}"
    routes = {
        "runs": "/data/runs",
        "tags": f"{SCALARS}/tags",
        "timeseries/tags": "/data/plugin/timeseries/tags",
        "scalars": f"{SCALARS}/scalars?{one}",
        "multirun": (f"{SCALARS}/scalars_multirun", f"tag={tag}&runs={run}&runs=run_1"),
    }
    if name == "histograms":
        routes["distributions"] = f"/data/plugin/distributions/distributions?run={run}&tag=weights/{tag}"
    return routes


def own_routes(tag):
    routes = ["status", "diagnosis", "runs", "tags", "summary", "hparams", "profiles", "graphs", "media?kind=histograms&limit=0"]
    routes += [f"{route}tag={tag}" for route in ("scalars?", "scalars?format=csv&layout=wide&", "chart?", "aggregate?buckets=500&")]
    routes.append(f"media?kind=histograms&limit=100&run=run_0&partial=1&tag=weights/{tag}")
    return {route.replace(tag, "T"): f"/api/v1/{route}" for route in routes} | {"/metrics": "/metrics"}


def time_all(server, routes):
    return {name: milliseconds(server, [route] * 3) for name, route in routes.items()}


def slowest(times):
    return max(times.items(), key=lambda pair: pair[1])


def settled_tags(server):
    before = None
    while (tags := server.json(f"{SCALARS}/tags")) != before:
        before = tags
        time.sleep(3)
    return tags


def shapes():
    for name in UNTUNED:
        folder = logdir(name)
        our_load(folder)
        seconds, peaks = zip(*(our_load(folder) for _ in range(3)))
        report(f"Load `{name}` ({max(peaks):.0f} MB)", statistics.median(seconds), median_of(3, lambda: their_load(folder)), "s", 1)
        with tbserve(folder, *EQUAL_SAMPLES) as server:
            tags = server.json(f"{SCALARS}/tags")
            tag = urllib.parse.quote(next(tag for tag in tags["run_0"] if tag.endswith("metric_0")))
            ours, own = time_all(server, shared_routes(name, tag)), time_all(server, own_routes(tag))
            page = time_page(server)
        # Once it is out of descriptors, a reload would drop all its runs for a while.
        with tensorboard(folder, "--reload_interval", "0") as server:
            time.sleep(1 + 2 * their_load(folder))
            # It skips float64 scalars, and the files beyond `ulimit -n`, since it keeps all open.
            loaded = settled_tags(server)
            if len(loaded) < len(tags):
                print(f"| Its runs that were loaded | {len(tags)} | {len(loaded)} | | |")
            theirs = time_all(server, shared_routes(name, tag, next(iter(loaded))) if loaded else {"runs": "/data/runs"})
        worst = max(theirs, key=lambda route: ours[route] / theirs[route])
        report(f"Its closest route, `{worst}`", ours[worst], theirs[worst], "ms", 1)
        report_limit("Its slowest own route, `%s`" % slowest(own)[0], slowest(own)[1], "ms", 1000)
        commands = {command: run_measured(TBSERVE, command, "--logdir", folder)[0] for command in ("doctor", "summary", "export")}
        report_limit("Its slowest command, `%s`" % slowest(commands)[0], slowest(commands)[1], "s", 2)
        report_limit("Its first chart", page["seconds"], "s", 3)


def write_live(folder, stop):
    """100 runs of 10 tags: 1,000 steps at once, and then ten a second."""
    writers = []
    for run in range(100):
        Path(folder, f"run_{run}").mkdir()
        writers.append(RecordWriter(open(Path(folder, f"run_{run}", "events.out.tfevents.1.b"), "wb")))
    step = 0
    while step < 1000 or not stop.wait(0.1):
        event = Event(wall_time=time.time(), step=step)
        for tag in range(10):
            event.summary.value.add(tag=f"metric_{tag}", simple_value=1 / (1 + step + tag))
        for writer in writers:
            writer.write(event.SerializeToString())
            writer.flush()
        step += 1
    for writer in writers:
        writer.close()


def live():
    figures = []
    for start in (tbserve, tensorboard):
        with tempfile.TemporaryDirectory() as folder, start(folder, *EQUAL_SAMPLES) as server:
            stop = threading.Event()
            writer = threading.Thread(target=write_live, args=(folder, stop))
            writer.start()

            def last_point():
                status, _, _ = server.fetch(f"{SCALARS}/scalars", run="run_99", tag="metric_0")
                return server.json(f"{SCALARS}/scalars", run="run_99", tag="metric_0")[-1] if status == 200 else [0, 0]

            try:
                wait_until(lambda: last_point()[1] > 1000, pause=0.5)
                rate = requests_per_second(server, series_paths(server), "identity")
                ages = [time.sleep(0.37) or time.time() - last_point()[0] for _ in range(15)]
            finally:
                stop.set()
                writer.join()
            figures.append((rate, 1000 * statistics.median(ages)))
    rates, ages = zip(*figures)
    report("Reading while 100 runs are written", *rates, "/s", 1, higher_is_better=True)
    report("The age of their newest point", *ages, "ms", 1)


def cold():
    def from_disk(load, folder):
        for path in folder.rglob("*tfevents*"):
            with path.open() as file:
                os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
        return load(folder)

    for name in ("long", "sweep", "media"):
        ours = median_of(3, lambda: from_disk(our_load, logdir(name))[0])
        report(f"Load `{name}`, not cached", ours, median_of(3, lambda: from_disk(their_load, logdir(name))), "s", 1)


def scale():
    for name in ("long", "sweep"):
        figures = []
        for folder in (logdir(name), logdir(f"{name}_10x")):
            our_load(folder)
            figures.append([statistics.median(column) for column in zip(*(our_load(folder) for _ in range(3)))])
        for what, unit, one, ten in zip(("Load", "Memory of"), ("s", "MB"), *figures):
            report_limit(f"{what} 10x `{name}` ({ten / one:.1f} times that of 1x)", ten, unit, 13 * one)
