import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { test } from "node:test";
import { open, withPages } from "../support/dashboard.js";
import { EXAMPLES, serve } from "../support/server.js";

const it = (name, body) => test(name, withPages(body));

it("the printed URL opens the page and leaves the address bar", async (t) => {
  const server = await serve(t, EXAMPLES, { flags: ["--require_token"] });
  const ui = await open(t, `${server.url}/?token=${server.token}#tagFilter=eval`);
  await ui.spot("eval/loss", 0);
  assert.equal(ui.page.url(), `${server.url}/#tagFilter=eval`);
  assert.equal(await ui.page.evaluate(() => document.cookie + document.referrer), "");
});

it("the box takes the token and keeps the link's view", async (t) => {
  const server = await serve(t, EXAMPLES, { flags: ["--require_token"] });
  const ui = await open(t, `${server.url}/#tagFilter=eval`);
  for (const [token, next] of [
    ["wrong", "not this server's token"],
    [server.token, "eval/loss"],
  ]) {
    await ui.field("Token").fill(token);
    await ui.button("Open").click();
    await ui.sees(next);
  }
  assert.equal(await ui.field("Filter tags").inputValue(), "eval");
  ui.errors = ui.errors.filter((error) => !error.includes("401"));
});

it("another site can frame the page, as a notebook does, but not read or embed its data", async (t) => {
  const server = await serve(t, EXAMPLES);
  const site = createServer((_, reply) =>
    reply
      .setHeader("Content-Type", "text/html")
      .end(`<iframe width=1200 height=700 src="${server.url}/"></iframe>`),
  );
  await once(site.listen(0, "127.0.0.1"), "listening");
  t.after(() => site.close());
  const ui = await open(t, `http://localhost:${site.address().port}/`);
  await ui.page.frameLocator("iframe").locator(".surface").first().waitFor();
  for (const mode of ["cors", "no-cors"]) {
    const outcome = await ui.page.evaluate(
      ([url, mode]) =>
        fetch(url, { mode }).then(
          () => "fetched",
          () => "blocked",
        ),
      [`${server.url}/api/v1/runs`, mode],
    );
    assert.equal(outcome, "blocked");
  }
  ui.errors = [];
});
