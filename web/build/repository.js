// Files by their paths from the repository's root.

import { existsSync, readFileSync, statSync } from "node:fs";
import { fileURLToPath } from "node:url";

/** @param {string} path */
export const locate = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
/** @param {string} path */
export const read = (path) => readFileSync(locate(path), "utf8").replaceAll("\r\n", "\n");
/** @param {string} path */
export const isFile = (path) => existsSync(locate(path)) && statSync(locate(path)).isFile();
