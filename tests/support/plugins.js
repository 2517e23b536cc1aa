/** Records of hyperparameters, layouts and graphs. */
import { event, integer, message, plugin, strings, summary } from "./events.js";

function literal(value) {
  if (typeof value === "string") return message(3, value);
  if (typeof value === "boolean") return integer(4, Number(value));
  return Buffer.concat([Buffer.of(17), Buffer.from(Float64Array.of(value).buffer)]);
}

export function hparams(values) {
  const entries = Object.entries(values).map(([name, value]) =>
    message(1, message(1, name), message(2, literal(value))),
  );
  const data = message(1, message(1, "hparams"), message(2, message(3, ...entries)));
  return summary(1000, 0, "_hparams_/session_start_info", message(9, data));
}

export const multiline = (title, ...tags) =>
  message(2, message(1, title), message(2, ...tags.map((tag) => message(1, tag))));

export const margin = (title, ...tags) =>
  message(
    2,
    message(1, title),
    message(3, message(1, ...tags.map((tag, i) => message(i + 1, tag)))),
  );

/** One category, "Mine". */
export const layout = (...charts) =>
  summary(
    1000,
    0,
    "custom_scalars__config__",
    plugin("custom_scalars"),
    strings([], message(2, message(1, "Mine"), ...charts)),
  );

export function node(name, op, inputs = [], shape = undefined) {
  const sizes = shape?.map((size) => message(2, integer(1, size)));
  const shapes = sizes
    ? [message(5, message(1, "_output_shapes"), message(2, message(1, message(7, ...sizes))))]
    : [];
  return message(
    1,
    message(1, name),
    message(2, op),
    ...inputs.map((one) => message(3, one)),
    ...shapes,
  );
}

export const graph = (...nodes) => event(1000, 0, message(4, ...nodes));

export const kerasModel = (model) =>
  summary(1000, 0, "keras", plugin("graph_keras_model"), strings([], JSON.stringify(model)));
