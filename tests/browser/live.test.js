import assert from "node:assert/strict";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { open, withPages } from "../support/dashboard.js";
import { append, header, losses, range, scalar, write, writeRun } from "../support/events.js";
import { eventually, serve, temporaryFolder, withFaults } from "../support/server.js";

const it = (name, body) => test(name, withPages(body));

async function openLive(t, ...extra) {
  const logdir = temporaryFolder();
  const path = writeRun(logdir, "a", losses([0, 1]), ...extra);
  writeRun(logdir, "idle", losses([0], -5));
  const server = await serve(t, logdir);
  const ui = await open(t, server.url);
  const expectLast = (value, tab = ui) =>
    tab.expectReadings("loss", 1, [
      ["a", String(value)],
      ["idle", "-5"],
    ]);
  await expectLast(1);
  return { logdir, path, server, ui, expectLast };
}

it("an empty page says why, at each stage until there is data", async (t) => {
  const logdir = join(temporaryFolder(), "runs");
  const ui = await open(t, (await serve(t, logdir, { flags: ["--reload_interval", "0.05"] })).url);
  await ui.expectTexts(".finding .code", ["logdir_missing"]);
  mkdirSync(logdir);
  await ui.expectTexts(".finding .code", ["no_event_files"]);
  const marker = write(logdir, "a/x.profile-empty", header());
  await ui.expectTexts(".finding .code", ["profile_empty"]);
  rmSync(marker);
  const [a, b] = ["a", "<b>b"].map((run) => writeRun(logdir, run));
  await ui.expectTexts(".finding .code", ["no_data_yet"]);
  append(a, losses([3]));
  await ui.expectReadings("loss", 0.5, [["a", "3"]]);
  await ui.page.locator(".banner", { hasText: 'Run "<b>b" has no data yet' }).waitFor();
  append(b, scalar("loss", 0, Number.NaN));
  await ui.expectTexts(".banner", []);
  await ui.button("Findings for <b>b").click();
  await ui.expectTexts("dialog .code", ["non_finite"]);
});

it("loading shows progress", async (t) => {
  const [logdir, faults] = [temporaryFolder(), temporaryFolder()];
  writeRun(logdir, "a", losses([0]));
  writeFileSync(join(faults, "hang"), "1");
  const ui = await open(t, (await serve(t, logdir, { env: withFaults(faults) })).url);
  await ui.page.getByRole("progressbar").waitFor();
  rmSync(join(faults, "hang"));
  await ui.expectReadings("loss", 0.5, [["a", "0"]]);
  await ui.page.getByRole("progressbar").waitFor({ state: "detached" });
});

it("an update fetches only what is on screen and changed", async (t) => {
  const { path, ui, expectLast } = await openLive(
    t,
    range(1, 60).map((n) => scalar(`z/${n}`, 0, 0)),
  );
  append(path, losses([2]));
  await expectLast(2);
  await ui.page.waitForTimeout(1000);
  ui.requests.length = 0;
  append(path, scalar("z/60", 1, 1), losses([3]));
  await expectLast(3);
  assert.deepEqual(
    ui.requests.map(({ searchParams }) => [
      ...searchParams.getAll("run"),
      ...searchParams.getAll("tag"),
    ]),
    [["a", "loss"]],
  );
});

it("zoom, hover and scroll survive an update", async (t) => {
  const { path, ui } = await openLive(
    t,
    range(1, 60).map((n) => scalar(`z/${n}`, 0, 0)),
  );
  await ui.page.evaluate(() => {
    location.hash = 'zoom=[["",[0,10]]]';
    document.querySelector(".grid-rows").scrollTo(0, 20);
  });
  await ui.expectReadings("loss", 0.5, [
    ["a", "1"],
    ["idle", "-5"],
  ]);
  append(path, losses(range(2, 50)));
  await eventually(async () => assert.equal((await ui.tooltip())[0][1], "5"));
  assert.equal(await ui.page.locator(".grid-rows").evaluate((grid) => grid.scrollTop), 20);
});

it("a paused or hidden page is quiet, and catches up", async (t) => {
  const { path, ui, expectLast } = await openLive(t);
  const setHidden = (value) =>
    ui.page.evaluate((value) => {
      Object.defineProperty(document, "hidden", { value, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    }, value);
  for (const [step, stop, resume] of [
    [2, () => ui.button("Pause updates").click(), () => ui.button("Resume updates").click()],
    [3, () => setHidden(true), () => setHidden(false)],
  ]) {
    await stop();
    await ui.page.waitForTimeout(1000);
    ui.requests.length = 0;
    append(path, losses([step]));
    await ui.page.waitForTimeout(600);
    assert.deepEqual(ui.requests, []);
    await resume();
    await expectLast(step);
  }
});

it("ten tabs share one stream, which outlives the tab that held it", async (t) => {
  const { path, server, ui, expectLast } = await openLive(t);
  const tabs = [ui];
  while (tabs.length < 10) tabs.push(await open(t, server.url, { tabOf: ui }));
  append(path, losses([2]));
  for (const tab of tabs) await expectLast(2, tab);
  await tabs.pop().page.goto("about:blank");
  append(path, losses([3]));
  await expectLast(3);
});

it("a restarted server shows a notice, and the page heals", async (t) => {
  const { logdir, path, server, ui, expectLast } = await openLive(t);
  await server.stop();
  await ui.sees("The server is not answering");
  append(path, losses([2]));
  await serve(t, logdir, { port: server.port });
  await expectLast(2);
  await ui.page.getByRole("alert").waitFor({ state: "detached" });
  // Chromium itself logs each refused connection.
  ui.errors = ui.errors.filter((error) => !error.includes("net::ERR_"));
});
