/** Each limit of docs/limits.md, under a cap on the server's memory and CPU time. */
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { availableParallelism } from "node:os";
import { dirname, join } from "node:path";
import { test } from "node:test";
import {
  age,
  append,
  event,
  FILE,
  header,
  losses,
  message,
  range,
  scalar,
  seeded,
  write,
  writeRun,
} from "../support/events.js";
import { trainingSteps, writeTrace } from "../support/profiles.js";
import {
  eventually,
  NEEDS_PLAIN_BUILD,
  runCommand,
  serve,
  temporaryFolder,
  withFaults,
} from "../support/server.js";

function serveCapped(t, logdir, { flags = [], descriptors = 1024 } = {}) {
  const memory = NEEDS_PLAIN_BUILD.skip ? [] : [`--data=${700 << 20}`];
  return serve(t, logdir, {
    flags,
    wrapper: ["prlimit", "--cpu=30", `--nofile=${descriptors}`, ...memory],
  });
}

const manyTags = (count) => range(1, count).map((n) => scalar(`tag${n}`, 0, n));

const pointsOf = async (server, run) =>
  (await server.json("runs", { run, partial: 1 })).runs[0]?.points;

test("tags beyond the count or the length are skipped and named, and the rest is loaded", async (t) => {
  const logdir = temporaryFolder();
  writeRun(
    logdir,
    "a",
    losses([0]),
    scalar("x".repeat(16_385), 0, 1),
    manyTags(200_001),
    losses([1]),
  );
  const server = await serveCapped(t, logdir);
  const [{ message }] = await server.expectFindings("limit_reached");
  assert.match(message, /over 200000 tags.* 3 values/);
  assert.equal((await server.json("status")).series, 200_000);
  assert.deepEqual(await server.column("step", { tag: "loss" }), { "a loss": [0, 1] });
});

test("--max_memory loads the newest runs, says what is incomplete, and resumes", async (t) => {
  const logdir = temporaryFolder();
  const records = manyTags(10_000);
  const paths = range(0, 19).map((run) => writeRun(logdir, `age${run}`, records));
  for (const [run, path] of paths.entries()) age(path, 100 + run);
  const flags = ["--max_memory", "80M", "--reload_interval", "0.2"];
  const server = await serveCapped(t, logdir, { flags });
  const [{ severity, runs }] = await server.expectFindings("limit_reached");
  assert.equal(severity, "error");
  assert.ok(
    !runs.includes("age0") && !runs.includes("age1") && runs.includes("age19"),
    String(runs),
  );
  if (!NEEDS_PLAIN_BUILD.skip)
    assert.ok(server.megabytes("VmHWM") < 80, `${server.megabytes("VmHWM")} MB`);

  assert.equal((await server.json("scalars", { run: "age0", tag: "tag1" })).incomplete, undefined);
  assert.equal((await server.json("scalars", { tag: "tag1" })).incomplete, true);
  assert.match(
    await server.text("scalars", { tag: "tag1", format: "csv" }),
    /^run,.*,incomplete\nage0,.*,true\n/,
  );
  assert.equal((await server.fetch("/data/runs")).headers.get("x-incomplete"), "max_memory");
  append(paths[0], losses([7]));
  await eventually(async () =>
    assert.deepEqual(await server.column("step", { tag: "loss" }), { "age0 loss": [7] }),
  );
  const exported = runCommand("export", "--logdir", logdir, "--tag", "tag1", "--max_memory", "80M");
  assert.equal(exported.status, 1);
  assert.match(exported.stderr, /incomplete/);

  for (const run of range(0, 17)) rmSync(join(logdir, `age${run}`), { recursive: true });
  await server.expectFindings();
  assert.equal((await server.json("status")).series, 20_000);
});

