import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { native } from "./site.ts";
import { PHONE, scenario, scratch, type User } from "./user.ts";

async function tabTo(user: User, selector: string, key = "Tab") {
  for (let presses = 0; presses < 40; presses++) {
    await user.page.keyboard.press(key);
    if (await user.page.locator(`${selector}:focus-within`).count()) return;
  }
  assert.fail(`${key} does not reach ${selector}`);
}

scenario("the keyboard alone edits, runs, asks and plays", async (user) => {
  const { keyboard } = user.page;
  await user.visit();
  await tabTo(user, "#editor");
  await keyboard.press("Control+End");
  await keyboard.type("let more = 41");
  await keyboard.press("Control+Enter");
  await user.idle();
  await tabTo(user, "#question");
  await keyboard.type("more + 1\n");
  await user.sees(".answer .result", "42");
  await tabTo(user, "#show-play", "Shift+Tab");
  await keyboard.press("Enter");
  await tabTo(user, "#setup button");
  // The focus goes from the button that starts the game to the first move, and stays there.
  for (const _ of ["start", 1, 2, 3, "keep"]) {
    await keyboard.press("Enter");
    await user.idle();
  }
  await user.sees(".replay", '["throw", "throw", "throw", "keep"]');
});

scenario(
  "on a phone nothing scrolls sideways, and Stop stays in sight",
  async (user) => {
    await user.visit();
    for (const name of ["hustler", "tour", "chutes", "blackjack"]) {
      await user.open(name);
      assert.equal(await user.scrollsSideways(), false, name);
    }
    await user.click("Share");
    await user.click("Play");
    await user.press("New game");
    assert.equal(await user.scrollsSideways(), false);
    await user.page.evaluate(() => scrollTo(0, document.body.scrollHeight));
    const stop = await user.page.locator("#stop").boundingBox();
    assert.ok(stop && stop.y >= 0 && stop.x + stop.width <= 375);
  },
  PHONE,
);

scenario("every colour of the editor can be read, in light and in dark", async (user) => {
  await user.visit();
  await user.sees("#editor .keyword", "let");
  const luminance = async (selector: string, property: "color" | "backgroundColor") => {
    const colour = await user.page
      .locator(selector)
      .first()
      .evaluate((it, key) => getComputedStyle(it)[key], property);
    const [r = 0, g = 0, b = 0] = (colour.match(/\d+/g) ?? []).map((part) => (Number(part) / 255) ** 2.2);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  for (const colorScheme of ["light", "dark"] as const) {
    await user.page.emulateMedia({ colorScheme });
    const paper = await luminance("body", "backgroundColor");
    for (const name of ["cm-line", "comment", "keyword", "text", "number", "query"]) {
      const ink = await luminance(`#editor .${name}`, "color");
      assert.ok((colorScheme === "light" ? paper / ink : ink / paper) >= 4.5, `${name} in ${colorScheme}`);
    }
  }
});

scenario(
  "the page of `croupier run --html` needs no request, no JavaScript and no wide screen",
  async (user) => {
    const [script, report] = [join(scratch, "x.game"), join(scratch, "x.html")];
    writeFileSync(script, `show 2d2\n${native(["examples", "chutes"])}`);
    native(["run", "--html", report, script]);
    const requests: string[] = [];
    user.page.on("request", (request) => requests.push(request.url()));
    await user.page.goto(pathToFileURL(report).href);
    const chart = user.page.locator(".chart").first();
    const views = { "at least": [100, 75, 25], "at most": [25, 75, 100], exactly: [25, 50, 25] };
    for (const [name, chances] of Object.entries(views)) {
      await chart.getByRole("radio", { name }).check();
      const shown = await chart.locator("table:visible td:nth-child(2)").allInnerTexts();
      assert.deepEqual(shown.map(Number.parseFloat), chances);
    }
    assert.equal(await user.scrollsSideways(), false);
    assert.deepEqual(requests, [pathToFileURL(report).href]);
  },
  { ...PHONE, javaScriptEnabled: false },
);
