// Run from the repository's root, so that it reaches the trace's scripts too.

import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { languageOptions: { globals: globals.browser } },
  { files: ["web/test/**"], languageOptions: { globals: globals.node } },
];
