/** What happens to real logdirs, one case at a time, with inotify and with polling alone. */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { constants } from "node:os";
import { join } from "node:path";
import { describe, test } from "node:test";
import {
  append,
  FILE,
  header,
  losses,
  plugin,
  range,
  scalar,
  tensor,
  write,
  writeRun,
} from "../support/events.js";
import { eventually, serve, temporaryFolder, withFaults } from "../support/server.js";

function overwrite(path, bytes, position = 0) {
  const fd = fs.openSync(path, "r+");
  fs.writeSync(fd, bytes, 0, bytes.length, position);
  fs.closeSync(fd);
}

for (const mode of ["inotify", "polling"]) {
  // With inotify the poll is too rare to help, except where a test asks for it.
  const flags =
    mode === "polling" ? ["--poll", "--reload_interval", "0.03"] : ["--reload_interval", "999"];
  const polled = [...flags, "--reload_interval", "0.03"];

  describe(mode, () => {
    test("a file that does not sort last grows", async (t) => {
      const logdir = temporaryFolder();
      const path = writeRun(logdir, "a", losses([0]));
      write(logdir, "a/events.out.tfevents.2.idle-rank", header());
      write(logdir, "a/events.out.tfevents.3.host.profile-empty", header());
      const server = await serve(t, logdir, { flags });
      await server.expectValues({ "a loss": [0] });
      const [next] = losses([1]);
      append(path, next.subarray(0, 20));
      writeRun(logdir, "new/deep", losses([5]));
      await server.expectValues({ "a loss": [0], "new/deep loss": [5] });
      append(path, next.subarray(20));
      await server.expectValues({ "a loss": [0, 1], "new/deep loss": [5] });
    });

    test("rsync renames a longer copy over the file: no duplicate, gap or flicker", async (t) => {
      const logdir = temporaryFolder();
      const path = writeRun(logdir, "a", losses([0]));
      const server = await serve(t, logdir, { flags });
      for (const last of range(1, 8)) {
        const copy = write(logdir, `a/.${FILE}.Xy12ab`, header());
        append(copy, losses(range(0, last)));
        fs.renameSync(copy, path);
        for (let seen = []; seen.length <= last; ) {
          seen = (await server.column("value"))["a loss"];
          assert.deepEqual(seen, range(0, seen.length > last ? last : last - 1));
        }
      }
    });

    test("a file is rewritten in place: the same size, longer, shorter", async (t) => {
      const logdir = temporaryFolder();
      const path = writeRun(logdir, "a", losses(range(0, 200)));
      const server = await serve(t, logdir, { flags });
      await server.expectValues({ "a loss": range(0, 200) });
      for (const [last, offset] of [
        [200, 1000],
        [300, 2000],
        [2, 3000],
      ]) {
        const bytes = Buffer.concat([header(), ...losses(range(0, last), offset)]);
        overwrite(path, bytes);
        fs.truncateSync(path, bytes.length);
        await server.expectValues({ "a loss": range(offset, offset + last) });
      }
    });

    test("a run is renamed, swapped, deleted and recreated", async (t) => {
      const logdir = temporaryFolder();
      writeRun(logdir, "a/x", losses([1]));
      writeRun(logdir, "b/x", losses([2]));
      const server = await serve(t, logdir, { flags });
      await server.expectValues({ "a/x loss": [1], "b/x loss": [2] });
      fs.renameSync(join(logdir, "a"), join(logdir, "c"));
      fs.renameSync(join(logdir, "b"), join(logdir, "a"));
      await server.expectValues({ "a/x loss": [2], "c/x loss": [1] });
      append(join(logdir, "a/x", FILE), losses([3]));
      fs.rmSync(join(logdir, "c"), { recursive: true });
      writeRun(logdir, "c/x", losses([9]));
      await server.expectValues({ "a/x loss": [2, 3], "c/x loss": [9] });
    });

    test("the logdir is created late, deleted, and recreated", async (t) => {
      const logdir = join(temporaryFolder(), "later/runs");
      const server = await serve(t, logdir, { flags: polled });
      for (const value of [1, 2]) {
        await server.expectFindings("logdir_missing");
        assert.equal((await server.json("status")).memory_bytes, 0);
        writeRun(logdir, "a", losses([value]));
        await server.expectValues({ "a loss": [value] });
        await server.expectFindings();
        fs.rmSync(logdir, { recursive: true });
      }
    });

    test("zeros at the end are filled in, with the size and time unchanged", async (t) => {
      const logdir = temporaryFolder();
      const later = Buffer.concat(losses(range(201, 203)));
      const path = writeRun(
        logdir,
        "a",
        losses(range(0, 200)),
        later.subarray(0, 20),
        Buffer.alloc(later.length - 20),
      );
      const then = new Date(Date.now() - 100_000);
      fs.utimesSync(path, then, then);
      const server = await serve(t, logdir, { flags });
      await server.expectFindings("incomplete_tail");
      overwrite(path, later, fs.statSync(path).size - later.length);
      fs.utimesSync(path, then, then);
      await server.expectValues({ "a loss": range(0, 203) });
      await server.expectFindings();
    });

    test("a hole is filled in while the file grows", async (t) => {
      const logdir = temporaryFolder();
      const start = Buffer.concat([header(), ...losses(range(0, 200))]);
      const hole = Buffer.concat([
        tensor("x".repeat(300_000), 0, 0, 0, plugin("images")),
        ...losses([201]),
      ]);
      const laterDamage = range(202, 209).flatMap((step) => [...losses([step]), Buffer.alloc(9)]);
      const path = write(
        logdir,
        `a/${FILE}`,
        start,
        Buffer.from(hole).fill(0, 200_000),
        laterDamage,
      );
      const server = await serve(t, logdir, { flags });
      await server.expectFindings("corrupt_records");
      overwrite(path, Buffer.concat([hole, ...laterDamage, ...losses([210])]), start.length);
      await server.expectValues({ "a loss": range(0, 210) });
    });

    test("damage costs only the damaged records, and is reported", async (t) => {
      const logdir = temporaryFolder();
      const records = losses(range(0, 8));
      records[1][20] ^= 4;
      records[3][0] ^= 64;
      const halfImage = tensor("x".repeat(100_000), 0, 0, 0).subarray(0, 500);
      const path = writeRun(
        logdir,
        "a",
        records.slice(0, 6),
        Buffer.from("garbage"),
        records[6],
        halfImage,
      );
      const server = await serve(t, logdir, { flags });
      await server.expectValues({ "a loss": [0, 2, 4, 5, 6] });
      append(path, records.slice(7));
      await server.expectValues({ "a loss": [0, 2, 4, 5, 6, 7, 8] });
      const [{ message }] = await server.expectFindings("corrupt_records");
      const [offset, bytes] = [header().length + records[0].length, 2 * records[0].length + 507];
      assert.match(message, new RegExp(`4 places, first at offset ${offset}; ${bytes} bytes`));
    });

    for (const [call, error] of [
      ["pread", "EIO"],
      ["pread", "ESTALE"],
      ["open", "EACCES"],
    ])
      test(`${call} fails with ${error} for a while`, async (t) => {
        const [logdir, faults] = [temporaryFolder(), temporaryFolder()];
        const paths = ["a", "locked"].map((run) => writeRun(logdir, run, losses([0])));
        const server = await serve(t, logdir, { flags: polled, env: withFaults(faults) });
        await server.expectValues({ "a loss": [0], "locked loss": [0] });
        fs.writeFileSync(join(faults, call), String(constants.errno[error]));
        append(paths[0], losses([1]));
        fs.renameSync(write(logdir, "locked/.copy", header(), losses([7, 8])), paths[1]);
        await eventually(async () => {
          const { findings } = await server.json("diagnosis");
          assert.deepEqual([findings[0]?.code, findings[0]?.runs], ["unreadable", ["a", "locked"]]);
        });
        assert.deepEqual(await server.column("value"), { "a loss": [0], "locked loss": [0] });
        fs.rmSync(join(faults, call));
        await server.expectValues({ "a loss": [0, 1], "locked loss": [7, 8] });
        await server.expectFindings();
      });

    test("link loops, dangling links, an unreadable folder and a FIFO", async (t) => {
      const [logdir, outside, faults] = [temporaryFolder(), temporaryFolder(), temporaryFolder()];
      writeRun(logdir, "real", losses([1]));
      writeRun(logdir, "locked", losses([2]));
      const far = writeRun(outside, "far", losses([3]));
      const links = {
        alias: "real",
        "real/up": "..",
        self: "self",
        z: outside,
        m: outside,
        late: join(outside, "../late"),
      };
      for (const [name, target] of Object.entries(links))
        fs.symlinkSync(target, join(logdir, name));
      execFileSync("mkfifo", [join(logdir, "real/events.out.tfevents.fifo")]);
      fs.writeFileSync(join(faults, "open"), "0");
      const server = await serve(t, logdir, { flags: polled, env: withFaults(faults) });
      await server.expectValues({ "locked loss": [2], "m/far loss": [3], "real loss": [1] });
      const findings = await server.expectFindings("not_an_event_file", "unreadable");
      assert.match(findings[1].message, /late leads to .* No such file/);

      fs.rmSync(join(logdir, "m"));
      append(far, losses([4]));
      writeRun(outside, "../late", losses([5]));
      await server.expectValues({
        "late loss": [5],
        "locked loss": [2],
        "real loss": [1],
        "z/far loss": [3, 4],
      });
    });

    test("a value inherits its run's first metadata, whichever file comes first", async (t) => {
      const logdir = temporaryFolder();
      write(
        logdir,
        "a/events.out.tfevents.2",
        header(2000),
        tensor("loss", 5, 0.5, 2001),
        scalar("other", 0, 1, 2001),
      );
      const server = await serve(t, logdir, { flags });
      await server.expectFindings("skipped_values");
      const first = writeRun(
        logdir,
        "a",
        tensor("loss", 1, 0.1, 1001, plugin("scalars")),
        tensor("loss", 2, 0.2, 1002),
      );
      await server.expectValues({ "a loss": [0.1, 0.2, 0.5], "a other": [1] });
      const fresh = await serve(t, logdir);
      assert.deepEqual(await fresh.column("value"), await server.column("value"));
      const second = join(logdir, "a/events.out.tfevents.2");
      const longer = write(
        logdir,
        "a/.copy",
        fs.readFileSync(second),
        range(6, 20_000).map((step) => tensor("loss", step, 1, 2002)),
      );
      fs.renameSync(longer, second);
      for (let points = 4; points === 4; ) {
        ({ points } = await server.json("status"));
        assert.ok(points >= 4, "no flicker when the file is replaced");
      }
      fs.rmSync(first);
      await server.expectValues({ "a other": [1] });
    });
  });
}

