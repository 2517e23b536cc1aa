/** Runs the real binary on temporary logdirs. */
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

export const ROOT = resolve(import.meta.url.replace("file://", ""), "../../..");
const BUILD = resolve(ROOT, process.env.TBSERVE_BUILD ?? "build");
export const BINARY = join(BUILD, "tbserve");
export const EXAMPLES = join(ROOT, "examples/logs");
export const SAMPLES = process.env.TBSERVE_SAMPLES;
export const NEEDS_SAMPLES = { skip: !SAMPLES && "TBSERVE_SAMPLES is not set" };
export const NEEDS_ROOT = { skip: process.getuid() !== 0 && "only root can act as another user" };
export const NEEDS_PLAIN_BUILD = {
  skip: BUILD.endsWith("sanitized") && "the sanitizers distort memory and CPU time",
};

const scratch = mkdtempSync(join(tmpdir(), "tbserve-test-"));
chmodSync(scratch, 0o755);
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

export const ENVIRONMENT = {
  ...process.env,
  TMPDIR: scratch,
  XDG_STATE_HOME: scratch,
  G_SLICE: "always-malloc",
  G_DEBUG: "fatal-criticals",
  ASAN_OPTIONS: "verify_asan_link_order=0",
};

/** A new empty folder, with no siblings. */
export const temporaryFolder = () => mkdtempSync(join(mkdtempSync(join(scratch, "t")), "logs"));

/** The environment that injects faults (tests/support/faults.c) while files in `folder` say so. */
export const withFaults = (folder) => ({
  LD_PRELOAD: join(BUILD, "tests/libfaults.so"),
  FAULTS: folder,
});

export function runCommand(...flags) {
  const { status, stdout, stderr } = spawnSync(BINARY, flags, {
    encoding: "utf8",
    env: ENVIRONMENT,
    timeout: 60_000,
    maxBuffer: 1 << 28,
  });
  return { status, stdout, stderr };
}

/** Retries an assertion until it holds. The limit is for failure, not a measure of speed. */
export async function eventually(check, seconds = 20) {
  for (const deadline = Date.now() + 1000 * seconds; ; await sleep(15)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

export function query(parameters = {}) {
  const pairs = Object.entries(parameters).flatMap(([name, value]) =>
    [value].flat().map((one) => [name, one]),
  );
  return new URLSearchParams(pairs);
}

class Server {
  stdout = "";
  stderr = "";

  constructor(child) {
    this.child = child;
    this.exited = once(child, "close");
    for (const stream of ["stdout", "stderr"])
      child[stream].on("data", (text) => {
        this[stream] += text;
      });
  }

  fetch(route, parameters, options) {
    const path = route.startsWith("/") ? route : `/api/v1/${route}`;
    return fetch(`${this.url}${path}?${query(parameters)}`, options);
  }

  async text(route, parameters, options) {
    const response = await this.fetch(route, parameters, options);
    const text = await response.text();
    assert.equal(response.status, 200, text);
    return text;
  }

  async json(route, parameters, options) {
    return JSON.parse(await this.text(route, parameters, options));
  }

  /** {"run tag": column} */
  async column(name, parameters) {
    const { series } = await this.json("scalars", parameters);
    return Object.fromEntries(series.map((one) => [`${one.run} ${one.tag}`, one[name]]));
  }

  expectValues(expected, seconds) {
    return eventually(async () => assert.deepEqual(await this.column("value"), expected), seconds);
  }

  /** Waits until the findings have exactly these codes, and returns them. */
  expectFindings(...codes) {
    return eventually(async () => {
      await this.json("runs");
      const { findings } = await this.json("diagnosis");
      assert.deepEqual(
        findings.map(({ code }) => code),
        codes,
        JSON.stringify(findings),
      );
      return findings;
    });
  }

  megabytes(field = "VmRSS") {
    const status = readFileSync(`/proc/${this.child.pid}/status`, "utf8");
    return status.match(`${field}:\\s+(\\d+)`)[1] / 1024;
  }

  /** Also fails on any sanitizer report, since those set the exit status. */
  async stop(signal = "SIGTERM") {
    this.child.kill(signal);
    assert.deepEqual(await this.exited, [0, null], this.stderr);
  }
}

/** Serves until the test ends. `wrapper` is a command to run the binary through. */
export async function serve(test, logdir, { flags = [], env = {}, wrapper = [], port = 0 } = {}) {
  const [program, ...rest] = [
    ...wrapper,
    BINARY,
    ...(logdir ? ["--logdir", logdir] : []),
    ...(flags.includes("--socket") ? [] : ["--port", port]),
    ...flags,
  ];
  const server = new Server(spawn(program, rest.map(String), { env: { ...ENVIRONMENT, ...env } }));
  test.after(() => server.stop());
  server.port = await eventually(() => {
    assert.match(server.stdout, /ssh/, server.stderr);
    return server.stdout.match(/-L (\d+):/)[1];
  });
  server.url = `http://127.0.0.1:${server.port}`;
  server.token = server.stdout.match(/token=(\S+)/)?.[1];
  return server;
}
