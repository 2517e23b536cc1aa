import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { open, withPages } from "../support/dashboard.js";
import { header, losses, range, scalar, write, writeRun } from "../support/events.js";
import { EXAMPLES, eventually, serve, temporaryFolder } from "../support/server.js";

const it = (name, body) => test(name, withPages(body));
const series = (tag, values) => values.map((value, step) => scalar(tag, step, value));

async function openRuns(t, runs, fragment = "") {
  const logdir = temporaryFolder();
  for (const [run, records] of Object.entries(runs)) writeRun(logdir, run, records);
  return open(t, `${(await serve(t, logdir)).url}/${fragment}`);
}

it("charts are grouped, searchable, collapsible, pinnable and expandable", async (t) => {
  const ui = await openRuns(t, {
    a: ["b/x10", "b/x2", "a/y", "<img src=x>"].flatMap((tag) => series(tag, [1, 2])),
  });
  await ui.expectTexts(".card h3", ["<img src=x>", "a/y", "b/x2", "b/x10"]);
  await eventually(async () =>
    assert.equal(
      await ui.page.evaluate(() => performance.getEntriesByName("first-chart").length),
      1,
    ),
  );
  await ui.page.getByRole("button", { name: /^b/, expanded: true }).click();
  await ui.button("Pin", ui.card("a/y")).click();
  await ui.expectTexts(".card h3", ["a/y", "<img src=x>", "a/y"]);
  await ui.page.getByRole("button", { name: /^b/, expanded: false }).click();
  await ui.field("Filter tags").fill("X\\d$");
  await ui.expectTexts(".card h3", ["b/x2"]);
  await ui.button("Full screen").click();
  await eventually(async () => assert.ok((await ui.card("b/x2").boundingBox()).width > 1300));
  await ui.page.keyboard.press("Escape");
  await ui.field("Filter tags").fill("nothing(");
  await ui.sees("No tag matches");
});

it("only the charts on screen are fetched", async (t) => {
  const ui = await openRuns(t, { a: range(1, 3000).flatMap((n) => series(`m/${n}`, [1, 2])) });
  await ui.spot("m/1", 0);
  assert.ok(ui.chartRequests().length <= 12);
  await ui.page.locator(".grid-rows").evaluate((grid) => grid.scrollTo(0, grid.scrollHeight));
  await ui.expectReadings("m/3000", 1, [["a", "2", "1"]]);
  assert.ok(
    new Set(ui.chartRequests().map(({ searchParams }) => searchParams.get("tag"))).size <= 24,
  );
});

it("the tooltip is sorted by value, and smooths as TensorBoard does", async (t) => {
  const ui = await openRuns(t, {
    high: series("loss", [9, 9, 9]),
    low: series("loss", [1, 2, 4]),
    top: series("loss", [20, 20, 20]),
  });
  await ui.field("Smoothing weight").fill("0.6");
  await ui.page.keyboard.press("Enter");
  const smoothed = [1, 2, 4].reduce((last, value) => 0.6 * last + 0.4 * value, 0) / (1 - 0.6 ** 3);
  await ui.expectReadings("loss", 1, [
    ["top", "20", "20", "2"],
    ["high", "9", "9", "2"],
    ["low", smoothed.toPrecision(5), "4", "2"],
  ]);
});

it("zoom refetches down to a single spike, and can be linked or not", async (t) => {
  const values = range(0, 50_000).map((step) => (step === 25_000 ? 1000 : 1 + (step % 7) / 100));
  const ui = await openRuns(t, { a: [...series("loss", values), ...series("other", values)] });
  assert.ok(
    (await ui.ink("loss", [0.45, -0.05], [0.55, 0])) > 0.8,
    "the spike is marked at the edge",
  );
  assert.equal(await ui.ink("loss", [0.1, -0.05], [0.4, -0.01]), 0);
  for (let turn = 0; turn < 3; turn++) await ui.drag("loss", 0.46, 0.54);
  await eventually(async () => {
    await ui.page.mouse.move(...(await ui.spot("other", 0.5 + Math.random() / 1000)));
    const [[, value, step]] = await ui.tooltip();
    assert.equal(Number(value), values[step.replace(",", "")]);
  });
  assert.equal(await ui.page.locator(".crosshair").count(), 2);
  await ui.button("Link zoom").click();
  await ui.drag("loss", 0.2, 0.4);
  await ui.expectTexts(".reset", ["Reset zoom"]);
  await ui.page.mouse.dblclick(...(await ui.spot("loss", 0.5)));
  await ui.expectTexts(".reset", []);
});

