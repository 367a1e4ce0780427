// A script in the fragment of an address: `#v1=`, then its UTF-8 in gzip, in base64url without padding.
// Every later release must read this format. A new one gets a new number.

const MOST_BYTES = 1 << 20;
/** Gzip grows a thousandfold at most, so with such pieces a huge script is refused before it is all there. */
const PIECE = 1024;

const DAMAGED = "This link is damaged. Part of it may have been lost in copying, so ask for it again.";
const TOO_LARGE = "This script is too large for a link, which holds 1 MB at most.";
const NEWER = "This link was made by a newer playground, and this one cannot read it.";

/** Its message is for the user. */
export class BadLink extends Error {}

export async function encode(text: string): Promise<string> {
  const plain = new Blob([text]);
  if (plain.size > MOST_BYTES) throw new BadLink(TOO_LARGE);
  const packed = await new Response(plain.stream().pipeThrough(new CompressionStream("gzip"))).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  return `#v1=${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

export async function decode(fragment: string): Promise<string> {
  const [, version, data = ""] = /^#v([1-9]\d*)=(.*)$/.exec(fragment) ?? [];
  if (version !== "1") throw new BadLink(version ? NEWER : DAMAGED);
  try {
    const binary = atob(data.replaceAll("-", "+").replaceAll("_", "/"));
    return await inflate(Uint8Array.from(binary, (character) => character.charCodeAt(0)));
  } catch (error) {
    throw error instanceof BadLink ? error : new BadLink(DAMAGED);
  }
}

async function inflate(packed: Uint8Array<ArrayBuffer>): Promise<string> {
  let [fed, size, text] = [0, 0, ""];
  const pieces = new ReadableStream<BufferSource>({
    pull(controller) {
      if (fed >= packed.length) return controller.close();
      controller.enqueue(packed.subarray(fed, fed + PIECE));
      fed += PIECE;
    },
  });
  const reader = pieces.pipeThrough(new DecompressionStream("gzip")).getReader();
  const decoder = new TextDecoder("utf-8", { fatal: true });
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    size += piece.value.length;
    if (size > MOST_BYTES) throw new BadLink(TOO_LARGE);
    text += decoder.decode(piece.value, { stream: true });
  }
  return text + decoder.decode();
}
