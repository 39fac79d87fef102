// `node build.js BOUND FOLDER` puts the page together around the core that bind.rs wrote to BOUND.

import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";

const [bound, folder] = process.argv.slice(2);
/** @param {string} path */
const near = (path) => fileURLToPath(new URL(path, import.meta.url));
/** @param {string} path */
const read = (path) => readFileSync(path, "utf8");
/** @type {(content: string | Buffer, form: "base64" | "hex") => string} */
const hash = (content, form) => createHash("sha256").update(content).digest(form);

/**
 * esbuild writes no `</script` or `</style`, so what it gives can stand in a page.
 * @param {string} entry
 * @param {Record<string, unknown>} [constants]
 */
function bundle(entry, constants = {}) {
  const define = Object.fromEntries(
    Object.entries(constants).map(([name, it]) => [name, JSON.stringify(it)]),
  );
  return buildSync({
    entryPoints: [near(entry)],
    bundle: true,
    minify: true,
    format: "esm",
    define,
    write: false,
  }).outputFiles[0].text;
}

/**
 * The browser is told to run this script alone, and to fetch nothing but the core.
 * @param {string} CORE
 */
function page(CORE) {
  const IS_ONE_FILE = CORE.startsWith("data:");
  const WORKER = read(join(bound, "sow_wasm.js")) + read(near("worker.js"));
  const script = bundle("page.js", { CORE, IS_ONE_FILE, WORKER });
  const policy = `default-src 'none'; script-src 'sha256-${hash(script, "base64")}' 'wasm-unsafe-eval'; worker-src blob:; connect-src ${IS_ONE_FILE ? "data:" : "'self'"}; img-src data:; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'`;
  const head = `<meta http-equiv="Content-Security-Policy" content="${policy}">\n<style>${bundle("../workbench/web/workbench.css")}</style>`;
  return read(near("../workbench/web/index.html"))
    .replace(/<!-- The static page[^]*?<\/script>/, () => head)
    .replace("</body>", () => `<script type="module">${script}</script>\n</body>`);
}

const core = readFileSync(join(bound, "sow_wasm_bg.wasm"));
// Named for its content, so that no cache can pair a page with another version's core.
const name = `sow-${hash(core, "hex").slice(0, 12)}.wasm`;
mkdirSync(folder, { recursive: true });
for (const old of readdirSync(folder).filter((it) => /^sow-\w+\.wasm$/.test(it)))
  rmSync(join(folder, old));
const files = {
  [name]: core,
  "index.html": page(name),
  "sow.html": page(
    `data:application/gzip;base64,${gzipSync(core, { level: 9 }).toString("base64")}`,
  ),
};
for (const [file, content] of Object.entries(files)) {
  writeFileSync(join(folder, file), content);
  const megabytes = (/** @type {string | Buffer} */ it) => (Buffer.byteLength(it) / 1e6).toFixed(2);
  console.log(
    `${join(folder, file)}: ${megabytes(content)} MB, ${megabytes(gzipSync(content, { level: 9 }))} compressed`,
  );
}
