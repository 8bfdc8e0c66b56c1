// One browser for the tests of a file. Each starts with nothing stored, and no page may raise an error.

import assert from "node:assert/strict";
import { after, afterEach } from "node:test";
import { start } from "./browser.js";

export const site = await start();
export const { page } = site;

after(site.close);
afterEach(async () => {
  await site.forget();
  await page.setViewport({ width: 1400, height: 1000 });
  assert.deepEqual(site.errors.splice(0), []);
});
