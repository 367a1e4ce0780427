import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { launch, native, ROOT } from "./site.ts";
import { address, SLOW, scenario, scratch, User } from "./user.ts";

const bundled = readdirSync(join(ROOT, "scripts")).map((file) => file.replace(".game", ""));

function assertClose(actual: unknown, expected: unknown, path: string) {
  if (typeof actual === "number" && typeof expected === "number") {
    const bound = 1e-10 * Math.max(1, Math.abs(expected));
    assert.ok(Math.abs(actual - expected) <= bound, `${path}: ${actual} is not ${expected}`);
  } else if (actual instanceof Object && expected instanceof Object) {
    assert.deepEqual(Object.keys(actual), Object.keys(expected), path);
    for (const [key, value] of Object.entries(expected))
      assertClose(Reflect.get(actual, key), value, `${path}.${key}`);
  } else assert.equal(actual, expected, path);
}

const parsed = (lines: string | Buffer) => JSON.parse(`[${String(lines).trim().replaceAll("\n", ",")}]`);

scenario("it opens on an example that has run, with all bundled scripts in the menu", async (user) => {
  await user.visit();
  await user.sees("#results .exactly tr", /^181\.62%/);
  await user.sees("#summary", "1 test passed");
  await user.open("pig");
  const options = await user.page.locator("optgroup[label=Examples] option").allTextContents();
  const names = options.map((label) => label.split(":")[0]);
  assert.deepEqual(names.slice(0, 3), ["hustler", "starter", "chutes"]);
  assert.deepEqual(names.sort(), bundled.sort());
});

scenario("every bundled script gives the native JSON, and passes its tests", async (user) => {
  // This fixes the seed of each run.
  await user.page.addInitScript(() => Object.assign(crypto, { getRandomValues: () => [7] }));
  await user.visit();
  for (const name of bundled) {
    await user.open(name);
    assert.match(await user.text("#summary"), /^Ran in .* passed$/, name);
    const expected = native(["run", "--json", "--seed", "7", "--out", scratch, `scripts/${name}.game`]);
    assertClose(parsed(await user.download("results.jsonl")), parsed(expected), name);
  }
});

scenario("seeds give the native plays and simulations", async (user) => {
  const script = `${readFileSync(join(ROOT, "scripts/pig.game"))}
    board b { last: 50, players: 2 }; supersix s { players: 3, sticks: 3 }
    show [[g.play(seed: n).dice for n in [0, 7, 2^40]] for g in [b, s, pig]]
    show [g.simulate(5000, seed: 3).rolls.mean for g in [b, s, pig]]`;
  await user.visit();
  await user.run(script);
  const [own, expected] = [await user.download("results.jsonl"), native(["run", "--json", "-"], script)];
  assert.deepEqual(parsed(own).slice(-2), parsed(expected).slice(-2));
});

scenario("tests show as passed or failed, and an error keeps what came before it", async (user) => {
  await user.visit();
  await user.run('test "good" { expect 1 == 1 }\ntest "bad" { expect d6.mean == 3 }\nshow 6 * 7\nshow 1 / 0');
  const [good, bad] = await user.page.locator(".test").allInnerTexts();
  assert.equal(good, "passed good");
  assert.match(bad ?? "", /^failed bad.*this is 3\.5/s);
  assert.match(await user.text("#results"), /42.*line 4/s);
  assert.equal(await user.text("#summary"), "Ended with an error · 1 test passed · 1 test failed");
  assert.equal(await user.ask("3 + 4"), "7");
});

scenario("questions see the script and each other, also after Stop", async (user) => {
  await user.visit();
  await user.run("let a = 20\nboard long { last: 100 }");
  await user.ask("let b = a + 1");
  assert.match(await user.ask("let c = nowhere"), /nowhere/);
  assert.equal(await user.ask("2 * b"), "42");
  const slow = user.ask("long.simulate(1_000_000_000_000).rolls.mean");
  await user.sees("#progress", "simulating");
  await user.click("Stop");
  assert.equal(await slow, "Stopped.");
  assert.equal(await user.ask("_ + a + b"), "83");
  await user.page.getByRole("textbox", { name: "Question" }).press("ArrowUp");
  assert.equal(await user.text("#question .cm-line"), "_ + a + b");
});

scenario(
  "long work shows progress, leaves the editor working, and gives way to Stop and Run",
  async (user) => {
    await user.visit();
    await user.start(`show "before"\n${SLOW}`);
    await user.sees("#progress", "simulating");
    await user.write("show nowhere");
    await user.sees(".cm-lintRange-error", "nowhere");
    await user.press("Stop");
    assert.match(await user.text("#results"), /^before\s+Stopped\.$/);
    await user.start(SLOW);
    await user.sees("#progress", "simulating");
    await user.run("show 6 * 7");
    assert.equal(await user.text("#results"), "42");
  },
);

scenario("a run that the page was left in does not start again by itself", async (user) => {
  await user.visit();
  await user.start(SLOW);
  await user.sees("#progress", "simulating");
  await user.reload();
  await user.sees("#results", "The last run did not finish");
  assert.equal(await user.script(), SLOW);
});

scenario("a flood of results is cut short", async (user) => {
  await user.visit();
  await user.run("for n in 1..100_000 { show n }");
  assert.equal(await user.page.locator("#results .result").count(), 500);
  await user.sees("#results .note", "99,500 results left out");
  assert.equal(parsed(await user.download("results.jsonl")).length, 100_000);
});

/** Ten thousand texts of 10 MB. */
const GREEDY = `let a = "0123456789"\n${"let a = a + a\n".repeat(20)}let all = [a + "!" for n in 1..10_000]`;

async function runsOutOfMemory(user: User, message: RegExp) {
  await user.visit();
  await user.run(GREEDY);
  assert.match(await user.text("#results .message"), message);
  await user.run("show 6 * 7");
  assert.equal(await user.text("#results"), "42");
}

scenario("passing the cap on memory gives its error and a working page", (user) =>
  runsOutOfMemory(user, /GB.*limit::memory/),
);

test("so does a browser with less memory than the cap", async (t) => {
  const small = await launch("--js-flags=--wasm-max-mem-pages=1024");
  t.after(() => small.close());
  await runsOutOfMemory(new User(await small.newPage()), /than the browser has limit::memory/);
});

scenario("running out of stack gives an error and a working page", async (user) => {
  // The language allows a hundred calls, each inside a hundred brackets.
  const call = (n: number) => `let f${n + 1}(x) = ${"(1 + ".repeat(90)}f${n}(x)${")".repeat(90)}`;
  await user.visit();
  await user.run(
    ["let f0(x) = x", ...Array.from({ length: 90 }, (_, n) => call(n)), "show f90(1)"].join("\n"),
  );
  await user.sees("#results .message", "too deeply for the browser");
  assert.equal(await user.ask("f1(1)"), "91");
});

scenario("a host need not know the type of the module", async (user) => {
  await user.page.route(`${address}croupier.wasm`, async (route) =>
    route.fulfill({ response: await route.fetch(), contentType: "application/octet-stream" }),
  );
  await user.visit();
  await user.sees("#summary", "1 test passed");
});
