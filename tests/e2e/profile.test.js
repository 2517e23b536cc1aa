import assert from "node:assert/strict";
import { basename, dirname, join } from "node:path";
import { test } from "node:test";
import { age, seeded, writeRun } from "../support/events.js";
import {
  onGpu,
  onHost,
  trainingSteps,
  writeAscend,
  writeText,
  writeTrace,
} from "../support/profiles.js";
import {
  eventually,
  NEEDS_SAMPLES,
  runCommand,
  SAMPLES,
  serve,
  temporaryFolder,
} from "../support/server.js";

const pick = (rows, ...keys) => rows.map((row) => keys.map((key) => row[key]));

async function serveTraces(t, traces) {
  const logdir = temporaryFolder();
  for (const [run, events] of Object.entries(traces)) writeTrace(logdir, run, events);
  const server = await serve(t, logdir);
  server.profile = (run, query, route = "profile") =>
    server.json(route, { id: `${run}/host_1.pt.trace.json`, ...query });
  return server;
}

test("the verdict names what bounds the steps, or says that it cannot tell", async (t) => {
  const cases = {
    input: trainingSteps({ input: 40, host: 5, compute: 55 }),
    compute: trainingSteps({ input: 10, host: 10, compute: 80 }),
    communication: trainingSteps({ compute: 50, communication: 50 }),
    host: trainingSteps({ host: 70, compute: 30 }),
    copies: [
      ...trainingSteps({ compute: 5, host: 95 }),
      onGpu("Memcpy", 1.7e15, 290, "gpu_memcpy"),
    ],
    unknown: trainingSteps({ compute: 9 }).filter(({ name }) => name === "gemm"),
  };
  const server = await serveTraces(t, cases);
  for (const bound of Object.keys(cases))
    assert.equal((await server.profile(bound)).verdict.bound, bound);
  assert.equal(
    (await server.profile("input")).verdict.summary,
    "Bound by input. The mean of 3 steps is 100 µs: Compute 55%, Input 40%, Host 5%.",
  );
});

test("steps last until their work is done if the host runs ahead", async (t) => {
  const events = [0, 1, 2].flatMap((n) => [
    onHost("user_annotation", `ProfilerStep#${n}`, 100 * n, 100),
    onHost("cuda_runtime", "cudaLaunchKernel", 100 * n, 5, { correlation: 9 - n }),
    { ...onGpu("gemm", 10 + 1000 * n, 1000), args: { correlation: 9 - n } },
  ]);
  const { steps, verdict } = await (await serveTraces(t, { a: events })).profile("a");
  assert.deepEqual(
    [verdict.bound, ...pick(steps, "duration_us").flat()],
    ["compute", 1010, 1000, 1000],
  );
});

test("each instant of a step counts once, as a count by the microsecond says", async (t) => {
  const kinds = [
    ["compute_us", (...at) => onGpu("gemm", ...at)],
    ["memory_copies_us", (...at) => onGpu("Memcpy", ...at, "gpu_memcpy")],
    ["communication_us", (...at) => onGpu("ncclKernel", ...at)],
    ["input_us", (...at) => onHost("user_annotation", "enumerate(DataLoader)#x", ...at)],
    ["host_us", (...at) => onHost("cpu_op", "aten::add", ...at)],
  ];
  const cases = [1, 2, 3, 4, 5, 6, 7, 8].map((seed) => {
    const random = seeded(seed);
    return Array.from({ length: 30 }, (_, i) => ({
      kind: i % 5,
      start: random(320),
      length: 1 + random(25),
    }));
  });
  const steps = [0, 1, 2].map((n) => onHost("user_annotation", `ProfilerStep#${n}`, 100 * n, 100));
  const traces = cases.map((spans) => [
    ...spans.map(({ kind, start, length }) => kinds[kind][1](start, length)),
    ...steps,
  ]);
  const server = await serveTraces(t, { ...traces });
  for (const [run, spans] of cases.entries())
    for (const step of (await server.profile(run)).steps) {
      const expected = [0, 0, 0, 0, 0, 0];
      for (let at = 100 * step.step; at < 100 * step.step + 100; at++)
        expected[
          Math.min(
            5,
            ...spans
              .filter(({ start, length }) => at >= start && at < start + length)
              .map(({ kind }) => kind),
          )
        ]++;
      assert.deepEqual([...kinds.map(([key]) => step[key]), step.other_us], expected);
    }
});