test("at the limit, the newest runs stay whole when synced, and a new run still gets in", async (t) => {
  const logdir = temporaryFolder();
  const records = manyTags(1000);
  for (const run of range(10, 39)) age(writeRun(logdir, `r${run}`, records), 100 - run);
  const server = await serveCapped(t, logdir, { flags: ["--max_memory", "32M"] });
  const points = (run) => pointsOf(server, run);
  await server.json("runs");
  assert.deepEqual([await points("r10"), await points("r39")], [0, 1000]);
  // Several at once, so that each is read while the others are held twice.
  const synced = range(32, 39).map((run) => `r${run}`);
  const drafts = synced.map((run) =>
    write(logdir, `${run}/.draft`, header(), records, losses([0])),
  );
  for (const draft of drafts) renameSync(draft, join(dirname(draft), FILE));
  writeRun(logdir, "new", losses([0, 1]));
  await eventually(async () =>
    assert.deepEqual(await Promise.all([...synced, "new"].map(points)), [
      ...synced.map(() => 1001),
      2,
    ]),
  );
  assert.equal((await server.fetch("/metrics")).headers.get("x-incomplete"), "max_memory");
});

/** Some 9 bytes of memory for each point. */
function noisyLosses(count) {
  const below = seeded(1);
  return Buffer.concat(
    range(1, count).map((step) =>
      scalar("loss", step, below(1e6) / 7, 1000 + step + below(1e6) / 1e6),
    ),
  );
}

test("at the limit, a run that grew live stays whole and live when it is synced", async (t) => {
  const logdir = temporaryFolder();
  for (const run of range(1, 20)) age(writeRun(logdir, `r${run}`, manyTags(1000)), 100 + run);
  const server = await serveCapped(t, logdir, { flags: ["--max_memory", "32M"] });
  await server.json("runs");
  const path = writeRun(logdir, "live", losses([0]));
  const expectPoints = (count) =>
    eventually(async () => assert.equal(await pointsOf(server, "live"), count));
  await expectPoints(1);
  append(path, noisyLosses(140_000));
  await expectPoints(140_001);
  renameSync(write(logdir, "live/.draft", readFileSync(path), losses([200_000])), path);
  await expectPoints(140_002);
  append(path, losses([200_001]));
  await expectPoints(140_003);
});

test("syncing every run at once stays within the limit", NEEDS_PLAIN_BUILD, async (t) => {
  const logdir = temporaryFolder();
  const records = Buffer.concat([header(), ...manyTags(1000)]);
  const paths = range(1, 180).map((run) => write(logdir, `r${run}/${FILE}`, records));
  const server = await serveCapped(t, logdir, { flags: ["--max_memory", "256M"] });
  await server.json("runs");
  for (const round of range(1, 3)) {
    const drafts = range(1, 180).map((run) =>
      write(logdir, `r${run}/.draft`, records, losses(range(1, round))),
    );
    for (const [index, draft] of drafts.entries()) renameSync(draft, paths[index]);
    await eventually(async () =>
      assert.equal((await server.json("status")).points, 180 * (1000 + round)),
    );
  }
  assert.ok(server.megabytes("VmHWM") < 256, `${server.megabytes("VmHWM")} MB`);
});

test("of two long runs that do not both fit, the newer is whole", async (t) => {
  const logdir = temporaryFolder();
  const records = Array(10).fill(noisyLosses(100_000));
  age(writeRun(logdir, "older", records), 100);
  writeRun(logdir, "newer", records);
  const server = await serveCapped(t, logdir, { flags: ["--max_memory", "32M"] });
  const [{ runs }] = await server.expectFindings("limit_reached");
  assert.deepEqual(runs, ["older"]);
  assert.equal(await pointsOf(server, "newer"), 1_000_000);
});

test(
  "a slow newest run still loads whole, and holds up no new one",
  NEEDS_PLAIN_BUILD,
  async (t) => {
    const logdir = temporaryFolder();
    const records = manyTags(1000);
    for (const run of range(1, 20)) age(writeRun(logdir, `r${run}`, records), 100 + run);
    write(logdir, `newest/${FILE}.slow`, header(), records);
    const faults = temporaryFolder();
    writeFileSync(join(faults, "slow"), "1");
    const server = await serve(t, logdir, {
      flags: ["--max_memory", "32M"],
      env: withFaults(faults),
    });
    if (availableParallelism() > 1) {
      await eventually(async () => assert.notEqual(await pointsOf(server, "r20"), undefined));
      writeRun(logdir, "new", losses([0, 1]));
      await eventually(async () => assert.equal(await pointsOf(server, "new"), 2));
      assert.deepEqual((await server.json("diagnosis")).findings, []);
    }
    rmSync(join(faults, "slow"));
    await server.json("runs");
    const [{ runs }] = await server.expectFindings("limit_reached");
    assert.ok(
      runs.includes("r20") && !runs.includes("r10") && !runs.includes("newest"),
      String(runs),
    );
  },
);

