import assert from "node:assert/strict";
import { test } from "node:test";
import { open, withPages } from "../support/dashboard.js";
import { losses, writeRun } from "../support/events.js";
import { trainingSteps, writeAscend, writeTrace } from "../support/profiles.js";
import { eventually, serve, temporaryFolder } from "../support/server.js";

const it = (name, body) => test(name, withPages(body));

it("a logdir without a profile tells how to record one, and shows it when it comes", async (t) => {
  const logdir = temporaryFolder();
  writeRun(logdir, "a", losses([0, 1]));
  const ui = await open(t, (await serve(t, logdir)).url);
  await ui.button("Profile").click();
  await ui.sees("jax.profiler.trace");
  writeTrace(logdir, "a", trainingSteps({ input: 600, host: 100, compute: 300 }));
  await ui.sees("Bound by input.");
  assert.equal(await ui.page.locator(".step").count(), 3);

  const canvas = ui.card("Timeline").and(ui.page.locator('[aria-busy="false"]')).locator("canvas");
  const { width } = await canvas.boundingBox();
  await canvas.hover({ position: { x: width - 20, y: 28 } });
  await ui.expectTexts(".timeline output", ["300 µs · gemm"]);
  await ui.button("Zoom in").click();
  await ui.sees("1.2 ms. Drag");
});

it("an Ascend capture opens on its real model, and a type opens to its operations", async (t) => {
  const logdir = temporaryFolder();
  writeAscend(logdir, "a");
  const ui = await open(t, (await serve(t, logdir)).url);
  await ui.sees("Iteration 1 is left out");
  await ui.expectTexts(".step.left-out", ["1"]);
  await ui.button("MatMul").click();
  await ui.expectTexts(".singles .shapes", ["8,4;4,2", "8,4;4,2", "8,16;16,4", "8,16;16,4"]);
  await ui.field("From step").fill("9");
  await ui.field("From step").blur();
  await ui.sees("The mean of 2 steps");
  await ui.field("Model").selectOption("1");
  await ui.button("Fill").waitFor();
});

it("ranks lead to the straggler, which can be compared with another", async (t) => {
  const logdir = temporaryFolder();
  for (const [name, compute] of [
    ["h_0", 40],
    ["h_1", 90],
  ])
    writeTrace(logdir, ".", trainingSteps({ compute, communication: 100 - compute }), name);
  const ui = await open(t, (await serve(t, logdir)).url);
  await ui.page.locator(".straggler").click();
  await eventually(async () =>
    assert.equal(await ui.field("Capture").inputValue(), "h_1.pt.trace.json"),
  );
  await ui.field("Compare with").selectOption("h_0.pt.trace.json");
  await ui.expectTexts(".slower, .faster", ["+50 µs", "-50 µs"]);
});
