// Runs a script and the questions after it, and shows what they give.

import { find, make, note, rendered } from "./dom.ts";
import type { Completions, News, Outcome } from "./protocol.ts";
import { type Runner, randomSeed } from "./runner.ts";
import { counted } from "./words.ts";

export class Results {
  /** The latest run, and the questions since then that have succeeded. */
  private session = { text: "", seed: 0, questions: [] as string[] };
  private addresses: string[] = [];
  private readonly list = find("div", "results");
  private readonly answers = find("div", "answers");
  private readonly summary = find("p", "summary");
  private readonly records = find("p", "records");

  constructor(private readonly runner: Runner) {}

  /** Forgets all that was shown. Questions are now about `text`. */
  reset(text: string) {
    this.session = { text, seed: randomSeed(), questions: [] };
    this.runner.holds = { names: false, game: false };
    for (const address of this.addresses.splice(0)) URL.revokeObjectURL(address);
    for (const part of [this.list, this.answers, this.summary, this.records]) part.replaceChildren();
  }

  run(): Promise<void> {
    const { runner, list, summary } = this;
    const { text, seed } = this.session;
    const task = async () => {
      const started = performance.now();
      const outcome = await runner.call("run", [text, seed, runner.limit], (news) => show(news, list));
      const seconds = (performance.now() - started) / 1000;
      // A script that fails leaves no names, though its definitions may be sound.
      runner.holds.names = !outcome.error;
      this.finish(outcome, list);
      if (!list.hasChildNodes()) list.append(note("Nothing was shown. Try a line such as: show 3d6"));
      summary.replaceChildren(...verdict(outcome, seconds));
      list.querySelector(".diagnostic")?.scrollIntoView({ block: "nearest" });
      const files = [...(await runner.call("records", [])), new File([text], "script.game")];
      this.records.append("Download", ...files.map((file) => this.offer(file)));
    };
    return runner.work(task, (view) => {
      list.append(view);
      summary.replaceChildren("Did not finish");
    });
  }

  /** Says whether the question was taken, which it is not during other work. */
  ask(question: string): boolean {
    const { runner, session } = this;
    if (runner.isBusy) return false;
    const answer = make("div", { className: "answer" }, make("pre", { className: "asked" }, question));
    this.answers.append(answer);
    const task = async () => {
      if (!runner.holds.names) await this.restore(answer);
      const outcome = await runner.call("ask", [question, runner.limit], (news) => show(news, answer));
      if (!outcome.error) session.questions.push(question);
      this.finish(outcome, answer);
    };
    runner.work(task, (view) => answer.append(view)).then(() => answer.scrollIntoView({ block: "nearest" }));
    return true;
  }

  async complete(typed: string): Promise<Completions | undefined> {
    if (this.runner.isBusy) return undefined;
    return this.runner.engine.call("completeQuestion", [typed], { deadline: 3 }).catch(() => undefined);
  }

  private async restore(answer: HTMLElement) {
    const { runner, session } = this;
    runner.holds.game = false;
    if (await runner.call("restore", [session.text, session.seed, runner.limit])) {
      answer.append(note("The script's names are missing, since its definitions did not run to their end."));
    }
    for (const question of session.questions) await runner.call("ask", [question, runner.limit]);
    runner.holds.names = true;
  }

  private finish({ saved, omitted, error }: Outcome, into: HTMLElement) {
    if (omitted > 0) into.append(note(`Too much for this page: ${counted(omitted, "result")} left out.`));
    const offers = saved.map((file) => this.offer(file));
    if (offers.length > 0) into.append(make("p", { className: "downloads saved" }, "Saved", ...offers));
    if (error) into.append(rendered(error));
  }

  private offer(file: File): HTMLElement {
    // With this type a browser never opens the file as a page of this site.
    const href = URL.createObjectURL(new Blob([file], { type: "application/octet-stream" }));
    this.addresses.push(href);
    return make("a", { href, download: file.name }, file.name);
  }
}

function show(news: News, into: HTMLElement) {
  if (news.kind === "shown") into.append(rendered(news.html));
  if (news.kind !== "tested") return;
  const word = news.passed ? "passed" : "failed";
  const heading = make("p", {}, make("strong", { className: word }, word), " ", news.name);
  into.append(make("div", { className: "test" }, heading, rendered(news.html)));
}

function verdict({ error, passed, failed }: Outcome, seconds: number): (Node | string)[] {
  const bad = (text: string) => make("strong", { className: "failed" }, text);
  const parts = [error ? bad("Ended with an error") : `Ran in ${Math.max(seconds, 0.01).toFixed(2)} s`];
  if (passed > 0) parts.push(" · ", `${counted(passed, "test")} passed`);
  if (failed > 0) parts.push(" · ", bad(`${counted(failed, "test")} failed`));
  return parts;
}