test("self time leaves out children, and an only child of the same name is merged", async (t) => {
  const op = (...rest) => onHost("cpu_op", ...rest);
  const server = await serveTraces(t, {
    a: [op("a", 1, 8), op("b", 2, 3), op("a", 0, 10), op("b", 5, 1), op("b", 20, 2)],
  });
  assert.deepEqual(
    pick(
      (await server.profile("a")).ops,
      "name",
      "count",
      "total_us",
      "self_us",
      "min_us",
      "max_us",
      "share",
    ),
    [
      ["a", 1, 10, 6, 10, 10, 0.5],
      ["b", 3, 6, 6, 1, 3, 0.5],
    ],
  );
});

test("an Ascend step trace is of the iterative model, from its second iteration", async (t) => {
  const logdir = temporaryFolder();
  writeAscend(logdir, "PROF_1/device_0/summary");
  const server = await serve(t, logdir);
  const found = await server.json("profile");
  assert.equal(found.model, 11);
  assert.deepEqual(found.mean, {
    duration_us: 1551.622,
    fp_to_bp_us: 306.372,
    iteration_refresh_us: 913.217,
    data_aug_bound_us: 332.033,
    reduce_us: 800.5,
  });
  assert.deepEqual(
    found.steps.filter((step) => step.left_out).map(({ step }) => step),
    [1],
  );
  assert.match(found.notes.join(), /Model 1 is left out.*Iteration 1 is left out/);
  assert.equal(found.verdict.bound, "communication");
  assert.deepEqual(pick(found.ops, "name", "core", "count", "total_us"), [
    ["MatMul", "AI_CORE", 4, 505.5],
    ["Cast", "AI_CPU", 2, 7.5],
  ]);
  const { operations } = await server.json("profile/operations", { type: "MatMul", limit: 3 });
  assert.deepEqual(pick(operations, "name", "duration_us", "shapes"), [
    ["fc2/mm", 153, "8,4;4,2"],
    ["fc2/mm", 152, "8,4;4,2"],
    ["fc1/mm", 100.25, "8,16;16,4"],
  ]);

  assert.equal((await server.json("profile", { step_min: 1, step_max: 1 })).verdict.bound, "input");
  const first = await server.json("profile", { model: 1 });
  assert.deepEqual(
    [first.verdict.bound, first.steps[0].fp_to_bp_us, first.ops[0].name],
    ["unknown", null, "Fill"],
  );
  assert.equal((await server.fetch("profile", { model: 2 })).status, 404);
  const csv = await server.text("profile", {
    format: "csv",
    table: "steps",
    step_max: 2,
    limit: 1,
  });
  assert.equal(
    csv,
    "step,start_us,duration_us,fp_to_bp_us,iteration_refresh_us,data_aug_bound_us,reduce_us,left_out\n10,,1551.622,306.372,913.217,332.033,800.5,outside the chosen range\n",
  );
});

test("ranks show the straggler; later captures of a worker are not its ranks", async (t) => {
  const logdir = temporaryFolder();
  for (const [rank, compute] of [40, 90, 42].entries())
    writeTrace(
      logdir,
      ".",
      trainingSteps({ compute, communication: 100 - compute }),
      `h_${rank}.170000000${rank}000`,
    );
  writeTrace(logdir, ".", trainingSteps({ compute: 9 }), "h_0.1700000009000");
  writeTrace(logdir, ".", trainingSteps({ compute: 9 }), "h_7.1800000000000");
  const { ranks } = await (await serve(t, logdir)).json("profile/ranks", {
    id: "h_0.1700000000000.pt.trace.json",
  });
  assert.deepEqual(pick(ranks, "compute_us", "straggler"), [
    [40, false],
    [90, true],
    [42, false],
  ]);
});

// Each launch maps its files' names to their ranks. The last rank of each is slow.
for (const [title, ...launches] of [
  [
    "the same ranks",
    { "h_1.1700000000": 1, "h_2.1700000001": 0 },
    { "h_3.1700000060": 0, "h_4.1700000061": 1 },
  ],
  ["a lost rank", { "h_1.1700000000": 1 }, { "h_2.1700000060": 0, "h_3.1700000061": 1 }],
  [
    "more ranks",
    { "h_1.1700000000": 0, "h_2.1700000001": 1 },
    { "h_3.1700000060": 2, "h_4.1700000061": 0, "h_5.1700000062": 1 },
  ],
  ["no times", { rank0_step9: 0, rank1_step9: 1 }, { rank0_step10: 0, rank1_step10: 1 }],
])
  test(`a job that is started again at once is not taken for more ranks: ${title}`, async (t) => {
    const logdir = temporaryFolder();
    const expected = launches.map((launch) =>
      Object.entries(launch)
        .sort(([, a], [, b]) => a - b)
        .map(([name, rank], index, all) => {
          const compute = index === all.length - 1 ? 90 : 40;
          const steps = trainingSteps({ compute, communication: 100 - compute });
          return [
            basename(
              writeTrace(logdir, ".", steps, name, { distributedInfo: { backend: "nccl", rank } }),
            ),
            rank,
          ];
        }),
    );
    const server = await serve(t, logdir);
    for (const launch of expected)
      for (const [id] of launch) {
        const { ranks, summary } = await server.json("profile/ranks", { id });
        assert.deepEqual(pick(ranks, "id", "rank"), launch);
        assert.match(
          summary,
          launch.length > 1 ? new RegExp(`is rank ${launch.at(-1)[1]}, `) : /one rank/,
        );
      }
  });

