// How the editors look. The colours are the page's, which follow the light or dark setting.

import { EditorView } from "@codemirror/view";

export const theme = EditorView.theme({
  "&": { height: "100%", maxHeight: "inherit", fontSize: "var(--code-size)" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "1.55", overflow: "auto" },
  ".cm-content": { padding: "0.45rem 0", caretColor: "var(--ink)" },
  ".cm-gutters": { background: "var(--paper)", color: "var(--faint)", border: "none" },
  ".cm-lineNumbers": { fontSize: "0.85em", lineHeight: "1.82" },
  ".cm-gutter-lint": { width: "0.9em" },
  ".cm-gutter-lint .cm-gutterElement": { padding: "0.3em 0" },
  ".cm-lint-marker": { width: "0.8em", height: "0.8em" },
  ".cm-placeholder": { color: "var(--faint)", fontFamily: "system-ui, sans-serif" },

  ".comment": { color: "var(--faint)" },
  ".keyword": { color: "var(--keyword)" },
  ".text": { color: "var(--good)" },
  ".number, .dice": { color: "var(--number)" },
  ".dice": { fontWeight: "bold" },
  ".query": { color: "var(--accent)" },

  ".cm-tooltip, .cm-panels": { background: "var(--panel)", color: "var(--ink)" },
  ".cm-tooltip": { border: "1px solid var(--rule)", borderRadius: "6px" },
  ".cm-tooltip-hover, .cm-tooltip-lint": {
    maxWidth: "min(34rem, 92vw)",
    maxHeight: "20rem",
    overflow: "auto",
  },
  ".cm-tooltip-autocomplete > ul > li[aria-selected]": { background: "var(--accent)", color: "var(--paper)" },
  ".cm-tooltip.cm-tooltip-autocomplete > ul": { fontFamily: "var(--mono)" },
  // On a phone the summary would cover the other choices.
  ".cm-completionInfo-left-narrow, .cm-completionInfo-right-narrow": { visibility: "hidden" },
  ".cm-completionDetail": { float: "right", marginLeft: "1.5em", fontStyle: "normal", opacity: "0.75" },
  ".cm-completionMatchedText": { textDecoration: "none", fontWeight: "bold" },
  ".cm-panel.cm-panel-lint ul [aria-selected], .cm-panel.cm-panel-lint ul:focus [aria-selected]": {
    background: "var(--rule)",
    color: "var(--ink)",
  },
  ".cm-panel.cm-panel-lint ul": { maxHeight: "9rem" },
  ".cm-panel.cm-panel-lint [name=close]": { color: "var(--ink)" },
  ".cm-diagnosticAction": { margin: "0.2rem 0.5rem 0.2rem 0", padding: "0.2rem 0.5rem" },
  ".explanation": { padding: "0.1rem 0.6rem" },
  "p, pre": { margin: "0.3rem 0", whiteSpace: "pre-wrap", overflowWrap: "anywhere" },
  "pre, code": { fontFamily: "var(--mono)", fontSize: "0.93em" },
  hr: { border: "none", borderTop: "1px solid var(--rule)" },
});
