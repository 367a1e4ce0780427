// Calls into a worker, which is replaced whenever it is stopped or breaks.

import { diagnostic, note, rendered } from "./dom.ts";
import type { Files, News, Reply, Request } from "./protocol.ts";
import type { Calls } from "./worker.ts";

/** The end of a call that did not return, with what to show for it. */
export class Halt extends Error {
  constructor(readonly view: Node) {
    super(view.textContent ?? "");
  }
}

interface Options {
  hear?: (news: News) => void;
  /** After so many seconds the worker is ended. */
  deadline?: number;
  /** It needs nothing of earlier calls, so it can wait for a new worker if one of those fails. */
  standsAlone?: boolean;
}

interface Call extends Options {
  request: Request;
  resolve: (value: unknown) => void;
  reject: (halt: Halt) => void;
}

export async function loadModule(): Promise<WebAssembly.Module> {
  const response = await fetch("croupier.wasm");
  if (!response.ok) throw new Error(`croupier.wasm gave the status ${response.status}`);
  // Compiling during the download needs this type, which not every host sends.
  return response.headers.get("content-type") === "application/wasm"
    ? WebAssembly.compileStreaming(response)
    : WebAssembly.compile(await response.arrayBuffer());
}

export class Engine {
  /** Called when the worker has gone, with all that it knew. */
  onLoss = () => {};
  private worker: Worker | undefined;
  private files: Files = new Map();
  /** The first is with the worker. */
  private queue: Call[] = [];
  private watchdog: number | undefined;

  constructor(
    private readonly module: WebAssembly.Module,
    private readonly memory: number,
  ) {}

  call<Name extends keyof Calls>(name: Name, args: Parameters<Calls[Name]>, options: Options = {}) {
    return new Promise<unknown>((resolve, reject) => {
      if (this.queue.push({ ...options, request: { kind: "call", name, args }, resolve, reject }) === 1) {
        this.sendNext();
      }
    }) as Promise<ReturnType<Calls[Name]>>;
  }

  setFiles(files: Files) {
    this.files = files;
    this.worker?.postMessage({ kind: "files", files } satisfies Request);
  }

  stop() {
    if (this.queue.length > 0) this.halt(note("Stopped."));
  }

  private start(): Worker {
    const worker = new Worker("worker.js");
    worker.onmessage = (event) => this.receive(event.data);
    worker.onerror = () => this.halt(diagnostic("the interpreter did not start", "", "reload the page"));
    worker.postMessage({ kind: "start", module: this.module, memory: this.memory } satisfies Request);
    worker.postMessage({ kind: "files", files: this.files } satisfies Request);
    return worker;
  }

  private sendNext() {
    clearTimeout(this.watchdog);
    const [call] = this.queue;
    if (!call) return;
    this.worker ??= this.start();
    this.worker.postMessage(call.request);
    if (call.deadline === undefined) return;
    const late = () => this.halt(diagnostic("this took too long", "limit::time", "lift the time limit"));
    this.watchdog = window.setTimeout(late, 1000 * call.deadline);
  }

  private receive(reply: Reply) {
    switch (reply.kind) {
      case "returned":
        this.queue.shift()?.resolve(reply.value);
        return this.sendNext();
      case "out of memory":
        return this.halt(rendered(reply.html));
      case "out of stack": {
        const help = "run it with the croupier command, which has more room";
        return this.halt(diagnostic("this nests too deeply for the browser", "limit::nesting", help));
      }
      case "crashed":
        return this.halt(diagnostic(reply.message, "", "this is a bug in Croupier; please report it"));
      default:
        this.queue[0]?.hear?.(reply);
    }
  }

  private halt(view: Node) {
    if (this.worker) this.worker.onmessage = this.worker.onerror = null;
    this.worker?.terminate();
    this.worker = undefined;
    this.onLoss();
    const kept = this.queue.slice(1).filter((call) => call.standsAlone);
    for (const call of this.queue) if (!kept.includes(call)) call.reject(new Halt(view));
    this.queue = kept;
    this.sendNext();
  }
}
