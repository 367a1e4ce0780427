import assert from "node:assert/strict";
import { native } from "./site.ts";
import { scenario, type User } from "./user.ts";

async function begin(user: User, game: string, humans = "") {
  await user.click("Play");
  await user.page.getByLabel("Game", { exact: false }).first().selectOption(game);
  await user.page.getByLabel("You play").fill(humans);
  await user.page.getByLabel("Seed").fill("5");
  await user.click("New game");
}

scenario("a game by clicks is that of `croupier play`, with its hint and its replay", async (user) => {
  await user.visit();
  await user.open("pig");
  await begin(user, "pig");
  await user.idle();
  const entries: string[] = [];
  let hint = "";
  while ((await user.page.locator(".over").count()) === 0) {
    const canHold = (await user.page.locator(".moves button").count()) === 2;
    if (canHold && !hint) {
      await user.press("Hint");
      hint = await user.text("#hint tbody tr:first-child td:last-child");
      entries.push("hint");
    }
    const move = canHold && entries.length % 3 === 0 ? "hold" : "throw";
    entries.push(move);
    await user.press(move);
  }
  const expected = native(["play", "--seed", "5", "scripts/pig.game", "pig"], entries.join("\n"));
  const [story, replay] = [
    await user.page.locator(".story li").allTextContents(),
    await user.text(".replay"),
  ];
  assert.deepEqual(story, expected.match(/(Ann|Bob) plays .*/g));
  assert.match(hint, /^0\.\d+$/);
  for (const part of [hint, await user.text(".over"), replay]) assert.ok(expected.includes(part), part);
  await user.press("Undo");
  await user.press(entries.at(-1) ?? "");
  assert.equal(await user.text(".replay"), replay);
});

scenario("a game outlives Stop, and undo takes the dice back", async (user) => {
  await user.visit();
  await user.run(`game race {
    players: ["Ann", "Bob"]
    each score = 0
    move step { score += roll(d100) }
    move leap { score += roll(d1000) }
    mover wins if score >= 1_000_000
  }`);
  await begin(user, "race", "Ann, 2");
  await user.idle();
  await user.press("step");
  await user.sees(".question", "Bob");
  const one = await user.text("#table dl");
  await user.press("leap");
  const two = await user.text("#table dl");
  await user.click("Hint");
  await user.page.locator("#progress").waitFor();
  await user.press("Stop");
  await user.sees("#hint", "Stopped");
  await user.press("step");
  assert.equal(await user.page.locator(".story li").count(), 3);
  for (const position of [two, one]) {
    await user.press("Undo");
    assert.equal(await user.text("#table dl"), position);
  }
  await user.press("leap");
  assert.equal(await user.text("#table dl"), two);
});

scenario("the shell game asks for the ball, and a wrong player is an error", async (user) => {
  await user.visit();
  await user.open("hustler");
  await begin(user, "street");
  await user.sees(".question", "ball");
  await user.page.locator(".moves button").first().click();
  await user.page.locator(".over").waitFor();
  await user.open("starter");
  await begin(user, "duel", "Nobody");
  await user.sees("#table .diagnostic", "Nobody");
});

scenario("a move among thousands is found by a search", async (user) => {
  await user.visit();
  await user.run("game g { shared n = 0; move take(k in 1..5000) { n = k; mover wins } }");
  await begin(user, "g");
  await user.page.getByLabel("Search 5,000 moves").fill("4321");
  await user.page.locator(".moves button").click();
  await user.sees("#table dd", "4321");
});

scenario("a game that never asks can be stopped, and goes on again", async (user) => {
  await user.visit();
  await user.run(`game g {
    players: 2
    strategy: "random"
    shared n = 0
    move go { n = roll(d6); again }
    first: 2
  }`);
  await begin(user, "g", "1");
  for (const next of ["Go on", "Results"]) {
    await user.page.locator("#progress").waitFor();
    await user.press("Stop");
    await user.click(next);
  }
  assert.equal(await user.ask("g.players"), '["Player 1", "Player 2"]');
});
