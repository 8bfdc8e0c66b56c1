// What outlasts the page: the visitor's texts, and which of them have hung.

import { byId } from "#trace/textures.js";

/** The number is the version of what is stored. */
const PREFIX = "quadpass/1/";

export const canStore = () => byId("unsaved").hidden;

/** @param {string} key */
export function load(key) {
  try {
    return JSON.parse(localStorage.getItem(PREFIX + key) ?? "null");
  } catch {
    return null;
  }
}

/** If the browser refuses, the page says so. @param {string} key @param {unknown} value Null removes the key. */
export function save(key, value) {
  try {
    if (value === null) localStorage.removeItem(PREFIX + key);
    else localStorage.setItem(PREFIX + key, JSON.stringify(value));
  } catch {
    byId("unsaved").hidden = false;
  }
}
