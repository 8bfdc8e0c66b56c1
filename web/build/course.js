// The lessons and their exercises, read from the Markdown that a terminal's student follows too.

import { readdirSync } from "node:fs";
import { posix } from "node:path";
import { programAt } from "./programs.js";
import { isFile, locate, read } from "./repository.js";

/**
 * @typedef {object} Exercise It is marked by the checks of a `filter` and a `kernel`, or as a program after `steps`.
 * @property {string} name
 * @property {import("../src/page.js").Files} stub
 * @property {import("../src/page.js").Files} solution
 * @property {string} [filter]
 * @property {string} [kernel]
 * @property {number} [steps]
 * @property {number} [tolerance]
 */

export const CONTENTS = "docs/technique/README.md";

/** The paths of the lessons, in the order of the table of contents. */
export const lessons = [...read(CONTENTS).matchAll(/^\| \[.+?\]\((.+?\.md)\)/gm)].map(([, link]) =>
  posix.join(posix.dirname(CONTENTS), link),
);

/** @param {string} lesson @returns {Exercise | undefined} */
export function exerciseOf(lesson) {
  const text = lessons.includes(lesson) && read(lesson).split("## Exercise")[1];
  if (!text) return undefined;
  /** @param {RegExp} pattern */
  const find = (pattern) => {
    const found = text.match(pattern);
    if (!found) throw new Error(`${lesson}: its exercise has no line like ${pattern}`);
    return found.slice(1);
  };
  const [folder] = find(/^cp -r (docs\/exercises\/\S+) mine$/m);
  const name = posix.basename(folder);
  if (isFile(`${folder}/program.toml`)) {
    const [solved] = find(/^quadpass run (\S+) .*--output /m);
    const [steps, tolerance] = find(/^quadpass run mine\S+ --steps (\d+) --expect .* --tolerance (\S+)$/m).map(Number);
    return { name, stub: programAt(`${folder}/program.toml`), solution: programAt(solved), steps, tolerance };
  }
  const [filter, kernel] = find(/^quadpass verify (\S+)(?: --kernel (\w+))? --shaders mine$/m);
  const [path] = find(/^cp glsl\/(\S+) mine/m);
  if (readdirSync(locate(folder), { recursive: true }).length !== path.split("/").length) {
    throw new Error(`${folder} should hold only ${path}`);
  }
  return {
    name,
    stub: { [path]: read(`${folder}/${path}`) },
    solution: { [path]: read(`glsl/${path}`) },
    filter,
    kernel,
  };
}
