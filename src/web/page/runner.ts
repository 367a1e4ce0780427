// Gives the worker that runs scripts one task at a time, and shows how that task gets on.

import { find } from "./dom.ts";
import { type Engine, Halt } from "./engine.ts";
import type { News } from "./protocol.ts";
import type { Calls } from "./worker.ts";

/** The seconds that a script from a link may take for each run, question or move. */
export const TIME_LIMIT = 5;
/** The module keeps the limit itself and says where it was. This is for work that never looks at the clock. */
const GRACE = 2;

export const randomSeed = () => crypto.getRandomValues(new Uint32Array(1))[0] ?? 0;

export class Runner {
  /** In seconds. */
  limit: number | undefined;
  /** What the worker knows now. What it has lost is brought back when it is next needed. */
  holds = { names: false, game: false };
  private task: Promise<void> | undefined;
  private phase = "";
  private readonly bar = find("progress", "bar");
  private readonly stopButton = find("button", "stop");

  constructor(readonly engine: Engine) {
    engine.onLoss = () => {
      this.holds = { names: false, game: false };
    };
    this.stopButton.onclick = () => this.stop();
  }

  get isBusy() {
    return this.task !== undefined;
  }

  /** Does nothing during another task. `halted` gets what to show if the worker is stopped or breaks. */
  work(task: () => Promise<void>, halted: (view: Node) => void): Promise<void> {
    this.task ??= this.watch(task, halted).finally(() => {
      this.task = undefined;
    });
    return this.task;
  }

  async stop() {
    this.engine.stop();
    await this.task;
  }

  call<Name extends keyof Calls>(name: Name, args: Parameters<Calls[Name]>, listener?: (news: News) => void) {
    const hear = (news: News) => {
      if (news.kind !== "progressed") return listener?.(news);
      this.phase = news.total ? news.task : `${news.task}: ${news.done.toLocaleString("en")}`;
      if (news.total) this.bar.value = news.done / news.total;
      else this.bar.removeAttribute("value");
    };
    return this.engine.call(name, args, { hear, deadline: this.limit && this.limit + GRACE });
  }

  private async watch(task: () => Promise<void>, halted: (view: Node) => void) {
    const [started, progress] = [performance.now(), find("div", "progress")];
    this.phase = "working";
    this.bar.removeAttribute("value");
    // Quick work shows no progress, which would only flicker.
    const clock = setInterval(() => {
      const seconds = Math.floor((performance.now() - started) / 1000);
      find("span", "phase").textContent = `${seconds} s, ${this.phase}`;
      progress.hidden = false;
    }, 250);
    this.showBusy(true);
    try {
      await task();
    } catch (error) {
      if (!(error instanceof Halt)) throw error;
      halted(error.view);
    } finally {
      clearInterval(clock);
      progress.hidden = true;
      this.showBusy(false);
    }
  }

  private showBusy(isBusy: boolean) {
    // A button that is really disabled would lose the focus.
    this.stopButton.ariaDisabled = String(!isBusy);
    find("section", "output").ariaBusy = String(isBusy);
  }
}
