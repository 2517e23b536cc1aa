import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import {
  event,
  losses,
  message,
  plugin,
  strings,
  summary,
  write,
  writeRun,
} from "../support/events.js";
import { graph, kerasModel, layout, multiline, node } from "../support/plugins.js";
import { NEEDS_SAMPLES, SAMPLES, serve, temporaryFolder } from "../support/server.js";

async function nodesOf(t, ...records) {
  const logdir = temporaryFolder();
  writeRun(logdir, "a", records);
  const { nodes } = await (await serve(t, logdir)).json("graph");
  return nodes.map(({ name, op, inputs, shapes }) => [name, op, inputs, shapes]);
}

test("a GraphDef gives ops, inputs and shapes, and the last readable one counts", async (t) => {
  const newer = graph(node("x", "Input", [], [-1, 3]), node("net/add", "Add", ["x:1", "^x"]));
  assert.deepEqual(
    await nodesOf(t, graph(node("old", "Old")), newer, event(1, 0, message(4, "\x0a\x7f"))),
    [
      ["x", "Input", [], [[null, 3]]],
      ["net/add", "Add", ["x", "x"], []],
    ],
  );
});

test("a Keras model's layers are linked through nested models, in both formats", async (t) => {
  const layer = (name, more) => ({ class_name: "Dense", config: { name }, ...more });
  const tensor = { config: { shape: [null, 8], keras_history: ["a", 0, 0] } };
  const inner = {
    class_name: "Sequential",
    config: {
      name: "inner",
      layers: [layer("b"), layer("c", { build_config: { input_shape: [null, 4] } })],
    },
    inbound_nodes: [{ args: [tensor] }],
  };
  const layers = [
    layer("a", { inbound_nodes: [] }),
    inner,
    layer("d", {
      inbound_nodes: [
        [
          ["inner", 0, 0, {}],
          ["a", 0, 0, {}],
        ],
      ],
    }),
  ];
  assert.deepEqual(
    await nodesOf(t, kerasModel({ class_name: "Functional", config: { name: "m", layers } })),
    [
      ["m/a", "Dense", [], [[null, 8]]],
      ["m/inner/b", "Dense", ["m/a"], [[null, 4]]],
      ["m/inner/c", "Dense", ["m/inner/b"], []],
      ["m/d", "Dense", ["m/inner/c", "m/a"], []],
    ],
  );
});

test("each input and output of a nested Keras model is linked by itself", async (t) => {
  const layer = (name, ...from) => ({
    class_name: "L",
    config: { name },
    inbound_nodes: from.length ? [from] : [],
  });
  const [p, q, x, y] = ["p", "q", "x", "y"].map((name) => [name, 0, 0]);
  const sub = {
    ...layer("sub", x, y),
    config: {
      name: "sub",
      layers: [layer("p"), layer("q")],
      input_layers: [p, q],
      output_layers: [q, p],
    },
  };
  const layers = [layer("x"), layer("y"), sub, layer("z", ["sub", 0, 1])];
  const nodes = await nodesOf(
    t,
    kerasModel({ class_name: "Functional", config: { name: "m", layers } }),
  );
  assert.deepEqual(
    nodes.slice(2).map(([, , inputs]) => inputs),
    [["m/x"], ["m/y"], ["m/sub/p"]],
  );
});

test("real graphs have nodes whose inputs exist", NEEDS_SAMPLES, async (t) => {
  const server = await serve(t, join(SAMPLES, "logs"));
  const { graphs } = await server.json("graphs", { run_regex: "^(keras|tf1|pytorch|ultralytics)" });
  assert.ok(graphs.length > 5);
  assert.equal((await server.fetch("graph")).status, 400);
  for (const name of graphs.filter(({ tag }) => ["keras", "__run_graph__"].includes(tag))) {
    const { nodes } = await server.json("graph", name);
    const known = new Set(nodes.map((one) => one.name));
    const linked = nodes.filter(({ inputs }) => inputs.some((input) => known.has(input)));
    assert.ok(nodes.length === 1 || linked.length >= nodes.length / 5, JSON.stringify(name));
  }
});

test("layouts of runs are merged by title", async (t) => {
  const logdir = temporaryFolder();
  writeRun(logdir, "a", layout(multiline("One", "x")));
  writeRun(logdir, "b", layout(multiline("One", "y"), multiline("Two", "z")));
  const { category } = await (await serve(t, logdir)).json("layouts");
  const chart = [
    { title: "One", multiline: { tag: ["x"] } },
    { title: "Two", multiline: { tag: ["z"] } },
  ];
  assert.deepEqual(category, [{ title: "Mine", closed: false, chart }]);
});

test("mesh, projector and debugger data are named as not shown, also when they come later", async (t) => {
  const logdir = temporaryFolder();
  writeRun(logdir, "a", losses([0]), summary(1, 0, "cube", plugin("mesh"), strings([], "")));
  const server = await serve(t, logdir);
  await server.expectFindings("not_shown");
  write(logdir, "a/projector_config.pbtxt");
  await server.expectFindings("not_shown", "not_shown");
  write(logdir, "a/tfdbg_events.1.host.metadata");
  const findings = await server.expectFindings("not_shown", "not_shown", "not_shown");
  assert.match(findings.map(({ message }) => message).join(), /debugger.*projector.*mesh/);
});
