"""Compares every point with TensorBoard's Python reader, and every route with its server."""

import collections
import csv
import io
import itertools
import json
import os
import re
import urllib.request
import unittest
from pathlib import Path

import numpy as np
import pandas as pd
from rich_logs import sweep_logs
from servers import ROOT, tbserve, tensorboard, wait_until
from tensorboard.backend.event_processing import event_file_loader
from tensorboard.util import tensor_util

SCALARS = "/data/plugin/scalars"
MEDIA = ["histograms", "distributions", "images", "audio", "text", "pr_curves"]
UNPURGED = ("--purge_orphaned_data", "false")


def logdirs():
    samples = os.environ.get("TBSERVE_SAMPLES")
    if not samples:
        print("TBSERVE_SAMPLES is not set: comparing the example logs only")
    real = sorted(Path(samples, "logs").glob("*/")) if samples else []
    return [ROOT / "examples" / "logs", *real, sweep_logs()]


def exact(step, wall_time, value):
    return step, float(wall_time).hex(), float(value).hex()


def read_with_tensorboard(logdir):
    files = collections.defaultdict(list)
    for path in logdir.rglob("*tfevents*"):
        events = list(event_file_loader.EventFileLoader(str(path)).Load())
        if events:
            files[str(path.parent.relative_to(logdir))].append((events[0].wall_time, path, events))
    series = collections.defaultdict(list)
    for run, found in files.items():
        plugins = {}
        for _, _, events in sorted(found, key=lambda file: file[:2]):
            for event in events:
                for value in event.summary.value:
                    own = value.metadata.plugin_data.plugin_name
                    if own:
                        plugins.setdefault(value.tag, own)
                    if (own or plugins.get(value.tag)) == "scalars":
                        number = tensor_util.make_ndarray(value.tensor).item()
                        series[run, value.tag].append(exact(event.step, event.wall_time, number))
    return series


def restates_hparams(logdir):
    runs = [
        path.parent
        for path in logdir.rglob("*tfevents*")
        for event in event_file_loader.EventFileLoader(str(path)).Load()
        for value in event.summary.value
        if value.tag == "_hparams_/session_start_info"
    ]
    return len(runs) > len(set(runs))


class Points(unittest.TestCase):
    def test_all_points_equal_the_python_readers(self):
        for logdir in logdirs():
            with self.subTest(logdir.name), tbserve(logdir) as ours:
                served = {
                    (s["run"], s["tag"]): list(map(exact, s["step"], s["wall_time"], s["value"]))
                    for s in ours.json("/api/v1/scalars", superseded=1)["series"]
                }
                self.assertTrue(served)
                self.assertEqual(served, read_with_tensorboard(logdir))