const UNPRIVILEGED = process.getuid()
  ? []
  : ["setpriv", "--bounding-set=-dac_override,-dac_read_search"];

test("loaded data outlives a read error behind a link", async (t) => {
  const [logdir, mount] = [temporaryFolder(), temporaryFolder()];
  const server = await serve(t, logdir, {
    wrapper: UNPRIVILEGED,
    flags: ["--reload_interval", "0.03"],
  });
  writeRun(logdir, "near", losses([0]));
  await server.expectValues({ "near loss": [0] });
  writeRun(mount, "far", losses([1]));
  fs.symlinkSync(join(mount, "far"), join(logdir, "far"));
  await server.expectValues({ "near loss": [0], "far loss": [1] });
  fs.chmodSync(mount, 0);
  await eventually(async () => assert.match(await server.text("diagnosis"), /Permission denied/));
  assert.deepEqual(await server.column("value"), { "near loss": [0], "far loss": [1] });
  fs.chmodSync(mount, 0o755);
  await server.expectFindings();
});

test("an unreadable folder is reported, and the rest loads", async (t) => {
  const logdir = temporaryFolder();
  writeRun(logdir, "open", losses([1]));
  writeRun(logdir, "private", losses([2]));
  fs.chmodSync(join(logdir, "private"), 0);
  const server = await serve(t, logdir, { wrapper: UNPRIVILEGED });
  await server.expectValues({ "open loss": [1] });
  const [{ message }] = await server.expectFindings("unreadable");
  assert.match(message, /private: Permission denied \(owner uid \d+, mode 000\)/);
  fs.chmodSync(join(logdir, "private"), 0o755);
  await server.expectValues({ "open loss": [1], "private loss": [2] });
});