it("drawing is honest", async (t) => {
  const logdir = temporaryFolder();
  writeRun(
    logdir,
    "a",
    series("nan", [1, 2, Number.NaN, 2, 1]),
    scalar("lone", 5, 1),
    [0, 1, 2, 3, 4].map((value) => scalar("stuck", 0, value)),
  );
  writeRun(
    logdir,
    "b",
    [
      [0, 0],
      [10, 0],
      [0, 1],
      [10, 1],
    ].map(([step, value]) => scalar("back", step, value)),
  );
  writeRun(logdir, "c", losses(range(0, 100)));
  write(
    logdir,
    "c/events.out.tfevents.2",
    header(2000),
    scalar("loss", 40, 0, 2001),
    scalar("loss", 41, 100, 2002),
  );
  const ui = await open(t, (await serve(t, logdir)).url);
  assert.ok((await ui.ink("nan", [0.45, -0.05], [0.55, 0])) > 0.5, "a mark for NaN");
  assert.equal(await ui.ink("nan", [0.3, 0.02], [0.7, 1]), 0, "no line across it");
  assert.ok((await ui.ink("lone", [0.45, 0.45], [0.55, 0.55])) > 0.9, "a dot for a lone point");
  assert.equal(await ui.ink("back", [0.1, 0.2], [0.9, 0.8]), 0, "no line where steps go back");
  const faint = await ui.ink("loss", [0.6, 0], [0.9, 1]);
  assert.ok(faint > 0.1 && faint < 0.4, `a faint superseded branch: ${faint}`);
  await ui.expectReadings("stuck", 0.75, [["a", "3", "0"]]);
});

it("axes can be logarithmic, fixed, or another tag", async (t) => {
  const ui = await openRuns(t, {
    a: [...series("loss", [1, 10, 100]), ...series("tokens", [0, 90, 100])],
  });
  const middle = () => ui.ink("loss", [0.48, 0.45], [0.52, 0.55]);
  assert.equal(await middle(), 0);
  await ui.button("Log y").click();
  await eventually(async () => assert.ok((await middle()) > 0.8));
  await ui.button("Options", ui.card("loss")).click();
  const markAtTop = () => ui.ink("loss", [0.45, -0.05], [0.55, -0.01]);
  assert.equal(await markAtTop(), 0);
  await ui.field("y to").fill("5");
  await ui.page.keyboard.press("Enter");
  await ui.page.keyboard.press("Escape");
  await eventually(async () => assert.ok((await markAtTop()) > 0.5));

  await ui.field("X axis").selectOption("tag");
  await ui.field("Tag for the x axis").fill("tokens");
  await ui.page.keyboard.press("Enter");
  await ui.expectReadings("loss", 0.9, [["a", "10", "1"]]);
  await ui.button("Log x").click();
  await ui.expectReadings("loss", 0, [["a", "10", "1"]]);
  for (const axis of ["relative", "wall_time"]) {
    await ui.field("X axis").selectOption(axis);
    await ui.expectReadings("loss", 1, [["a", "100", "2"]]);
  }
});

