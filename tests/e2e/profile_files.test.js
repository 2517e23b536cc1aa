/** Profiles as they are really saved, damaged, or still being written. */
import assert from "node:assert/strict";
import { appendFileSync, utimesSync } from "node:fs";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { integer, message } from "../support/events.js";
import { trainingSteps, writeAscend, writeText } from "../support/profiles.js";
import { eventually, runCommand, serve, temporaryFolder } from "../support/server.js";

function read(name, content) {
  const path = writeText(temporaryFolder(), name, content);
  utimesSync(path, 1, 1);
  const { stdout, stderr, status } = runCommand("profile", path, "--format", "json");
  return status === 0 ? JSON.parse(stdout) : stderr;
}

const outsideQuotes = (text, change) =>
  text
    .split(/("[^"]*")/)
    .map((part, i) => (i % 2 ? part : change(part)))
    .join("");

test("Ascend files re-saved from a spreadsheet read the same", async (t) => {
  const logdir = temporaryFolder();
  const european = (text) =>
    outsideQuotes(text, (part) =>
      part.replaceAll(",", ";").replace(/(\d)\.(\d+)(?![\d\t])/g, "$1,$2"),
    );
  const ways = {
    plain: (text) => text,
    bom: (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`,
    european,
    shouting: (text) => text.replace(/^.*/, (header) => header.toUpperCase()),
    gaps: (text) => `Report for Monday,,\n,,,\n${text.replaceAll("\n", "\n\n")},,,`,
    summed: (text) => `${text.replaceAll("(us)", "（us）")}Total,,,,,9,9,9,9,9\n`,
    all: (text) => `\ufeffsep=;\r\n${european(text).trim().replaceAll("\n", "\r\n")}`,
  };
  for (const [run, resave] of Object.entries(ways)) writeAscend(logdir, run, resave);
  const server = await serve(t, logdir);
  const figures = async (run) => {
    const { steps, ops, verdict, length_us } = await server.json("profile", {
      id: `${run}/ascend`,
    });
    return { steps, ops, verdict, length_us };
  };
  for (const run of Object.keys(ways))
    assert.deepEqual(await figures(run), await figures("plain"), run);
});

test("an ambiguous or damaged file is refused with its place", () => {
  const event = '{"ph":"X","name":"a","ts":1,"dur":2}';
  const packed = gzipSync(`[${`${event},`.repeat(999)}${event}]`);
  for (const [name, content, expected] of [
    [
      "op_summary.csv",
      'Op Name,Task Duration(us)\r\na,1\r\n\r\nb,"1,959"\r\n',
      /"1,959" in row 4 under "Task Duration\(us\)".*ambiguous/,
    ],
    [
      "op_summary.csv",
      "Op Name;Task Duration(us)\na;6,5\nb;1.959\n",
      /"1.959" in row 3 .*ambiguous/,
    ],
    ["op_summary.csv", "Op Name,Task Duration(us)\na,fast\n", /row 2 .*not a number/],
    ["op_summary.csv", "Op Name,Task Duration(us)\na,-1\n", /row 2 .*not a duration/],
    ["op_summary.csv", "Op Name,Cost\na,1\n", /no column "Task Duration\(us\)"/],
    ["op_summary.csv", Buffer.from("\ufeffOp Name", "utf16le"), /not UTF-8/],
    ["t.json", `{"traceEvents":[${event} ${event}]}`, /not a valid trace at byte 53/],
    ["t.json", `{"traceEvents":[${event}`, /cut off.* at byte 52/],
    ["t.json", '[{"ph":"X"}]', /not a valid trace at byte 11/],
    ["t.json", '{"loss":1}', /not a Chrome trace/],
    ["t.json", `[{"x":${"[".repeat(1e6)}`, /nested over the limit of 200/],
    ["t.json.gz", gzipSync(Buffer.alloc(1e8, " ")), /expands by over the limit of 400/],
    ["t.json.gz", packed.subarray(0, -9), /cut off.* gzip/],
    ["t.json.gz", Buffer.concat([packed.subarray(0, -8), Buffer.alloc(8)]), /damaged.* gzip/],
    [
      "h.xplane.pb",
      Buffer.concat([message(1, message(2, "ok")), message(1, "\x1a\x7f")]),
      /damaged in the plane that starts at byte 6/,
    ],
  ])
    assert.match(String(read(name, content)), expected);
});

test("rounded start times cost the timeline, not the operations", () => {
  const { ops, length_us, notes } = read(
    "op_summary.csv",
    "Op Name,Task Start Time(us),Task Duration(us)\nAdd1,1.73641E+15,2\nAdd2,1.73641E+15,3\n",
  );
  assert.deepEqual([ops[0].total_us, length_us], [5, null]);
  assert.match(notes[0], /spreadsheet has rounded/);
});

test("traces may have bare words, raw control characters, B and E events, and no end", () => {
  const text = `\ufeff[{"ph":"B","name":"caf\\u00e9 \\"x\\"\\\\","ts":1e1,"args":{"a":N/A,"b":"1\n2"}},\n{"ph":"E","ts":12.5},\n`;
  const [{ name, total_us }] = read("trace.json", text).ops;
  assert.deepEqual([name, total_us], ['café "x"\\', 2.5]);
});

test("an XSpace counts a GPU's streams, and not the lines that label them", () => {
  const event = (id, start, length) =>
    message(4, integer(1, id), integer(2, start * 1e6), integer(3, length * 1e6));
  const named = (id, name) => message(4, integer(1, id), message(2, message(2, name)));
  const line = (name, ...events) => message(3, message(2, name), ...events);
  const { steps, ops, device } = read(
    "h.xplane.pb",
    message(
      1,
      message(2, "/device:GPU:1"),
      named(1, "gemm"),
      named(2, "7"),
      line("Stream #3", event(1, 2, 8)),
      line("TensorFlow Ops", event(1, 2, 8)),
      line("XLA Ops", event(1, 2, 8)),
      line("Steps", event(2, 0, 10)),
    ),
  );
  assert.deepEqual(
    [device, steps[0].step, steps[0].compute_us, ops.length, ops[0].total_us],
    ["GPU:1", 7, 8, 1, 8],
  );
});

test("a trace that is still being written is waited for, without holding up others", async (t) => {
  const logdir = temporaryFolder();
  const text = JSON.stringify({ traceEvents: trainingSteps({ compute: 5 }) });
  const path = writeText(logdir, "h.pt.trace.json", text.slice(0, 200));
  const server = await serve(t, logdir);
  await server.json("profiles");
  assert.equal((await server.fetch("profile", { partial: 1 })).status, 202);
  await sleep(100);
  appendFileSync(path, text.slice(200));
  await eventually(async () => assert.equal((await server.json("profile")).steps.length, 3));
});

test("gaps in Ascend rows cost only themselves, and are named", () => {
  const tasks = read(
    "op_summary.csv",
    "Op Name,Task Start Time,Task Duration(us)\na,1736410000000100000,2\nb,0,N/A\na,1736410000000105500,3\n",
  );
  assert.deepEqual(
    [tasks.ops[0].total_us, tasks.length_us, tasks.notes],
    [5, 8.5, ["Tasks without a duration are left out."]],
  );
  const { steps, notes } = read(
    "step_trace.csv",
    "Iteration ID,Iteration Time(us),FP to BP Time(us),Model ID\n1,9,8,3\n2,9,8,3\n3,9\n",
  );
  assert.equal(steps.length, 3);
  assert.match(notes.join(), /parts are of 1 of the 2 iterations/);
});
