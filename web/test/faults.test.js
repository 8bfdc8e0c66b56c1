// Browsers that lack something, and runs that never end.

import assert from "node:assert/strict";
import test from "node:test";
import { read } from "../build/repository.js";
import { start, without } from "./browser.js";
import { page, site } from "./suite.js";

const ANSWER = read("examples/add.frag");

/** What makes a worker run `fault` at the draws of a shader that has the word "endless". A real one would take minutes. */
const onEndless = (fault) => `() => {
  const { prototype } = WebGL2RenderingContext;
  const { shaderSource, drawArrays } = prototype;
  let isEndless = false;
  prototype.shaderSource = function (shader, text) { isEndless ||= text.includes("endless"); shaderSource.call(this, shader, text); };
  prototype.drawArrays = function (...values) { if (isEndless) { ${fault} } drawArrays.apply(this, values); };
}`;
const ENDLESS = ANSWER.replaceAll("here", "endless");

test("a browser with no WebGL 2 is told so", async (context) => {
  const bare = await start(["--disable-gpu", "--disable-software-rasterizer"]);
  context.after(bare.close);
  for (const address of ["0-a-whole-program.html", "playground.html", "verify.html?start"]) {
    await bare.open(address);
    assert.match(await bare.verdict(), /^fail: This browser offers no WebGL 2/);
  }
});

test("so is one with no float targets, and one that cannot filter floats", async () => {
  await site.open("0-a-whole-program.html", without("EXT_color_buffer_float"));
  assert.match(await site.verdict(), /^fail: .*cannot draw to floats/);
  await site.open("playground.html#fluid", without("OES_texture_float_linear"));
  assert.match(await site.verdict(), /^fail: .*OES_texture_float_linear/);
});

test("a driver that draws nothing is not the student's fault", async () => {
  await site.open("0-a-whole-program.html", "() => { WebGL2RenderingContext.prototype.drawArrays = () => {}; }");
  assert.match(await site.verdict(), /^fail: (?!Not yet).*driver/);
});

test("a text that took the GPU away is not run again unasked", async () => {
  await site.open("0-a-whole-program.html", onEndless(`this.getExtension("WEBGL_lose_context")?.loseContext();`));
  await site.type(ENDLESS);
  assert.match(await site.verdict(), /^fail: The browser took the GPU away/);
  await page.reload();
  assert.match(await site.verdict(), /^note: The last run of this text never finished/);
  assert.match(await site.text(".cm-content"), /endless/);
  await page.click("#run");
  assert.match(await site.verdict(), /^pass/);
  await page.reload();
  assert.match(await site.verdict(), /^pass/);
});

test("a run that hangs can be stopped, mended or fled from", async () => {
  await site.open("0-a-whole-program.html", onEndless("for (;;);"));
  await site.type(ENDLESS);
  await (await page.waitForSelector("#stop", { visible: true })).click();
  assert.match(await site.verdict(), /^fail: Stopped/);

  await page.click("#run");
  await page.waitForSelector("#stop", { visible: true });
  await site.type(ANSWER);
  assert.match(await site.verdict(), /^pass/);

  await site.type(ENDLESS);
  await page.waitForFunction(() => Object.keys(localStorage).some((key) => key.includes("unfinished")));
  await page.reload();
  assert.match(await site.verdict(), /^note: The last run of this text never finished/);
});

test("a loop is not run while its header is being typed", async () => {
  await site.open("0-a-whole-program.html");
  await site.type(ANSWER.replace(/}\n$/, "    for (int i = 0; // :)\n i < 2; ) {}}"));
  for (let letters = 0; letters < ") {}}".length; letters++) await page.keyboard.press("ArrowLeft");
  assert.match(await site.verdict(), /^note: This waits/);
  await page.keyboard.type("i++");
  await page.keyboard.press("End");
  await site.until("#verdict", /^Every texel/);
});

test("a GPU that stays busy is blamed", async () => {
  await site.open("0-a-whole-program.html", "() => { OffscreenCanvas.prototype.getContext = () => { for (;;); }; }");
  assert.match(await site.verdict(), /^note: The GPU does not answer/);
});

test("a browser that stores nothing says so, and still marks", async () => {
  await site.open("0-a-whole-program.html");
  await page.evaluate(() => {
    Storage.prototype.setItem = () => {
      throw new Error("full");
    };
  });
  await site.type(ANSWER);
  assert.match(await site.verdict(), /^pass/);
  assert.ok(await page.$("#unsaved:not([hidden])"));
});
