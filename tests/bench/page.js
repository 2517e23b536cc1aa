/** page.js URL [--tensorboard] [--idle]: times a cold page over a slow link, and prints JSON. */
import { launch } from "../support/browser.js";

const [url, ...flags] = process.argv.slice(2);
const browser = await launch();
const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, bypassCSP: true });
const network = await page.context().newCDPSession(page);
await network.send("Network.enable");
await network.send("Network.emulateNetworkConditions", {
  offline: false,
  latency: 80,
  downloadThroughput: 5e6 / 8,
  uploadThroughput: 5e6 / 8,
});

const received = new Map();
let sent = 0;
network.on("Network.dataReceived", ({ requestId, encodedDataLength, dataLength }) => {
  // Chromium tells a stream's encoded size late; notices are not compressed.
  received.set(requestId, (received.get(requestId) ?? 0) + (encodedDataLength || dataLength));
});
network.on("Network.loadingFinished", ({ requestId, encodedDataLength }) =>
  received.set(requestId, encodedDataLength),
);
network.on("Network.requestWillBeSentExtraInfo", ({ headers }) => {
  sent += JSON.stringify(headers).length;
});
const bytes = () => [...received.values()].reduce((sum, size) => sum + size, sent);

await page.addInitScript(() => {
  window.longestTask = 0;
  new PerformanceObserver((tasks) => {
    for (const { duration } of tasks.getEntries())
      window.longestTask = Math.max(window.longestTask, duration);
  }).observe({ type: "longtask" });
});
await page.goto(url, { waitUntil: "commit" });

const isTensorBoard = flags.includes("--tensorboard");
const firstChart = isTensorBoard
  ? // Its charts are drawn once a card's line chart is there and has stopped loading.
    () =>
      document.querySelector("scalar-card-component:not(:has(mat-spinner)) line-chart") &&
      performance.now()
  : () => performance.getEntriesByName("first-chart")[0]?.startTime;
const milliseconds = await (
  await page.waitForFunction(firstChart, null, { timeout: 90_000 })
).jsonValue();
await page.waitForTimeout(4000);
const result = { seconds: milliseconds / 1000, kB: bytes() / 1000 };

if (flags.includes("--idle")) {
  const before = bytes();
  await page.waitForTimeout(61_000);
  result.idleBytesPerMinute = bytes() - before;
}
if (!isTensorBoard) {
  await page.evaluate(() => {
    window.longestTask = 0;
  });
  const scroll = async (x) => {
    await page.mouse.move(x, 500);
    for (let turn = 0; turn < 8; turn++) {
      await page.mouse.wheel(0, 300);
      await page.waitForTimeout(150);
    }
  };
  for (const index of [0, 1, 2, 1]) {
    await page
      .getByRole("checkbox")
      .nth(index % (await page.getByRole("checkbox").count()))
      .click();
    await page.waitForTimeout(500);
  }
  await scroll(800);
  await page.getByRole("button", { name: "All", exact: true }).click();
  await page.waitForTimeout(2000);
  await scroll(800);
  await scroll(150);
  // Chromium reports only tasks over 50 ms.
  result.longestTask = (await page.evaluate(() => window.longestTask)) || 50;
}
console.log(JSON.stringify(result));
await browser.close();