test("devices are in order of name, whichever worked first", async (t) => {
  const server = await serveTraces(t, {
    a: [10, 2, 0].map((pid) => ({ ...onGpu("k", 1.7e15, 1 + pid), pid })),
  });
  const { devices } = await server.profile("a");
  assert.deepEqual(devices, ["GPU:0", "GPU:2", "GPU:10"]);
  const totalOn = async (device) => (await server.profile("a", { device })).ops[0].total_us;
  assert.deepEqual(await Promise.all(devices.map(totalOn)), [1, 3, 11]);
});

test("the command's baseline is an id, or else any file or folder with another capture", (t) => {
  const [logdir, outside] = [temporaryFolder(), temporaryFolder()];
  const steps = (compute) => trainingSteps({ compute, communication: 100 - compute });
  const old = writeTrace(logdir, "old", steps(20));
  age(old, 60);
  const newer = writeTrace(logdir, "new", steps(50));
  const namesake = writeTrace(outside, "old", steps(45));
  const start = process.cwd();
  process.chdir(outside);
  t.after(() => process.chdir(start));
  for (const [change, target, baseline, ...flags] of [
    [30, logdir, old],
    [30, newer, old],
    [30, newer, dirname(old)],
    [30, logdir, logdir],
    [30, logdir, "old"],
    [30, logdir, old, "--exclude", "old"],
    [5, logdir, "./old"],
    [5, newer, namesake],
  ]) {
    const { stdout } = runCommand(
      "profile",
      target,
      "--baseline",
      baseline,
      "--format",
      "json",
      ...flags,
    );
    assert.equal(
      JSON.parse(stdout).ops.find(({ name }) => name === "gemm").change_us,
      change,
      baseline,
    );
  }
  const sibling = writeTrace(logdir, "new", steps(95), "before");
  const { stdout } = runCommand("profile", newer, "--baseline", sibling);
  assert.match(stdout, /The baseline is before\.pt\.trace\.json/);
  assert.doesNotMatch(stdout, /straggler/);
  assert.match(runCommand("profile", newer, "--baseline", newer).stderr, /holds no other profile/);
  assert.match(runCommand("profile", logdir, "--baseline", "typo").stderr, /No profile has the id/);
});

test("two captures are compared by operation, for each step", async (t) => {
  const server = await serveTraces(t, {
    a: trainingSteps({ compute: 50 }).slice(0, 4),
    b: trainingSteps({ compute: 20, communication: 5 }),
  });
  const { ops } = await server.profile("a", { baseline: "b/host_1.pt.trace.json" });
  assert.deepEqual(pick(ops, "name", "per_step_us", "baseline_per_step_us", "change_us"), [
    ["gemm", 50, 20, 30],
    ["ncclDevKernel_AllReduce", 0, 5, -5],
  ]);
});

test("the timeline follows pixels, loses no span, and resolves them when zoomed", async (t) => {
  const server = await serveTraces(t, {
    a: Array.from({ length: 50_000 }, (_, i) => onGpu("k", 1.7e15 + 2 * i, 1)),
  });
  const blocks = async (query) =>
    (await server.profile("a", { pixels: 400, ...query }, "profile/timeline")).lanes[0].blocks;
  const whole = await blocks();
  assert.ok(whole.length <= 200);
  assert.equal(
    whole.reduce((sum, block) => sum + block[4], 0),
    50_000,
  );
  assert.deepEqual(await blocks({ from_us: 99.5, to_us: 103 }), [
    [100, 1, 0, 0, 1],
    [102, 1, 0, 0, 1],
  ]);
});

