import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { test } from "node:test";
import {
  append,
  header,
  losses,
  range,
  restart,
  scalar,
  write,
  writeRun,
} from "../support/events.js";
import { serve, temporaryFolder } from "../support/server.js";

const [A, B, C] = [0, 10_000, 20_000];
const from = (file, steps) => steps.map((step) => file + step);

/** Each file's values are its letter plus the step. Their names sort the other way round. */
const writeFiles = (logdir, run, files) =>
  files.map((steps, index) => {
    const start = 1000 + 10_000 * index;
    return write(
      logdir,
      `${run}/events.out.tfevents.${9 - index}`,
      header(start),
      losses(steps, [A, B, C][index], start),
    );
  });

const CASES = {
  resume: [
    [range(0, 150), range(110, 120)],
    [...range(0, 109), ...from(B, range(110, 120))],
  ],
  sanityCheck: [
    [range(0, 999), [0, ...range(950, 1100)]],
    [...range(1, 949), ...from(B, [0, ...range(950, 1100)])],
  ],
  falseStart: [
    [range(0, 99), range(0, 2), range(100, 149)],
    [...range(3, 99), ...from(B, range(0, 2)), ...from(C, range(100, 149))],
  ],
  evaluations: [
    [[3000], [1000], [2000]],
    [3000, B + 1000, C + 2000],
  ],
  backInOneFile: [[[1, 2, 3, 1, 2]], [1, 2, 3, 1, 2]],
  noSteps: [
    [[0, 0], [0]],
    [0, 0, B],
  ],
};

test("restarts supersede what the rules say, and nothing is lost", async (t) => {
  const logdir = temporaryFolder();
  for (const [run, [files]] of Object.entries(CASES)) writeFiles(logdir, run, files);
  const server = await serve(t, logdir);
  const unpurged = await serve(t, logdir, { flags: ["--purge_orphaned_data", "false"] });
  for (const [run, [files, served]] of Object.entries(CASES)) {
    const all = files.flatMap((steps, index) => from([A, B, C][index], steps));
    const [plain] = (await server.json("scalars", { run })).series;
    assert.deepEqual([plain.value, plain.superseded], [served, all.length - served.length], run);
    const [marked] = (await server.json("scalars", { run, superseded: 1 })).series;
    assert.deepEqual(marked.value, all);
    assert.deepEqual(
      all.filter((_, index) => !marked.superseded[index]),
      served,
    );
    assert.deepEqual((await unpurged.json("scalars", { run })).series[0].value, all);
  }
});

test("files that overlap in time supersede nothing", async (t) => {
  const logdir = temporaryFolder();
  writeRun(logdir, "a", losses([1, 2, 3]));
  write(logdir, "a/events.out.tfevents.rank1", header(1002), losses([1, 2], B, 1002));
  const server = await serve(t, logdir);
  await server.expectValues({ "a loss": [1, 2, 3, B + 1, B + 2] });
  await server.expectFindings("shared_tag");
});

test("SessionLog.START cuts every tag, in its own file and in ended ones", async (t) => {
  const logdir = temporaryFolder();
  const first = writeRun(
    logdir,
    "a",
    losses(range(0, 5)),
    scalar("other", 1, 1),
    scalar("other", 4, 4),
  );
  const server = await serve(t, logdir);
  await server.expectValues({ "a loss": range(0, 5), "a other": [1, 4] });
  append(first, restart(5, 1010), losses([5, 6], B, 1010));
  await server.expectValues({ "a loss": [0, 1, 2, 3, 4, B + 5, B + 6], "a other": [1, 4] });
  const second = write(logdir, "a/events.out.tfevents.2", header(2000), restart(2, 2001));
  await server.expectValues({ "a loss": [0, 1], "a other": [1] });
  assert.equal((await server.json("runs")).runs[0].last_step, 1);
  assert.match(
    (await server.expectFindings("superseded"))[0].message,
    /7 points .* by .*tfevents\.2/,
  );
  rmSync(second);
  await server.expectValues({ "a loss": [0, 1, 2, 3, 4, B + 5, B + 6], "a other": [1, 4] });
});
