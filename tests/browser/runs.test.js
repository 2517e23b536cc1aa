import assert from "node:assert/strict";
import { createServer, request } from "node:http";
import { test } from "node:test";
import { open, withPages } from "../support/dashboard.js";
import { age, append, losses, range, writeRun } from "../support/events.js";
import { EXAMPLES, eventually, serve, temporaryFolder } from "../support/server.js";

const it = (name, body) => test(name, withPages(body));

function writeAged(logdir, run, minutes, records) {
  const path = writeRun(logdir, run, records);
  age(path, 60 * minutes);
  return path;
}

it("runs can be filtered, folded, soloed, sorted and highlighted", async (t) => {
  const logdir = temporaryFolder();
  const paths = ["base", "sweep/lr1", "sweep/lr2"].map((run, n) =>
    writeAged(logdir, run, 60 - 10 * n, losses([0, 1], 10 * n)),
  );
  const ui = await open(t, (await serve(t, logdir)).url);
  await ui.expectTexts(".run .name", ["base", "sweep", "lr1", "lr2"]);
  const color = await ui.field("Colour of sweep/lr2").inputValue();

  await ui.field("sweep/").uncheck();
  await ui.expectReadings("loss", 0, [["base"]]);
  await ui.field("sweep/lr2").hover();
  await ui.button("Only sweep/lr2").click();
  await ui.expectReadings("loss", 0, [["sweep/lr2"]]);
  await ui.button("None").click();
  await ui.sees("No run selected");
  await ui.button("All").click();
  await ui.field("Filter runs").fill("base|2$");
  await ui.expectReadings("loss", 0, [["sweep/lr2"], ["base"]]);
  assert.equal(await ui.field("Colour of sweep/lr2").inputValue(), color);

  await ui.field("sweep/lr2").hover();
  await eventually(async () => assert.ok((await ui.ink("loss", [0.3, 0.7], [0.7, 1])) < 0.3));
  await ui.field("Filter runs").fill("");
  await ui.button("Folder sweep/").click();
  await ui.expectTexts(".run .name", ["base", "sweep"]);
  await ui.field("Order of runs").selectOption("recent");
  await ui.expectTexts(".run .name", ["sweep/lr2", "sweep/lr1", "base"]);
  await ui.expectTexts(".run:has(.writing) .name", []);
  append(paths[0], losses([2]));
  await ui.expectTexts(".run:has(.writing) .name", ["base"]);
});

it("5,000 runs start with the most recent, and say so", async (t) => {
  const logdir = temporaryFolder();
  for (const n of range(1, 5000)) writeAged(logdir, `run${n}`, 9000 - n, losses([0, 1], n));
  const server = await serve(t, logdir);
  await server.json("runs");
  const ui = await open(t, server.url);
  await ui.sees("Showing the 10 most recent runs");
  await ui.expectReadings(
    "loss",
    0,
    range(4991, 5000)
      .reverse()
      .map((n) => [`run${n}`]),
  );
  assert.ok((await ui.page.locator(".run").count()) < 50);
  await ui.button("All").click();
  await ui.sees("Drawing the 100 most recent");
  await ui.field("Group runs").fill("run");
  await ui.expectReadings("loss", 0, [["run", "2500.5"]]);
});

it("the view survives reload, back and a pasted link, and some of it is remembered", async (t) => {
  const { url } = await serve(t, EXAMPLES);
  const ui = await open(t, `${url}/?utm=x#unknown=1&smoothing=7&pins={`);
  await ui.sees(EXAMPLES);
  await ui.button("Pin", ui.card("eval/loss")).click();
  await ui.button("Dark theme").click();
  await ui.field("Smoothing").fill("0.5");
  await ui.field("Colour of tensorflow/resumed").fill("#123456");
  await ui.field("Filter runs").fill("resumed");
  const state = async ({ page, field }) => [
    await page.locator(".group").first().textContent(),
    await page.locator("html").getAttribute("data-theme"),
    ...(await Promise.all(
      ["Smoothing", "Colour of tensorflow/resumed", "Filter runs"].map((name) =>
        field(name).inputValue(),
      ),
    )),
  ];
  const remembered = ["pinned1", "dark", "0.5", "#123456"];
  await ui.page.reload();
  assert.deepEqual(await state(ui), [...remembered, "resumed"]);
  assert.deepEqual(await state(await open(t, ui.page.url())), [...remembered, "resumed"]);
  assert.deepEqual(await state(await open(t, url, { tabOf: ui })), [...remembered, ""]);
  await ui.page.goBack();
  await eventually(async () => assert.deepEqual(await state(ui), [...remembered, ""]));
});

it("it works in a frame under a proxy's prefix", async (t) => {
  const { port } = await serve(t, EXAMPLES);
  const proxy = createServer((asked, response) => {
    if (!asked.url.startsWith("/proxy/6006/")) {
      response.setHeader("content-type", "text/html");
      response.end('<iframe src="/proxy/6006/" width="1200" height="700"></iframe>');
      return;
    }
    const path = asked.url.slice("/proxy/6006".length);
    request({ host: "127.0.0.1", port, path, headers: asked.headers }, (answer) => {
      answer.pipe(response.writeHead(answer.statusCode, answer.headers));
    })
      .on("error", () => response.destroy())
      .end();
  }).listen(0, "127.0.0.1");
  t.after(() => {
    proxy.close();
    proxy.closeAllConnections();
  });
  const ui = await open(t, `http://127.0.0.1:${await eventually(() => proxy.address().port)}/`);
  await eventually(async () =>
    assert.ok((await ui.page.frameLocator("iframe").locator(".surface").count()) > 0),
  );
});

it("on a phone, charts fill the width and runs are a tap away", async (t) => {
  const ui = await open(t, (await serve(t, EXAMPLES)).url, {
    viewport: { width: 390, height: 800 },
    hasTouch: true,
    isMobile: true,
  });
  await ui.page.touchscreen.tap(...(await ui.spot("eval/accuracy", 0.5)));
  assert.equal((await ui.tooltip()).length, 7);
  assert.equal(await ui.page.evaluate(() => document.documentElement.scrollWidth), 390);
  await ui.button("Runs").tap();
  await ui.button("Only tensorflow/resumed").tap();
  await ui.sees("1 of 7");
});

it("runs shown together get different colours", async (t) => {
  const logdir = temporaryFolder();
  for (const n of range(0, 20)) writeRun(logdir, `run${n}`, losses([0]));
  const ui = await open(t, `${(await serve(t, logdir)).url}/#runFilter=0`);
  const colors = await Promise.all(
    [0, 10, 20].map((n) => ui.field(`Colour of run${n}`).inputValue()),
  );
  assert.equal(new Set(colors).size, 3);
});
