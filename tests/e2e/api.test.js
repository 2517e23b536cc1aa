import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import Ajv from "ajv/dist/2020.js";
import {
  append,
  header,
  losses,
  plugin,
  range,
  scalar,
  tensor,
  write,
  writeRun,
} from "../support/events.js";
import { graph, hparams, layout, multiline, node } from "../support/plugins.js";
import { trainingSteps, writeTrace } from "../support/profiles.js";
import { EXAMPLES, eventually, query, serve, temporaryFolder } from "../support/server.js";

/** Runs by name, each as {tag: [[step, value], ...]}. */
function serveRuns(t, runs, logdir = temporaryFolder()) {
  for (const [run, tags] of Object.entries(runs))
    writeRun(
      logdir,
      run,
      Object.entries(tags).flatMap(([tag, points]) =>
        points.map(([step, value]) => scalar(tag, step, value)),
      ),
    );
  return serve(t, logdir);
}

const line = (steps, value = (step) => step) => steps.map((step) => [step, value(step)]);
const first = async (answer) => (await answer).series[0];
const ODD = line(range(0, 4), (step) => [1, Number.NaN, 1 / 0, -1 / 0, 3][step]);

test("selection is by exact names, regexes and steps, in a URL or a body", async (t) => {
  const tags = { loss: line(range(0, 9)), acc: line([0]) };
  const server = await serveRuns(t, { run10: tags, run2: tags, other: tags });
  const names = async (parameters) => Object.keys(await server.column("step", parameters));
  assert.deepEqual(await names({ tag: "acc" }), ["other acc", "run2 acc", "run10 acc"]);
  assert.deepEqual(await names({ run: ["run10", "run2", "run2"], tag_regex: "^l" }), [
    "run2 loss",
    "run10 loss",
  ]);
  assert.deepEqual(await names({ run_regex: "nothing" }), []);
  const selection = { run: ["run2", "other"], tag: "loss", step_min: 3, step_max: 4 };
  assert.deepEqual(await server.column("step", selection), {
    "other loss": [3, 4],
    "run2 loss": [3, 4],
  });

  const expected = await server.json("scalars", selection);
  assert.deepEqual(
    await server.json("scalars", { ...selection, step_min: "3.0", step_max: "0.4e1" }),
    expected,
  );
  const long = { ...selection, run: Array(4000).fill(selection.run).flat() };
  const multipart = new FormData();
  for (const [name, value] of query(selection)) multipart.append(name, value);
  for (const options of [
    { body: query(long) },
    { body: multipart },
    { body: JSON.stringify(long), headers: { "content-type": "application/json" } },
  ])
    assert.deepEqual(await server.json("scalars", {}, { method: "POST", ...options }), expected);
  assert.deepEqual(
    await server.json("scalars", { ...selection, run: long.run.slice(0, 1200) }),
    expected,
  );

  assert.deepEqual(
    (await server.json("runs", { run_regex: "2" })).runs.map(({ run, points }) => [run, points]),
    [["run2", 11]],
  );
  assert.deepEqual((await server.json("tags")).tags, [
    { tag: "acc", runs: 3, goal: "max" },
    { tag: "loss", runs: 3, goal: "min" },
  ]);
});

test("mistakes are named", async (t) => {
  const server = await serveRuns(t, {
    baseline: { "train/loss": ODD },
    [`${"a".repeat(60)}!`]: { x: ODD },
  });
  for (const [route, parameters, status, pattern] of [
    ["scalars", { tags: "x" }, 400, /Unknown parameter "tags". Did you mean "tag"/],
    ["scalars", { tag: "train/los" }, 404, /Did you mean "train\/loss"/],
    ["summary", { tag: "loss" }, 404, /Did you mean "train\/loss"/],
    ["runs", { run: "basline" }, 404, /Did you mean "baseline"/],
    ["scalars", { run_regex: "(" }, 400, /run_regex "\(" .* missing closing parenthesis/],
    ["scalars", { run_regex: "^(a|aa)+$" }, 400, /run_regex takes too long/],
    ["scalars", { step_min: "1.5" }, 400, /step_min must be a whole number, not "1.5"/],
    ["scalars", { step_min: [1, 2] }, 400, /step_min may be given only once/],
    ["scalars", { format: "xml" }, 400, /format must be one of/],
    ["scalars", { cursor: "yesterday" }, 400, /cursor must be/],
    ["chart", { buckets: 0 }, 400, /buckets must be a whole number from 1/],
    ["chart", { x_min: "nan" }, 400, /x_min must be a finite number/],
    ["chart", { x_tag: "epoch" }, 404, /"epoch"/],
    ["aggregate", { group_by: "[" }, 400, /group_by/],
    ["scalar", {}, 404, /Did you mean "\/api\/v1\/scalars"/],
  ]) {
    const response = await server.fetch(route, parameters);
    assert.match((await response.json()).error, pattern);
    assert.equal(response.status, status, pattern.source);
  }
});

