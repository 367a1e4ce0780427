// The editor for the script, and the line for questions.

import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { lintGutter, lintKeymap } from "@codemirror/lint";
import { EditorState, type Extension } from "@codemirror/state";
import * as View from "@codemirror/view";
import { EditorView, keymap } from "@codemirror/view";
import { find, notify } from "./dom.ts";
import type { Engine } from "./engine.ts";
import { completion, consult, highlighting, hover, problems, recheck, typing } from "./language.ts";
import type { Files } from "./protocol.ts";
import type { Results } from "./results.ts";
import { theme } from "./theme.ts";

/** In a shadow root CodeMirror adds its styles without a `style` element, which the security policy forbids. */
function mount(id: string, extensions: Extension = []): EditorView {
  const root = find("div", id).attachShadow({ mode: "open" });
  return new EditorView({ root, parent: root, extensions });
}

/** Left to type over coloured text, Chromium would copy the colour into an inline style, and breach the policy. */
const typingOver = EditorView.domEventHandlers({
  beforeinput({ inputType, data }, view) {
    const [{ state }, { from, to }] = [view, view.state.selection.main];
    if (inputType !== "insertText" || data === null || from === to) return false;
    const insert = () =>
      state.update(state.replaceSelection(data), { userEvent: "input.type", scrollIntoView: true });
    const isHandled = state.facet(EditorView.inputHandler).some((it) => it(view, from, to, data, insert));
    if (!isHandled) view.dispatch(insert());
    return true;
  },
});

/** Tab is not bound, so it moves on as anywhere else. */
const common = (engine: Engine, label: string) => [
  theme,
  typing,
  typingOver,
  history(),
  closeBrackets(),
  bracketMatching(),
  highlighting(engine),
  View.highlightSpecialChars(),
  EditorView.lineWrapping,
  EditorView.contentAttributes.of({ "aria-label": label }),
  // Mod-Enter is the page's key for running.
  keymap.of([
    ...closeBracketsKeymap,
    ...defaultKeymap.filter(({ key }) => key !== "Mod-Enter"),
    ...historyKeymap,
  ]),
];

/** A key binding that always counts as handled. */
const bind = (key: string, action: (view: EditorView) => unknown): View.KeyBinding => ({
  key,
  run: (view) => {
    action(view);
    return true;
  },
});

export class Editor {
  private readonly view = mount("editor");
  private readonly extensions: Extension;

  constructor(
    private readonly engine: Engine,
    edited: (text: string) => void,
  ) {
    const explain = (view: EditorView) =>
      View.activateHover(view, view.state.selection.main.head, 1, { until: (change) => !!change.selection });
    this.extensions = [
      keymap.of([bind("Shift-Alt-f", () => this.format()), bind("Mod-i", explain), ...lintKeymap]),
      EditorView.domEventObservers({
        keydown({ key }, view) {
          if (key === "Escape") view.dispatch({ effects: View.closeHoverTooltips });
        },
      }),
      common(engine, "Script"),
      View.lineNumbers(),
      lintGutter(),
      problems(engine),
      hover(engine),
      completion((text, at) => consult(engine, "complete", text, at)),
      EditorView.updateListener.of((update) => update.docChanged && edited(update.state.doc.toString())),
    ];
  }

  /** Starts a new history, so that undoing never brings one script into another. */
  open(doc: string) {
    this.view.setState(EditorState.create({ doc, extensions: this.extensions }));
  }

  setFiles(files: Files) {
    this.engine.setFiles(files);
    this.view.dispatch({ effects: recheck.of(null) });
  }

  async format() {
    const { doc, selection } = this.view.state;
    const [old, insert] = [doc.toString(), await consult(this.engine, "format", doc.toString())];
    if (insert === undefined) return notify("The script cannot be formatted while it has a syntax error.");
    if (doc !== this.view.state.doc || insert === old) return;
    // The cursor stays after the same number of visible characters.
    const visible = old.slice(0, selection.main.head).replace(/\s/g, "").length;
    const anchor = ([...insert.matchAll(/\S/g)][visible - 1]?.index ?? -1) + 1;
    const changes = { from: 0, to: doc.length, insert };
    this.view.dispatch({ changes, selection: { anchor }, annotations: isolateHistory.of("full") });
  }
}

export function mountQuestionLine(engine: Engine, results: Results) {
  const asked: string[] = [];
  let recalled = 0;
  const replace = (view: EditorView, insert: string) =>
    view.dispatch({
      changes: { from: 0, to: view.state.doc.length, insert },
      selection: { anchor: insert.length },
    });
  const submit = (view: EditorView) => {
    const question = view.state.doc.toString().trim();
    if (question === "" || !results.ask(question)) return;
    recalled = asked.push(question);
    replace(view, "");
  };
  // The arrows move the cursor in a question that is being written.
  const recall = (step: number) => (view: EditorView) => {
    const text = view.state.doc.toString();
    if (text !== "" && text !== asked[recalled]) return false;
    recalled = Math.max(0, Math.min(asked.length, recalled + step));
    replace(view, asked[recalled] ?? "");
    return true;
  };
  const view = mount("question", [
    keymap.of([
      bind("Enter", submit),
      { key: "ArrowUp", run: recall(-1) },
      { key: "ArrowDown", run: recall(1) },
    ]),
    common(engine, "Question"),
    View.placeholder("Ask more, as in 2d6.mean"),
    completion((text, at) => results.complete(text.slice(0, at))),
  ]);
  find("form", "ask").onsubmit = (event) => {
    event.preventDefault();
    submit(view);
  };
}
