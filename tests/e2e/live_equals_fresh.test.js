/** Applies seeded sequences of mishaps, and compares the running server with a new process. */
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import {
  append,
  header,
  plugin,
  range,
  restart,
  scalar,
  seeded,
  tensor,
  write,
} from "../support/events.js";
import { eventually, runCommand, serve, temporaryFolder } from "../support/server.js";

const RUNS = ["a", "b", "a/nested", "c/deep/er"];
const SEEDS = Number(process.env.TBSERVE_SEEDS ?? 4);

function mishaps(logdir, random) {
  let clock = 1000;
  const pick = (list) => list[random(list.length)];
  const folder = () => join(logdir, pick(RUNS));
  const records = () => {
    const first = random(30);
    return range(first, first + random(pick([3, 10, 300]))).map((step) => {
      const [tag, value, time] = [pick(["x", "y"]), random(1000) / 7, clock++];
      const forms = [
        () => tensor(tag, step, value, time),
        () => tensor(tag, step, value, time, plugin("scalars")),
      ];
      return random(60)
        ? (forms[random(8)] ?? (() => scalar(tag, step, value, time)))()
        : restart(step, time);
    });
  };
  const whole = () => Buffer.concat([header(clock++), ...records()]);
  const onFile = (change) => () => {
    const place = folder();
    const names = fs.existsSync(place)
      ? fs.readdirSync(place).filter((name) => name.includes("tfevents"))
      : [];
    if (names.length) change(join(place, pick(names)));
  };
  const create = () => write(folder(), `events.out.tfevents.${random(3)}`, whole());
  const grow = onFile((path) => append(path, records()));
  return [
    create,
    create,
    create,
    grow,
    grow,
    grow,
    onFile((path) => append(path, Buffer.concat(records()).subarray(0, 1 + random(60)))),
    onFile((path) => append(path, Buffer.alloc(1 + random(90)))),
    onFile((path) => append(path, Buffer.from("garbage".repeat(1 + random(9))))),
    onFile((path) =>
      fs.renameSync(write(dirname(path), ".rsync", fs.readFileSync(path), records()), path),
    ),
    onFile((path) => fs.writeFileSync(path, whole(), { flag: "r+" })),
    onFile((path) => fs.truncateSync(path, random(fs.statSync(path).size))),
    onFile((path) => fs.renameSync(path, join(dirname(path), `events.out.tfevents.${random(3)}`))),
    onFile((path) => fs.rmSync(path)),
    onFile((path) => {
      // In the head: a change further on may go unseen if the file then grows.
      const bytes = fs.readFileSync(path);
      bytes[random(Math.min(bytes.length, 4096))] ^= 1 << random(8);
      fs.writeFileSync(path, bytes, { flag: "r+" });
    }),
    () => fs.renameSync(folder(), folder()),
    () => fs.symlinkSync(folder(), join(logdir, `link${random(2)}`)),
    () => fs.rmSync(random(6) ? folder() : logdir, { recursive: true, force: true }),
  ];
}

const causes = ({ findings }) =>
  findings.map(({ code, severity, runs, count }) => [code, severity, runs, count]);

/** What a client that has followed the cursor all along holds. */
async function follow(server, held) {
  const answer = await server.json("scalars", { cursor: held.cursor });
  if (answer.reset) held.values = {};
  for (const { run, tag } of answer.removed) delete held.values[`${run} ${tag}`];
  for (const { run, tag, rewritten, value } of answer.series)
    held.values[`${run} ${tag}`] = rewritten ? value : [...held.values[`${run} ${tag}`], ...value];
  held.cursor = answer.cursor;
  return held.values;
}

for (const flags of [[], ["--poll"]])
  for (const seed of range(1, SEEDS))
    test(`seed ${seed} ${flags}`, async (t) => {
      const logdir = temporaryFolder();
      const random = seeded(seed);
      const operations = mishaps(logdir, random);
      const server = await serve(t, logdir, { flags: [...flags, "--reload_interval", "0.02"] });
      const held = { cursor: "" };
      for (let round = 0; round < 25; round++) {
        for (let count = 1 + random(5); count; count--) {
          try {
            operations[random(operations.length)]();
          } catch (error) {
            if (!["ENOENT", "EEXIST", "ENOTEMPTY", "EINVAL"].includes(error.code)) throw error;
          }
          if (random(2)) await follow(server, held);
        }
        const fresh = (...command) =>
          JSON.parse(runCommand(...command, "--logdir", logdir).stdout || '{"series":[]}');
        const points = fresh("export", "--format", "json", "--superseded");
        const summary = fresh("summary", "--format", "json");
        const findings = causes(fresh("doctor", "--json"));
        await eventually(async () => {
          assert.deepEqual(
            await server.json("scalars", { superseded: 1 }),
            points,
            `round ${round}`,
          );
          assert.deepEqual(await server.json("summary"), summary);
          assert.deepEqual(causes(await server.json("diagnosis")), findings);
          assert.deepEqual(await follow(server, held), await server.column("value"));
        });
      }
    });
