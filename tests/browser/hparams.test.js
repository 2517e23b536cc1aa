import assert from "node:assert/strict";
import { test } from "node:test";
import { open, withPages } from "../support/dashboard.js";
import { losses, range, scalar, writeRun } from "../support/events.js";
import { graph, hparams, layout, margin, multiline, node } from "../support/plugins.js";
import { eventually, serve, temporaryFolder } from "../support/server.js";

const it = (name, body) => test(name, withPages(body));

async function openSweep(t) {
  const logdir = temporaryFolder();
  for (const [run, lr, seed, offset] of [
    ["a", 0.1, 0, 10],
    ["b", 0.1, 1, 20],
    ["c", 0.001, 0, 40],
  ]) {
    writeRun(logdir, run, losses(range(0, 4), offset));
    writeRun(logdir, `${run}/17`, hparams({ lr, seed, model: "net" }), scalar("acc", 0, offset));
  }
  return open(t, (await serve(t, logdir)).url);
}

it("hyperparameters are columns that sort and filter, in their parent's row", async (t) => {
  const ui = await openSweep(t);
  await ui.spot("loss", 0);
  assert.ok(!ui.requests.some(({ pathname }) => pathname.endsWith("/hparams")));
  await ui.expectTexts(".run .name", ["a", "b", "c"]);
  await ui.button("Compare").click();
  await ui.expectTexts(".table-head .hparam", ["lr", "seed"]);
  await ui.button("Sort by lr").click();
  await ui.expectTexts("[role=rowheader]", ["c", "a", "b"]);
  await ui.field("Filter by lr").fill(">0.01");
  await ui.field("Filter by seed").fill("1");
  await ui.expectTexts("[role=cell]", ["0.1", "1", "20 @020 @0", "24 @420 @0"]);
  await ui.button("Chart only these").click();
  await ui.expectReadings("loss", 0, [["b", "20"]]);
});

it("runs are coloured and grouped by hyperparameters", async (t) => {
  const ui = await openSweep(t);
  await ui.field("Use of hyperparameters").selectOption("color");
  await ui.button("lr").click();
  await eventually(async () => {
    const [a, b, c] = await Promise.all(
      ["a", "b", "c"].map((run) => ui.field(`Colour of ${run}`).inputValue()),
    );
    assert.ok(a === b && a !== c);
  });
  await ui.field("Use of hyperparameters").selectOption("group");
  await ui.expectReadings("loss", 0, [
    ["lr=0.001", "40"],
    ["lr=0.1", "15"],
  ]);
  await ui.button("Compare").click();
  await ui.expectTexts(".group-row .column:last-child", ["19 ± 7.115 ± 7.1", "44 40 "]);
});

it("the HParams tab plots each trial, and dims those filtered out", async (t) => {
  const ui = await openSweep(t);
  await ui.button("HParams").click();
  await ui.expectTexts(".parallel .heading", ["lr", "seed", "acc"]);
  assert.equal(await ui.card("acc against lr").locator("circle").count(), 3);
  await ui.field("Metric").selectOption("loss");
  await ui.field("Filter by lr").fill("0.001");
  await ui.expectTexts("polyline.trial:not(.out)", ["c\nlr: 0.001\nseed: 0\nloss: 44"]);
});

it("a custom layout draws several tags in a chart, and a margin as a band", async (t) => {
  const logdir = temporaryFolder();
  const points = Object.entries({ low: 0, mid: 5, high: 10, other: 3 }).flatMap(([tag, value]) =>
    range(0, 9).map((step) => scalar(tag, step, value)),
  );
  writeRun(
    logdir,
    "a",
    points,
    layout(
      multiline("Both", "l.w", "hi"),
      margin("Band", "mid", "low", "high"),
      multiline("None", "x"),
    ),
  );
  const ui = await open(t, (await serve(t, logdir)).url);
  await ui.button("Custom").click();
  await ui.expectReadings("Both", 0, [
    ["a · high", "10"],
    ["a · low", "0"],
  ]);
  await ui.expectReadings("Band", 0, [["a", "5", "0 – 10"]]);
  assert.ok((await ui.ink("Band", [0.4, 0.2], [0.5, 0.3])) > 0.1);
  await ui.sees("No selected run has this tag.");
});

it("a graph's scopes open, and a node shows its op, shape and inputs", async (t) => {
  const logdir = temporaryFolder();
  const layers = range(1, 6).map((n) =>
    node(`layer${n}/mul`, "MatMul", [n > 1 ? `layer${n - 1}/mul` : "x"], [-1, n]),
  );
  writeRun(logdir, "a", graph(node("x", "Input"), ...layers));
  const ui = await open(t, (await serve(t, logdir)).url);
  await ui.button("layer3/").click();
  assert.equal(await ui.page.locator(".link").count(), 6);
  await ui.button("layer3/mul").click();
  await ui.expectTexts(".node-details dd", ["MatMul", "? × 3"]);
  await ui.card("Inputs").getByRole("button").click();
  await ui.button("layer2/mul").waitFor();
  await ui.expectTexts(".node-details h2", ["layer2/mul"]);
});
