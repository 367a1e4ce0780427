// A game in play. It keeps the choices so far, so that it can be played again in a new worker.

import type { Turn } from "./protocol.ts";
import type { Runner } from "./runner.ts";

/** Only the latest sentences are shown, since a game may go on for ever without a choice. */
export const MOST_SENTENCES = 200;

/** Play up to a prompt or the end, and the index of the move that was then chosen. */
export interface Step extends Turn {
  chosen?: number;
}

export interface Setup {
  text: string;
  game: string;
  humans: string[];
  seed: number;
}

export class Match {
  steps: Step[] = [];

  constructor(
    private readonly runner: Runner,
    readonly setup: Setup,
  ) {
    runner.holds.game = false;
  }

  /** The step that `undo` goes back to, or -1. To let best players go on at random is not a move. */
  get undoable(): number {
    return this.steps.findLastIndex((step) => step.chosen !== undefined && !step.unsolved);
  }

  /** Brings the worker to where the game stands. Says `false` if the game now stands somewhere else. */
  async resume(): Promise<boolean> {
    const { runner, steps } = this;
    if (runner.holds.game) return true;
    const { text, game, humans, seed } = this.setup;
    const error = await runner.call("begin", [text, game, humans, seed, runner.limit]);
    if (error) {
      this.steps = [{ told: [], error }];
      return false;
    }
    for (let index = 0; ; index++) {
      const [step, earlier] = [await this.advance(), steps[index]];
      // Best play may be found in time on one attempt and not on another.
      const isSame = earlier !== undefined && looks(earlier) === looks(step);
      if (!isSame || earlier.chosen === undefined) {
        steps.splice(index, steps.length, step);
        runner.holds.game = true;
        return isSame;
      }
      await runner.call("choose", [earlier.chosen]);
    }
  }

  async choose(index: number) {
    const step = (await this.resume()) && this.steps.at(-1);
    if (!step) return;
    step.chosen = index;
    await this.runner.call("choose", [index]);
    this.steps.push(await this.advance());
  }

  async undo() {
    const [index, { runner }] = [this.undoable, this];
    const isPlain = this.steps.slice(index).every((step) => !step.unsolved && !step.error);
    this.steps.length = index + 1;
    delete this.steps[index]?.chosen;
    if (runner.holds.game && isPlain && (await runner.call("undo", []))) await this.advance();
    else runner.holds.game = false;
  }

  /** As HTML. */
  async hint(): Promise<string> {
    return (await this.resume()) ? this.runner.call("hint", [this.runner.limit]) : "";
  }

  private async advance(): Promise<Step> {
    let step: Step = { told: [] };
    while (!(step.prompt || step.over || step.error)) {
      const turn = await this.runner.call("advance", [this.runner.limit]);
      step = { ...step, ...turn, told: [...step.told, ...turn.told].slice(-MOST_SENTENCES) };
    }
    return step;
  }
}

const looks = (step: Step) => JSON.stringify([step.told, step.prompt]);
