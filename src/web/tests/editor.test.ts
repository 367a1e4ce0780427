import assert from "node:assert/strict";
import { native } from "./site.ts";
import { scenario } from "./user.ts";

scenario("colours and errors lie in place, also after wide characters", async (user) => {
  await user.visit();
  await user.write('let total = 2d6 # sum\nshow "🎲é", totl.mean');
  await user.sees(".cm-lintRange-error", /^totl$/);
  const coloured = (name: string) => user.page.locator(`#editor .${name}`).allTextContents();
  const all = await Promise.all(["keyword", "dice", "comment", "text", "query"].map(coloured));
  assert.deepEqual(all, [["let", "show"], ["2d6"], ["# sum"], ['"🎲é"'], ["mean"]]);
  const colour = (selector: string) =>
    user.page.locator(selector).evaluate((it) => getComputedStyle(it).color);
  assert.notEqual(await colour("#editor .dice"), await colour("#editor .cm-content"));

  await user.page.locator(".cm-lintRange-error").hover();
  await user.page.locator(".cm-diagnosticAction").click();
  assert.match(await user.script(), /"🎲é", total\.mean$/);
});

scenario("completion knows the script, in the editor and in a question", async (user) => {
  await user.visit();
  await user.run("board small { last: 9 }\n");
  await user.page.keyboard.type("show small.landi");
  await user.page.getByRole("option", { name: "landings" }).click();
  assert.match(await user.script(), /show small\.landings$/);
  await user.page.getByRole("textbox", { name: "Question" }).pressSequentially("small.shortest_d");
  await user.page.getByRole("option", { name: "shortest_dice" }).click();
  assert.equal(await user.text("#question .cm-line"), "small.shortest_dice");
});

scenario("a word is explained under the pointer, and at the cursor", async (user) => {
  await user.visit();
  await user.write("# <b>Mine</b>\nlet pool = 4d6\nshow d6.median, pool");
  await user.page.keyboard.press("ArrowLeft");
  await user.page.keyboard.press("Control+i");
  await user.sees(".explanation pre", "# <b>Mine</b>\nlet pool = 4d6");
  await user.page.keyboard.press("Escape");
  await user.page.locator(".explanation").waitFor({ state: "detached" });
  await user.page.locator("#editor .query").hover();
  await user.sees(".explanation pre", "median");
});

scenario("formatting is that of the command, and can be undone", async (user) => {
  const messy = "let  a=[1,2,3]\nshow   a";
  await user.visit();
  await user.write(messy);
  await user.page.keyboard.press("Shift+Alt+F");
  await user.sees("#editor .cm-line", "let a = [1, 2, 3]");
  assert.equal(await user.script(), native(["fmt", "-"], messy));
  await user.page.keyboard.press("Control+z");
  assert.equal(await user.script(), messy);
  await user.write("show (1 +");
  await user.click("Format");
  await user.sees("#notice", "syntax error");
});

scenario("a new line is indented inside brackets", async (user) => {
  await user.visit();
  await user.open("blank");
  await user.page.getByRole("textbox", { name: "Script", exact: true }).pressSequentially("show [\n1\n2");
  assert.equal(await user.script(), "show [\n  1\n  2\n]");
});

scenario("the editor gets a new worker when its own hangs", async (user) => {
  await user.visit();
  await user.sees("#editor .keyword", "let");
  for (const worker of user.page.workers()) await worker.evaluate("void setTimeout(() => { for (;;); })");
  await user.write("show nowhere");
  await user.sees(".cm-lintRange-error", "nowhere");
});
