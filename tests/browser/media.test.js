import assert from "node:assert/strict";
import { test } from "node:test";
import { open, withPages } from "../support/dashboard.js";
import {
  append,
  audio,
  gif,
  histogram,
  image,
  losses,
  matrix,
  plugin,
  range,
  strings,
  summary,
  writeRun,
} from "../support/events.js";
import { eventually, serve, temporaryFolder } from "../support/server.js";

const it = (name, body) => test(name, withPages(body));

it("images of a tag's runs move together, and follow new steps until moved", async (t) => {
  const logdir = temporaryFolder();
  const images = (steps) => steps.map((step) => summary(1000 + step, step, "x", image(gif(step))));
  const path = writeRun(logdir, "a", images([1, 2, 3, 4]));
  writeRun(logdir, "b", images([2, 4]));
  const ui = await open(t, (await serve(t, logdir)).url);
  const expectShown = (widths) =>
    eventually(async () =>
      assert.deepEqual(
        await ui.page.locator("img").evaluateAll((all) => all.map((one) => one.naturalWidth)),
        widths,
      ),
    );
  await expectShown([4, 4]);
  append(path, images([5]));
  await expectShown([5, 4]);
  await ui.card("x of a").getByRole("slider").fill("2");
  await expectShown([3, 2]);
  await ui.card("x of a").getByRole("slider").fill("0");
  await ui.sees("Nothing was logged by this step");
  await ui.card("x of a").getByRole("slider").fill("4");
  append(path, images([6]));
  await expectShown([6, 4]);
});

it("each kind has a tab, which fetches nothing until it is opened", async (t) => {
  const logdir = temporaryFolder();
  writeRun(
    logdir,
    "a",
    losses([0, 1]),
    range(0, 499).map((step) => summary(1, step, "w", histogram(0, 2, [1, 2], [step, 9]))),
    summary(1, 0, "note", plugin("text"), strings([], "**bold** <img src=x>")),
    summary(1, 0, "clip", audio("RIFF....WAVE")),
    summary(
      1,
      0,
      "pr",
      plugin("pr_curves"),
      matrix([
        [2, 1],
        [2, 0],
        [0, 2],
        [0, 1],
        [0.5, 1],
        [1, 0.5],
      ]),
    ),
  );
  const ui = await open(t, (await serve(t, logdir)).url);
  await ui.spot("loss", 0);
  await ui.expectTexts(".tabs button", [
    "Scalars",
    "Histograms",
    "Distributions",
    "Audio",
    "Text",
    "PR curves",
    "Profile",
  ]);
  assert.ok(!ui.requests.some(({ pathname }) => pathname.endsWith("/media")));
  for (const [tab, selector, count] of [
    ["Histograms", ".ridge", 25],
    ["Distributions", ".figure polygon", 4],
    ["Audio", "audio", 1],
    ["PR curves", ".figure polyline", 1],
    ["Text", ".text strong", 1],
  ]) {
    await ui.button(tab).click();
    await eventually(async () => assert.equal(await ui.page.locator(selector).count(), count));
  }
  await ui.expectTexts(".text", ["bold <img src=x>"]);
});
