/** Writes the gzipped files that the binary embeds into the folder named by the last argument. */
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";
import { parse } from "yaml";

const folder = process.argv.at(-1) ?? "";
mkdirSync(folder, { recursive: true });

function emit(name: string, content: string | Uint8Array): void {
  writeFileSync(join(folder, `${name}.gz`), gzipSync(content, { level: 9 }));
}

const { outputFiles } = buildSync({
  entryPoints: { app: "web/src/main.tsx" },
  outdir: folder,
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  write: false,
});
for (const file of outputFiles) emit(basename(file.path), file.contents);
emit("index.html", readFileSync("web/index.html"));
emit(
  "openapi.json",
  JSON.stringify(parse(readFileSync("docs/openapi.yaml", "utf8"), { maxAliasCount: -1 })),
);
