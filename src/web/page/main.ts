// Starts the page, and joins its parts around the script that is open.

import { find, make, note, notify } from "./dom.ts";
import { Editor, mountQuestionLine } from "./editor.ts";
import { Engine, loadModule } from "./engine.ts";
import { DroppedFiles } from "./files.ts";
import { BadLink, decode, encode } from "./link.ts";
import { Menu, WELCOME } from "./menu.ts";
import { Play } from "./play.ts";
import type { Files } from "./protocol.ts";
import { Results } from "./results.ts";
import { Runner, TIME_LIMIT } from "./runner.ts";
import type { Script } from "./storage.ts";
import * as storage from "./storage.ts";

const module = await loadModule().catch((error) => {
  find("p", "loading").textContent = `The playground could not start. ${error}`;
  throw error;
});
const runner = new Runner(new Engine(module, 2 ** 30));
const assistant = new Engine(module, 2 ** 28);
const [results, play, menu] = [new Results(runner), new Play(runner), new Menu(choose)];
const editor = new Editor(assistant, edited);
const files = new DroppedFiles(giveFiles, (text) => choose({ ...WELCOME, key: "file", text }));
let script = WELCOME;
/** Counts the runs, so that one that has been overtaken can tell. */
let runs = 0;

function setScript(next: Script) {
  script = next;
  runner.limit = script.isLimited ? TIME_LIMIT : undefined;
  storage.setOpenInTab(script);
  menu.draw(script);
  find("div", "limit").hidden = !script.isLimited;
  find("div", "unstored").hidden = !storage.hasUnstored();
  find("button", "delete").hidden = !storage.isDraft(script);
}

function giveFiles(given: Files) {
  runner.engine.setFiles(given);
  editor.setFiles(given);
}

/** Otherwise a reload would open the link again. */
function forgetLink() {
  if (location.hash) history.replaceState(null, "", location.pathname + location.search);
}

function edited(text: string) {
  forgetLink();
  // A link on show no longer holds the script.
  notify();
  setScript(storage.revise(script, { text }));
}

function choose(next: Script) {
  forgetLink();
  notify();
  open(next);
}

function open(next: Script, isHeldBack = false) {
  setScript(next);
  editor.open(next.text);
  run({ isAsked: false, isHeldBack });
}

async function run({ isAsked = true, isHeldBack = false } = {}) {
  const [{ text, isLimited }, own] = [script, ++runs];
  // Nothing is to start from a link by itself and find the user's files.
  files.withhold(isLimited && !isAsked);
  await runner.stop();
  if (own !== runs) return;
  results.reset(text);
  play.reset(text, []);
  showView("results");
  storage.setRunning(true);
  if (isHeldBack) find("div", "results").append(note("The last run did not finish. Press Run to try again."));
  else await results.run();
  if (own !== runs) return;
  // On a narrow screen the results may be out of sight.
  if (isAsked) find("p", "summary").scrollIntoView({ block: "nearest" });
  const list = async () => play.reset(text, await runner.call("games", [text]));
  await runner.work(list, () => {});
  // Drawing the results may be what hangs the page, so the run counts as going on until they are drawn.
  requestAnimationFrame(() => setTimeout(() => own === runs && storage.setRunning(isHeldBack)));
}

/** Gives the script of the link in the address, or says why there is none. */
async function linked(): Promise<Script | undefined> {
  if (!location.hash) return undefined;
  notify();
  return decode(location.hash).then((text) => ({ key: "link", text, isLimited: true }), explain);
}

function explain(error: unknown): undefined {
  if (!(error instanceof BadLink)) throw error;
  notify(error.message);
}

async function share() {
  const value = new URL(await encode(script.text), location.href).href;
  const field = make("input", { value, readOnly: true, ariaLabel: "Link to this script" });
  // The clipboard is missing on a site without HTTPS, and may be refused.
  const isCopied = await navigator.clipboard?.writeText(value).then(
    () => true,
    () => false,
  );
  notify(isCopied ? "The link is copied. It holds the whole script." : "Copy this link.", field);
  field.focus();
  field.select();
}

function showView(name: string) {
  for (const view of ["results", "play"]) {
    find("button", `show-${view}`).ariaPressed = String(view === name);
    find("div", `${view}-view`).hidden = view !== name;
  }
}

const actions = {
  run: () => run(),
  share: () => share().catch(explain),
  format: () => editor.format(),
  "show-results": () => showView("results"),
  "show-play": () => showView("play"),
  dismiss() {
    notify();
    find("button", "run").focus();
  },
  lift() {
    const change = { isLimited: false };
    setScript(storage.isDraft(script) ? storage.revise(script, change) : { ...script, ...change });
    find("button", "run").focus();
    run();
  },
  delete() {
    if (!confirm("Delete this script from this browser?")) return;
    storage.discard(script);
    choose(storage.drafts()[0] ?? WELCOME);
    find("select", "menu").focus();
  },
};
for (const [id, action] of Object.entries(actions)) find("button", id).onclick = action;

addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  run();
});
addEventListener("hashchange", () => linked().then((link) => link && open(link)));
addEventListener("storage", () => menu.draw(script));
addEventListener("beforeunload", (event) => storage.hasUnstored() && event.preventDefault());

mountQuestionLine(assistant, results);
const [link, earlier] = [await linked(), storage.openInTab()];
// After a reload the tab's own copy of a link knows whether the limit was lifted.
const isReloaded = earlier !== undefined && (!link || link.text === earlier.text);
open(isReloaded ? earlier : (link ?? storage.drafts()[0] ?? WELCOME), isReloaded && storage.wasRunning());
find("span", "seconds").textContent = String(TIME_LIMIT);
document.body.classList.remove("loading");
menu.setExamples(await assistant.call("examples", []));
menu.draw(script);