test("odd names are listed, distinct and fetchable by the listed name", async (t) => {
  const logdir = temporaryFolder();
  const texts = [
    'a+b, 100% #1? "q"',
    "a b",
    "a+b",
    "損失 été",
    "<b>&\\\n",
    "\\xff",
    "\ufffdFF",
    "\ufffd",
  ];
  const names = [...texts.map((name) => Buffer.from(name)), Buffer.of(0xff), Buffer.of(0xfe)];
  names.forEach((name, index) => {
    const folder = Buffer.concat([Buffer.from(`${logdir}/`), name]);
    fs.mkdirSync(folder);
    fs.writeFileSync(Buffer.concat([folder, Buffer.from(`/${FILE}`)]), scalar(name, 0, index));
  });
  const server = await serve(t, logdir);
  const tags = await server.json("/data/plugin/scalars/tags");
  const found = [];
  for (const run of await server.json("/data/runs")) {
    assert.deepEqual(Object.keys(tags[run]), [run]);
    const [[, , value]] = await server.json("/data/plugin/scalars/scalars", { run, tag: run });
    assert.deepEqual(await server.column("value", { run, tag: run }), {
      [`${run} ${run}`]: [value],
    });
    found[value] = run;
  }
  assert.equal(new Set(found).size, names.length);
  assert.deepEqual(found.slice(0, 6), texts.slice(0, 6));
});

test("a single event file works as a logdir, and is followed", async (t) => {
  const path = write(temporaryFolder(), "any-name", header(), losses([0]));
  const server = await serve(t, path);
  await server.expectValues({ ". loss": [0] });
  append(path, losses([1]));
  await server.expectValues({ ". loss": [0, 1] });
});
