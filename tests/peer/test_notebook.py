"""Runs the recipes of docs/api.md, and checks aggregates against pandas and metrics with promtool."""

import io
import itertools
import math
import random
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np
import pandas as pd
from servers import ROOT, TBSERVE, tbserve
from tensorboard.compat.proto.event_pb2 import Event
from tensorboard.summary.writer.record_writer import RecordWriter

MANUAL = ROOT / "docs"
AWKWARD_NAMES = ["001", "NA", "1e3", "=sum(A1)", "-log p", "'quoted'", 'a,"b"', "été 損失"]


def write_run(folder, points):
    folder.mkdir(parents=True)
    with open(folder / "events.out.tfevents.1.test", "wb") as file:
        for tag, step, value in points:
            event = Event(wall_time=1.7e9 + step / 7, step=step)
            event.summary.value.add(tag=tag, simple_value=value)
            RecordWriter(file).write(event.SerializeToString())


def code_blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (MANUAL / page).read_text(), re.DOTALL)


class Notebook(unittest.TestCase):
    def setUp(self):
        self.logdir = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.random = random.Random(1)

    def run_recipes(self, server):
        names = {}
        for recipe in code_blocks("api.md", "python"):
            recipe = recipe.replace("http://localhost:6006", server.url)
            exec(recipe.replace('"tbserve"', f'"{TBSERVE}"').replace('"runs"]', f'"{self.logdir}"]'), names)
        return names

    def test_recipes_keep_every_bit_and_every_name(self):
        written = []
        for run in [*AWKWARD_NAMES, "lr1/seed0", "lr1/seed1"]:
            values = [math.nan, math.inf, -math.inf, *(self.random.gauss() for _ in range(50))]
            tags = ["train/loss", "eval/loss", *AWKWARD_NAMES]
            points = [(tag, step, float(np.float32(v))) for tag in tags for step, v in enumerate(values)]
            write_run(self.logdir / run, points)
            written += [(run, tag, step, 1.7e9 + step / 7, repr(value)) for tag, step, value in points]
        with tbserve(self.logdir) as server:
            names = self.run_recipes(server)
        for frame in (names["exact"], names["from_json"]):
            columns = frame[["run", "tag", "step", "wall_time", "value"]].itertuples(index=False)
            self.assertEqual(sorted((*row[:4], repr(row[4])) for row in columns), sorted(written))
        self.assertEqual(len(names["exported"]), len(written))
        self.assertEqual(sum(map(len, names["held"].values())), len(written))
        self.assertEqual(len(names["wide"]), 10 * 53)
        self.assertEqual(set(names["spread"]["group"]), {"lr1"})

    def test_aggregates_equal_pandas(self):
        for group, seed in itertools.product("ab", range(4)):
            steps = self.random.choices(range(self.random.randrange(50), self.random.randrange(200, 900)), k=300)
            write_run(self.logdir / f"{group}/{seed}", [("loss", s, self.random.gauss(5)) for s in steps])
        with tbserve(self.logdir) as server:

            def read(route, **query):
                body = server.fetch(f"/api/v1/{route}", format="csv", **query)[2]
                return pd.read_csv(io.BytesIO(body), float_precision="round_trip")

            points = read("scalars")
            low, span = points.step.min(), points.step.max() - points.step.min()
            points["centre"] = low + (((points.step - low) * 40 // span).clip(upper=39) + 0.5) * span / 40
            for group, align, x in itertools.product("ab", ("interpolate", "exact"), ("step", "centre")):
                table = points[points.run.str[0] == group].pivot_table("value", x, "run")
                if align == "interpolate":
                    table = table.interpolate(method="index", limit_area="inside")
                statistics = ["mean", "std", "min", "max", "count"]
                expected = table.agg(statistics, axis=1).reset_index()
                got = read("aggregate", group_by="(.)/", align=align, **({"buckets": 40} if x == "centre" else {}))
                np.testing.assert_allclose(got[got.group == group][["x", *statistics]], expected, rtol=1e-9)

    def test_promtool_accepts_the_metrics_and_the_alerts(self):
        for run in AWKWARD_NAMES:
            write_run(self.logdir / run, [("loss\\\n", 1, math.nan), ("loss2", 1, math.inf)])
        with tbserve(self.logdir) as server:
            server.fetch("/data/runs")
            metrics = server.fetch("/metrics")[2]
        self.assertIn(b"NaN", metrics)
        subprocess.run(["promtool", "check", "metrics"], input=metrics, check=True)
        (self.logdir / "alerts.yml").write_text(code_blocks("monitoring.md", "yaml")[-1])
        subprocess.run(["promtool", "check", "rules", self.logdir / "alerts.yml"], check=True)
