// The files that the user has dropped or picked, for scripts to `read` and `use`. They are never stored.

import { button, find, make, notify } from "./dom.ts";
import type { Files } from "./protocol.ts";

/** As much as the language reads. */
const MOST_BYTES = 32 << 20;

export class DroppedFiles {
  private files: Files = new Map();
  private isWithheld = false;

  constructor(
    private readonly give: (files: Files) => void,
    private readonly open: (text: string) => void,
  ) {
    const picker = find("input", "picker");
    find("button", "add").onclick = () => picker.click();
    picker.onchange = async () => {
      await this.add([...(picker.files ?? [])]);
      picker.value = "";
    };
    // This comes before the editor, which would paste the file into the script.
    for (const type of ["dragover", "drop"] as const) {
      const take = (event: DragEvent) => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        event.stopPropagation();
        if (type === "drop") this.add([...event.dataTransfer.files]);
      };
      addEventListener(type, take, { capture: true });
    }
  }

  /** Hides the files from scripts, or shows them again. */
  withhold(isWithheld: boolean) {
    if (isWithheld !== this.isWithheld) this.give(isWithheld ? new Map() : this.files);
    this.isWithheld = isWithheld;
  }

  private async add(files: File[]) {
    for (const file of files) {
      const isSmall = file.size <= MOST_BYTES;
      const bytes = isSmall && (await file.arrayBuffer().catch(() => undefined));
      if (bytes) this.set([...this.files, [file.name, new Uint8Array(bytes)]]);
      else notify(`${file.name} ${isSmall ? "cannot be read" : "has more than 32 MB"}.`);
    }
  }

  private set(entries: [string, Uint8Array][]) {
    this.files = new Map(entries);
    if (!this.isWithheld) this.give(this.files);
    find("ul", "files").replaceChildren(...[...this.files].map(([name, bytes]) => this.item(name, bytes)));
  }

  private item(name: string, bytes: Uint8Array): HTMLElement {
    const reader = name.endsWith(".json") ? "read_json" : "read";
    const [quoted, isScript] = [JSON.stringify(name), name.endsWith(".game")];
    const item = make("li", {}, make("code", {}, isScript ? `use ${quoted}` : `${reader}(${quoted})`));
    if (isScript) item.append(button("Open", () => this.open(new TextDecoder().decode(bytes))));
    const remove = button("Remove", () => {
      this.set([...this.files].filter(([other]) => other !== name));
      find("button", "add").focus();
    });
    remove.ariaLabel = `Remove ${name}`;
    item.append(remove);
    return item;
  }
}
