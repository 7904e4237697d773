// Writes the player's generated files: its type declarations, and the element as one minified module.
// With --check it writes nothing, and fails if they are stale.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { buildSync } from "esbuild";

const PLAYER = "src/bonesmith/play/web/js";
const MINIFIED = "element.min.js";

/** Those that the package's entry points reach, by path in the package. */
function declarations() {
  const out = fs.mkdtempSync(path.join(os.tmpdir(), "bonesmith-types-"));
  execFileSync("npx", ["tsc", "--project", "scripts/tsconfig.types.json", "--outDir", `${out}/types`], {
    stdio: "inherit",
  });
  const { exports } = JSON.parse(fs.readFileSync(`${PLAYER}/package.json`, "utf8"));
  const due = new Set(Object.values(exports).map(({ types }) => path.posix.normalize(types)));
  const files = new Map();
  for (const name of due) {
    // tsc repeats each @typedef and @import comment beside the declaration that it makes of it.
    const text = fs
      .readFileSync(`${out}/${name}`, "utf8")
      .replace(/^\/\*\*(?:(?!\*\/).)*?@(?:typedef|import)\b.*?\*\/\n/gms, "");
    files.set(name, text);
    for (const [, stem] of text.matchAll(/"(\.[^"]+)\.js"/g)) {
      due.add(path.posix.join(path.posix.dirname(name), `${stem}.d.ts`));
    }
  }
  fs.rmSync(out, { recursive: true });
  return files;
}

/** DOM mode stays out of it, and is fetched from its source if an element asks for it. */
function minified() {
  const options = { bundle: true, minify: true, format: "esm", write: false, external: ["./draw/dom.js"] };
  const banner = { js: "// bonesmith's element.js, minified by `npm run generate`. MIT licence." };
  return buildSync({ ...options, banner, entryPoints: [`${PLAYER}/element.js`] }).outputFiles[0].text;
}

const files = declarations().set(MINIFIED, minified());
if (process.argv.includes("--check")) {
  const read = (name) => fs.existsSync(`${PLAYER}/${name}`) && fs.readFileSync(`${PLAYER}/${name}`, "utf8");
  const stale = [...files].filter(([name, text]) => read(name) !== text).map(([name]) => name);
  if (stale.length) throw new Error(`${stale.join(", ")}: stale; run \`npm run generate\``);
} else {
  fs.rmSync(`${PLAYER}/types`, { recursive: true, force: true });
  for (const [name, text] of files) {
    fs.mkdirSync(path.dirname(`${PLAYER}/${name}`), { recursive: true });
    fs.writeFileSync(`${PLAYER}/${name}`, text);
  }
}
