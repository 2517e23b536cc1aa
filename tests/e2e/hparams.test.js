import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { append, losses, scalar, writeRun } from "../support/events.js";
import { hparams } from "../support/plugins.js";
import { eventually, NEEDS_SAMPLES, SAMPLES, serve, temporaryFolder } from "../support/server.js";

const csv = async (server, query) =>
  (await server.text("hparams", { format: "csv", ...query })).trim().split("\n");

test("columns are united, keep their types, and those that differ come first", async (t) => {
  const logdir = temporaryFolder();
  writeRun(logdir, "a", hparams({ batch: 32, lr: 0.1, on: true, run: "=1" }), losses([0, 1]));
  writeRun(logdir, "b", hparams({ batch: 32, lr: "auto", on: true }), scalar("lr", 0, -2));
  writeRun(logdir, "plain", losses([0]));
  const server = await serve(t, logdir);
  assert.deepEqual(await csv(server), [
    "run,lr,run (hparam),batch,on,loss,lr (metric)",
    "a,0.1,'=1,32,true,1.0,",
    "b,auto,,32,true,,-2.0",
  ]);
  const { trials } = await server.json("hparams", { run: "a", tag: "loss" });
  assert.deepEqual(trials, [
    {
      run: "a",
      runs: ["a"],
      records: [],
      hparams: { batch: 32, lr: 0.1, on: true, run: "=1" },
      metrics: { loss: 1 },
    },
  ]);
});

test("add_hparams' child joins its parent, unless the children are a sweep", async (t) => {
  const logdir = temporaryFolder();
  writeRun(logdir, "one", losses([0, 1, 2]));
  writeRun(logdir, "one/1700.5", hparams({ lr: 1 }), scalar("best", 0, 7));
  writeRun(logdir, "many", losses([0, 1]));
  for (const lr of [2, 3]) writeRun(logdir, `many/${lr}`, hparams({ lr }), scalar("best", 0, lr));
  writeRun(logdir, "keras", hparams({ lr: 1 }));
  writeRun(logdir, "keras/train", losses([0, 4]));
  const server = await serve(t, logdir);
  assert.deepEqual(await csv(server), [
    "run,lr,best,loss,train/loss",
    "keras,1,,,4.0",
    "many/2,2,2.0,,",
    "many/3,3,3.0,,",
    "one,1,7.0,2.0,",
  ]);
  const { groups } = await server.json("aggregate", { tag: "loss", group_by_hparam: "lr" });
  assert.deepEqual(groups, { "lr=1": ["keras/train", "one"] });
});

test("later records win, and Lightning's placeholder is hidden until it is a value", async (t) => {
  const logdir = temporaryFolder();
  const path = writeRun(logdir, ".", hparams({ lr: 1, seed: 5 }), scalar("hp_metric", 0, -1));
  const server = await serve(t, logdir);
  assert.deepEqual(await csv(server), ["run,lr,seed", ".,1,5"]);
  append(path, hparams({ lr: 2 }), scalar("hp_metric", 1, 0.5));
  await eventually(async () =>
    assert.deepEqual(await csv(server), ["run,lr,seed,hp_metric", ".,2,5,0.5"]),
  );
});

test("TensorBoard's routes take their request as any body, and refuse a bad one", async (t) => {
  const logdir = temporaryFolder();
  for (const lr of [1, 2, 3]) writeRun(logdir, `r${lr}`, hparams({ lr }), losses([lr]));
  const server = await serve(t, logdir);
  const post = (body) =>
    server.fetch("/data/plugin/hparams/session_groups", {}, { method: "POST", body });
  const request = (column) =>
    JSON.stringify({ allowedStatuses: [0], sliceSize: 9, colParams: [column] });
  const filterInterval = { minValue: 2, maxValue: 9 };
  const { sessionGroups } = await (
    await post(request({ metric: { tag: "loss" }, order: "ORDER_DESC", filterInterval }))
  ).json();
  assert.deepEqual(
    sessionGroups.map(({ name }) => name),
    ["r3", "r2"],
  );
  for (const body of ["", "[", request({ hparam: "lr", filterRegexp: "(" })])
    assert.equal((await post(body)).status, 400);
});

test("real writers' hyperparameters are joined to metrics", NEEDS_SAMPLES, async (t) => {
  for (const name of ["lightning-hparams", "pytorch-2", "tensorboardx-mixed"]) {
    const { trials } = await (await serve(t, join(SAMPLES, "logs", name))).json("hparams");
    assert.ok(
      trials.some((one) => Object.keys(one.hparams).length && Object.keys(one.metrics).length),
      name,
    );
  }
});
