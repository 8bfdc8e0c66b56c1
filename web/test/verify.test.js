// verify.html, whose report is that of `quadpass verify`.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import test from "node:test";
import { asAPhone, quadpass, without } from "./browser.js";
import { site } from "./suite.js";

const native = (...flags) => JSON.parse(execFileSync(quadpass, ["verify", "--json", ...flags], { encoding: "utf8" }));
const label = ({ name, kernel }) => `${name} (${kernel})`;

test("every check passes, and the saved report serves as a baseline", async (context) => {
  await site.open("verify.html?start");
  context.diagnostic(await site.verdict());
  const report = JSON.parse(await site.text("#report"));
  assert.deepEqual([report.checks.filter((check) => !check.ok), report.not_run], [[], []]);
  assert.deepEqual(report.checks.map(label), native("--list").checks.map(label));
  writeFileSync(`${site.folder}/saved.json`, await site.download("#save", "quadpass-verify.json"));
  const again = native("canary", "--baseline", `${site.folder}/saved.json`);
  assert.deepEqual(
    Object.keys(again).filter((key) => !(key in report)),
    ["regressions", "fixed"],
  );
});

test("so do the kernels' shapes for a GPU, as far as four targets go", async (context) => {
  await site.open("verify.html?start", asAPhone);
  context.diagnostic(await site.verdict());
  const { renderer, checks, not_run } = JSON.parse(await site.text("#report"));
  assert.deepEqual([renderer, checks.filter((check) => !check.ok)], ["A phone", []]);
  assert.ok(not_run.length < 10 && not_run.every(({ reason }) => reason.includes("targets")));
});

test("nothing passes on a driver that draws nothing", async () => {
  await site.open(
    "verify.html?start&filter=life/",
    "() => { WebGL2RenderingContext.prototype.drawArrays = () => {}; }",
  );
  assert.match(await site.verdict(), /^fail: 0 passed, \d+ failed, 0 not run/);
});

test("what the browser lacks is listed as not run, with the reason", async () => {
  await site.open("verify.html?start&filter=stream/s", without("EXT_float_blend"));
  assert.match(await site.verdict(), /^pass: [1-9]\d* passed, 0 failed, [1-9]\d* not run/);
  const { not_run } = JSON.parse(await site.text("#report"));
  assert.ok(not_run.every(({ reason }) => reason.includes("EXT_float_blend")));
  assert.match(await site.text("#results tr"), /^not run.*EXT_float_blend/);
});

test("a lost context costs only its own check", async () => {
  await site.open("verify.html?start&filter=stream/scatter/", () => {
    const { prototype } = WebGL2RenderingContext;
    const { drawArrays } = prototype;
    prototype.drawArrays = function (mode, ...rest) {
      if (mode === this.POINTS) this.getExtension("WEBGL_lose_context")?.loseContext();
      drawArrays.call(this, mode, ...rest);
    };
  });
  assert.match(await site.verdict(), /^fail: [1-9]\d* passed, [1-9]\d* failed, 0 not run/);
  const { checks } = JSON.parse(await site.text("#report"));
  assert.match(checks.map(({ status }) => status).join(), /crash,pass/);
});
