// What every live page needs.

import { byId, element } from "#trace/textures.js";

/** A program's or an exercise's texts, by their names. @typedef {Record<string, string>} Files */

/** What the site's builder put in the page. */
export const given = JSON.parse(byId("given").textContent ?? "");

/** @param {"busy" | "pass" | "fail" | "note"} kind @param {string} text */
export function say(kind, text) {
  Object.assign(byId("verdict"), { className: kind, textContent: text });
}

/** @param {string} id @param {() => void} act */
export const onClick = (id, act) => byId(id).addEventListener("click", act);

/** @param {unknown} thrown */
export const messageOf = (thrown) => (thrown instanceof Error ? thrown.message : String(thrown));

/** @param {string} name @param {BlobPart} contents */
export function download(name, contents) {
  Object.assign(element("a", ""), { download: name, href: URL.createObjectURL(new Blob([contents])) }).click();
}
