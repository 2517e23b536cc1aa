import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import * as fs from "node:fs";
import { createServer, request } from "node:http";
import { networkInterfaces } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import {
  BINARY,
  ENVIRONMENT,
  EXAMPLES,
  eventually,
  NEEDS_ROOT,
  runCommand,
  serve,
  temporaryFolder,
  withFaults,
} from "../support/server.js";

const RUNS = "/api/v1/runs";
const OTHER_USER = ["setpriv", "--reuid=12345", "--regid=12345", "--clear-groups"];

/** Unlike fetch, this sends any header. */
async function ask({ port }, path, { body, ...options } = {}) {
  const [response] = await once(
    request({ host: "127.0.0.1", port, path, agent: false, ...options }).end(body),
    "response",
  );
  let text = "";
  for await (const part of response) text += part;
  return { status: response.statusCode, headers: response.headers, text };
}

const statusWith = async (server, headers, path = RUNS) =>
  (await ask(server, path, { headers })).status;

function statusAs(wrapper, url) {
  const script = `exec 3<>/dev/tcp/127.0.0.1/${url.port}; printf 'GET ${url.pathname}${url.search} HTTP/1.0\\r\\nHost: localhost\\r\\n\\r\\n' >&3; head -n1 <&3`;
  return Number(
    spawnSync(wrapper[0], [...wrapper.slice(1), "bash", "-c", script], {
      encoding: "utf8",
      cwd: "/",
    }).stdout.split(" ")[1],
  );
}

test("another user of the machine needs the token, for every route", NEEDS_ROOT, async (t) => {
  const server = await serve(t, EXAMPLES);
  for (const path of ["/", "/app.js", RUNS, "/api/v1/events", "/data/runs", "/metrics", "/absent"])
    assert.equal(statusAs(OTHER_USER, new URL(server.url + path)), 401, path);
  assert.equal(statusAs(OTHER_USER, new URL(`${server.url}${RUNS}?token=${server.token}`)), 200);
  assert.equal(statusAs(["env"], new URL(server.url + RUNS)), 200);
});

test("the overflow user is never trusted, even by its own server", NEEDS_ROOT, async (t) => {
  const folder = temporaryFolder();
  for (const path of [folder, join(folder, "..")]) fs.chmodSync(path, 0o755);
  fs.copyFileSync(BINARY, join(folder, "tbserve"));
  for (const [uid, expected] of [
    [12345, 200],
    [65534, 401],
  ]) {
    const user = ["setpriv", `--reuid=${uid}`, `--regid=${uid}`, "--clear-groups"];
    const wrapper = [...user, "sh", "-c", `shift; exec ${folder}/tbserve "$@"`, "-"];
    const server = await serve(t, folder, {
      wrapper,
      env: { TBSERVE_TOKEN: "x", ASAN_OPTIONS: "detect_leaks=0" },
    });
    assert.equal(statusAs(user, new URL(server.url + RUNS)), expected);
    assert.equal(await statusWith(server, {}), 401);
  }
});

test("with --bind_all, only loopback is trusted, over IPv4 and IPv6", async (t) => {
  const server = await serve(t, EXAMPLES, { flags: ["--bind_all"] });
  const addresses = Object.values(networkInterfaces())
    .flat()
    .filter(({ scopeid }) => !scopeid);
  for (const { address, internal } of addresses) {
    const { status } = await ask(server, RUNS, { host: address, headers: { Host: "localhost" } });
    assert.equal(status, internal ? 200 : 401, address);
  }
});

test("where the kernel cannot tell owners, everyone needs the token and is told so", async (t) => {
  const faults = temporaryFolder();
  fs.writeFileSync(join(faults, "netlink"), "1");
  const server = await serve(t, EXAMPLES, { env: withFaults(faults) });
  assert.equal(await statusWith(server, {}), 401);
  await eventually(() => assert.match(server.stdout, /you need the token too/));
});

