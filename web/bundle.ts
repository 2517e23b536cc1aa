/** Writes the gzipped files that the binary embeds, and their list, into the folder named last. */
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, extname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";
import { parse } from "yaml";

const TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".json": "application/json",
};

const folder = process.argv.at(-1) ?? "";
rmSync(folder, { recursive: true, force: true });
mkdirSync(folder, { recursive: true });
const listed: string[] = [];

function emit(name: string, content: string | Uint8Array, url = `/${name}`): void {
  const file = join(folder, `${name}.gz`);
  writeFileSync(file, gzipSync(content, { level: 9 }));
  const texts = [url, TYPES[extname(name)], file].map((text) => JSON.stringify(text));
  listed.push(`ASSET(ASSET_${listed.length}, ${texts.join(", ")})\n`);
}

const { outputFiles, metafile } = buildSync({
  entryPoints: { app: "web/src/main.tsx" },
  outdir: folder,
  bundle: true,
  splitting: true,
  minify: true,
  format: "esm",
  target: "es2022",
  metafile: true,
  write: false,
});
for (const file of outputFiles) emit(basename(file.path), file.contents);

// What the script imports at once should travel with it, not a round trip later.
const preloads = Object.entries(metafile.outputs)
  .flatMap(([path, { imports }]) => (basename(path) === "app.js" ? imports : []))
  .filter(({ kind }) => kind === "import-statement")
  .map(({ path }) => `<link rel="modulepreload" href="${basename(path)}" />`);
const page = readFileSync("web/index.html", "utf8");
emit("index.html", page.replace("</head>", `${preloads.join("")}</head>`), "/");

const api = parse(readFileSync("docs/openapi.yaml", "utf8"), { maxAliasCount: -1 });
emit("openapi.json", JSON.stringify(api), "/api/v1/openapi.json");
writeFileSync(join(folder, "assets.inc"), listed.join(""));
