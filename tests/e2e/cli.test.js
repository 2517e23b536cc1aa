import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { losses, range, scalar, writeRun } from "../support/events.js";
import { EXAMPLES, runCommand, serve, temporaryFolder } from "../support/server.js";

const onExamples = (...flags) => runCommand(...flags, "--logdir", EXAMPLES);

test("--help and --version work", () => {
  assert.match(runCommand("--version").stdout, /^tbserve \d+\.\d+\.\d+\n$/);
  for (const command of ["serve", "doctor", "export", "summary"]) {
    const { status, stdout } = runCommand(command, "--help");
    assert.equal(status, 0);
    assert.match(stdout, /--logdir/);
  }
});

test("a mistake gives one clear line and a non-zero exit", async (t) => {
  const { port } = await serve(t, EXAMPLES);
  for (const [flags, pattern] of [
    [["--port", port], /port \d+ is already in use/],
    [["--port=70000"], /--port must be/],
    [["--prot", "1"], /--prot/],
    [["--reload_interval", "-1"], /--reload_interval/],
    [["--reload_interval", "soon"], /soon.*--reload_interval/],
    [["--host", "::1", "--bind_all"], /exclude each other/],
    [["--purge_orphaned_data", "maybe"], /true or false/],
    [["serv"], /unknown command "serv"/],
    [["serve", "extra"], /unexpected argument "extra"/],
    [["export", "--tag", "train/los"], /Did you mean "train\/loss"/],
    [["export", "--run", "tensorflow/resume"], /Did you mean "tensorflow\/resumed"/],
    [["export", "--run_regex", "("], /run_regex/],
    [["export", "--run_regex", "nothing"], /no scalars are selected/],
    [
      ["export", "--run_regex", "seed", "--output", "/dev/full"],
      /cannot write \/dev\/full: No space/,
    ],
    [["summary", "--sort", "worst"], /sort must be one of/],
  ]) {
    const { status, stdout, stderr } = onExamples(...flags);
    assert.match(stderr, /^tbserve: .*\n$/);
    assert.match(stderr, pattern);
    assert.deepEqual([status > 0, stdout], [true, ""]);
  }
  assert.match(runCommand().stderr, /--logdir is required/);
});

test("it listens on loopback alone by default, and says how to get there", async (t) => {
  const env = { SLURM_JOB_ID: "1", SLURM_SUBMIT_HOST: "login1", KUBERNETES_SERVICE_HOST: "x" };
  const server = await serve(t, EXAMPLES, { env });
  assert.match(
    server.stdout,
    new RegExp(`ssh -N -L ${server.port}:127.0.0.1:${server.port} -J \\S+@login1 \\S+@`),
  );
  assert.match(server.stdout, /container.*--bind_all/);
  await assert.rejects(fetch(`http://127.0.0.2:${server.port}/`));
  const elsewhere = await serve(t, EXAMPLES, { flags: ["--host", "127.0.0.2"] });
  assert.equal((await fetch(`http://127.0.0.2:${elsewhere.port}/`)).status, 200);
});

test("export and summary write what the routes answer", async (t) => {
  const server = await serve(t, EXAMPLES);
  for (const [command, route, parameters] of [
    ["export", "scalars", { format: "csv", tag: "train/loss", step_max: "200" }],
    ["export", "scalars", { format: "csv", layout: "wide", run_regex: "resumed|seed1" }],
    ["export", "scalars", { format: "json", run: "tensorflow/resumed" }],
    ["summary", "summary", { format: "csv", tag_regex: "loss" }],
  ]) {
    const { status, stdout, stderr } = onExamples(
      command,
      ...Object.entries(parameters).map(([name, value]) => `--${name}=${value}`),
    );
    assert.deepEqual([status, stdout], [0, await server.text(route, parameters)]);
    assert.match(stderr, /^tbserve: \d+ points that a restart superseded/);
  }
  const output = join(temporaryFolder(), "all.json");
  assert.equal(onExamples("export", "--superseded", "--output", output).stderr, "");
  assert.equal(readFileSync(output, "utf8"), await server.text("scalars", { superseded: 1 }));
});

test("export says what it could not read", () => {
  const logdir = temporaryFolder();
  const missing = runCommand("export", "--logdir", join(logdir, "absent"));
  assert.deepEqual([missing.status, missing.stdout], [1, ""]);
  assert.match(missing.stderr, /logdir_missing/);
  writeRun(logdir, "a", losses([0]), Buffer.from("garbage"), losses([1]));
  assert.match(runCommand("export", "--logdir", logdir).stderr, /corrupt_records/);
});

test("summary ranks runs by last or best value, with sparklines", () => {
  const logdir = temporaryFolder();
  const run = (name, values) =>
    writeRun(
      logdir,
      name,
      values.map((value, step) => scalar("loss", step, value)),
    );
  run("diverged", [5, 0.5, Number.NaN]);
  run("overfit\u001b[31m", [5, 1, 4]);
  run("steady", range(2, 9).reverse());
  const table = (...flags) => runCommand("summary", "--logdir", logdir, ...flags).stdout;
  const order = (...flags) => table(...flags).match(/diverged|overfit|steady/g);
  assert.deepEqual(order("--sort", "last"), ["steady", "overfit", "diverged"]);
  assert.deepEqual(order("--sort", "best"), ["diverged", "overfit", "steady"]);
  assert.deepEqual(order("--sort", "last", "--goal", "max"), ["overfit", "steady", "diverged"]);
  assert.match(table(), /steady +2 +7 +2 +7 +8 {2}█▇▆▅▄▃▂▁\n/);
  assert.match(table(), /diverged +nan +2 +0.5 +1 +3 {2}█▁!\n {2}overfit\?\[31m/);
});