class Routes(unittest.TestCase):
    def test_routes_answer_as_tensorboard_does(self):
        samples = ",".join(f"{plugin}=10000000" for plugin in ["scalars", *MEDIA])
        unsampled = ("--load_fast", "false", "--samples_per_plugin", samples)
        for logdir in logdirs():
            with (
                self.subTest(logdir.name),
                tbserve(logdir, *UNPURGED) as ours,
                tensorboard(logdir, *UNPURGED, *unsampled) as theirs,
            ):
                self.compare(ours, theirs)
                self.compare_media(ours, theirs)
                self.compare_time_series(ours, theirs)
                self.compare_custom_scalars(ours, theirs)
                self.compare_hparams(ours, theirs, logdir)

    def compare(self, ours, theirs):
        tags = ours.json(f"{SCALARS}/tags")

        def has_loaded():
            return theirs.json(f"{SCALARS}/tags") == tags and all(
                theirs.json(f"{SCALARS}/scalars", run=run, tag=tag)
                == ours.json(f"{SCALARS}/scalars", run=run, tag=tag)
                for run in tags
                for tag in tags[run]
            )

        wait_until(has_loaded, pause=0.3, seconds=60)
        wait_until(lambda: theirs.json("/data/runs") == ours.json("/data/runs"), 0.3, 20)
        for route in ("logdir", "window_properties", "experiments", "experiment_runs"):
            self.assertEqual(*(s.json(f"/experiment/1/data/{route}") for s in (ours, theirs)))
        listing = ours.json("/data/plugins_listing")
        self.assertEqual(listing, listing | {k: v for k, v in theirs.json("/data/plugins_listing").items() if k in listing})
        environments = [server.json("/data/environment") for server in (ours, theirs)]
        for environment in environments:
            environment.pop("debug", None)
            environment.pop("version")
        self.assertEqual(*environments)

        for tag in {tag for run in tags for tag in tags[run]}:
            form = {"tag": tag, "runs": [*tags, "absent"]}
            self.assertEqual(*(s.json(f"{SCALARS}/scalars_multirun", form) for s in (ours, theirs)))
        for run in tags:
            for tag in tags[run]:
                self.assertEqual(*(self.table(server, run, tag) for server in (ours, theirs)))
        for path, form, query in [
            ("scalars", None, {"run": "absent", "tag": "absent"}),
            ("scalars", None, {"run": "absent"}),
            ("scalars_multirun", {"runs": "absent"}, {}),
            ("scalars_multirun", {"tag": "absent"}, {}),
        ]:
            self.assertEqual(*(s.fetch(f"{SCALARS}/{path}", form, **query)[:2] for s in (ours, theirs)))
        self.assertEqual(*(s.fetch(f"{SCALARS}/scalars_multirun")[0] for s in (ours, theirs)))

    @staticmethod
    def table(server, run, tag):
        _, kind, body = server.fetch(f"{SCALARS}/scalars", run=run, tag=tag, format="csv")
        header, *rows = csv.reader(io.StringIO(body.decode()))
        return kind, header, [exact(int(step), time, value) for time, step, value in rows]

    def compare_media(self, ours, theirs):
        for plugin in MEDIA:
            route = f"/data/plugin/{plugin}"
            tags, expected = (server.json(f"{route}/tags") for server in (ours, theirs))
            if plugin == "text":
                tags, expected = ({run: set(names) for run, names in t.items()} for t in (tags, expected))
            self.assertEqual(tags, {run: found for run, found in expected.items() if found}, plugin)
            for run, tag in [("absent", "absent"), *((run, tag) for run in tags for tag in tags[run])]:
                with self.subTest(plugin=plugin, run=run, tag=tag):
                    self.compare_series(ours, theirs, plugin, run=run, tag=tag)

    def compare_series(self, ours, theirs, plugin, **query):
        route = f"/data/plugin/{plugin}/{plugin}"
        statuses = [server.fetch(route, **query)[0] for server in (ours, theirs)]
        self.assertEqual(*statuses)
        if statuses[0] != 200:
            return
        got, expected = (server.json(route, **query) for server in (ours, theirs))
        if plugin == "histograms":
            # TensorBoard samples this route down to 51 steps, whatever its flags say.
            self.assertEqual(got if len(got) <= 51 else [row for row in got if row in expected], expected)
        elif plugin == "distributions":
            self.assertEqual(*([row[:2] for row in rows] for rows in (got, expected)))
            np.testing.assert_allclose(*([row[2] for row in rows] for rows in (got, expected)), 1e-7, 1e-12)
        elif plugin == "pr_curves":
            for curves in zip(got[query["run"]], expected[query["run"]], strict=True):
                np.testing.assert_allclose(*(curve.pop("thresholds") for curve in curves), 1e-12)
                self.assertEqual(*curves)
        elif plugin == "text":
            # Markdown dialects differ in markup, not in words.
            for entry in got + expected:
                entry["text"] = re.findall(r"[^\W_]+", re.sub(r"<[^>]*>|&\w+;", " ", entry["text"]))
            self.assertEqual(got, expected)
        else:
            self.compare_samples(ours, theirs, plugin, got, expected)

    def compare_samples(self, ours, theirs, plugin, got, expected):
        def download(server, entry):
            route = "images/individualImage" if plugin == "images" else "audio/individualAudio"
            with urllib.request.urlopen(f"{server.url}/data/plugin/{route}?{entry.pop('query')}") as response:
                return response.headers.get_content_type(), response.read()

        # TensorBoard lists one of a step's repeats, where we list all.
        self.assertEqual(*({entry["step"] for entry in entries} for entries in (got, expected)))
        own = [(download(ours, entry), entry) for entry in got]
        for entry in expected:
            self.assertTrue((download(theirs, entry), entry) in own, entry)

    def compare_time_series(self, ours, theirs):
        route = "/data/plugin/timeseries"
        listings = [server.json(f"{route}/tags") for server in (ours, theirs)]
        for listing, plugin in itertools.product(listings, ("scalars", "histograms")):
            by_run = listing[plugin]["runTagInfo"]
            listing[plugin]["runTagInfo"] = {run: sorted(tags) for run, tags in by_run.items() if tags}
        self.assertEqual(*listings)
        requests = [{"plugin": "images", "tag": "x"}, {"plugin": "x", "tag": "x"}] + [
            {"plugin": plugin, "tag": tag, "run": run}
            for plugin in ("scalars", "histograms")
            for run, tags in listings[0][plugin]["runTagInfo"].items()
            for tag in tags
        ]
        form = {"requests": json.dumps(requests)}
        self.assertTrue(ours.json(f"{route}/timeSeries", form) == theirs.json(f"{route}/timeSeries", form))

    def compare_custom_scalars(self, ours, theirs):
        route = "/data/plugin/custom_scalars"
        self.assertEqual(*(server.json(f"{route}/layout") for server in (ours, theirs)))
        for run, tags in list(ours.json(f"{SCALARS}/tags").items())[:4]:
            first = next(iter(tags))
            for tag in (".*", re.escape(first[:3]), re.escape(first[1:]), "("):
                self.assertEqual(*(s.json(f"{route}/scalars", run=run, tag=tag) for s in (ours, theirs)))
            self.assertEqual(*(s.json(f"{route}/download_data", run=run, tag=first, format="json") for s in (ours, theirs)))

    def compare_hparams(self, ours, theirs, logdir):
        def ask(route, **request):
            body = json.dumps(request).encode()
            return [server.json(f"/data/plugin/hparams/{route}", body) for server in (ours, theirs)]

        experiment, expected = ask("experiment")
        # TensorBoard reads one run's declaration of the columns, where we unite all.
        for infos in ("hparamInfos", "metricInfos"):
            for info in experiment[infos] + expected[infos]:
                info.get("domainDiscrete", []).sort(key=str)
            self.assertEqual([info for info in expected[infos] if info not in experiment[infos]], [])
        self.assertEqual(experiment | {"hparamInfos": 0, "metricInfos": 0}, expected | {"hparamInfos": 0, "metricInfos": 0})
        if restates_hparams(logdir):
            return  # TensorBoard keeps a run's first values, and we its last.
        metrics = [info["name"] for info in expected["metricInfos"]]
        columns = [{"metric": name} for name in metrics] + [{"hparam": info["name"]} for info in expected["hparamInfos"]]
        everything = {"allowedStatuses": [0, 1, 2, 3], "sliceSize": 1000}
        requests = [{}, {"startIndex": 1, "sliceSize": 2}, {"allowedStatuses": ["STATUS_SUCCESS"]}, {"includeMetrics": False}]
        requests += [{"colParams": [column | {"order": order}]} for column in columns for order in ("ORDER_ASC", "ORDER_DESC")]
        for how, metric in itertools.product(("AVG", "MEDIAN", "MIN", "MAX"), metrics[:1]):
            requests.append({"aggregationType": f"AGGREGATION_{how}", "aggregationMetric": metric})
            requests.append({"colParams": [{"metric": metric, "filterInterval": {"minValue": 0.3, "maxValue": "Infinity"}}]})
        for info in expected["hparamInfos"]:
            requests.append({"colParams": [{"hparam": info["name"], "includeInResult": True}]})
            if info["type"] == "DATA_TYPE_STRING":
                requests.append({"colParams": [{"hparam": info["name"], "filterRegexp": "a", "excludeMissingValues": True}]})
            if info.get("domainDiscrete"):
                requests.append({"colParams": [{"hparam": info["name"], "filterDiscrete": info["domainDiscrete"][:1]}]})
        for request in requests:
            body = json.dumps(everything | request).encode()
            if theirs.fetch("/data/plugin/hparams/session_groups", body)[0] != 200 and "hparam\"" in body.decode():
                ours.json("/data/plugin/hparams/session_groups", body)
                continue  # TensorBoard cannot sort or filter a column of mixed types.
            got, wanted = ask("session_groups", **everything | request)
            for group in got["sessionGroups"]:
                group["sessions"].sort(key=lambda session: session["name"])
                for owner in (group, *group["sessions"]):
                    owner["metricValues"] = [value for value in owner["metricValues"] if value["name"] in metrics]
            self.assertEqual(got, wanted, request)
        for group in ask("session_groups", **everything)[1]["sessionGroups"][:3]:
            for value in group["sessions"][0]["metricValues"]:
                self.assertEqual(*ask("metric_evals", sessionName=group["sessions"][0]["name"], metricName=value["name"]))
        if columns and all(len(experiment[infos]) == len(expected[infos]) for infos in ("hparamInfos", "metricInfos")):
            visible = [index != 1 for index in range(len(columns))]
            query = {"request": json.dumps(everything | {"includeMetrics": True}), "columnsVisibility": json.dumps(visible)}
            route = "/data/plugin/hparams/download_data"
            self.assertEqual(*(server.json(route, format="json", **query) for server in (ours, theirs)))
            self.assertEqual(*(server.fetch(route, format="latex", **query) for server in (ours, theirs)))
            tables = [server.fetch(route, format="csv", **query)[2] for server in (ours, theirs)]
            pd.testing.assert_frame_equal(*(pd.read_csv(io.BytesIO(table)) for table in tables))
