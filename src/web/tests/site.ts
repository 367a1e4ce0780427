// Serves the built playground on loopback, and starts a browser and the native interpreter to go with it.
// Paths start from `src/web`, where npm runs its scripts.

import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { delimiter, extname, join, resolve } from "node:path";
import { chromium } from "playwright-core";

export const ROOT = resolve("../..");
export const SITE = join(ROOT, "target/playground");
const BELOW = "/some/folder/";
const TYPES: Record<string, string> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/** `CROUPIER` is a path from the root of the repository, or an absolute one. */
export function native(args: string[], input = ""): string {
  const binary = resolve(ROOT, process.env.CROUPIER ?? "target/debug/croupier");
  return execFileSync(binary, args, { input, encoding: "utf8", cwd: ROOT });
}

export async function serve() {
  const server = createServer((request, response) => {
    const name =
      request.url === BELOW ? "index.html" : readdirSync(SITE).find((it) => request.url === BELOW + it);
    response.writeHead(name ? 200 : 404, { "content-type": TYPES[extname(name ?? "")] ?? "text/plain" });
    response.end(name && readFileSync(join(SITE, name)));
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}${BELOW}`;
}

export function launch(...args: string[]) {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  if (!executablePath) throw new Error("chromium is not on PATH, and CHROMIUM is not set");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic", ...args] });
}
