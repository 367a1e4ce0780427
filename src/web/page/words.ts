// Small pieces of wording.

export const counted = (count: number, noun: string) =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export const cut = (text: string, length: number) =>
  text.length > length ? `${text.slice(0, length)}…` : text;
