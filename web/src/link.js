// A program as the fragment of a link, which no server sees.

import { deflateSync, Inflate, strFromU8, strToU8 } from "fflate";

/** @typedef {import("./page.js").Files} Files */

/** The number is the version of what follows: the JSON of the files, deflated, in base64 for URLs. */
export const LINK_PREFIX = "program-1=";
const MAX_BYTES = 1 << 20;
const MAX_FILES = 100;
const TOO_LARGE = `A link holds at most 1 MiB of text, in ${MAX_FILES} files.`;
/** Deflate packs at most about 1000 bytes into one, so a piece cannot go far past the limit. */
const PIECE_BYTES = 1024;

/** Such a name cannot lead out of the folder that an export is unpacked in. @param {string} name */
export const isFileName = (name) => /^([\w-]+\/)*[\w-]+(\.\w+)+$/.test(name);

/** @param {Files} files */
export function linkTo(files) {
  const bytes = strToU8(JSON.stringify(files));
  if (bytes.length > MAX_BYTES || Object.keys(files).length > MAX_FILES)
    throw new Error(`${TOO_LARGE} Export it instead.`);
  const packed = Array.from(deflateSync(bytes), (byte) => String.fromCharCode(byte));
  const base64 = btoa(packed.join("")).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return new URL(`playground.html#${LINK_PREFIX}${base64}`, location.href).href;
}

/** Nothing, if there is too much. @param {string} base64 */
function unpacked(base64) {
  const packed = Uint8Array.from(atob(base64.replaceAll("-", "+").replaceAll("_", "/")), (letter) =>
    letter.charCodeAt(0),
  );
  const bytes = new Uint8Array(MAX_BYTES);
  let length = 0;
  const inflate = new Inflate((piece) => {
    if (length + piece.length <= MAX_BYTES) bytes.set(piece, length);
    length += piece.length;
  });
  for (let at = 0; at < packed.length && length <= MAX_BYTES; at += PIECE_BYTES) {
    inflate.push(packed.subarray(at, at + PIECE_BYTES), at + PIECE_BYTES >= packed.length);
  }
  return length <= MAX_BYTES ? strFromU8(bytes.subarray(0, length)) : undefined;
}

/** @param {string} fragment @returns {Files} */
export function filesIn(fragment) {
  let files;
  try {
    const text = unpacked(fragment.slice(LINK_PREFIX.length));
    files = text === undefined ? undefined : { ...JSON.parse(text) };
  } catch {
    throw new Error("This link is damaged. It may have been cut short.");
  }
  if (!files || Object.keys(files).length > MAX_FILES) throw new Error(TOO_LARGE);
  const isSound = Object.entries(files).every(([name, text]) => isFileName(name) && typeof text === "string");
  if (!isSound || !("program.toml" in files)) throw new Error("This link holds no program.");
  return files;
}
