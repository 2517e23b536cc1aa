/** The ways that people start TensorBoard. */
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { basename, dirname, join } from "node:path";
import { test } from "node:test";
import { losses, range, writeRun } from "../support/events.js";
import { EXAMPLES, eventually, runCommand, serve, temporaryFolder } from "../support/server.js";

function withRuns(...runs) {
  const logdir = temporaryFolder();
  for (const run of runs) writeRun(logdir, run, losses([1]));
  return logdir;
}

const runsOf = async (server) => (await server.json("runs")).runs.map(({ run }) => run);

test("--logdir_spec names its roots, and never merges two runs", async (t) => {
  const [a, b] = [withRuns(".", "train"), withRuns("train")];
  const spec = (text, env) => serve(t, undefined, { flags: [`--logdir_spec=${text}`], env });
  assert.deepEqual(await runsOf(await spec(`x:${a},~/${basename(b)}`, { HOME: dirname(b) })), [
    "train",
    "x/.",
    "x/train",
  ]);
  assert.deepEqual(
    new Set(await runsOf(await spec(`${a},${b}`))),
    new Set([`${a}/.`, `${a}/train`, `${b}/train`]),
  );
  const partly = await spec(`x:${a},y:s3://bucket`);
  await partly.expectFindings("logdir_missing");
  assert.equal((await runsOf(partly)).length, 2);
  assert.match(runCommand("--logdir_spec", `x:${a},x:${b}`).stderr, /already used/);
});

test("--include and --exclude choose runs, and say so if none is left", async (t) => {
  const logdir = withRuns("base", "sweep/a", "sweep/old/b", "other");
  const chosen = await serve(t, logdir, {
    flags: ["--include", "sweep", "--include=b*", "--exclude", "*/old"],
  });
  assert.deepEqual(await runsOf(chosen), ["base", "sweep/a"]);
  const none = await serve(t, logdir, { flags: ["--include", "late"] });
  assert.match((await none.expectFindings("no_event_files"))[0].message, /No run passes --include/);
  writeRun(logdir, "late", losses([1]));
  await none.expectFindings();
});

test("--path_prefix, --window_title and /experiment/<id>/", async (t) => {
  const server = await serve(t, EXAMPLES, {
    flags: ["--path_prefix=/tb/", "--window_title", "Été"],
  });
  assert.match(server.stdout, /:\d+\/tb\/\?token=/);
  assert.deepEqual(await server.json("/tb/data/window_properties"), { window_title: "Été" });
  assert.equal((await server.json("/tb/experiment/7/data/runs")).length, 7);
  for (const path of ["/tb", "/tb/experiment/7"])
    assert.equal((await fetch(server.url + path)).url, `${server.url}${path}/`);
  for (const path of ["/", "/data/runs", "/tbx/data/runs"])
    assert.match((await (await server.fetch(path)).json()).error, /under \/tb\//);
});

test("--samples_per_plugin thins TensorBoard's routes only; loader flags are accepted", async (t) => {
  const logdir = temporaryFolder();
  writeRun(logdir, "a", losses(range(0, 1000)));
  const steps = async (samples) => {
    const server = await serve(t, logdir, {
      flags: ["--samples_per_plugin", samples, "--load_fast=false", "--reload_multifile", "true"],
    });
    await eventually(() =>
      assert.match(server.stderr, /--load_fast is not needed.*--reload_multifile is not needed/s),
    );
    assert.equal((await server.column("step"))["a loss"].length, 1001);
    return (await server.json("/data/plugin/scalars/scalars", { run: "a", tag: "loss" })).map(
      ([, step]) => step,
    );
  };
  assert.deepEqual(await steps("images=9,scalars=5"), [0, 250, 500, 750, 1000]);
  assert.deepEqual(await steps("scalars=1"), [1000]);
  assert.deepEqual(await steps("scalars=0"), range(0, 1000));
});

test("--inspect lists what each run holds", () => {
  const { status, stdout } = runCommand("--inspect", "--logdir", EXAMPLES, "--tag", "train/loss");
  assert.equal(status, 0);
  assert.ok(
    stdout.endsWith(
      "tensorflow/resumed\n  scalars\n    train/loss: 400, steps 0 to 399, and 70 superseded\n",
    ),
  );
});

test("without --port, it finds a free one", async (t) => {
  const start = () => serve(t, EXAMPLES, { port: "default" });
  const [first, second] = [await start(), await start()];
  assert.ok(first.port >= 6006 && second.port > first.port && second.port < 6106);
});

test("the notebook's info file lasts as long as the server, and is never required", async (t) => {
  const env = { TMPDIR: temporaryFolder() };
  const folder = join(env.TMPDIR, ".tensorboard-info");
  fs.mkdirSync(folder);
  for (const [name, version] of [
    ["killed", "tbserve 0.1.0"],
    ["theirs", "2.20.0"],
  ])
    fs.writeFileSync(join(folder, name), JSON.stringify({ version, pid: 2 ** 30 }));
  const server = await serve(t, EXAMPLES, { env });
  const name = `pid-${server.child.pid}.info`;
  assert.deepEqual(fs.readdirSync(folder).sort(), [name, "theirs"]);
  assert.equal(JSON.parse(fs.readFileSync(join(folder, name))).port, Number(server.port));
  await server.stop();
  assert.deepEqual(fs.readdirSync(folder), ["theirs"]);

  fs.rmSync(folder, { recursive: true });
  fs.writeFileSync(folder, "");
  const unannounced = await serve(t, EXAMPLES, { env });
  assert.equal((await runsOf(unannounced)).length, 7);
  assert.match(unannounced.stderr, /will not find this server/);
});
