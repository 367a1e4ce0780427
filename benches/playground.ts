// Measures the built playground: its size, the wait for its first result, and Pig to 100 beside the native binary.
//
// Usage, after src/web/build: CROUPIER=target/release/croupier npm --prefix src/web run bench

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { launch, native, ROOT, SITE, serve } from "../src/web/tests/site.ts";

const RUNS = 5;
const PIG = "benches/games/pig.game";

const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
const megabytes = (bytes: Buffer) => `${(bytes.length / 1e6).toFixed(2)} MB`;

for (const name of ["croupier.wasm", "main.js"]) {
  const bytes = readFileSync(join(SITE, name));
  const [gzip, brotli] = [gzipSync(bytes, { level: 9 }), brotliCompressSync(bytes)].map(megabytes);
  console.log(`${name}: ${megabytes(bytes)}, ${gzip} by gzip, ${brotli} by Brotli`);
}

const address = await serve();

/** In seconds. Each visit has a new browser, so nothing is cached or already compiled. */
async function visit() {
  const browser = await launch();
  const page = await browser.newPage();
  // The browser is still busy with its own start.
  await page.waitForTimeout(2000);
  await page.goto(address, { waitUntil: "commit" });
  const shown = await page.waitForFunction(() => document.querySelector(".result") && performance.now());
  const first = Number(await shown.jsonValue()) / 1000;
  await page
    .getByRole("textbox", { name: "Script", exact: true })
    .fill(readFileSync(join(ROOT, PIG), "utf8"));
  // The editor checks the script meanwhile, which is not to be measured.
  await page.waitForTimeout(1500);
  const pig = async () => {
    await page.getByRole("button", { name: "Run", exact: true }).click();
    return Number((await page.getByText(/^Ran in [\d.]+ s$/).innerText()).split(" ")[2]);
  };
  const [cold, warm] = [await pig(), await pig()];
  await browser.close();
  const started = performance.now();
  native(["run", "--threads", "1", PIG]);
  return { first, cold, warm, native: (performance.now() - started) / 1000 };
}

const visits: Awaited<ReturnType<typeof visit>>[] = [];
while (visits.length < RUNS) visits.push(await visit());
const seconds = (key: keyof (typeof visits)[number]) => median(visits.map((it) => it[key]));
const beside = (key: "cold" | "warm") =>
  `${seconds(key).toFixed(2)} s, ${(seconds(key) / seconds("native")).toFixed(1)} times native`;

console.log(`Medians of ${RUNS} visits`);
console.log(`first result: ${seconds("first").toFixed(2)} s`);
console.log(`Pig to 100, native on one thread: ${seconds("native").toFixed(2)} s`);
console.log(`Pig to 100, first run in the page: ${beside("cold")}`);
console.log(`Pig to 100, second run in the page: ${beside("warm")}`);