test("one event with a great many tags stops at the limit too", async (t) => {
  const logdir = temporaryFolder();
  const values = range(1, 150_000).map((n) =>
    message(1, message(1, `t${n}`), Buffer.of(0x15, 0, 0, 0, 0)),
  );
  writeRun(logdir, "a", event(1, 0, message(5, Buffer.concat(values))));
  const server = await serveCapped(t, logdir, { flags: ["--max_memory", "32M"] });
  await server.expectFindings("limit_reached");
  assert.ok((await server.json("status")).series < 17_000);
});

test("a record or a profile that is too large for --max_memory is refused by itself", async (t) => {
  const logdir = temporaryFolder();
  writeRun(logdir, "a", event(1, 0, message(4, Buffer.alloc(9 << 20))), losses([1]));
  const [step] = trainingSteps({ compute: 1 });
  writeTrace(
    logdir,
    "a",
    range(1, 200_000).map((n) => ({ ...step, name: `op${n}` })),
  );
  const server = await serveCapped(t, logdir, { flags: ["--max_memory", "32M"] });
  await server.expectFindings("limit_reached");
  await server.expectValues({ "a loss": [1] });
  assert.match(
    (await (await server.fetch("profile")).json()).error,
    /over the limit of 8 MB.*--max_memory/,
  );
  for (const size of ["500", "1M", "lots", "2X"])
    assert.match(
      runCommand("doctor", "--logdir", logdir, "--max_memory", size).stderr,
      /such as 500M or 2G/,
    );
});

test("large, deep or costly requests are refused, and the next is served", async (t) => {
  const logdir = temporaryFolder();
  writeRun(logdir, `${"a".repeat(60)}!`, losses([0]));
  const server = await serveCapped(t, logdir);
  const post = (body) =>
    server.fetch(
      "runs",
      {},
      { method: "POST", body, headers: { "Content-Type": "application/json" } },
    );
  assert.equal((await post("x".repeat(9 << 20))).status, 413);
  assert.match((await (await post(`{"run":${"[".repeat(1e6)}`)).json()).error, /depth/);
  assert.match(
    (await (await server.fetch("runs", { run_regex: "^(a|aa)+$" })).json()).error,
    /too long to match/,
  );
  const socket = await open(
    server,
    "POST /api/v1/runs HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9999999999\r\n\r\n",
  );
  assert.match(String(await once(socket, "data")), /413/);
  assert.equal((await server.json("runs")).runs.length, 1);
});

async function open(server, text) {
  const socket = connect(server.port, "127.0.0.1").on("error", () => {});
  await once(socket, "connect");
  socket.write(text);
  return socket.unref();
}

const STATUS = "GET /api/v1/status HTTP/1.1\r\nHost: localhost\r\n\r\n";

test("past the limit of connections, a client is told so, and logs are still read", async (t) => {
  const logdir = temporaryFolder();
  const path = writeRun(logdir, "a", losses([0]));
  const server = await serveCapped(t, logdir, { descriptors: 88 });
  const held = [];
  for (const nth of range(1, 41)) {
    held.push(await open(server, STATUS));
    assert.match(
      String(await once(held.at(-1), "data")),
      nth > 40 ? /503.*limit of 40 connections/s : /200 OK/,
    );
  }
  append(path, losses([1]));
  await eventually(async () => {
    held[0].write(STATUS);
    assert.match(String(await once(held[0], "data")), /"points":2/);
  });
  for (const socket of held) socket.destroy();
  await server.expectValues({ "a loss": [0, 1] });
});

test("clients that never finish a request keep no one out, and are closed", async (t) => {
  const server = await serveCapped(t, temporaryFolder(), { descriptors: 88 });
  const slow = [];
  for (const _ of range(1, 200)) slow.push((await open(server, "GET / HTTP/1.1\r\nX: ")).resume());
  const drip = setInterval(() => slow.at(-1).write("x"), 500);
  t.after(() => clearInterval(drip));
  assert.equal((await server.fetch("status")).status, 200);
  await eventually(() => assert.ok(slow.every(({ destroyed }) => destroyed)), 45);
});