test("one capture in several forms is listed once, and follows its files", async (t) => {
  const logdir = temporaryFolder();
  const tasks = (time) => `Name,Duration(us),Start Time(us)\nAdd1,${time},5\n`;
  writeText(logdir, "r_ascend_pt/ASCEND_PROFILER_OUTPUT/kernel_details.csv", tasks(1));
  writeText(
    logdir,
    "r_ascend_pt/PROF_1/mindstudio_profiler_output/op_summary_20250101000000.csv",
    tasks(1),
  );
  const exported = (date, time) =>
    writeText(
      logdir,
      `PROF_2/mindstudio_profiler_output/op_summary_${date}000000.csv`,
      tasks(time),
    );
  exported(20250101, 2);
  const server = await serve(t, logdir);
  assert.deepEqual(pick((await server.json("profiles")).profiles, "id", "run", "format"), [
    ["PROF_2/ascend", "PROF_2", "ascend"],
    ["r_ascend_pt/ascend", "r_ascend_pt", "ascend"],
  ]);
  const total = async () => (await server.json("profile", { id: "PROF_2/ascend" })).ops[0].total_us;
  assert.equal(await total(), 2);
  exported(20250102, 3);
  await eventually(async () => assert.equal(await total(), 3));
  assert.equal((await server.fetch("profile", { id: "/etc/passwd" })).status, 404);
});

test("the command reports on a folder or a file, and tells how to record", () => {
  const logdir = temporaryFolder();
  writeRun(logdir, "a");
  const none = runCommand("profile", logdir);
  assert.equal(none.status, 1);
  assert.match(none.stderr, /no profile.*PyTorch.*TensorFlow.*JAX/s);
  const path = writeTrace(logdir, "a", [
    ...trainingSteps({ input: 60, compute: 40 }),
    onGpu("\x1b[2J", 1.7e15, 1),
  ]);
  for (const target of [logdir, path]) {
    const { stdout, status } = runCommand("profile", target);
    assert.equal(status, 0);
    assert.match(stdout, /Bound by input.* 3 +120 µs .* gemm/s);
    assert.ok(!stdout.includes("\x1b"));
  }
  assert.match(
    runCommand("profile", path, "--format", "csv").stdout,
    /^name,device,.*\ngemm,true,,3,120/,
  );
});

test("real captures give their independently computed figures", NEEDS_SAMPLES, async (t) => {
  const server = await serve(t, join(SAMPLES, "profiles"));
  const { profiles } = await server.json("profiles");
  const read = (name) =>
    server.json("profile", { id: profiles.find(({ id }) => id.startsWith(name)).id });
  const near = (got, expected) =>
    assert.ok(Math.abs(got - expected) < 0.002, `${got} is not ${expected}`);
  for (const [name, count, total, top, topCount, topTotal] of [
    ["ascend-1/rank0", 191, 114865.613, /^ForeachAddList$/, 3, 1959.079],
    ["ascend-3", 191, 94344.34, /hcom/, 4, 85516.886],
    ["ascend-4", 21, 37370.9655, /FlashAttentionScore/, 4, 21114.6921],
    ["kineto-1", 8772, 591532, /dgrad_engine<float, 512/, 162, 80756],
    ["kineto-4", 79, 10692, /ampere_sgemm_32x32_sliced1x4_tn/, 6, 2621],
    ["xplane-3", 1504, 78784927.636, /^copy-done.2$/, 100, 22029145.484],
  ]) {
    const ops = (await read(name)).ops.filter((op) => op.device && !/^Mem(cpy|set) /.test(op.name));
    assert.equal(
      ops.reduce((sum, op) => sum + op.count, 0),
      count,
      name,
    );
    near(
      ops.reduce((sum, op) => sum + op.total_us, 0),
      total,
    );
    const found = ops.find((op) => top.test(op.name));
    assert.equal(found.count, topCount);
    near(found.total_us, topTotal);
  }
  for (const [name, mean] of [
    ["ascend-1/rank0", 136581],
    ["kineto-1", 174829.333],
    ["kineto-2", 9288.291],
    ["tftrace-1", 84553],
  ])
    near((await read(name)).mean.duration_us, mean);
  assert.equal((await read("xplane-steps")).steps.length, 5);
  assert.match((await read("xplane-idle")).verdict.summary, /no operations/);
});

test("more ranks than the cache lists are all answered", async (t) => {
  const logdir = temporaryFolder();
  for (let rank = 0; rank < 1100; rank++)
    writeTrace(logdir, ".", trainingSteps({ compute: 1 }), `h_${rank}`);
  const { ranks } = await (await serve(t, logdir)).json("profile/ranks", {
    id: "h_0.pt.trace.json",
  });
  assert.equal(ranks.length, 1100);
});
