// A program of the repository, gathered into one folder, so that it can be edited, linked to and exported whole.

import { readdirSync } from "node:fs";
import { posix } from "node:path";
import { isFile, locate, read } from "./repository.js";

/** @typedef {import("../src/page.js").Files} Files */

/** @param {string} path @returns {Files} */
export function programAt(path) {
  /** @type {Files} */
  const files = { "program.toml": "" };
  /** Returns the name that the file has from now on. @param {string} found @param {string} named */
  const gather = (found, named) => {
    const name = named.startsWith(".") ? posix.basename(named) : named;
    if (name in files) return name;
    files[name] = "";
    files[name] = read(found).replace(/(?<=^#include ")[^"]+/gm, (included) => {
      const beside = posix.join(posix.dirname(found), included);
      return isFile(beside) ? gather(beside, included) : included;
    });
    return name;
  };
  // An embedded shader is copied too, so that it can be edited. The remark that it is embedded then goes.
  const text = read(path).replace(/ +# .*embedded.*/g, "");
  files["program.toml"] = text.replace(/(?<=^(?:shader|vertex) = ")[^"]+/gm, (named) => {
    const beside = posix.join(posix.dirname(path), named);
    return gather(isFile(beside) ? beside : `glsl/${named}`, named);
  });
  return files;
}

/** The gallery's programs, by their names. */
export const gallery = Object.fromEntries(
  readdirSync(locate("examples/gallery"))
    .map((name) => [name, `examples/gallery/${name}/program.toml`])
    .filter(([, path]) => isFile(path))
    .map(([name, path]) => [name, programAt(path)]),
);
