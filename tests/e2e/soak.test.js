/** Writers, deleters and readers at once. TBSERVE_SOAK_SECONDS makes it a long soak. */
import assert from "node:assert/strict";
import { readdirSync, rmSync } from "node:fs";
import { Agent, get } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { append, histogram, range, scalar, seeded, summary, writeRun } from "../support/events.js";
import { hparams } from "../support/plugins.js";
import { trainingSteps, writeTrace } from "../support/profiles.js";
import { eventually, serve, temporaryFolder } from "../support/server.js";

const SECONDS = Number(process.env.TBSERVE_SOAK_SECONDS ?? 4);
const [RUNS, CLIENTS] = [100, 200];
const OTHER_ROUTES = [
  "runs",
  "summary?format=csv",
  "chart?tag=loss&buckets=20",
  "aggregate?buckets=9",
  "diagnosis",
  "status",
  "events",
  "hparams",
  "media?kind=histograms",
  "scalars?cursor=&run_regex=7",
  "profile?id=brief0/host_1.pt.trace.json",
];

const valueAt = (run, step) => (run * 7 + step * 13) % 1000;

/** Resolves to the body, or to nothing if the connection is to be cut once the answer has begun. */
const fetchText = (url, agent, cuts) =>
  new Promise((resolve, reject) => {
    const request = get(url, { agent }, async (response) => {
      if (cuts) return resolve(void request.socket.resetAndDestroy());
      let text = "";
      for await (const part of response) text += part;
      return resolve(text);
    }).on("error", reject);
  });

test("every point is right and none is lost, with flat memory and no descriptor leak", async (t) => {
  const logdir = temporaryFolder();
  const paths = range(0, RUNS - 1).map((run) =>
    writeRun(logdir, `run${run}`, hparams({ run }), scalar("loss", 0, valueAt(run, 0))),
  );
  const server = await serve(t, logdir);
  const descriptors = () => readdirSync(`/proc/${server.child.pid}/fd`).length;
  await server.json("runs");
  const descriptorsAtFirst = descriptors();
  const deadline = Date.now() + 1000 * SECONDS;
  const repeat = async (pause, work) => {
    for (; Date.now() < deadline; await sleep(pause)) await work();
  };
  const check = (run, { step, value }, fewest) => {
    assert.ok(step.length >= fewest, `run${run} has lost points`);
    assert.ok(
      step.every((one, i) => one === i && value[i] === valueAt(run, i)),
      `run${run} has a wrong point`,
    );
  };

  let [steps, answers] = [1, 0];
  const random = seeded(1);
  const agent = new Agent({ keepAlive: true });
  const overheads = [];
  const client = () => {
    const seen = new Map();
    return repeat(100 + random(400), async () => {
      const run = random(RUNS);
      const route = random(4) ? `scalars?run=run${run}` : OTHER_ROUTES[random(OTHER_ROUTES.length)];
      const text = await fetchText(
        `${server.url}/api/v1/${route}`,
        agent,
        route === "events" || !random(10),
      );
      answers++;
      if (!text || !route.startsWith("scalars?run=")) return;
      const [series] = JSON.parse(text).series;
      check(run, series, seen.get(run) ?? 1);
      seen.set(run, series.step.length);
    });
  };
  await Promise.all([
    repeat(100, () => {
      for (const [run, path] of paths.entries())
        append(path, scalar("loss", steps, valueAt(run, steps)));
      steps++;
    }),
    repeat(30, () => {
      const run = `brief${random(5)}`;
      if (random(2)) return rmSync(join(logdir, run), { recursive: true, force: true });
      writeTrace(logdir, run, trainingSteps({ compute: 1 + random(99) }));
      return writeRun(
        logdir,
        run,
        hparams({ run }),
        scalar("loss", 0, 1),
        summary(1, 0, "w", histogram(0, 1, [1], [1])),
      );
    }),
    repeat(50 * SECONDS, async () =>
      overheads.push(server.megabytes() - (await server.json("status")).memory_bytes / 2 ** 20),
    ),
    ...range(1, CLIENTS).map(client),
  ]);
  agent.destroy();

  await eventually(async () => {
    const { series } = await server.json("scalars", { run_regex: "^run" });
    assert.equal(series.length, RUNS);
    for (const [run, one] of series.entries()) check(run, one, steps);
  });
  // A cut event stream is noticed at its next notice. This test's own connections stay open.
  await eventually(() => {
    writeRun(logdir, "nudge", scalar("loss", 0, random(999)));
    assert.ok(descriptors() <= descriptorsAtFirst + 3, `${descriptors()} descriptors`);
  });
  t.diagnostic(
    `${steps * RUNS} points, ${answers} answers; MB beyond the data: ${overheads.map(Math.round)}`,
  );
  const quarter = (nth) =>
    Math.max(...overheads.slice((nth * overheads.length) / 4, ((nth + 1) * overheads.length) / 4));
  if (SECONDS >= 60) assert.ok(quarter(3) <= 1.2 * quarter(1) + 5, "memory grows");
});
