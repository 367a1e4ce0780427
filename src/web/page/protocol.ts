// What passes between the page and a worker. Places in a text are counted in UTF-16.

export interface Place {
  from: number;
  to: number;
}

export interface Token extends Place {
  class: "comment" | "text" | "number" | "dice" | "query" | "keyword";
}

export interface Problem extends Place {
  isError: boolean;
  code: string;
  message: string;
  help: string | null;
  fixes: (Place & { title: string; insert: string })[];
}

export interface Completions {
  from: number;
  options: { text: string; kind: string; summary: string }[];
}

export interface Hover extends Place {
  markdown: string;
}

export interface Example {
  name: string;
  summary: string;
  text: string;
}

export interface Prompt {
  question: string;
  moves: string[];
}

/** With none of `prompt`, `over` and `error`, there is more to tell. `unsolved` and `error` are HTML. */
export interface Turn {
  told: string[];
  position?: [string, string][];
  prompt?: Prompt;
  unsolved?: string;
  over?: string;
  error?: string;
  replay?: string | null;
}

/** How a script or a question has ended. `error` is HTML. */
export interface Outcome {
  error: string | undefined;
  passed: number;
  failed: number;
  saved: File[];
  /** How many results and files were too many or too large for the page. */
  omitted: number;
}

/** What a worker tells while a call goes on. */
export type News =
  | { kind: "shown"; html: string }
  | { kind: "tested"; name: string; passed: boolean; html: string }
  | { kind: "progressed"; task: string; done: number; total: number | undefined };

export type Files = Map<string, Uint8Array>;

export type Request =
  | { kind: "start"; module: WebAssembly.Module; memory: number }
  | { kind: "files"; files: Files }
  | { kind: "call"; name: string; args: unknown[] };

/** After the last three, the worker is of no more use. */
export type Reply =
  | News
  | { kind: "returned"; value: unknown }
  | { kind: "out of memory"; html: string }
  | { kind: "out of stack" }
  | { kind: "crashed"; message: string };