test("numbers are exact, and names cannot run in a spreadsheet", async (t) => {
  const logdir = temporaryFolder();
  const step = 2n ** 62n + 1n;
  writeRun(
    logdir,
    "=cmd()",
    scalar("a,b", step, 0.1, 1.5),
    tensor("a,b", -1, 0.1, 2, plugin("scalars")),
    scalar("a,b", 0, -0, 3),
    scalar("a,b", 1, -1 / 0, 4),
  );
  const server = await serve(t, logdir);
  assert.equal(
    await server.text("scalars"),
    `{"series":[{"run":"=cmd()","tag":"a,b","superseded":0,"step":[${step},-1,0,1],"wall_time":[1.5,2.0,3.0,4.0],"value":[0.10000000149011612,0.1,-0.0,"-Infinity"]}]}`,
  );
  assert.equal(
    await server.text("scalars", { format: "csv", step_min: 1 }),
    `run,tag,step,wall_time,value\n'=cmd(),"a,b",${step},1.5,0.10000000149011612\n'=cmd(),"a,b",1,4.0,-Infinity\n`,
  );
});

test("wide CSV has a column for each tag, and loses no repeated step", async (t) => {
  const server = await serveRuns(t, {
    a: {
      x: [
        [2, 20],
        [1, 10],
        [2, 21],
      ],
      z: [[2, 5]],
    },
    b: { step: [[1, 7]] },
  });
  assert.equal(
    await server.text("scalars", { format: "csv", layout: "wide" }),
    "run,step,wall_time,tag:step,x,z\na,1,1002.0,,10.0,\na,2,1003.0,,20.0,5.0\na,2,1003.0,,21.0,\nb,1,1002.0,7.0,,\n",
  );
});

test("CSV counts superseded points in a header", async (t) => {
  const server = await serve(t, EXAMPLES);
  for (const route of ["scalars", "summary", "aggregate"]) {
    const response = await server.fetch(route, { format: "csv", tag: "train/loss" });
    assert.equal(response.headers.get("x-superseded-points"), "70");
    await response.text();
  }
});

test("a cursor returns only what has changed, and says what was rewritten", async (t) => {
  const logdir = temporaryFolder();
  const [a] = ["a", "b", "c"].map((run) => writeRun(logdir, run, losses([0, 1])));
  const server = await serve(t, logdir);
  const since = async (cursor) => {
    const { reset, removed, series } = await server.json("scalars", { cursor });
    return [reset, removed, ...series.map(({ run, rewritten, value }) => [run, rewritten, value])];
  };
  const { cursor } = await server.json("scalars", { cursor: "" });
  assert.deepEqual(await since(cursor), [false, []]);
  for (const last of [2, 3]) {
    append(a, losses([last]));
    await eventually(async () =>
      assert.deepEqual(await since(cursor), [false, [], ["a", false, range(2, last)]]),
    );
  }
  write(logdir, "b/events.out.tfevents.2", header(2000), losses([1, 2], 10, 2000));
  rmSync(join(logdir, "c"), { recursive: true });
  await eventually(async () =>
    assert.deepEqual(await since(cursor), [
      false,
      [{ run: "c", tag: "loss" }],
      ["a", false, [2, 3]],
      ["b", true, [0, 11, 12]],
    ]),
  );
  const restarted = await serve(t, logdir);
  assert.equal((await restarted.json("scalars", { cursor })).reset, true);
});

