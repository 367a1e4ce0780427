// The view in which a game is played by its buttons.

import { button, find, make, note, rendered } from "./dom.ts";
import { Match, MOST_SENTENCES, type Step } from "./match.ts";
import { type Runner, randomSeed } from "./runner.ts";
import { counted } from "./words.ts";

/** Among more moves than this, a search brings up the others. */
const MOST_BUTTONS = 60;

export class Play {
  private text = "";
  private readonly form = find("form", "setup");
  private readonly games = find("select", "game");
  private readonly table = find("div", "table");

  constructor(private readonly runner: Runner) {
    this.form.onsubmit = (event) => {
      event.preventDefault();
      if (!runner.isBusy) this.begin();
    };
  }

  /** Ends any game, and offers those of the script `text`. */
  reset(text: string, games: string[]) {
    const chosen = this.games.value;
    this.text = text;
    this.games.replaceChildren(...games.map((name) => new Option(name, name, false, name === chosen)));
    this.form.hidden = games.length === 0;
    const none = "There is no game to play. Declare one and run the script, or open an example such as pig.";
    this.table.replaceChildren(note(games.length > 0 ? "Choose a game and start it." : none));
  }

  private begin() {
    const [names, seed] = [find("input", "humans").value.split(","), find("input", "seed")];
    const match = new Match(this.runner, {
      text: this.text,
      game: this.games.value,
      humans: names.map((name) => name.trim()).filter(Boolean),
      seed: seed.value === "" ? randomSeed() : seed.valueAsNumber,
    });
    this.act(match, () => match.resume());
  }

  /** If `action` gives a string, that is HTML to show under the moves. */
  private act(match: Match, action: () => Promise<unknown>) {
    const task = async () => {
      const html = await action();
      this.draw(match, typeof html === "string" ? rendered(html) : "");
    };
    this.runner.work(task, (view) => this.draw(match, view));
  }

  private draw(match: Match, extra: Node | string) {
    const step = match.steps.at(-1);
    const tools = make("div", { className: "row" });
    const tool = (label: string, action: () => Promise<unknown>) =>
      tools.append(button(label, () => this.act(match, action)));
    const isStopped = !step || step.chosen !== undefined;
    if (isStopped) tool("Go on", () => match.resume());
    else if (step.prompt && !step.unsolved) tool("Hint", () => match.hint());
    if (match.undoable >= 0) tool("Undo", () => match.undo());

    const focused = document.activeElement;
    const hadFocus = find("div", "play-view").contains(focused);
    const log = story(match.steps);
    const state = isStopped ? [] : standing(step, (index) => this.act(match, () => match.choose(index)));
    const seed = note(`${match.setup.game}, with the seed ${match.setup.seed}`);
    const hint = make("div", { id: "hint" }, extra);
    this.table.replaceChildren(log, ...state, tools, hint, seed);
    log.scrollTop = log.scrollHeight;
    find("p", "spoken").textContent = [...(step?.told ?? []), step?.over ?? step?.prompt?.question].join(" ");

    // The buttons are new, so the focus goes to the one of the same name, or else to the first move.
    const controls = [...this.table.querySelectorAll<HTMLElement>("button")];
    const same = controls.find((control) => control.textContent === focused?.textContent);
    if (hadFocus)
      (same ?? this.table.querySelector<HTMLElement>(".moves > *, .over") ?? controls[0])?.focus();
    if (extra) hint.scrollIntoView({ block: "nearest" });
  }
}

/** What has happened, with the latest step set off from those before. */
function story(steps: Step[]): HTMLElement {
  const lines = steps.flatMap((step) => step.told.map((text) => ({ text, isNew: step === steps.at(-1) })));
  const items = lines
    .slice(-MOST_SENTENCES)
    .map(({ text, isNew }) => make("li", { className: isNew ? "new" : "" }, text));
  return make("ol", { className: "story", tabIndex: 0, ariaLabel: "The game so far" }, ...items);
}

function standing(step: Step, choose: (index: number) => void): Node[] {
  const pairs = (step.position ?? []).flatMap(([name, state]) => [
    make("dt", {}, name),
    make("dd", {}, state),
  ]);
  const parts: Node[] = [make("dl", {}, ...pairs), rendered((step.unsolved ?? "") + (step.error ?? ""))];
  if (step.prompt) {
    parts.push(
      make("p", { className: "question" }, step.prompt.question),
      ...moves(step.prompt.moves, choose),
    );
  }
  if (step.over) parts.push(make("p", { className: "over", tabIndex: -1 }, step.over));
  if (step.replay) parts.push(note("To replay it:"), make("pre", { className: "replay" }, step.replay));
  return parts;
}

function moves(names: string[], choose: (index: number) => void): Node[] {
  const row = make("div", { className: "row moves" });
  const offer = (part: string) => {
    const found = [...names.entries()].filter(([, name]) => name.includes(part)).slice(0, MOST_BUTTONS);
    row.replaceChildren(...found.map(([index, name]) => button(name, () => choose(index))));
  };
  offer("");
  if (names.length <= MOST_BUTTONS) return [row];
  const placeholder = `Search ${counted(names.length, "move")}`;
  const search = make("input", { placeholder, ariaLabel: placeholder, oninput: () => offer(search.value) });
  return [search, row];
}
