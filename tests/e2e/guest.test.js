/** A guest on the training box: few descriptors, no idle work, and memory that comes back. */
import assert from "node:assert/strict";
import { once } from "node:events";
import * as fs from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import {
  append,
  event,
  losses,
  message,
  range,
  scalar,
  seeded,
  writeRun,
} from "../support/events.js";
import {
  eventually,
  NEEDS_PLAIN_BUILD,
  serve,
  temporaryFolder,
  withFaults,
} from "../support/server.js";

const expectStatus = (server, runs, points) =>
  eventually(async () => {
    const status = await server.json("status");
    assert.deepEqual([status.loading, status.runs, status.points], [false, runs, points]);
  }, 60);

test("5,000 runs load and stay live with 64 descriptors and no watches", async (t) => {
  const [logdir, faults] = [temporaryFolder(), temporaryFolder()];
  const paths = range(1, 5000).map((run) => writeRun(logdir, `run${run}`, losses([0])));
  fs.writeFileSync(join(faults, "watch"), "1");
  const server = await serve(t, logdir, {
    flags: ["--reload_interval", "0.3"],
    wrapper: ["prlimit", "--nofile=64"],
    env: withFaults(faults),
  });
  await expectStatus(server, 5000, 5000);
  for (const path of paths) append(path, losses([1]));
  writeRun(logdir, "run1/child", losses([0]));
  await expectStatus(server, 5001, 10_001);
});

test("nothing is missed when inotify's queue overflows", async (t) => {
  const logdir = temporaryFolder();
  const path = writeRun(logdir, "a/b", losses([0]));
  const server = await serve(t, logdir, { flags: ["--reload_interval", "999"] });
  await server.expectValues({ "a/b loss": [0] });
  server.child.kill("SIGSTOP");
  const queued = Number(fs.readFileSync("/proc/sys/fs/inotify/max_queued_events", "utf8"));
  const noise = ["x", "y"].map((name) => fs.openSync(join(logdir, name), "w"));
  for (let i = 0; i <= queued; i++) fs.writeSync(noise[i % 2], ".");
  append(path, losses([1]));
  writeRun(logdir, "a/c", losses([2]));
  server.child.kill("SIGCONT");
  await server.expectValues({ "a/b loss": [0, 1], "a/c loss": [2] });
});

test("100,000 unrelated files cost no stat and no idle time", NEEDS_PLAIN_BUILD, async (t) => {
  const [logdir, faults] = [temporaryFolder(), temporaryFolder()];
  for (const run of range(1, 10)) {
    const source = writeRun(logdir, `run${run}`, losses([0]));
    for (const n of range(1, 10_000))
      fs.linkSync(source, join(logdir, `run${run}/checkpoint${n}.pt`));
  }
  fs.writeFileSync(join(faults, "stats"), "");
  const server = await serve(t, logdir, { env: withFaults(faults) });
  await expectStatus(server, 10, 10);
  const nanoseconds = () =>
    fs
      .readdirSync(`/proc/${server.child.pid}/task`)
      .map((task) => fs.readFileSync(`/proc/${server.child.pid}/task/${task}/schedstat`, "utf8"))
      .reduce((sum, line) => sum + Number.parseInt(line, 10), 0);
  await sleep(500);
  const before = nanoseconds();
  for (const n of range(1, 20)) {
    fs.writeFileSync(join(logdir, `run1/checkpoint${n}.png`), "");
    await sleep(200);
  }
  assert.ok(nanoseconds() - before < 0.005 * 4e9, `${nanoseconds() - before} ns of CPU`);
  const stats = fs.readFileSync(join(faults, "stats"), "utf8");
  assert.match(stats, /tfevents/);
  assert.doesNotMatch(stats, /checkpoint/);
});

test("a 70 MB graph between two scalars loads, and memory comes back", async (t) => {
  const logdir = temporaryFolder();
  writeRun(
    logdir,
    "a",
    losses([0]),
    event(1001, 0, message(4, Buffer.alloc(70e6, 7))),
    losses([1]),
  );
  const server = await serve(t, logdir);
  await server.expectValues({ "a loss": [0, 1] });
  await server.expectFindings();
  if (!NEEDS_PLAIN_BUILD.skip) assert.ok(server.megabytes() < 20, `${server.megabytes()} MB`);

  const limited = await serve(t, logdir, { flags: ["--max_record_mb", "10"] });
  await limited.expectValues({ "a loss": [0, 1] });
  assert.match((await limited.expectFindings("limit_reached"))[0].fix, /--max_record_mb/);
});

function writeMillions(logdir) {
  const random = seeded(1);
  const block = Buffer.concat(
    range(1, 10_000).map((step) => scalar("loss", step, random(1e6), random(1e9))),
  );
  writeRun(logdir, "big", Array(300).fill(block));
}

test("a deleted run's memory is freed", NEEDS_PLAIN_BUILD, async (t) => {
  const logdir = temporaryFolder();
  writeMillions(logdir);
  const server = await serve(t, logdir);
  await expectStatus(server, 1, 3e6);
  const full = server.megabytes();
  fs.rmSync(join(logdir, "big"), { recursive: true });
  await eventually(() =>
    assert.ok(server.megabytes() < full - 20, `${server.megabytes()} of ${full} MB`),
  );
});

test(
  "an aggregate too large to hold is refused, and works in buckets",
  NEEDS_PLAIN_BUILD,
  async (t) => {
    const logdir = temporaryFolder();
    writeMillions(logdir);
    fs.cpSync(join(logdir, "big"), join(logdir, "copy"), { recursive: true });
    const server = await serve(t, logdir);
    assert.match(
      (await (await server.fetch("aggregate")).json()).error,
      /over 5000000 points.*use buckets/,
    );
    assert.deepEqual((await server.json("aggregate", { buckets: 2 })).series[0].count, [2, 2]);
  },
);

test("a client that stops reading an export holds neither memory nor the store", async (t) => {
  const logdir = temporaryFolder();
  writeMillions(logdir);
  const path = writeRun(logdir, "small", losses([0]));
  const server = await serve(t, logdir);
  await expectStatus(server, 2, 3e6 + 1);
  const before = server.megabytes();
  const client = connect(server.port, "127.0.0.1");
  t.after(() => client.destroy());
  client.on("error", () => {});
  client.write("GET /api/v1/scalars?format=csv HTTP/1.1\r\nHost: localhost\r\n\r\n");
  await once(client, "readable");
  append(path, losses([1]));
  await expectStatus(server, 2, 3e6 + 2);
  if (!NEEDS_PLAIN_BUILD.skip) assert.ok(server.megabytes() < before + 5);
  fs.rmSync(join(logdir, "big"), { recursive: true });
  await server.expectValues({ "small loss": [0, 1] });
});
