"""Runs tbserve and TensorBoard side by side, and prints a table of figures and ratios."""

import json
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.parse
from pathlib import Path

import pandas as pd
from big_profiles import write_op_summary, write_trace
from measure import (
    SCALARS, logdir, median_of, milliseconds, our_load, report, report_limit, requests_per_second,
    run_measured, series_paths, side_by_side, their_load, time_page, wait_for_all,
)
from rich_logs import write_rich_logs
from servers import ROOT, TBSERVE, running, tbserve, tensorboard, wait_until
from shapes import cold, live, scale, shapes
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from tensorboard.compat.proto.event_pb2 import Event
from tensorboard.summary.writer.record_writer import RecordWriter

def load():
    targets = {"long": 200, "single": 100, "sweep": 140, "wide": 80, "media": 20}
    for name, megabytes in targets.items():
        folder = logdir(name)
        our_load(folder)  # Warms the page cache.
        seconds, peaks = zip(*(our_load(folder) for _ in range(11)))
        theirs = median_of(3, lambda: their_load(folder))
        report(f"Load `{name}`", statistics.median(seconds), theirs, "s", 1.5 if name == "media" else 10)
        report_limit(f"Peak memory, `{name}`", max(peaks), "MB", megabytes)


def append_to_visible(start):
    with tempfile.TemporaryDirectory() as folder, open(Path(folder, "events.out.tfevents.1.b"), "wb") as file:
        writer, delays = RecordWriter(file), []

        def append(step):
            event = Event(wall_time=time.time(), step=step)
            event.summary.value.add(tag="loss", simple_value=1)
            writer.write(event.SerializeToString())
            writer.flush()

        def shows(server, step):
            status, _, body = server.fetch(f"{SCALARS}/scalars", run=".", tag="loss")
            return status == 200 and json.loads(body)[-1][1] == step

        append(0)
        with start(folder) as server:
            wait_until(lambda: shows(server, 0))
            for step in range(1, 6):
                time.sleep(0.5 * step)  # Spreads the appends over a poller's cycle.
                started = time.perf_counter()
                append(step)
                wait_until(lambda: shows(server, step), pause=0.001)
                delays.append(time.perf_counter() - started)
        return 1000 * statistics.median(delays)


def api():
    def small(server, _):
        paths = series_paths(server)
        memory = server.peak_megabytes()
        rates = [requests_per_second(server, paths, encoding) for encoding in ("identity", "gzip")]
        return *rates, 1000 * server.first_answer, memory

    plain, gzipped, first_answer, memory = side_by_side("small", small)
    report("1,000-point series, 16 connections", *plain, "/s", 20, higher_is_better=True)
    report("The same with gzip", *gzipped, "/s", None, higher_is_better=True)
    report("Start to first answer", *first_answer, "ms", 50)
    report_limit(f"Memory, small logdir (TensorBoard: {memory[1]:.0f} MB)", memory[0], "MB", 10)

    def long_series(server, _):
        return [milliseconds(server, series_paths(server) * 4, e) for e in ("identity", "gzip")]

    plain, gzipped = side_by_side("one_series", long_series, "--samples_per_plugin", "scalars=100000")
    report("One 100,000-point series", *plain, "ms", 20)
    report("The same with gzip", *gzipped, "ms", None)
    report("Append to visible", append_to_visible(tbserve), append_to_visible(tensorboard), "ms", 50)

    def listings(server, is_ours):
        tags = [f"{SCALARS}/tags"] * 9
        return milliseconds(server, tags), milliseconds(server, ["/api/v1/summary"] * 9 if is_ours else tags)

    tags, summary = side_by_side("sweep", listings)
    report("Tag listing of `sweep`", *tags, "ms", 20)
    report("`summary` of `sweep`, against that listing", *summary, "ms", 5)

    def charts(server, is_ours):
        runs = "&".join(f"runs=run_{run}" for run in range(10))
        requests = [
            f"/api/v1/chart?tag={tag}&buckets=500" if is_ours else (f"{SCALARS}/scalars_multirun", f"tag={tag}&{runs}")
            for tag in server.json(f"{SCALARS}/tags")["run_0"]
        ]
        return [milliseconds(server, requests * 2)]

    report("10-run chart of `long`, against `scalars_multirun`", *side_by_side("long", charts)[0], "ms", 5)