it("tags share a chart, runs form groups, and what is shown can be taken away", async (t) => {
  const ui = await openRuns(
    t,
    Object.fromEntries(
      [1, 3].map((n) => [`lr/seed${n}`, [...series("a", [n, n]), ...series("b", [0, 0])]]),
    ),
  );
  await ui.field("Group runs").fill("(.*)/seed");
  await ui.button("Options", ui.card("a")).click();
  await ui.field("Add a tag to this chart").fill("b");
  await ui.page.keyboard.press("Enter");
  const download = async (name) => {
    const [file] = await Promise.all([ui.page.waitForEvent("download"), ui.button(name).click()]);
    return readFileSync(await file.path(), "latin1");
  };
  const csv = await download("CSV");
  assert.match(csv, /^group,tag,x,mean.*\nlr,a,0,2.0,1.414.*\nlr,b,1,0.0/s);
  assert.match(await download("PNG"), /^\x89PNG/);
  await ui.button("Copy pandas line").click();
  const [, url] = (await ui.page.locator("output").textContent()).match(/pd\.read_csv\("(.*?)"/);
  assert.equal(await (await fetch(url)).text(), csv);
  await ui.page.keyboard.press("Escape");
  await ui.expectReadings("a", 0, [
    ["lr · a", "2", "± 1.41"],
    ["lr · b", "0", "± 0"],
  ]);
});

it("the table compares last and best values, at a step or in a range", async (t) => {
  const ui = await openRuns(t, {
    early: series("loss", [5, 1, 2, 3, 4]),
    late: series("loss", [9, 8, 7, 6, 2]),
  });
  const expectRows = (...rows) =>
    ui.expectTexts(
      ".virtual-rows .table-row",
      rows.map((cells) => cells.join("")),
    );
  await ui.button("Compare").click();
  await ui.button("Sort by last loss").click();
  await expectRows(["late", "2 @4", "2 @4"], ["early", "4 @4", "1 @1"]);
  await ui.button("Best of loss is its min").click();
  await expectRows(["early", "4 @4", "5 @0"], ["late", "2 @4", "9 @0"]);
  await ui.page.mouse.click(...(await ui.spot("loss", 0.25)));
  await expectRows(["late", "8 @1", "9 @0"], ["early", "1 @1", "5 @0"]);
  await ui.page.keyboard.down("Shift");
  await ui.drag("loss", 0.5, 0.75);
  await expectRows(["late", "6 @3", "7 @2"], ["early", "3 @3", "3 @3"]);
});

it("a chart works by keyboard, and every control has a name", async (t) => {
  const ui = await open(t, `${(await serve(t, EXAMPLES)).url}/#table=true`);
  await ui.spot("eval/loss", 0);
  await ui.button("Full screen", ui.card("eval/loss")).focus();
  for (const key of ["Tab", "ArrowRight", "+", "Enter"]) await ui.page.keyboard.press(key);
  await ui.sees(/Up to step \d+/);
  assert.equal((await ui.tooltip()).length, 7);
  assert.match(ui.page.url(), /zoom=/);
  const tree = await ui.page.locator("body").ariaSnapshot();
  assert.match(tree, /- button "Pin"/);
  assert.doesNotMatch(
    tree,
    /- (button|checkbox|textbox|searchbox|combobox|slider|spinbutton)(:|$| \[)/m,
  );
});

it("smoothing does not depend on zoom or grouping", async (t) => {
  const ui = await openRuns(t, { a: losses(range(0, 19_999)) }, "#smoothing=0.99");
  // On a ramp the average lags by 1 / (1 - 0.99) of TensorBoard's 1,000 samples: 2,000 steps.
  const expectLag = () =>
    eventually(async () => {
      await ui.page.mouse.move(...(await ui.spot("loss", 0.9 + Math.random() / 100)));
      const [[, smoothed, value]] = await ui.tooltip();
      assert.ok(Math.abs(value - smoothed - 2000) < 200, `${smoothed} at ${value}`);
    });
  await expectLag();
  await ui.drag("loss", 0.8, 0.9);
  await expectLag();
  await ui.field("Group runs").fill("a");
  await expectLag();
});

it("a diverging run leaves the others readable, and a zoom past a chart says so", async (t) => {
  const healthy = range(0, 99).map((step) => 1 - step / 100);
  const ui = await openRuns(t, {
    a: [...series("loss", healthy), ...series("short", [1, 2])],
    b: series(
      "loss",
      healthy.map((value, step) => (step < 60 ? value : 2 ** (step - 60))),
    ),
  });
  assert.ok(
    (await ui.ink("loss", [0.2, 0.05], [0.3, 0.5])) > 0.8,
    "the healthy part fills the chart",
  );
  assert.ok((await ui.ink("loss", [0.7, -0.05], [0.9, 0])) > 0.8, "the rest is marked at the edge");
  await ui.drag("loss", 0.3, 0.5);
  await ui.sees("No points in the zoomed range");
});

it("leaving full screen returns to the same place", async (t) => {
  const ui = await openRuns(t, { a: range(1, 60).flatMap((n) => series(`m/${n}`, [1, 2])) });
  await ui.page.locator(".grid-rows").evaluate((grid) => grid.scrollTo(0, 2000));
  await ui.button("Full screen", ui.card("m/28")).click();
  await ui.button("Close").waitFor();
  await ui.spot("m/28", 0);
  await ui.page.keyboard.press("Escape");
  await ui.button("Full screen", ui.card("m/28")).and(ui.page.locator(":focus")).waitFor();
  assert.equal(await ui.page.locator(".grid-rows").evaluate((grid) => grid.scrollTop), 2000);
});
