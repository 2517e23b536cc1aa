/** Writes event files, sharing no code with the reader. */
import { appendFileSync, mkdirSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

export const FILE = "events.out.tfevents.1.host";

const CRC_TABLE = Uint32Array.from({ length: 256 }, (_, byte) => {
  let state = byte;
  for (let bit = 0; bit < 8; bit++) state = (state >>> 1) ^ (state & 1 ? 0x82f63b78 : 0);
  return state;
});

const typed = (Type, value) => Buffer.from(Type.of(value).buffer);

function checked(bytes) {
  let crc = ~0;
  for (let i = 0; i < bytes.length; i++) crc = CRC_TABLE[(crc ^ bytes[i]) & 255] ^ (crc >>> 8);
  crc = ~crc;
  return [bytes, typed(Uint32Array, ((crc >>> 15) | (crc << 17)) + 0xa282ead8)];
}

export const record = (payload) =>
  Buffer.concat([...checked(typed(BigUint64Array, BigInt(payload.length))), ...checked(payload)]);

function varint(number) {
  const bytes = [];
  let rest = BigInt.asUintN(64, BigInt(number));
  for (; rest > 127n; rest >>= 7n) bytes.push(Number(rest & 127n) | 128);
  return Buffer.from([...bytes, Number(rest)]);
}

export const integer = (field, number) => Buffer.concat([varint(field << 3), varint(number)]);

export function message(field, ...parts) {
  const body = Buffer.concat(
    parts.map((part) => (Buffer.isBuffer(part) ? part : Buffer.from(part))),
  );
  return Buffer.concat([varint((field << 3) | 2), varint(body.length), body]);
}

export const event = (time, step, content) =>
  record(Buffer.concat([Buffer.of(9), typed(Float64Array, time), integer(2, step), content]));

export const header = (time = 1000) => event(time, 0, message(3, "brain.Event:2"));
export const restart = (step, time) => event(time, step, message(7, integer(1, 1)));
export const plugin = (name) => message(9, message(1, message(1, name)));

export const summary = (time, step, tag, ...fields) =>
  event(time, step, message(5, message(1, message(1, tag), ...fields)));

export const scalar = (tag, step, value, time = 1001 + Number(step)) =>
  summary(time, step, tag, Buffer.of(0x15), typed(Float32Array, value));

/** A float64 tensor. `metadata` is a `plugin(...)`, or nothing. */
export const tensor = (tag, step, value, time, ...metadata) =>
  summary(
    time,
    step,
    tag,
    message(8, integer(1, 2), message(4, typed(Float64Array, value))),
    ...metadata,
  );

export const range = (from, to) =>
  Array.from({ length: to - from + 1 }, (_, index) => from + index);

/** Records of "loss" at the given steps, each with `offset + step` as its value. */
export const losses = (steps, offset = 0, start = 1000) =>
  steps.map((step, index) => scalar("loss", step, offset + step, start + 1 + index));

/** Writes records, or lists of them, and returns the path. */
export function write(folder, name, ...records) {
  const path = join(folder, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, Buffer.concat(records.flat()));
  return path;
}

export const writeRun = (folder, run, ...records) =>
  write(folder, `${run}/${FILE}`, header(), ...records);
export const append = (path, ...records) => appendFileSync(path, Buffer.concat(records.flat()));

/** Returns a function that gives a seeded whole number below its argument. */
export function seeded(seed) {
  let state = seed * 2654435761 + 1;
  return (below) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * below);
  };
}

const shape = (...sizes) => message(2, ...sizes.map((size) => message(2, integer(1, size))));
const doubles = (values) => Buffer.from(Float64Array.from(values).buffer);

/** Tensors, for `summary`. */
export const strings = (sizes, ...texts) =>
  message(8, integer(1, 7), shape(...sizes), ...texts.map((text) => message(8, text)));
export const matrix = (rows) =>
  message(8, integer(1, 2), shape(rows.length, rows[0].length), message(4, doubles(rows.flat())));

/** Legacy values, for `summary`. */
export const image = (bytes) => message(4, message(4, bytes));
export const audio = (bytes) => message(6, message(4, bytes));
export const histogram = (min, max, limits, counts) =>
  message(
    5,
    Buffer.of(9),
    doubles([min]),
    Buffer.of(17),
    doubles([max]),
    message(6, doubles(limits)),
    message(7, doubles(counts)),
  );

/** A GIF of one row, whose width tells it from others. */
export const gif = (width) =>
  Buffer.from(
    `474946383961${Buffer.of(width).toString("hex")}000100800000ff00000000002c00000000010001000002024401003b`,
    "hex",
  );

export function age(path, seconds) {
  const then = new Date(Date.now() - 1000 * seconds);
  utimesSync(path, then, then);
}
