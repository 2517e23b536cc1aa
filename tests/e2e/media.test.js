import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import {
  audio,
  event,
  gif,
  header,
  histogram,
  image,
  matrix,
  message,
  plugin,
  range,
  scalar,
  strings,
  summary,
  write,
  writeRun,
} from "../support/events.js";
import { serve, temporaryFolder } from "../support/server.js";

const PLUGIN = "/data/plugin";

function serveRun(t, records, flags = []) {
  const logdir = temporaryFolder();
  writeRun(logdir, "a", records);
  return serve(t, logdir, { flags });
}

const ask = (server, name, tag, rest) =>
  server.json(`${PLUGIN}/${name}/${name}`, { run: "a", tag, ...rest });

async function download(server, route, query) {
  const response = await fetch(`${server.url}${route}?${query}`);
  return [
    response.status,
    response.headers.get("content-type"),
    Buffer.from(await response.arrayBuffer()),
  ];
}

test("every image is reachable: each sample, step and repeat, in both encodings", async (t) => {
  const twice = message(
    5,
    ...[3, 4].map((width) => message(1, message(1, "old"), image(gif(width)))),
  );
  const server = await serveRun(t, [
    summary(1, 0, "old", image(gif(1))),
    summary(2, 0, "old", image(gif(2))),
    event(3, 1, twice),
    summary(1, 0, "new", plugin("images"), strings([4], "1", "1", gif(5), gif(6))),
    summary(2, 1, "new", strings([3], "1", "1", gif(7))),
  ]);
  const widths = async (tag, sample = 0) =>
    Promise.all(
      (await ask(server, "images", tag, { sample })).map(
        async ({ query }) =>
          (await download(server, `${PLUGIN}/images/individualImage`, query))[2][6],
      ),
    );
  assert.deepEqual(
    [await widths("old"), await widths("new"), await widths("new", 1)],
    [[1, 2, 3, 4], [5, 7], [6]],
  );
  assert.equal((await server.json(`${PLUGIN}/images/tags`)).a.new.samples, 2);
});

test("content types come from an allow-list, and a changed file is never passed off", async (t) => {
  const logdir = temporaryFolder();
  const wave = Buffer.from("RIFF....WAVEfmt ");
  const path = writeRun(
    logdir,
    "a",
    summary(1, 0, "x", image("<svg onload=alert(1)>")),
    summary(1, 0, "x", audio(wave)),
    summary(1, 0, "y", image(gif(1))),
  );
  const server = await serve(t, logdir, { flags: ["--reload_interval", "0"] });
  const fetchFirst = async (kind, tag) =>
    download(
      server,
      "/api/v1/blob",
      `blob_key=${(await server.json("media", { kind, tag })).series[0].items[0].blob_keys[0]}`,
    );
  assert.equal((await fetchFirst("images", "x"))[1], "application/octet-stream");
  assert.deepEqual(await fetchFirst("audio", "x"), [200, "audio/wav", wave]);
  assert.deepEqual(await fetchFirst("images", "y"), [200, "image/gif", gif(1)]);
  const [clip] = await ask(server, "audio", "x");
  const part = await fetch(`${server.url}${PLUGIN}/audio/individualAudio?${clip.query}`, {
    headers: { range: "bytes=8-11" },
  });
  assert.deepEqual(
    [part.status, part.headers.get("content-range"), await part.text()],
    [206, "bytes 8-11/16", "WAVE"],
  );
  const bytes = readFileSync(path);
  bytes[bytes.length - 10] ^= 1;
  writeFileSync(path, bytes);
  assert.equal((await fetchFirst("images", "y"))[0], 404);
  for (const key of ["x", "../../etc/passwd", "A".repeat(99)])
    assert.equal((await server.fetch("blob", { blob_key: key })).status, 404);
});

test("histograms read alike in both encodings, and follow the restart rules", async (t) => {
  const logdir = temporaryFolder();
  const rows = [
    [0, 1, 1],
    [1, 3, 3],
  ];
  const old = (time, step) =>
    summary(time, step, "old", histogram(0, 3, [0, 1, 5, 9], [0, 1, 3, 0]));
  writeRun(
    logdir,
    "a",
    range(1, 9).map((step) => old(1001, step)),
    summary(1001, 1, "new", plugin("histograms"), matrix(rows)),
    summary(1002, 2, "new", matrix([[1, 2]])),
  );
  write(logdir, "a/events.out.tfevents.2", header(2000), old(2001, 4), old(2002, 5));
  const server = await serve(t, logdir, { flags: ["--samples_per_plugin", "histograms=3"] });
  assert.deepEqual(await ask(server, "histograms", "new"), [[1001, 1, rows]]);
  assert.deepEqual(await ask(server, "histograms", "old"), [
    [1001, 1, rows],
    [1001, 3, rows],
    [2002, 5, rows],
  ]);
  const percentiles = new Map((await ask(server, "distributions", "new"))[0][2]);
  assert.deepEqual(
    [0, 5000, 10_000].map((point) => percentiles.get(point)),
    [0, 1 + 2 / 3, 3],
  );

  const items = async (rest) =>
    (await server.json("media", { kind: "histograms", tag: "old", ...rest })).series[0].items;
  for (const [rest, steps] of [
    [{}, range(1, 5)],
    [{ limit: 2 }, [1, 5]],
    [{ index: 1 }, [2]],
    [{ step_max: 3, limit: 1 }, [3]],
  ])
    assert.deepEqual(
      (await items(rest)).map(({ step }) => step),
      steps,
    );
  assert.deepEqual((await items())[0].bins, [...Array(10).fill(0.1), ...Array(20).fill(0.15)]);
});

