// What a user does on the page. Every test also fails on an uncaught error, a breach of the security policy, or a
// request that leaves the site.

import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";
import type { BrowserContextOptions, Page } from "playwright-core";
import { launch, serve } from "./site.ts";

export const [address, browser] = await Promise.all([serve(), launch()]);
export const scratch = mkdtempSync(join(tmpdir(), "croupier-"));
after(async () => {
  await browser.close();
  rmSync(scratch, { recursive: true });
});

export const PHONE = { viewport: { width: 375, height: 667 } };

/** It takes hours, and next to no memory. */
export const SLOW = "board long { last: 100 }\nshow long.simulate(1_000_000_000_000, seed: 1).rolls.mean";

export const linkTo = (script: string | Buffer) => `#v1=${gzipSync(script).toString("base64url")}`;

export function scenario(
  name: string,
  body: (user: User) => Promise<void>,
  options: BrowserContextOptions = {},
) {
  test(name, { timeout: 90_000 }, async (t) => {
    const context = await browser.newContext(options);
    t.after(() => context.close());
    context.setDefaultTimeout(30_000);
    const faults: string[] = [];
    context.on("weberror", (error) => faults.push(String(error.error())));
    context.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    context.on(
      "request",
      (it) => it.url().startsWith(address) || it.url().startsWith("file:") || faults.push(it.url()),
    );
    await body(new User(await context.newPage()));
    assert.deepEqual(faults, []);
  });
}

export class User {
  constructor(readonly page: Page) {}

  async visit(fragment = "") {
    await this.page.goto(address + fragment);
    await this.idle();
  }

  async reload() {
    await this.page.reload();
    await this.idle();
  }

  /** A run is followed at once by the listing of its games, so one look is not enough. */
  async idle() {
    for (const _ of [1, 2]) await this.page.locator("#output[aria-busy=false]").waitFor();
  }

  click = (name: string) => this.page.getByRole("button", { name, exact: true }).click();

  text = (selector: string) => this.page.locator(selector).innerText();

  /** Waits for it. */
  sees = (selector: string, hasText: string | RegExp) =>
    this.page.locator(selector).filter({ hasText }).first().waitFor();

  script = async () => (await this.page.locator("#editor .cm-line").allTextContents()).join("\n");

  async write(script: string) {
    await this.page.getByRole("textbox", { name: "Script", exact: true }).focus();
    await this.page.keyboard.press("Control+a");
    await this.page.keyboard.insertText(script);
  }

  async start(script: string) {
    await this.write(script);
    await this.page.keyboard.press("Control+Enter");
  }

  async run(script: string) {
    await this.start(script);
    await this.idle();
  }

  async open(example: string) {
    await this.page.getByLabel("Open a script").selectOption(example);
    await this.idle();
  }

  /** Gives the answer. */
  async ask(question: string) {
    await this.page.getByRole("textbox", { name: "Question" }).focus();
    await this.page.keyboard.insertText(question);
    await this.click("Ask");
    await this.idle();
    return (await this.page.locator(".answer:last-child > :not(.asked)").allInnerTexts()).join("\n");
  }

  /** Clicks a button and waits for the work that it starts. */
  async press(name: string) {
    await this.click(name);
    await this.idle();
  }

  async download(name: string): Promise<Buffer> {
    const started = this.page.waitForEvent("download");
    await this.page.getByRole("link", { name, exact: true }).click();
    assert.equal((await started).suggestedFilename(), name);
    return readFileSync(await (await started).path());
  }

  async drop(name: string, content: string) {
    const dataTransfer = await this.page.evaluateHandle(
      (file) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([file.content], file.name));
        return transfer;
      },
      { name, content },
    );
    await this.page.dispatchEvent("#editor .cm-content", "drop", { dataTransfer });
    await this.sees("#files li", name);
  }

  scrollsSideways = () =>
    this.page.evaluate(() => document.documentElement.scrollWidth > document.documentElement.clientWidth);
}
