import assert from "node:assert/strict";
import { gunzipSync } from "node:zlib";
import promised from "../../../tests/promises/0.2/playground.json" with { type: "json" };
import { address, linkTo, SLOW, scenario } from "./user.ts";

const PINNED = promised.link;

scenario("a link of the first format opens and runs", async (user) => {
  await user.visit(PINNED);
  assert.equal(await user.script(), promised.script);
  assert.equal(await user.text("#results"), "Dóra 🎲 7");
});

scenario(
  "Share copies a link in that format",
  async (user) => {
    await user.visit();
    await user.write('show "Dóra 🎲"');
    await user.click("Share");
    await user.sees("#notice", "copied");
    const link = await user.page.getByLabel("Link to this script").inputValue();
    assert.equal(await user.page.evaluate(() => navigator.clipboard.readText()), link);
    const [start, data = ""] = link.split("#v1=");
    assert.equal(start, address);
    assert.match(data, /^[\w-]+$/);
    assert.equal(String(gunzipSync(Buffer.from(data, "base64url"))), 'show "Dóra 🎲"');
  },
  { permissions: ["clipboard-read", "clipboard-write"] },
);

scenario("a bad link says what is wrong, and leaves the script alone", async (user) => {
  await user.visit();
  await user.write("show 1");
  const cases = [
    [PINNED.slice(0, -3), "damaged"],
    ["#v2=anything", "newer"],
    [`${PINNED.slice(0, 25)}${PINNED[25] === "A" ? "B" : "A"}${PINNED.slice(26)}`, "damaged"],
    [linkTo(Buffer.alloc(50 << 20, " ")), "too large"],
    [linkTo(Buffer.from([0xff])), "damaged"],
    ["#v1=", "damaged"],
    ["#v1=%%%", "damaged"],
    ["#v", "damaged"],
  ] as const;
  for (const [fragment, word] of cases) {
    await user.visit(fragment);
    await user.sees("#notice", word);
    await user.click("Close");
  }
  await user.reload();
  await user.sees("#notice", "damaged");
  assert.equal(await user.script(), "show 1");
});

scenario("a link runs under a time limit, through edits and reloads, until it is lifted", async (user) => {
  await user.visit(linkTo(SLOW));
  await user.sees("#results .diagnostic", /limit::time.*line 2/s);
  await user.run("show 1");
  await user.reload();
  assert.equal(await user.script(), "show 1");
  await user.write(SLOW);
  await user.click("Lift the limit");
  await user.sees("#progress", /^8 s/);
  await user.reload();
  assert.ok(await user.page.locator("#limit").isHidden());
});

scenario("the limit holds even if the worker never looks at the clock", async (user) => {
  await user.visit(linkTo("let a = 42"));
  for (const worker of user.page.workers()) await worker.evaluate("void setTimeout(() => { for (;;); })");
  assert.match(await user.ask("a"), /limit::time/);
  assert.equal(await user.ask("a"), "42");
});

scenario("a link downloads nothing and reads no file until the user runs it", async (user) => {
  let downloads = 0;
  user.page.on("download", () => downloads++);
  await user.visit();
  await user.drop("marks.csv", "name\nsecret\n");
  await user.visit(linkTo('save 1 to "one.json"\nshow read("marks.csv")'));
  await user.sees("#results .diagnostic", "marks.csv");
  await user.idle();
  await user.sees(".saved", "one.json");
  assert.doesNotMatch(await user.ask('read("marks.csv")'), /secret/);
  await user.press("Run");
  await user.sees("#results td", "secret");
  assert.equal(downloads, 0);
});

scenario("a script's text stays text in every view", async (user) => {
  const tag = "<i class=planted>x</i>";
  await user.visit(
    linkTo(`# ${tag}
      let x = "${tag}"
      game g { players: [x, "b"]; shared t = x; move go(to in [x]) { t = to; mover wins } }
      show x, [{ a: x }], die([x, "b"]), g, g.play(), g.winner
      test "${tag}" { show x; expect x == "" }
      show x + 1 # ${tag}`),
  );
  const isText = async (selector: string) => {
    await user.sees(selector, tag);
    assert.equal(await user.page.locator(".planted").count(), 0, selector);
  };
  for (const selector of [".result", ".test > p", "#results > .diagnostic", "#menu"]) await isText(selector);
  await user.ask(`"${tag}"`);
  await isText(".answer .result");
  await user.click("Play");
  await user.press("New game");
  await user.press("Hint");
  for (const selector of ["#table dl", ".question", ".moves", "#hint"]) await isText(selector);
  await user.page.locator(".moves button").click();
  for (const selector of [".story", ".over", ".replay"]) await isText(selector);
});

scenario("the security policy allows nothing inline and no other host", async (user) => {
  await user.visit();
  const policy = await user.page.locator("meta[http-equiv=Content-Security-Policy]").getAttribute("content");
  assert.match(policy ?? "", /^default-src 'none';/);
  const sources = new Set(policy?.split("; ").flatMap((directive) => directive.split(" ").slice(1)));
  assert.deepEqual([...sources].sort(), ["'none'", "'self'", "'wasm-unsafe-eval'", "data:"]);
});
