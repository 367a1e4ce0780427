// The web worker: one instance of the module, which answers one call at a time.

import { initSync, Playground } from "./generated/croupier.js";
import type * as Protocol from "./protocol.ts";
import { cut } from "./words.ts";

/** What one call may send to the page, which would freeze under a million results. */
const MOST = { results: 500, characters: 1_000_000, files: 50, sentence: 2000 };

type Seconds = number | undefined;

let playground: Playground;
let files: Protocol.Files = new Map();
/** The HTML of that error, made ahead because the module cannot be asked after a trap. */
let outOfMemory: string | undefined;
let panic: string | undefined;
let current = afresh();

function afresh() {
  const [json, saved] = [[] as string[], new Map<string, File>()];
  return { results: 0, characters: 0, omitted: 0, passed: 0, failed: 0, json, saved };
}

const reply = (message: Protocol.Reply) => postMessage(message);

function tell(news: Protocol.News & { html: string }, characters: number) {
  if (current.results >= MOST.results || current.characters + characters > MOST.characters) {
    current.omitted += 1;
    return;
  }
  current.results += 1;
  current.characters += characters;
  reply(news);
}

// The module calls these. They are declared in `../worker.rs`.
Object.assign(globalThis, {
  croupier: {
    shown(html: string, json: string | undefined) {
      if (json) current.json.push(`${json}\n`);
      tell({ kind: "shown", html }, html.length);
    },
    tested(name: string, passed: boolean, html: string) {
      current[passed ? "passed" : "failed"] += 1;
      tell({ kind: "tested", name, passed, html }, name.length + html.length);
    },
    saved(path: string, bytes: Uint8Array<ArrayBuffer>) {
      if (current.saved.size >= MOST.files && !current.saved.has(path)) current.omitted += 1;
      else current.saved.set(path, new File([bytes], path.replace(/^\.\//, "").replaceAll("/", "-")));
    },
    progressed(task: string, done: number, total: number | undefined) {
      reply({ kind: "progressed", task, done, total });
    },
    panicked(message: string) {
      panic = message;
    },
  },
});

function outcome(work: () => string | undefined): Protocol.Outcome {
  current = afresh();
  const error = work();
  const { passed, failed, omitted, saved } = current;
  return { error, passed, failed, omitted, saved: [...saved.values()] };
}

/** A game may put a text of millions of characters into each sentence of a `Turn`. */
function shortened(key: string, value: unknown) {
  const isLong = ["replay", "error", "unsolved"].includes(key);
  return typeof value === "string" ? cut(value, isLong ? MOST.characters : MOST.sentence) : value;
}

const calls = {
  examples: (): Protocol.Example[] => JSON.parse(Playground.examples()),

  run: (text: string, seed: number, limit: Seconds) => outcome(() => playground.run(text, seed, limit)),
  restore: (text: string, seed: number, limit: Seconds) => playground.restore(text, seed, limit),
  ask: (entry: string, limit: Seconds) => outcome(() => playground.ask(entry, limit)),
  /** To be called straight after `run`. */
  records: () => [
    new File([playground.report()], "report.html"),
    new File([current.json.join("")], "results.jsonl"),
  ],

  games: (text: string) => playground.games(text),
  begin: (text: string, game: string, humans: string[], seed: number, limit: Seconds) =>
    playground.begin(text, game, humans, seed, limit),
  advance: (limit: Seconds): Protocol.Turn => JSON.parse(playground.advance(limit), shortened),
  choose: (index: number) => playground.choose(index),
  undo: () => playground.undo(),
  hint(limit: Seconds) {
    const html = playground.hint(limit);
    return html.length > MOST.characters ? "<p>The hint is too long for this page.</p>" : html;
  },

  highlight: (text: string): Protocol.Token[] => JSON.parse(Playground.highlight(text)),
  problems: (text: string): Protocol.Problem[] => JSON.parse(playground.problems(text)),
  complete: (text: string, at: number): Protocol.Completions => JSON.parse(playground.complete(text, at)),
  completeQuestion: (typed: string): Protocol.Completions => JSON.parse(playground.complete_question(typed)),
  hover: (text: string, at: number): Protocol.Hover | null => JSON.parse(playground.hover(text, at)),
  format: (text: string) => playground.format(text),
};

export type Calls = typeof calls;

function serve(request: Protocol.Request) {
  if (request.kind === "start") {
    initSync({ module: request.module });
    playground = new Playground(request.memory);
    outOfMemory = playground.out_of_memory();
  } else if (request.kind === "files") {
    for (const name of files.keys()) playground.set_file(name, undefined);
    files = request.files;
    for (const [name, bytes] of files) playground.set_file(name, bytes);
  } else {
    reply({ kind: "returned", value: Reflect.apply(calls[request.name as keyof Calls], null, request.args) });
  }
}

function explain(error: unknown): Protocol.Reply {
  // Browsers differ in the class of this error.
  if (/call stack|recursion/i.test(String(error))) return { kind: "out of stack" };
  // A failed allocation traps without a panic.
  const isMemory = error instanceof WebAssembly.RuntimeError || error instanceof RangeError;
  if (isMemory && outOfMemory && !panic) return { kind: "out of memory", html: outOfMemory };
  return { kind: "crashed", message: panic ?? String(error) };
}

addEventListener("message", (event: MessageEvent<Protocol.Request>) => {
  try {
    serve(event.data);
  } catch (error) {
    reply(explain(error));
    close();
  }
});