test("a web page or a proxy cannot borrow the owner's trust", async (t) => {
  const server = await serve(t, EXAMPLES, {
    flags: ["--allow_host", "Hub.example"],
    env: { TBSERVE_ALLOW_HOST: "a.example,b.example:8" },
  });
  for (const Host of [
    "localhost:9",
    "LOCALHOST",
    "127.8.0.1",
    "[::1]:80",
    "hub.example:443",
    "b.example",
  ])
    assert.equal(await statusWith(server, { Host }), 200, Host);
  assert.equal(await statusWith(server, { Host: "hub.example", "X-Forwarded-For": "x" }), 200);
  for (const [headers, why] of [
    ...[
      "evil.example",
      "localhost.evil.example",
      "127.0.0.1.evil.example",
      "localhost:1@evil",
      "0.0.0.0",
    ].map((Host) => [{ Host }, /not addressed to localhost/]),
    ...["Forwarded", "via", "X-Forwarded-Context"].map((name) => [{ [name]: "x" }, /proxy/]),
    [{ Host: "evil.example", "X-Forwarded-Host": "hub.example" }, /proxy/],
    [{ "Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "no-cors" }, /another site/],
  ]) {
    const refused = await ask(server, RUNS, { headers });
    assert.equal(refused.status, 401);
    assert.match(JSON.parse(refused.text).error, why);
    assert.equal(
      await statusWith(server, { ...headers, Authorization: `Bearer ${server.token}` }),
      200,
    );
  }
  const { headers } = await ask(server, RUNS, { headers: { Origin: "http://evil.example" } });
  assert.ok(!Object.keys(headers).some((name) => name.startsWith("access-control")));
});

test("the token comes by query, header, form or cookie, and nothing near it does", async (t) => {
  const server = await serve(t, EXAMPLES, { flags: ["--require_token", "--path_prefix", "/tb"] });
  const { token } = server;
  const runs = `/tb${RUNS}`;
  assert.match(token, /^[\da-f]{48}$/);
  for (const wrong of ["", token.slice(1), token.slice(0, -1), token + token, `${token}0`]) {
    assert.equal(await statusWith(server, {}, `${runs}?token=${wrong}`), 401);
    assert.equal(await statusWith(server, { Authorization: `Bearer ${wrong}` }, runs), 401);
  }
  assert.equal(await statusWith(server, {}, `${runs}?token=${token}`), 200);
  const form = {
    method: "POST",
    body: `token=${token}`,
    headers: { "Content-Type": "application/x-www-form-urlencoded" },
  };
  for (const [reply, location] of [
    [await ask(server, `/tb?token=${token}`), "tb/"],
    [await ask(server, "/tb/", form), "./"],
  ]) {
    const [cookie] = reply.headers["set-cookie"];
    assert.deepEqual([reply.status, reply.headers.location], [302, location]);
    assert.match(cookie, new RegExp(`^tbserve-${server.port}-\\w+=\\w+; HttpOnly; SameSite=Lax`));
    assert.ok(!cookie.includes(token));
    assert.equal(await statusWith(server, { Cookie: cookie.split(";")[0] }, runs), 200);
  }
  const { text, headers } = await ask(server, "/tb/");
  const style = createHash("sha256")
    .update(text.match(/<style>(.*)<\/style>/)[1])
    .digest("base64");
  assert.ok(headers["content-security-policy"].includes(style));
  assert.equal(headers["referrer-policy"], "no-referrer");
  assert.ok(!text.includes(token) && !server.stderr.includes(token));
  const info = fs.readFileSync(
    join(ENVIRONMENT.TMPDIR, `.tensorboard-info/pid-${server.child.pid}.info`),
    "utf8",
  );
  assert.ok(!info.includes(token));
});

test("the token is kept for its owner alone, and replaced if others could read it", () => {
  const env = { ...ENVIRONMENT, XDG_STATE_HOME: temporaryFolder() };
  const token = (more) =>
    spawnSync(BINARY, ["token"], { env: { ...env, ...more }, encoding: "utf8" });
  const path = join(env.XDG_STATE_HOME, "tbserve/token");
  const first = token().stdout;
  assert.deepEqual([token().stdout, fs.statSync(path).mode & 0o777], [first, 0o600]);
  assert.equal(token({ TBSERVE_TOKEN: "mine" }).stdout, "mine\n");
  fs.chmodSync(path, 0o644);
  assert.notEqual(token().stdout, first);
  const { status, stdout, stderr } = token({ XDG_STATE_HOME: "/dev/null" });
  assert.deepEqual([status, stdout], [1, ""]);
  assert.match(stderr, /cannot keep a token/);
});

test("the token is not written to a log that others can read", async (t) => {
  const path = join(temporaryFolder(), "slurm.out");
  const log = fs.openSync(path, "w");
  fs.chmodSync(path, 0o644);
  const child = spawn(BINARY, ["--logdir", EXAMPLES, "--port", "0"], {
    env: ENVIRONMENT,
    stdio: ["ignore", log, log],
  });
  t.after(() => child.kill());
  await eventually(() => assert.match(fs.readFileSync(path, "utf8"), /`tbserve token` prints it/));
  assert.ok(!fs.readFileSync(path, "utf8").includes(runCommand("token").stdout.trim()));
});

test("--no_auth lets anyone in, and says so", async (t) => {
  const server = await serve(t, EXAMPLES, { flags: ["--no_auth"] });
  assert.equal(await statusWith(server, { Host: "any.example", Via: "x" }), 200);
  assert.match(server.stdout, /every user of this machine can read/);
});

test("--socket is the owner's alone, and replaces only an abandoned socket", async (t) => {
  const socketPath = join(temporaryFolder(), "s");
  const flags = ["--socket", socketPath];
  const killed = spawn(BINARY, ["--logdir", EXAMPLES, ...flags], { env: ENVIRONMENT });
  await once(killed.stdout, "data");
  assert.match(
    runCommand("--logdir", EXAMPLES, ...flags).stderr,
    /another server or file is there/,
  );
  killed.kill("SIGKILL");
  await once(killed, "close");
  const server = await serve(t, EXAMPLES, { flags });
  assert.equal(fs.statSync(socketPath).mode & 0o777, 0o600);
  assert.equal((await ask({}, RUNS, { socketPath })).status, 200);
  assert.equal(
    (await ask({}, RUNS, { socketPath, headers: { Host: "evil.example" } })).status,
    401,
  );
  await server.stop();
  assert.ok(!fs.existsSync(socketPath));
});

test("no one else can listen under the printed name, on IPv6", async (t) => {
  const { port } = await serve(t, EXAMPLES);
  const [error] = await once(createServer().listen(port, "::1"), "error");
  assert.match(error.code, /EADDRINUSE|EADDRNOTAVAIL|EAFNOSUPPORT/);
});
