/** front_end.js OURS THEIRS: serves their page with our /data, and opens each dashboard. */
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer, request } from "node:http";
import { launch } from "../support/browser.js";

const [ours, theirs] = process.argv.slice(2);
const DRAWN = {
  timeseries: ["scalar-card line-chart canvas, scalar-card line-chart svg", "histogram-card svg"],
  scalars: ["tf-scalar-card .content path.line"],
  custom_scalars: [
    "tf-custom-scalar-multi-line-chart-card path.line",
    "tf-custom-scalar-margin-chart-card path.area",
  ],
  images: ["tf-image-loader img"],
  audio: ["tf-audio-loader audio"],
  distributions: ["tf-distribution-loader path.area"],
  histograms: ["tf-histogram-loader path.outline"],
  text: ["tf-text-loader strong"],
  pr_curves: ["tf-pr-curve-card path.line"],
  hparams: ["tf-hparams-table-view >> text=group3"],
};

const failures = [];
const proxy = createServer((incoming, outgoing) => {
  const isData = /^(\/experiment\/[^/]*)?\/data\//.test(incoming.url);
  const { method, headers } = incoming;
  const forwarded = request(
    (isData ? ours : theirs) + incoming.url,
    { method, headers },
    (reply) => {
      if (isData && reply.statusCode >= 400) failures.push(`${reply.statusCode} ${incoming.url}`);
      reply.pipe(outgoing.writeHead(reply.statusCode, reply.headers));
    },
  );
  incoming.pipe(forwarded);
}).listen(0, "127.0.0.1");
await once(proxy, "listening");

const browser = await launch();
try {
  const page = await browser.newPage({ viewport: { width: 1600, height: 2400 } });
  for (const [dashboard, selectors] of Object.entries(DRAWN)) {
    await page.goto("about:blank");
    await page.goto(`http://127.0.0.1:${proxy.address().port}/?tagFilter=.#${dashboard}`);
    for (const selector of selectors)
      await page.locator(selector).first().waitFor({ state: "attached", timeout: 15_000 });
  }
  assert.deepEqual(failures, []);
} finally {
  await browser.close();
  proxy.closeAllConnections();
  proxy.close();
}