test("summaries and buckets count NaN and infinities apart", async (t) => {
  const server = await serveRuns(t, { a: { odd: ODD } });
  assert.deepEqual(await first(server.json("summary")), {
    run: "a",
    tag: "odd",
    count: 5,
    last: 3,
    last_step: 4,
    last_wall_time: 1005,
    min: 1,
    min_step: 0,
    max: 3,
    max_step: 4,
    mean: 2,
    nan: 1,
    pos_inf: 1,
    neg_inf: 1,
    superseded: 0,
  });
  const none = await first(server.json("summary", { step_min: 1, step_max: 2 }));
  assert.deepEqual([none.last, none.min, none.mean], ["Infinity", null, null]);
  const { mean, count, nan, pos_inf, neg_inf } = await first(server.json("chart", { buckets: 2 }));
  assert.deepEqual(
    [mean, count, nan, pos_inf, neg_inf],
    [
      [1, 3],
      [2, 3],
      [1, 0],
      [0, 1],
      [0, 1],
    ],
  );
  assert.deepEqual((await first(server.json("chart"))).mean, [
    1,
    "NaN",
    "Infinity",
    "-Infinity",
    3,
  ]);
});

test("a one-step spike survives bucketing and rounding, and zooming finds it", async (t) => {
  const server = await serveRuns(t, {
    a: { loss: line(range(0, 99_999), (step) => (step === 54_321 ? 123.456 : 1 + step / 1e6)) },
  });
  const exact = await first(server.json("chart", { buckets: 100 }));
  const rounded = await first(server.json("chart", { buckets: 100, digits: 2 }));
  assert.deepEqual([exact.x.length, exact.max[54]], [100, Math.fround(123.456)]);
  assert.ok(
    exact.x.every((_, i) => rounded.min[i] <= exact.min[i] && rounded.max[i] >= exact.max[i]),
  );
  assert.ok(new Set(rounded.mean).size > 5);
  const zoomed = await first(server.json("chart", { x_min: 54_320, x_max: 54_322 }));
  assert.deepEqual(
    [zoomed.exact, zoomed.x, zoomed.mean[1]],
    [true, [54_320, 54_321, 54_322], exact.max[54]],
  );
});

test("the x axis is step, time, order or another tag, linear or log", async (t) => {
  const server = await serveRuns(t, {
    a: {
      loss: line([0, 1, 10, 20, 99, 100]),
      tokens: [
        [1, 500],
        [20, 900],
      ],
      stuck: line([7, 7, 7, 7, 7]),
    },
  });
  const chart = (parameters) => first(server.json("chart", { tag: "loss", ...parameters }));
  assert.deepEqual((await chart({ x: "relative", step_min: 20 })).x, [20, 99, 100]);
  assert.deepEqual((await chart({ x: "wall_time", x_max: 1002 })).x, [1001, 1002]);
  assert.deepEqual((await chart({ x: "auto", tag: "stuck" })).x, [0, 1, 2, 3, 4]);
  const byTokens = await chart({ x_tag: "tokens" });
  assert.deepEqual([byTokens.x, byTokens.unplaced], [[500, 500, 900, 900, 900], 1]);
  const logarithmic = await chart({ x_scale: "log", buckets: 3 });
  assert.deepEqual([logarithmic.count, logarithmic.unplaced], [[1, 2, 2], 1]);
});

