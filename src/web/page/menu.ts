// The menu of scripts: the user's drafts, and the examples.

import { find, make } from "./dom.ts";
import type { Example } from "./protocol.ts";
import { drafts, type Script } from "./storage.ts";
import welcome from "./welcome.game";
import { cut } from "./words.ts";

/** The three built-in games lead the examples. */
const FIRST = ["hustler", "starter", "chutes"];
const TITLE_LENGTH = 50;

export const WELCOME: Script = { key: "welcome", text: welcome, isLimited: false };
const BLANK: Script = { key: "blank", text: "", isLimited: false };

const WHEN = new Intl.DateTimeFormat(undefined, {
  month: "short",
  day: "numeric",
  hour: "numeric",
  minute: "2-digit",
});

/** The time tells apart the drafts that began as the same example. */
function title({ text, time }: Script): string {
  const line = cut(/[^\s#].*/.exec(text)?.[0] ?? "Empty", TITLE_LENGTH);
  return time ? `${line} (${WHEN.format(time)})` : line;
}

export class Menu {
  private readonly select = find("select", "menu");
  private examples: [string, Script][] = [];
  private scripts: Script[] = [];

  constructor(open: (script: Script) => void) {
    this.select.onchange = () => open(this.scripts[this.select.selectedIndex] ?? WELCOME);
  }

  setExamples(examples: Example[]) {
    const first = FIRST.flatMap((name) => examples.filter((example) => example.name === name));
    this.examples = [...new Set([...first, ...examples])].map(({ name, summary, text }) => [
      `${name}: ${summary}`,
      { key: name, text, isLimited: false },
    ]);
  }

  draw(current: Script) {
    const groups: Record<string, [string, Script][]> = {
      Start: [
        ["Welcome", WELCOME],
        ["New script", BLANK],
      ],
      "Your scripts": drafts().map((script) => [title(script), script]),
      Examples: this.examples,
    };
    const listed = () => Object.values(groups).flatMap((group) => group.map(([, script]) => script));
    if (!listed().some(({ key }) => key === current.key)) groups.Start?.push([title(current), current]);
    this.scripts = listed();
    const option = ([label, { key }]: [string, Script]) => new Option(label, key, false, key === current.key);
    const filled = Object.entries(groups).filter(([, group]) => group.length > 0);
    this.select.replaceChildren(
      ...filled.map(([label, all]) => make("optgroup", { label }, ...all.map(option))),
    );
  }
}
