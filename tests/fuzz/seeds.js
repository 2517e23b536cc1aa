/** seeds.js FOLDER: writes each fuzzer's first inputs, and the logs that requests are asked of. */
import * as events from "../support/events.js";
import { graph, hparams, kerasModel, layout, margin, multiline, node } from "../support/plugins.js";
import { ASCEND, trainingSteps } from "../support/profiles.js";

const { integer, message, plugin, strings, summary } = events;
const folder = process.argv[2];
const seed = (target, inputs) =>
  inputs.forEach((parts, index) => {
    events.write(
      folder,
      `${target}/seed${index}`,
      [parts].flat().map((part) => Buffer.from(part)),
    );
  });
const piece = (bytes) => Buffer.concat([Buffer.from(Uint16Array.of(bytes.length).buffer), bytes]);

const layer = {
  class_name: "Dense",
  config: { name: "a", batch_shape: [null, 2] },
  inbound_nodes: [[["a", 0, 0]], { keras_history: ["a", 0, 0], shape: [1] }],
};
const records = [
  ...events.losses([0, 1, 2, 1]),
  events.restart(1, 1009),
  events.tensor("t", 1, 2, 1000, plugin("scalars")),
  summary(1, 0, "x", events.histogram(0, 2, [1, 2], [3, 4])),
  summary(1, 0, "y", plugin("histograms"), events.matrix([[0, 1, 2]])),
  summary(1, 0, "x", events.image(events.gif(1))),
  summary(1, 0, "y", plugin("images"), strings([3], "1", "1", "GIF8")),
  summary(1, 0, "x", events.audio("RIFF....WAVE")),
  summary(1, 0, "x", plugin("text"), strings([1, 2], "|a|\n|-|\n|![b](c)|", "*d*")),
  summary(1, 0, "x", plugin("pr_curves"), events.matrix(Array(6).fill([1, 0]))),
  hparams({ lr: 0.1, name: "a", on: true }),
  layout(multiline("a", "b"), margin("c", "d", "e", "f")),
  graph(node("a/b", "C", ["^d:1"], [-1, 2])),
  kerasModel({
    class_name: "Functional",
    config: {
      name: "m",
      layers: [layer, { ...layer, config: { layers: [layer], input_layers: [["a", 0, 0]] } }],
    },
  }),
];
const pieces = records.map((record) => piece(record.subarray(12, -4)));
seed("events", [...pieces, pieces]);
seed("records", [
  ["\x30\0", ...["\0whole", "\x05cut", "\0whole"].map((text) => piece(Buffer.from(text)))],
  ["\x20\0", piece(Buffer.concat([Buffer.of(3), records[0]]))],
]);

const trace = JSON.stringify({
  traceEvents: trainingSteps({ input: 1, host: 2, compute: 3, communication: 4 }),
});
const named = (field, id, name) => message(field, integer(1, id), message(2, message(2, name)));
const line = (name) =>
  message(
    3,
    message(2, name),
    integer(3, 5),
    message(
      4,
      integer(1, 1),
      integer(2, 9),
      integer(3, 9e6),
      message(4, integer(1, 1), integer(4, 2)),
    ),
  );
seed("profiles", [
  ["\0", trace],
  [
    "\0",
    '[{"ph":"M","name":"process_name","pid":1,"args":{"name":"/device:GPU:0"}},{"ph":"B","name":"a:B\\n","ts":1,"args":{"step_num":1,"correlation":1}},{"ph":"E","ts":2e0}',
  ],
  ...["/host:CPU", "/device:TPU:0"].map((plane) => [
    "\x01",
    message(
      1,
      message(2, plane),
      named(4, 1, "gemm"),
      named(5, 1, "step_num"),
      line("XLA Ops"),
      line("Steps"),
    ),
  ]),
  ["\x02", ASCEND["op_summary_0_11_1.csv"]],
  ["\x03", ASCEND["op_statistic_0_11_1.csv"]],
  ["\x04", ASCEND["step_trace_0_11_1.csv"]],
  [
    "\x05",
    "Step;Computing;Communication(Not Overlapped);Free;Stage;Bubble;Preparing\r\n1;2,5;3;4;9;0;1",
  ],
]);

const groups =
  '{"allowedStatuses":[0],"sliceSize":9,"aggregationType":3,"colParams":[{"hparam":"lr","order":1,"filterRegexp":"a"},{"metric":{"tag":"loss"},"filterInterval":{"maxValue":9}}]}';
seed("requests", [
  "/api/v1/scalars\ntag=loss\nformat=csv\nlayout=wide\nstep_min=0\nsuperseded=1",
  "/api/v1/scalars\ncursor=",
  '/api/v1/summary\n{"run":["run"],"tag_regex":"l.*","step_max":1e3}',
  "/api/v1/chart\nbuckets=2\nx=relative\nx_min=0\nx_max=9\nx_scale=log\ndigits=3\ndrawing=1\nexact=0",
  "/api/v1/aggregate\ngroup_by=(r)\nx_tag=t\nalign=exact\nbuckets=4",
  "/api/v1/aggregate\ngroup_by_hparam=lr",
  "/api/v1/media\nkind=images\nstep=0\nlimit=2\nindex=1",
  `/api/v1/blob\nblob_key=${Buffer.concat([Buffer.alloc(30), Buffer.from("\x02\0run\0x\0")]).toString("base64url")}`,
  "/api/v1/hparams\nformat=csv\nmetrics=1",
  "/api/v1/graph\ntag=keras",
  "/api/v1/profile\ndevice=GPU:0\nstep_min=1\nmodel=1\nlimit=2\nbaseline=run/sample.trace.json\nformat=csv\ntable=steps",
  "/api/v1/profile/timeline\nfrom_us=1\nto_us=9\npixels=5",
  "/data/plugin/images/images\nrun=run\ntag=y\nsample=0",
  "/data/plugin/custom_scalars/scalars\nrun=run\ntag=l",
  '/data/plugin/timeseries/timeSeries\nrequests=[{"plugin":"images","tag":"x","run":"run","sample":0}]',
  `/data/plugin/hparams/download_data\nformat=latex\ncolumnsVisibility=[true,true,true,true]\nrequest=${groups}`,
]);
events.write(folder, "sample.tfevents", records);
events.write(folder, "sample.trace.json", Buffer.from(trace));
