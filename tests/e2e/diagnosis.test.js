import assert from "node:assert/strict";
import * as fs from "node:fs";
import { basename, dirname, join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import {
  age,
  append,
  FILE,
  header,
  integer,
  losses,
  message,
  plugin,
  range,
  scalar,
  summary,
  tensor,
  write,
  writeRun,
} from "../support/events.js";
import {
  eventually,
  NEEDS_SAMPLES,
  ROOT,
  runCommand,
  SAMPLES,
  serve,
  temporaryFolder,
} from "../support/server.js";

const text = (string) => Buffer.from(string);
const diagnose = (logdir) =>
  JSON.parse(runCommand("doctor", "--json", "--logdir", logdir).stdout).findings;
const halfRecord = losses([1])[0].subarray(0, 20);

/** Each case writes into a new logdir, and may return another path to examine. */
const CASES = [
  ["logdir_missing error", /Did you mean ".*\/logs\w+"/, (d) => `${d}x`],
  [
    "logdir_missing error",
    /Did you mean ".*\/logs\w+"/,
    (d) => join(dirname(d), `=${basename(d)}`),
  ],
  ["logdir_missing error", /Did you mean ".*examples"/, () => "/examples"],
  ["logdir_missing error", /not a comma list/, (d) => `${d}/a,${d}/b`],
  ["logdir_missing error", /pattern was not expanded/, (d) => `${d}/run*`],
  [
    "logdir_missing error",
    /is a URL.*rclone mount .*:bucket .*~\/mnt\/runs/,
    () => "s3://bucket/runs",
  ],
  ["logdir_missing error", /gcsfuse --implicit-dirs bucket/, () => "gs://bucket/runs"],
  [
    "unreadable error",
    /leads to gone/,
    (d) => fs.symlinkSync("gone", join(d, "l")) ?? join(d, "l"),
  ],
  ["no_event_files error", /SummaryWriter/, () => {}],
  [
    "no_event_files error",
    /metrics\.csv.*report_to/,
    (d) => void write(d, "v0/metrics.csv", text("a")),
  ],
  ["no_event_files error", /wandb/, (d) => void write(d, "wandb/x", text("a"))],
  ["no_event_files error", /logs\.tar\.gz.*Unpack/, (d) => void write(d, "logs.tar.gz", text("a"))],
  [
    "no_event_files error",
    /Try `--logdir .*\/runs`/,
    (d) => void writeRun(d, "../runs/a", losses([0])),
  ],
  ["no_event_files error", /nearby/, (d) => void writeRun(d, "..", losses([0]))],
  ["no_data_yet warning", /5 minutes ago.*flush\(\)/, (d) => age(writeRun(d, "a"), 300)],
  ["no_data_yet warning", /120 s/, (d) => void write(d, FILE)],
  [
    "not_shown note",
    /embedding projector/,
    (d) => {
      writeRun(d, "a", losses([0]));
      write(d, "a/projector_config.pbtxt");
    },
  ],
  ["profile_empty warning", /No profile with data/, (d) => void write(d, ".profile-empty")],
  [
    "profile_empty warning",
    /no operations/,
    (d) => void write(d, "h.pt.trace.json", text('{"traceEvents":[]}')),
  ],
  [
    "profile_empty note",
    /A profile with data lies beside/,
    (d) => {
      writeRun(d, "a", losses([0]));
      write(d, `a/${FILE}.profile-empty`, header());
      write(
        d,
        "a/plugins/profile/1/h.trace.json.gz",
        gzipSync('{"traceEvents":[{"ph":"X","ts":1,"dur":1}]}'),
      );
    },
  ],
  [
    "profile_unsupported note",
    /local\.trace/,
    (d) => {
      writeRun(d, "a", losses([0]));
      write(d, "a/plugins/profile/1/local.trace", text("x"));
    },
  ],
  [
    "no_scalars warning",
    /It has: images/,
    (d) => void writeRun(d, "a", summary(1, 0, "i", message(4))),
  ],
  [
    "not_an_event_file error",
    /git lfs pull/,
    (d) => void write(d, FILE, text("version https://git-lfs.github.com/spec/v1\n")),
  ],
  ["not_an_event_file error", /gunzip/, (d) => void write(d, `${FILE}.gz`, gzipSync(header()))],
  ["not_an_event_file error", /it is text/, (d) => void write(d, FILE, text("step,loss\n1,2\n"))],
  [
    "corrupt_records warning",
    /offset \d+; 12 bytes/,
    (d) => void writeRun(d, "a", losses([0]), text("not a record")),
  ],
  ["corrupt_records warning", /12 bytes/, (d) => void writeRun(d, "a", text("not a record"))],
  [
    "incomplete_tail warning",
    /half a record/,
    (d) => age(writeRun(d, "a", losses([0]), halfRecord), 90),
  ],
  [
    "incomplete_tail note",
    /3 days/,
    (d) => age(writeRun(d, "a", losses([0]), halfRecord), 3 * 86_400),
  ],
  [
    "skipped_values note",
    /unknown plugin: 1 skipped, under "v"/,
    (d) => void writeRun(d, "a", losses([0]), tensor("v", 0, 1, 1, plugin("video"))),
  ],
  [
    "skipped_values note",
    /not one number/,
    (d) =>
      void writeRun(
        d,
        "a",
        losses([0]),
        summary(1, 0, "s", plugin("scalars"), message(8, integer(1, 7))),
      ),
  ],
  [
    "constant_step warning",
    /5 points at step 0.*global_step/,
    (d) => void writeRun(d, "a", losses([0, 0, 0, 0, 0])),
  ],
  [
    "non_finite warning",
    /"loss" became NaN at step 7/,
    (d) =>
      void writeRun(d, "a", losses([6]), scalar("loss", 7, Number.NaN), scalar("loss", 8, 1 / 0)),
  ],
];

for (const [kind, pattern, make] of CASES)
  test(`${kind}: ${pattern.source}`, () => {
    const folder = temporaryFolder();
    const logdir = make(folder) ?? folder;
    const findings = diagnose(logdir);
    assert.deepEqual(
      findings.map(({ code, severity }) => `${code} ${severity}`),
      [kind],
    );
    assert.match(`${findings[0].message} ${findings[0].fix}`, pattern);
    const { status, stdout } = runCommand("doctor", "--logdir", logdir);
    assert.equal(status, kind.endsWith("error") ? 1 : 0);
    assert.ok(stdout.includes(findings[0].fix));
  });

test("a healthy logdir has no findings", () => {
  const logdir = temporaryFolder();
  writeRun(logdir, "a", losses([0, 1]), halfRecord);
  write(logdir, "a/events.out.tfevents.idle", header());
  write(logdir, `a/._${FILE}`, text("macOS"));
  writeRun(logdir, "parent");
  writeRun(logdir, "parent/child", losses([0, 0, 0, 0]));
  assert.deepEqual(diagnose(logdir), []);
});

test("a thousand runs with one cause make one message, which clears by itself", async (t) => {
  const logdir = temporaryFolder();
  const paths = range(1, 1000).map((run) => writeRun(logdir, `run${run}`));
  const server = await serve(t, logdir);
  const [finding] = await server.expectFindings("no_data_yet");
  assert.equal(finding.runs.length, 1000);
  assert.match(finding.message, /1000 runs: "run1", "run2", "run3" and 997 more/);
  assert.match(
    (await server.json("diagnosis", { run: "run7" })).findings[0].message,
    /^Run "run7"/,
  );
  for (const path of paths) append(path, losses([0]));
  await server.expectFindings();
});

test("start-up prints errors, and says so when data comes after all", async (t) => {
  const logdir = join(temporaryFolder(), "absent");
  const server = await serve(t, logdir, { flags: ["--reload_interval", "0.1"] });
  await eventually(() => assert.match(server.stderr, /error \[logdir_missing\].*absent/));
  assert.doesNotMatch(server.stderr, /arrived/);
  writeRun(logdir, "a", losses([0]));
  await eventually(() => assert.match(server.stderr, /Scalars have arrived/));
});

test("the manual has an entry for every code", () => {
  const manual = fs.readFileSync(join(ROOT, "docs/troubleshooting.md"), "utf8");
  const codes = [
    ...CASES.map(([kind]) => kind.split(" ")[0]),
    "superseded",
    "shared_tag",
    "limit_reached",
  ];
  assert.deepEqual(new Set(manual.match(/(?<=^## `)\w+/gm)), new Set(codes));
});

test("real logs raise no false alarm", NEEDS_SAMPLES, () => {
  const alarms = {};
  for (const entry of fs.readdirSync(join(SAMPLES, "logs"), { withFileTypes: true }))
    for (const { code, severity } of entry.isDirectory()
      ? diagnose(join(SAMPLES, "logs", entry.name))
      : [])
      if (severity !== "note") alarms[entry.name] = [...(alarms[entry.name] ?? []), code];
  assert.deepEqual(alarms, {
    "pytorch-2": ["constant_step", "non_finite"],
    "pytorch-rerun": ["constant_step"],
  });
  assert.deepEqual(
    diagnose(join(SAMPLES, "profiles/xplane-idle")).map(({ code }) => code),
    ["profile_empty"],
  );
});

test("real logs have as many scalars as their notes say TensorBoard finds", NEEDS_SAMPLES, () => {
  const notes = fs.readFileSync(join(SAMPLES, "logs/SOURCES.tsv"), "utf8");
  const counted = [...notes.matchAll(/^(\S+)\t.*scalars (\d+)\/(\d+)/gm)];
  assert.ok(counted.length > 10);
  for (const [, folder, series, points] of counted)
    assert.match(
      runCommand("doctor", "--logdir", join(SAMPLES, "logs", folder)).stdout,
      new RegExp(`series: ${series}\\. Points: ${points}\\.`),
    );
});

test("a divergence is dated by its earliest tag", async (t) => {
  const logdir = temporaryFolder();
  writeRun(logdir, "a", scalar("train", 107, Infinity), scalar("eval", 120, NaN));
  const [{ message }] = await (await serve(t, logdir)).expectFindings("non_finite");
  assert.match(message, /"train" became infinite at step 107/);
});
