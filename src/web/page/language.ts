// CodeMirror's extensions for the language. The module answers them, with the code of the language server.

import { autocompletion, type CompletionContext } from "@codemirror/autocomplete";
import { indentService } from "@codemirror/language";
import { type Diagnostic, linter } from "@codemirror/lint";
import { EditorState, StateEffect, StateField, type Text, type Transaction } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, hoverTooltip, ViewPlugin } from "@codemirror/view";
import { make } from "./dom.ts";
import type { Engine } from "./engine.ts";
import type { Completions, Problem } from "./protocol.ts";
import type { Calls } from "./worker.ts";

/** A longer script is plain text, since the page would spend too long on its colours. */
const MOST_COLOURED = 200_000;

/** Asks the editor's worker. If that hangs or breaks, it is replaced and there is no answer. */
export const consult = <Name extends keyof Calls>(
  engine: Engine,
  name: Name,
  ...args: Parameters<Calls[Name]>
) => engine.call(name, args, { deadline: 5, standsAlone: true }).catch(() => undefined);

const recoloured = StateEffect.define<DecorationSet>();

/** Until new colours come, the old ones move with the text. */
const colours = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (old, change) => change.effects.find((it) => it.is(recoloured))?.value ?? old.map(change.changes),
  provide: (field) => EditorView.decorations.from(field),
});

export function highlighting(engine: Engine) {
  const plugin = ViewPlugin.define((view) => {
    let asked: Text | undefined;
    const refresh = async () => {
      if (asked) return;
      asked = view.state.doc;
      const tokens = await consult(engine, "highlight", asked.length > MOST_COLOURED ? "" : asked.toString());
      const isStale = asked !== view.state.doc;
      asked = undefined;
      if (isStale) return void refresh();
      const marks = (tokens ?? []).map((it) => Decoration.mark({ class: it.class }).range(it.from, it.to));
      view.dispatch({ effects: recoloured.of(Decoration.set(marks)) });
    };
    refresh();
    return { update: (update) => void (update.docChanged && refresh()) };
  });
  return [colours, plugin];
}

/** What stands in backticks becomes code. */
const prose = (text: string) =>
  text.split(/`([^`]*)`/).map((piece, index) => (index % 2 ? make("code", {}, piece) : piece));

/** Asks for a new check of a text that has not changed. */
export const recheck = StateEffect.define<null>();

export function problems(engine: Engine) {
  const source = async ({ state: { doc } }: EditorView) => {
    const convert = ({ from, to, isError, code, message, help, fixes }: Problem): Diagnostic => ({
      from,
      to,
      message,
      source: code,
      severity: isError ? "error" : "warning",
      renderMessage: () => make("div", {}, ...[message, help ?? ""].map((it) => make("p", {}, ...prose(it)))),
      actions: fixes.map(({ title, ...changes }) => ({
        name: title.replaceAll("`", ""),
        // The places of a fix hold only for the text that was checked.
        apply: (view) => view.state.doc === doc && view.dispatch({ changes }),
      })),
    });
    return ((await consult(engine, "problems", doc.toString())) ?? []).map(convert);
  };
  const isAsked = (change: Transaction) => change.effects.some((effect) => effect.is(recheck));
  return linter(source, { delay: 400, needsRefresh: (update) => update.transactions.some(isAsked) });
}

export function completion(ask: (text: string, at: number) => Promise<Completions | undefined>) {
  const source = async (context: CompletionContext) => {
    if (!context.explicit && !context.matchBefore(/[\p{L}\p{N}_."]/u)) return null;
    const found = await ask(context.state.doc.toString(), context.pos);
    if (!found) return null;
    // After a whole word, Enter should end the line and not pick a longer word.
    const typed = context.state.sliceDoc(found.from, context.pos);
    if (!context.explicit && found.options.some(({ text }) => text === typed)) return null;
    const options = found.options.map(({ text, kind, summary }) => ({
      label: text,
      detail: kind.toLowerCase(),
      info: summary ? () => make("div", {}, ...prose(summary)) : undefined,
    }));
    return { from: found.from, options };
  };
  return autocompletion({ override: [source], icons: false });
}

/** The module writes only fenced code, rules and paragraphs. */
function fromMarkdown(markdown: string): HTMLElement {
  const blocks = markdown.split(/^```game\n(.*?)\n```$/ms).flatMap((piece, index) => {
    if (index % 2) return [make("pre", {}, piece)];
    const paragraphs = piece.split("\n").filter(Boolean);
    return paragraphs.map((it): HTMLElement => (it === "---" ? make("hr") : make("p", {}, ...prose(it))));
  });
  return make("div", { className: "explanation" }, ...blocks);
}

export function hover(engine: Engine) {
  const source = async (view: EditorView, at: number) => {
    const found = await consult(engine, "hover", view.state.doc.toString(), at);
    if (!found) return null;
    return { pos: found.from, end: found.to, create: () => ({ dom: fromMarkdown(found.markdown) }) };
  };
  return hoverTooltip(source, { hideOnChange: true });
}

/** How to comment a line out, close brackets and indent. */
export const typing = [
  EditorState.languageData.of(() => [
    { commentTokens: { line: "#" }, closeBrackets: { brackets: ["(", "[", "{", '"'] } },
  ]),
  indentService.of((context, at) => {
    const line = context.state.doc.lineAt(context.simulatedBreak === at ? at : Math.max(0, at - 1));
    const opens = /[([{]\s*$/.test(context.state.sliceDoc(line.from, at));
    const closes = /^\s*[)\]}]/.test(context.textAfterPos(at));
    const indent = context.countColumn(line.text, line.text.search(/\S|$/));
    return Math.max(0, indent + (Number(opens) - Number(closes)) * context.unit);
  }),
];