def export():
    with tbserve(logdir("long")) as server:
        server.fetch("/data/runs")
        before = server.peak_megabytes()
        seconds = milliseconds(server, ["/api/v1/scalars?format=csv"] * 3) / 1000
        report_limit("CSV export of `long`", 20 / seconds, "M points/s", 5, at_least=True)
        report_limit("Its extra memory", server.peak_megabytes() - before, "MB", 5)

    def into_pandas():
        started = time.perf_counter()
        with running([TBSERVE, "export", "--logdir", logdir("one_series")], stdout=subprocess.PIPE) as process:
            assert len(pd.read_csv(process.stdout)) == 400_000
        return time.perf_counter() - started

    ours = median_of(3, into_pandas)
    started = time.perf_counter()
    reader = EventAccumulator(str(logdir("one_series") / "run_0"), size_guidance={"scalars": 0}).Reload()
    assert sum(len(reader.Scalars(tag)) for tag in reader.Tags()["scalars"]) == 400_000
    report("400,000 points into pandas, against EventAccumulator", ours, time.perf_counter() - started, "s", 20)


def media():
    route = "/data/plugin/images"

    def images(server, _):
        listing = f"{route}/images?run=run_0&tag=samples"
        files = [f"{route}/individualImage?{image['query']}" for image in server.json(f"{route}/images", run="run_0", tag="samples")]
        assert len(files) == 2500
        timed = ([f"{route}/tags"] * 20, [listing] * 20, files)
        return *(milliseconds(server, requests) for requests in timed), server.peak_megabytes()

    *times, memory = side_by_side("media", images, "--samples_per_plugin", "images=2500")
    for what, pair in zip(("Image tags", "Listing 2,500 images", "One image"), times):
        report(what, *pair, "ms", 5)
    report_limit(f"Memory, serving those (TensorBoard: {memory[1]:.0f} MB)", memory[0], "MB", 20)


def plugins():
    folder = ROOT / "build" / "bench" / "plugins"
    if not folder.exists():
        write_rich_logs(folder, trials=200, steps=500)
    flags = ("--samples_per_plugin", "histograms=500,images=500,audio=500,text=500,pr_curves=500")
    one = "run=rich&tag="
    groups = json.dumps({"allowedStatuses": [0, 1, 2, 3], "sliceSize": 1000, "includeMetrics": True})
    visible = urllib.parse.quote(json.dumps([True] * 7))

    def series(**request):
        return "timeseries/timeSeries", urllib.parse.urlencode({"requests": json.dumps([request])})

    requests = {
        **{f"{plugin}/tags": None for plugin in ("histograms", "distributions", "audio", "text", "pr_curves", "timeseries")},
        # TensorBoard never gives more than 51 steps here.
        "histograms/histograms, 50 steps": f"histograms/histograms?{one}few_weights",
        "distributions/distributions": f"distributions/distributions?{one}weights",
        "audio/audio": f"audio/audio?{one}clip",
        "text/text": f"text/text?{one}note",
        "pr_curves/pr_curves": f"pr_curves/pr_curves?{one}pr",
        "timeseries/timeSeries, scalars": series(plugin="scalars", tag="loss"),
        "timeseries/timeSeries, histograms": series(plugin="histograms", tag="weights", run="rich"),
        "timeseries/timeSeries, images": series(plugin="images", tag="picture", run="rich", sample=0),
        "custom_scalars/layout": None,
        "custom_scalars/scalars": f"custom_scalars/scalars?{one}loss.*",
        "hparams/experiment": ("hparams/experiment", "{}"),
        "hparams/session_groups": ("hparams/session_groups", groups),
        "hparams/metric_evals": ("hparams/metric_evals", json.dumps({"sessionName": "trial0", "metricName": {"tag": "loss"}})),
        "hparams/download_data": f"hparams/download_data?format=csv&request={urllib.parse.quote(groups)}&columnsVisibility={visible}",
    }
    figures = []
    for start in (tbserve, tensorboard):
        with start(folder, *flags) as server:
            def clips():
                return server.fetch("/data/plugin/audio/audio", run="rich", tag="clip")[2]

            wait_until(lambda: clips().count(b'"step"') == 500 and len(server.json(f"{SCALARS}/tags")) == 201, pause=1)
            requests["audio/individualAudio"] = f"audio/individualAudio?{json.loads(clips())[0]['query']}"
            figures.append([])
            for name, request in requests.items():
                path, body = request if isinstance(request, tuple) else (request or name, None)
                figures[-1].append(milliseconds(server, [(f"/data/plugin/{path}", body)] * 15))
    for name, *pair in zip(requests, *figures):
        report(f"`{name}`", *pair, "ms", 5)


