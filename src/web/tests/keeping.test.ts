import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import promised from "../../../tests/promises/0.2/playground.json" with { type: "json" };
import { native, SITE } from "./site.ts";
import { linkTo, scenario, scratch, User } from "./user.ts";

const listed = (user: User) => user.page.locator("optgroup[label='Your scripts'] option").allTextContents();
const drafts = async (user: User) => (await listed(user)).map((label) => label.replace(/ \(.*/, ""));
const openDraft = async (user: User, text: string) =>
  user.open((await listed(user)).find((it) => it.startsWith(text)) ?? "");

scenario("what was written outlives a reload, an example and a link", async (user) => {
  await user.visit();
  await user.write("show 11");
  await user.reload();
  assert.equal(await user.text("#results"), "11");
  await user.open("pepys");
  await user.write("show 22");
  await user.visit(linkTo("show 0"));
  await user.sees("#results", /^\s*0\s*$/);
  await user.write("show 33");
  await user.reload();
  assert.equal(await user.script(), "show 33");
  assert.deepEqual(await drafts(user), ["show 33", "show 22", "show 11"]);
  user.page.once("dialog", (dialog) => dialog.accept());
  await user.press("Delete");
  assert.deepEqual(await drafts(user), ["show 22", "show 11"]);
  await openDraft(user, "show 11");
  assert.equal(await user.text("#results"), "11");
});

scenario("a script that release 0.2 stored opens", async (user) => {
  await user.visit();
  await user.page.evaluate((stored) => void Object.assign(localStorage, stored), promised.localStorage);
  await user.reload();
  await openDraft(user, "show 6 * 7");
  assert.equal(await user.text("#results"), "42");
});

scenario("two tabs do not write over each other", async (user) => {
  await user.visit();
  await user.write("show 1");
  const other = new User(await user.page.context().newPage());
  await other.visit();
  assert.equal(await other.script(), "show 1");
  await other.write("show 2");
  await user.sees("#menu", "show 2");
  await user.write("show 3");
  await other.reload();
  assert.equal(await other.script(), "show 2");
  assert.deepEqual(await drafts(other), ["show 3", "show 2"]);
});

const BROKEN = {
  full: "Storage.prototype.setItem = () => { throw new Error('full') }",
  "switched off": `for (const name of ["localStorage", "sessionStorage"])
    Object.defineProperty(window, name, { get() { throw new Error("off") } })`,
};
for (const [state, script] of Object.entries(BROKEN)) {
  scenario(`with storage ${state}, the page says so and keeps drafts while it is open`, async (user) => {
    await user.page.addInitScript(script);
    await user.visit();
    await user.write("show 11");
    await user.page.locator("#unstored").waitFor();
    await user.open("pepys");
    await openDraft(user, "show 11");
    assert.equal(await user.text("#results"), "11");
  });
}

scenario("saved files and the report are downloads", async (user) => {
  await user.visit();
  await user.open("classroom");
  native(["run", "--out", scratch, "scripts/classroom.game"]);
  assert.deepEqual(
    await user.download("supersix-rolls.svg"),
    readFileSync(join(scratch, "supersix-rolls.svg")),
  );
  // A zip file has the names of its parts in plain text.
  const parts = (zip: Buffer) => zip.toString("latin1").match(/xl\/[\w/]+\.xml/g);
  const workbook = parts(await user.download("supersix.xlsx"));
  assert.ok(workbook?.includes("xl/worksheets/sheet1.xml"));
  assert.deepEqual(workbook, parts(readFileSync(join(scratch, "supersix.xlsx"))));
  assert.match(String(await user.download("report.html")), /^<!DOCTYPE html>.*For a lesson.*Blanka/s);
  assert.equal(String(await user.download("script.game")), native(["examples", "classroom"]));
  await user.run('save 1 to "a/n.json"\nsave 2 to "b/n.json"');
  assert.deepEqual([await user.download("a-n.json"), await user.download("b-n.json")].map(Number), [1, 2]);
});

scenario("a dropped or picked file can be read until it is removed", async (user) => {
  await user.visit();
  await user.write('use "more.game"\nshow sum([row.n for row in read("data/rolls.csv")]) + more');
  await user.sees(".cm-lintRange-error", "more.game");
  await user.drop("rolls.csv", "n\n30\n10\n");
  const chooser = user.page.waitForEvent("filechooser");
  await user.click("Add a file");
  await (await chooser).setFiles({ name: "more.game", mimeType: "", buffer: Buffer.from("let more = 2") });
  await user.page.locator(".cm-lintRange-error").first().waitFor({ state: "detached" });
  await user.press("Run");
  assert.equal(await user.text("#results"), "42");
  await user.click("Remove rolls.csv");
  await user.press("Run");
  await user.sees("#results .message", "rolls.csv");
  await user.press("Open");
  assert.equal(await user.script(), "let more = 2");
});

scenario("the site has the licences of what it holds", async (user) => {
  await user.visit();
  const file = await user.page.getByRole("link", { name: "Licences" }).getAttribute("href");
  const text = readFileSync(join(SITE, file ?? ""), "utf8");
  for (const part of [/^@codemirror\/view /m, /^pest /m, /^croupier /m, /Marijn Haverbeke/])
    assert.match(text, part);
});
