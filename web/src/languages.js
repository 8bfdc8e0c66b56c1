// The grammars that colour the editor's text, and the lessons' listings.

import { StreamLanguage } from "@codemirror/language";
import { shader } from "@codemirror/legacy-modes/mode/clike";
import { rust } from "@codemirror/legacy-modes/mode/rust";
import { toml } from "@codemirror/legacy-modes/mode/toml";
import { tags } from "@lezer/highlight";

/** Its grammar gives characters a tag that the highlighter lacks. */
const RUST = { ...rust, tokenTable: { special: tags.string } };

/** @param {string} name A file's, or a language's. */
export const languageOf = (name) =>
  StreamLanguage.define(name.endsWith("toml") ? toml : /(rs|rust)$/.test(name) ? RUST : shader);
