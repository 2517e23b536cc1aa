import assert from "node:assert/strict";
import { rmSync, writeFileSync } from "node:fs";
import { Agent, get } from "node:http";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import { append, FILE, header, losses, range, scalar, write, writeRun } from "../support/events.js";
import {
  eventually,
  NEEDS_PLAIN_BUILD,
  query,
  serve,
  temporaryFolder,
  withFaults,
} from "../support/server.js";

const SCALARS = "/data/plugin/scalars";

test("TensorBoard's routes have its shapes and status codes", async (t) => {
  const logdir = temporaryFolder();
  writeRun(logdir, "z", losses([1]), scalar("loss", 2, Number.NaN, 1002.5));
  write(logdir, `a/${FILE}`, header(5000));
  const server = await serve(t, logdir);
  const series = { run: "z", tag: "loss", experiment: "" };
  const rows = [
    [1001, 1, 1],
    [1002.5, 2, "NaN"],
  ];
  assert.deepEqual(await server.json(`${SCALARS}/tags`), {
    z: { loss: { displayName: "loss", description: "" } },
  });
  assert.deepEqual(await server.json(`${SCALARS}/scalars`, series), rows);
  assert.equal(
    await server.text(`${SCALARS}/scalars`, { ...series, format: "csv" }),
    "Wall time,Step,Value\r\n1001.0,1,1.0\r\n1002.5,2,nan\r\n",
  );
  const body = query({ tag: "loss", runs: ["z", "absent"] });
  assert.deepEqual(await server.json(`${SCALARS}/scalars_multirun`, {}, { method: "POST", body }), {
    z: rows,
  });
  assert.deepEqual(await server.json("/data/logdir"), { logdir });
  assert.equal((await server.json("/data/environment")).data_location, logdir);
  assert.equal((await server.json("/data/plugins_listing")).scalars.enabled, true);
  for (const [route, parameters, status] of [
    ["scalars", { run: "z" }, 400],
    ["scalars", { run: "a", tag: "loss" }, 404],
    ["scalars_multirun", {}, 405],
  ])
    assert.equal((await server.fetch(`${SCALARS}/${route}`, parameters)).status, status);

  write(logdir, `a/${FILE}`, header(2));
  write(logdir, `earliest/${FILE}`, header(1));
  await eventually(async () =>
    assert.deepEqual(await server.json("/data/runs"), ["z", "a", "earliest"]),
  );
});

test("one connection carries gzip, plain and not-modified answers", async (t) => {
  const logdir = temporaryFolder();
  const path = writeRun(logdir, "a", losses(range(0, 50_000)));
  const other = writeRun(logdir, "b", losses([0]));
  const server = await serve(t, logdir);
  const agent = new Agent({ keepAlive: true, maxSockets: 1 });
  t.after(() => agent.destroy());
  const sockets = new Set();
  const ask = async (route, headers) => {
    const response = await new Promise((resolve) =>
      get(server.url + route, { agent, headers }, resolve),
    );
    sockets.add(response.socket);
    return { status: response.statusCode, ...response.headers, body: await buffer(response) };
  };
  const route = "/api/v1/scalars?run=a";
  for (const asked of [route, "/api/v1/chart", "/app.js"]) {
    const plain = await ask(asked, { "accept-encoding": "gzip;q=0" });
    const gzipped = await ask(asked, { "accept-encoding": "br, gzip" });
    assert.ok(gunzipSync(gzipped.body).equals(plain.body));
    assert.equal((await ask(asked, { "if-none-match": plain.etag })).status, 304);
  }
  const unchanged = { "if-none-match": (await ask(route)).etag };
  append(other, losses([1]));
  await eventually(async () => assert.equal((await server.json("status")).points, 50_003));
  assert.equal((await ask(route, unchanged)).status, 304);
  append(path, losses([50_001]));
  await eventually(async () => assert.equal((await ask(route, unchanged)).status, 200));
  assert.equal(sockets.size, 1);
});

test("no ETag outlives the answer that it came with, however writes and reads interleave", async (t) => {
  const logdir = temporaryFolder();
  const path = writeRun(
    logdir,
    "a",
    range(1, 20_000).map((n) => scalar(`other${n}`, 0, 0)),
  );
  const server = await serve(t, logdir);
  const counts = new Map();
  for (const n of range(1, 120)) {
    append(path, scalar("k", n, 0), scalar(`k${n}`, 0, 0));
    const response = await server.fetch("summary", { tag_regex: "^k" });
    const [etag, { series }] = [response.headers.get("etag"), await response.json()];
    await eventually(async () => assert.equal((await server.json("status")).series, 20_001 + n));
    const again = await server.fetch(
      "summary",
      { tag_regex: "^k" },
      { headers: { "if-none-match": etag, "cache-control": "max-age=9" } },
    );
    counts.set(n, again.status === 304 ? series.length : (await again.json()).series.length);
  }
  assert.deepEqual([...counts.values()], range(2, 121));
});

async function serveStuck(t) {
  const [logdir, faults] = [temporaryFolder(), temporaryFolder()];
  writeRun(logdir, "a", losses([0]));
  writeFileSync(join(faults, "hang"), "1");
  return [
    await serve(t, logdir, { env: withFaults(faults) }),
    () => rmSync(join(faults, "hang")),
    logdir,
  ];
}

test("data routes wait for the first load; status, diagnosis and partial=1 do not", async (t) => {
  const [server, release] = await serveStuck(t);
  const waiting = server.column("value");
  assert.equal((await server.json("status")).loading, true);
  assert.deepEqual(await server.json("diagnosis"), { findings: [] });
  assert.deepEqual(await server.column("value", { partial: 1, run: "a" }), {});
  release();
  assert.deepEqual(await waiting, { "a loss": [0] });
});

test(
  "a stuck load answers 503, and does not prevent a clean stop",
  NEEDS_PLAIN_BUILD,
  async (t) => {
    const [server, , logdir] = await serveStuck(t);
    let runs = 0;
    const arrivals = setInterval(() => writeRun(logdir, `later${runs++}`), 2000);
    t.after(() => clearInterval(arrivals));
    const response = await server.fetch("/data/runs", {}, { signal: AbortSignal.timeout(90_000) });
    assert.equal(response.status, 503);
    assert.match((await response.json()).error, /stuck for 30 s .* not answering/);
    await server.stop();
  },
);

test("notices name what changed, and an open stream does not prevent a clean stop", async (t) => {
  const logdir = temporaryFolder();
  const path = writeRun(logdir, "a", losses([0]), scalar("other", 0, 0));
  writeRun(logdir, "b", losses([0]));
  const server = await serve(t, logdir);
  await server.json("runs");
  const reader = (await server.fetch("events")).body
    .pipeThrough(new TextDecoderStream())
    .getReader();
  const next = async () => JSON.parse((await reader.read()).value.slice("data:".length));
  const { version } = await next();
  append(path, losses([1]));
  const notice = await next();
  assert.deepEqual([notice.since, notice.runs, notice.tags], [version, ["a"], ["loss"]]);
  await server.stop("SIGINT");
});

test("a body past the limit, or of the wrong kind, is refused", async (t) => {
  const server = await serve(t, temporaryFolder());
  const post = async (body, type) =>
    (await server.fetch("scalars", {}, { method: "POST", body, headers: { "content-type": type } }))
      .status;
  assert.equal(await post("x".repeat(9 << 20), "application/json"), 413);
  assert.equal(await post("[1", "application/json"), 400);
  assert.equal(await post("run=a", "text/plain"), 415);
});
