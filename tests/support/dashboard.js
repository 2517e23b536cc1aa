/** Drives the page in Chromium. Any console error fails the test. */
import assert from "node:assert/strict";
import { after } from "node:test";
import { launch } from "./browser.js";
import { eventually } from "./server.js";

const browser = await launch();
after(() => browser.close());

class Dashboard {
  /** The API requests that the page has made. */
  requests = [];
  errors = [];

  constructor(page) {
    this.page = page;
    page.setDefaultTimeout(20_000);
    page.on("console", (message) => message.type() === "error" && this.errors.push(message.text()));
    page.on("pageerror", (error) => this.errors.push(String(error)));
    page.on(
      "request",
      (request) => request.url().includes("/api/") && this.requests.push(new URL(request.url())),
    );
  }

  button = (name, within = this.page) => within.getByRole("button", { name, exact: true });
  field = (name) => this.page.getByLabel(name, { exact: true });
  card = (tag) => this.page.getByRole("region", { name: tag, exact: true }).first();
  sees = (text) => this.page.getByText(text).first().waitFor();
  chartRequests = () => this.requests.filter(({ pathname }) => pathname.endsWith("/chart"));

  expectTexts(selector, expected) {
    return eventually(async () =>
      assert.deepEqual(await this.page.locator(selector).allTextContents(), expected),
    );
  }

  /** A place in a drawn chart, as shares of its width and height. */
  async spot(tag, x, y = 0.5) {
    const box = await this.card(tag)
      .and(this.page.locator('[aria-busy="false"]'))
      .locator(".surface")
      .boundingBox();
    return [box.x + Math.max(1, Math.min(x * box.width, box.width - 1)), box.y + y * box.height];
  }

  async drag(tag, from, to) {
    await this.page.mouse.move(...(await this.spot(tag, from)));
    await this.page.mouse.down();
    await this.page.mouse.move(...(await this.spot(tag, to)), { steps: 3 });
    await this.page.mouse.up();
  }

  /** The tooltip's cells, by row. */
  tooltip() {
    return this.page
      .locator(".tooltip tbody tr")
      .evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent)));
  }

  /** Waits until the tooltip's rows at `x` begin with these cells. */
  expectReadings(tag, x, expected) {
    return eventually(async () => {
      await this.page.mouse.move(...(await this.spot(tag, x, 0.4 + Math.random() / 5)));
      assert.deepEqual(
        (await this.tooltip()).map((row) => row.slice(0, expected[0].length)),
        expected,
      );
    });
  }

  /** The strongest opacity, 0 to 1, of coloured ink in a box; y below 0 is the chart's top margin. */
  async ink(tag, [left, top], [right, bottom]) {
    const [from, to] = [await this.spot(tag, left, top), await this.spot(tag, right, bottom)];
    return this.card(tag)
      .locator("canvas")
      .evaluate(
        (canvas, [[x0, y0], [x1, y1]]) => {
          const { x, y } = canvas.getBoundingClientRect();
          const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
          copy.drawImage(canvas, 0, 0);
          const { data } = copy.getImageData(x0 - x, y0 - y, x1 - x0, y1 - y0);
          let strongest = 0;
          for (let i = 0; i < data.length; i += 4)
            if (Math.abs(data[i] - data[i + 2]) > 60) strongest = Math.max(strongest, data[i + 3]);
          return strongest / 255;
        },
        [from, to],
      );
  }
}

/** `tabOf` opens it in the same browser profile as another dashboard. */
export async function open(test, url, { tabOf, ...options } = {}) {
  const context =
    tabOf?.page.context() ??
    (await browser.newContext({ viewport: { width: 1400, height: 850 }, ...options }));
  const dashboard = new Dashboard(await context.newPage());
  // The page must close before its server does.
  test.closers ??= [];
  test.closers.push(async () => {
    const errors = [...dashboard.errors];
    await context.close();
    assert.deepEqual(errors, []);
  });
  await dashboard.page.goto(url);
  return dashboard;
}

/** Wraps a test so that its pages are closed, and their consoles checked, when it ends. */
export const withPages = (body) => async (test) => {
  try {
    await body(test);
  } finally {
    for (const close of test.closers ?? []) await close();
  }
};