test("aggregates interpolate within a run and never beyond it", async (t) => {
  const server = await serveRuns(t, {
    "fast/1": {
      loss: [
        [0, 0],
        [4, 8],
      ],
    },
    "fast/2": {
      loss: [
        [0, 2],
        [2, 5],
        [2, 7],
        [6, Number.NaN],
      ],
    },
    "slow/1": { loss: [[0, 9]] },
    stray: { loss: [[0, 100]] },
  });
  const answer = await server.json("aggregate", { group_by: "(.*)/" });
  assert.deepEqual(answer.groups, { fast: ["fast/1", "fast/2"], slow: ["slow/1"] });
  assert.deepEqual(answer.series[0], {
    group: "fast",
    tag: "loss",
    runs: 2,
    points: 4,
    exact: true,
    x: [0, 2, 4, 6],
    mean: [1, 5, 8, "NaN"],
    std: [Math.SQRT2, Math.SQRT2, "NaN", "NaN"],
    min: [0, 4, 8, "NaN"],
    max: [2, 6, 8, "NaN"],
    count: [2, 2, 1, 0],
    non_finite: [0, 0, 1, 1],
  });
  assert.deepEqual(
    (await first(server.json("aggregate", { run_regex: "fast", align: "exact" }))).count,
    [2, 1, 1, 0],
  );
  const bucketed = await first(server.json("aggregate", { run_regex: "fast", buckets: 2 }));
  assert.deepEqual(
    [bucketed.x, bucketed.count],
    [
      [1.5, 4.5],
      [2, 1],
    ],
  );
});

test("metrics name recent runs and their losses, within bounds", async (t) => {
  const many = Object.fromEntries(range(1, 25).map((n) => [`loss${n}`, [[3, 1]]]));
  const server = await serveRuns(t, {
    ...Object.fromEntries(range(1, 120).map((n) => [`old${n}`, { acc: [[0, 1]] }])),
    many,
    'a"b': { loss: ODD.slice(0, 2), acc: [[0, 0.5]] },
  });
  await server.json("runs");
  const all = await server.text("/metrics");
  assert.equal(all.match(/^tbserve_run_last_step/gm).length, 100);
  assert.match(all, /^tbserve_omitted_runs 22/m);
  const chosen = await server.text("/metrics", { run: ['a"b', "many"] });
  assert.match(chosen, /^tbserve_scalar_last_value\{run="a\\"b",tag="loss"\} NaN$/m);
  assert.match(chosen, /^tbserve_run_last_event_timestamp_seconds\{run="many"\} 1004/m);
  assert.match(chosen, /^tbserve_omitted_series 5/m);
  assert.match(await server.text("/metrics", { run: 'a"b', tag: "acc" }), /tag="acc"\} 0.5/);
  assert.doesNotMatch(await server.text("/metrics", { active_within: -60 }), /run=/);
});

test("real answers match the OpenAPI document, and have no undescribed member", async (t) => {
  const others = temporaryFolder();
  writeRun(
    others,
    "a",
    losses([0]),
    hparams({ lr: 0.1, on: true }),
    layout(multiline("All", ".*")),
    graph(node("x", "Input", [], [-1, 3])),
  );
  writeTrace(others, "a", trainingSteps({ compute: 5 }));
  const servers = [
    await serve(t, EXAMPLES),
    await serveRuns(t, { a: { odd: ODD }, empty: {} }),
    await serve(t, others),
  ];
  const { paths, components } = await servers[0].json("openapi.json");
  const close = (_, node) =>
    node?.properties && !node.required?.includes("exact")
      ? { ...node, unevaluatedProperties: false }
      : node;
  const variants = {
    "/api/v1/scalars": [{ cursor: "" }, { superseded: 1 }],
    "/api/v1/chart": [{ superseded: 1, drawing: 1, buckets: 3 }],
    "/api/v1/summary": [{ step_min: 9999 }],
  };
  for (const [path, { get }] of Object.entries(paths))
    for (const parameters of get.responses[200].content["application/json"]
      ? [{}, { wrong: 1 }, ...(variants[path] ?? [])]
      : [])
      for (const server of /(graph|profile)\b/.test(path) ? servers.slice(-1) : servers) {
        const required = { media: { kind: "text" }, operations: { type: "gemm" } }[
          path.split("/").at(-1)
        ];
        const response = await server.fetch(path, { ...required, ...parameters });
        assert.equal(response.ok, !parameters.wrong);
        const { schema } = (get.responses[response.status] ?? get.responses.default).content[
          "application/json"
        ];
        const ajv = new Ajv({ strict: false });
        assert.ok(
          ajv.validate(
            JSON.parse(JSON.stringify({ ...schema, components }, close)),
            await response.json(),
          ),
          `${path}: ${ajv.errorsText()}`,
        );
      }
});