test("text is Markdown with tables; HTML stays text and no image is loaded", async (t) => {
  const markdown =
    "**a** <unk> ![b](http://example.invalid/c.png) [d](javascript:e)\n\n<script>f</script>\n\n|g|\n|-|\n|h|";
  const server = await serveRun(t, [
    summary(1, 0, "t", plugin("text"), strings([], markdown)),
    summary(2, 1, "t", strings([1, 2], "x", Buffer.of(255))),
  ]);
  const [first, second] = (await ask(server, "text", "t")).map(({ text }) => text);
  assert.match(
    first,
    /<strong>a<\/strong> &lt;unk&gt; <a href="http:.*&lt;script&gt;f.*<td>h<\/td>/s,
  );
  assert.doesNotMatch(first, /<img|<script|javascript/);
  assert.match(second, /<tr>\n<td><p>x<\/p><\/td>\n<td><p>\ufffd<\/p><\/td>\n<\/tr>/);
  assert.deepEqual(await server.json(`${PLUGIN}/text/tags`), { a: ["t"] });
});

test("a PR curve ends where nothing is predicted positive", async (t) => {
  const server = await serveRun(t, [
    summary(
      1,
      7,
      "pr",
      plugin("pr_curves"),
      matrix([
        [2, 1, 0],
        [2, 0, 0],
        [0, 2, 2],
        [0, 1, 2],
        [0.5, 1, 0],
        [1, 0.5, 0],
      ]),
    ),
  ]);
  const [{ step, precision, recall, thresholds, true_positives }] = (
    await ask(server, "pr_curves", "pr")
  ).a;
  assert.deepEqual(
    [step, precision, recall, thresholds, true_positives],
    [7, [0.5, 1], [1, 0.5], [0, 0.5], [2, 1]],
  );
});

test("one time series request mixes kinds and mistakes", async (t) => {
  const server = await serveRun(t, [
    scalar("s", 1, 2, 3),
    summary(4, 5, "h", histogram(0, 1, [1], [6])),
    summary(7, 8, "i", image(gif(9))),
  ]);
  const requests = JSON.stringify([
    { plugin: "scalars", tag: "s" },
    { plugin: "images", tag: "i" },
    1,
    { plugin: "histograms", tag: "h", run: "a" },
    { plugin: "images", tag: "i", run: "a", sample: 0 },
  ]);
  const [scalars, noRun, nonsense, histograms, images] = await server.json(
    `${PLUGIN}/timeseries/timeSeries`,
    { requests },
  );
  assert.deepEqual(scalars, {
    plugin: "scalars",
    tag: "s",
    runToSeries: { a: [{ wallTime: 3, step: 1, value: 2 }] },
  });
  assert.deepEqual([noRun.error, nonsense.error], ["Missing run", "Missing tag"]);
  assert.deepEqual(histograms.runToSeries.a[0].bins, [{ min: 0, max: 1, count: 6 }]);
  assert.deepEqual(
    (
      await download(
        server,
        `${PLUGIN}/timeseries/imageData`,
        `imageId=${images.runToSeries.a[0].imageId}`,
      )
    )[2],
    gif(9),
  );
  assert.deepEqual((await server.json(`${PLUGIN}/timeseries/tags`)).images.tagRunSampledInfo, {
    i: { a: { maxSamplesPerStep: 1 } },
  });
});

test("an item is found by step even where steps go back", async (t) => {
  const server = await serveRun(
    t,
    [1, 2, 9, 3].map((step) => summary(1, step, "i", image(gif(step)))),
  );
  for (const [step, index, steps] of [
    [9, 2, [9]],
    [8, 3, [3]],
    [0, -1, []],
  ]) {
    const [found] = (await server.json("media", { kind: "images", step })).series;
    assert.deepEqual(
      [found.count, found.index, found.items.map((item) => item.step)],
      [4, index, steps],
    );
  }
});

test("text that would swell as Markdown is shown as it is", async (t) => {
  const table = `${"|<".repeat(2000)}\n${"|-".repeat(2000)}\n${"|x\n".repeat(500)}`;
  const server = await serveRun(t, [summary(1, 0, "t", plugin("text"), strings([], table))]);
  assert.equal(
    (await ask(server, "text", "t"))[0].text,
    `<pre>${table.replaceAll("<", "&lt;")}</pre>`,
  );
});
