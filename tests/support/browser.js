import { execSync } from "node:child_process";
import { chromium } from "playwright-core";

/** Starts the Chromium that CHROMIUM names, or the one on PATH. */
export function launch() {
  const found = "command -v chromium || command -v chromium-browser || command -v google-chrome";
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? execSync(found, { encoding: "utf8" }).trim(),
    args: ["--disable-gpu", "--disable-quic"],
  });
}
