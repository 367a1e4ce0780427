// Makes and finds elements. A string given as a child always becomes text.

type Tags = HTMLElementTagNameMap;

export function make<Tag extends keyof Tags>(
  tag: Tag,
  properties: Partial<Omit<Tags[Tag], "innerHTML" | "outerHTML">> = {},
  ...children: (Node | string)[]
): Tags[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export function find<Tag extends keyof Tags>(tag: Tag, id: string): Tags[Tag] {
  const element = document.querySelector<Tags[Tag]>(`${tag}#${id}`);
  if (!element) throw new Error(`the page has no ${tag}#${id}`);
  return element;
}

export const button = (label: string, onclick: () => void) =>
  make("button", { type: "button", onclick }, label);

export const note = (text: string) => make("p", { className: "note" }, text);

/** Only for HTML that the module has written, in which every text of a script is escaped. */
export function rendered(html: string): DocumentFragment {
  const template = make("template");
  template.innerHTML = html;
  return template.content;
}

/** An error of the page's own, in the shape of those of the module. */
export function diagnostic(message: string, code: string, help: string): Node {
  const heading = make("p", { className: "message" }, `${message} `, make("small", {}, code));
  return make("div", { className: "diagnostic" }, heading, make("p", { className: "help" }, help));
}

/** Replaces the message above the editor. */
export function notify(...content: (Node | string)[]) {
  find("div", "notice").hidden = content.length === 0;
  find("div", "notice-text").replaceChildren(...content);
}
