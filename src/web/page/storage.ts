// What the browser keeps: a draft of each script that was edited, and for each tab the script that it has open.
// Every later release must read the drafts.

export interface Script {
  /** Its entry in the menu. Only that of a draft starts with `DRAFT`. */
  key: string;
  text: string;
  /** It came from a link, and the time limit has not been lifted. An edit does not change this. */
  isLimited: boolean;
  /** When it was last edited. */
  time?: number;
}

const DRAFT = "croupier:draft:";
const OPEN = "croupier:open";
const RUNNING = "croupier:running";

/** The drafts that the browser would not store. They last as long as the page. */
const refused = new Map<string, Script>();

/** Storage may be switched off or full, and then even naming it may throw. */
function attempt<T>(use: () => T): T | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}

function read(storage: () => Storage, key: string): Script | undefined {
  const script = attempt(() => JSON.parse(storage().getItem(key) ?? ""));
  return typeof script?.key === "string" && typeof script.text === "string" ? script : undefined;
}

export const isDraft = (script: Script) => script.key.startsWith(DRAFT);

export const hasUnstored = () => refused.size > 0;

const draft = (key: string) => refused.get(key) ?? read(() => localStorage, key);

/** The latest comes first. */
export function drafts(): Script[] {
  const keys = new Set([...(attempt(() => Object.keys(localStorage)) ?? []), ...refused.keys()]);
  const all = [...keys].flatMap((key) => (key.startsWith(DRAFT) && draft(key)) || []);
  return all.sort((a, b) => (b.time ?? 0) - (a.time ?? 0));
}

/** Stores a change. It starts a new draft unless `script` is one that no other tab has changed meanwhile. */
export function revise(script: Script, change: Partial<Script>): Script {
  const time = Date.now();
  const key = draft(script.key)?.text === script.text ? script.key : `${DRAFT}${time}:${Math.random()}`;
  const revised = { ...script, ...change, key, time };
  refused.set(key, revised);
  attempt(() => {
    localStorage.setItem(key, JSON.stringify(revised));
    refused.delete(key);
  });
  return revised;
}

/** A draft that another tab has changed meanwhile is kept. */
export function discard({ key, text }: Script) {
  if (draft(key)?.text !== text) return;
  refused.delete(key);
  attempt(() => localStorage.removeItem(key));
}

export const openInTab = () => read(() => sessionStorage, OPEN);

export function setOpenInTab(script: Script) {
  attempt(() => {
    // If there is no room for the new text, the old must not come back in its place.
    sessionStorage.removeItem(OPEN);
    sessionStorage.setItem(OPEN, JSON.stringify(script));
  });
}

/** Whether the page was left during a run, which may be what made the user leave it. */
export const wasRunning = () => attempt(() => sessionStorage.getItem(RUNNING)) === "true";

export const setRunning = (is: boolean) => attempt(() => sessionStorage.setItem(RUNNING, String(is)));