def profiles():
    def analyse(name, write):
        path = ROOT / "build" / "bench" / "profiles" / name
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            write(path)
        seconds, peaks = zip(*(run_measured(TBSERVE, "profile", path) for _ in range(3)))
        return path, statistics.median(seconds), max(peaks)

    def timed(work):
        started = time.perf_counter()
        work()
        return time.perf_counter() - started

    path, seconds, peak = analyse("host.pt.trace.json", write_trace)
    megabytes = path.stat().st_size / 1e6
    with path.open() as file:
        kept = []  # Freeing the result is not part of parsing.
        report(f"A {megabytes:.0f} MB trace, against `json.load`", seconds, timed(lambda: kept.append(json.load(file))), "s", 2)
        kept.clear()
    report_limit("Its peak memory", peak, "MB", megabytes / 2)
    with tbserve(path) as server:
        server.json("/api/v1/profile")
        for route in ("profile", "profile/timeline"):
            report_limit(f"Then `{route}`", milliseconds(server, [f"/api/v1/{route}"] * 5), "ms", 100)
    path, seconds, _ = analyse("op_summary_1.csv", write_op_summary)
    theirs = timed(lambda: pd.read_csv(path).groupby("OP Type")["Task Duration(us)"].agg(["count", "sum", "min", "max"]))
    report("A million-row `op_summary`, against pandas", seconds, theirs, "s", 1)


def page():
    with tensorboard(logdir("long")) as server:
        wait_for_all(server, "long")
        theirs = time_page(server, "--tensorboard")
    for name in ("long", "sweep", "wide"):
        with tbserve(logdir(name)) as server:
            server.fetch("/data/runs")
            ours = time_page(server, *(["--idle"] if name == "long" else []))
        if name == "long":
            first_chart = ours["seconds"]
            report("First chart, `long`", first_chart, theirs["seconds"], "s", 6)
            report_limit(f"First screen, `long` (TensorBoard: {theirs['kB']:.0f} kB)", ours["kB"], "kB", 300)
            report_limit("Idle page", ours["idleBytesPerMinute"], "bytes a minute", 1000)
        else:
            report_limit(f"First chart, `{name}`", ours["seconds"], "s", 2 * first_chart)
        report_limit(f"Longest task, scrolling and toggling `{name}`", ours["longestTask"], "ms", 100)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (load, api, export, media, plugins, profiles, page, shapes, live, cold, scale)}
    print("| Measure | tbserve | TensorBoard | Ratio | Target |\n|---|---|---|---|---|")
    for chosen in sys.argv[1:] or list(parts)[:-1]:
        parts[chosen]()
