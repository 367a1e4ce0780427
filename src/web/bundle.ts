// Puts the page, the module and the licences of all that they hold into one folder.

import { execFileSync } from "node:child_process";
import { copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { buildSync } from "esbuild";

const outdir = "../../target/playground";

interface Package {
  name: string;
  version: string;
  license: string;
  folder: string;
}

const output = (command: string, args: string) =>
  execFileSync(command, args.split(" "), { encoding: "utf8", maxBuffer: 2 ** 26 });

function crates(): Package[] {
  const [choice, target] = ["--locked --no-default-features --features web", "wasm32-unknown-unknown"];
  const tree = output(
    "cargo",
    `tree ${choice} --target ${target} --edges normal,no-proc-macro --prefix none`,
  );
  const metadata = output("cargo", `metadata ${choice} --filter-platform ${target} --format-version 1`);
  const all: (Package & { manifest_path: string })[] = JSON.parse(metadata).packages;
  const used = new Set(tree.split("\n").map((line) => line.split(" ", 2).join(" ")));
  const isUsed = ({ name, version }: Package) => used.has(`${name} v${version}`);
  return all.filter(isUsed).map((crate) => ({ ...crate, folder: dirname(crate.manifest_path) }));
}

function npmPackages(): Package[] {
  const folders = output("npm", "ls --omit=dev --all --parseable").trim().split("\n").slice(1);
  return folders.map((folder) => ({
    ...JSON.parse(readFileSync(join(folder, "package.json"), "utf8")),
    folder,
  }));
}

/** Each text comes once, under all the packages that have it. */
function licences(packages: Package[]): string {
  const holders = new Map<string, string[]>();
  for (const { name, version, license, folder } of packages) {
    const files = readdirSync(folder, { withFileTypes: true });
    const own = files.filter((file) => file.isFile() && /^(licen[cs]e|copy|notice)/i.test(file.name));
    const texts = own.map((file) => readFileSync(join(folder, file.name), "utf8").trim());
    for (const text of texts.length > 0 ? texts : ["These packages come without a text of their licence."]) {
      holders.set(text, [...(holders.get(text) ?? []), `${name} ${version} (${license})`]);
    }
  }
  return [...holders]
    .map(([text, names]) => `${"=".repeat(80)}\n${names.join("\n")}\n\n${text}\n\n`)
    .join("");
}

rmSync(outdir, { recursive: true, force: true });
const common = { outdir, bundle: true, minify: true, target: "es2022", logLevel: "error" } as const;
buildSync({ ...common, entryPoints: ["page/worker.ts"] });
buildSync({
  ...common,
  entryPoints: ["page/main.ts", "page/page.css", "page/index.html", "page/icon.svg"],
  format: "esm",
  loader: { ".game": "text", ".html": "copy", ".svg": "copy" },
});
copyFileSync("page/generated/croupier_bg.wasm", join(outdir, "croupier.wasm"));
// The byte order mark tells browsers the encoding, which a host may not.
writeFileSync(join(outdir, "licences.txt"), `\uFEFF${licences([...crates(), ...npmPackages()])}`);
