// The lessons, as a student meets them.

import assert from "node:assert/strict";
import test from "node:test";
import { pathToFileURL } from "node:url";
import { exerciseOf, lessons } from "../build/course.js";
import { locate, read } from "../build/repository.js";
import { page, site } from "./suite.js";

const exercises = lessons.flatMap((lesson) => exerciseOf(lesson) ?? []);
const ANSWER = read("examples/add.frag");

for (const { name } of exercises) {
  test(`${name}: the stub fails where a ring marks, and the solution passes`, async () => {
    await site.open(`${name}.html`);
    assert.match(await site.verdict(), /^fail: Not yet. In .*, \d+ of \d+ texels are not the CPU path's\.$/);
    assert.ok(await page.$("#outputs canvas"));
    await page.click("#difference");
    assert.ok(await page.$("#flow .worst"));
    await page.click("#solution");
    assert.match(await site.verdict(), /^pass: Every texel .*agrees with the CPU path[^\n]*\.$/);
    assert.match(await site.text("#title"), /^Pass 1/);
    await page.click("#solution");
    assert.match(await site.verdict(), /^fail: Not yet/);
  });
}

test("an error shows at its line, an edit is marked, and work survives a reload", async () => {
  await site.open("0-a-whole-program.html");
  await site.type(ANSWER.replace("x = texelFetch", "x = nonsense + texelFetch"));
  assert.match(await site.verdict(), /add\.frag:8: .*nonsense/);
  await page.waitForSelector(".cm-lintRange-error");
  assert.match(await site.text(".cm-line:has(.cm-lintRange-error)"), /nonsense/);
  await site.type(`${ANSWER}// </script><img src=x>\n`);
  assert.match(await site.verdict(), /^pass/);
  assert.equal(await page.$(".cm-lintRange-error"), null);
  await page.reload();
  assert.match(await site.verdict(), /^pass/);
  assert.match(await site.text("#source"), /<\/script><img src=x>/);
  await page.click("#reset");
  assert.match(await site.verdict(), /^fail: Not yet/);
});

test("the line to write, and then the solution's, is in view", async () => {
  const isInView = (selector) =>
    page.$eval(selector, (line) => {
      const [own, editor] = [line, line.closest(".cm-scroller")].map((node) => node.getBoundingClientRect());
      return own.top >= editor.top && own.bottom <= editor.bottom && scrollY === 0;
    });
  for (const width of [1400, 360]) {
    await page.setViewport({ width, height: 700 });
    await site.open("4-render-targets.html");
    await site.verdict();
    assert.ok(await isInView(".cm-line::-p-text(vec3 jerk)"));
    await page.$eval("#solution", (button) => button.click());
    await site.verdict();
    assert.ok(await isInView(".tinted"));
  }
});

test("an edit can be undone after a look at the solution", async () => {
  await site.open("0-a-whole-program.html");
  await site.type("// lost");
  await page.click("#solution");
  assert.match(await site.verdict(), /^pass/);
  await page.click("#solution");
  await page.focus(".cm-content");
  await page.keyboard.down("Control");
  await page.keyboard.press("z");
  await page.keyboard.up("Control");
  assert.match(await site.text(".cm-content"), /TODO/);
});

test("a second tab does not save over the first one's work", async () => {
  await site.open("9-stable-fluids.html");
  await site.verdict();
  const other = await page.browser().newPage();
  await other.goto(page.url());
  await other.type("#new-name", "mine.frag\n");
  await other.keyboard.type("// mine");
  await other.close();
  await page.click("#tabs button::-p-text(mine.frag)");
  assert.deepEqual(await page.$$eval(".cm-line", (lines) => lines.map((line) => line.textContent)), [
    "#version 330 core",
    "// mine",
  ]);
});

test("work that version 1 stored opens", async () => {
  await site.open("index.html");
  const stored = JSON.parse(read("tests/fixtures/site-storage-1.json"));
  await page.evaluate((items) => Object.assign(localStorage, items) && null, stored);
  await site.open("0-a-whole-program.html");
  assert.match(await site.verdict(), /^pass/);
});

test("an answer that suits only the example is failed by the checks", async () => {
  await site.open("5-reduction.html");
  const { solution } = exercises.find(({ name }) => name === "5-reduction");
  await site.type(Object.values(solution)[0].replace("combine(lower, upper)", "lower + upper"));
  assert.match(await site.verdict(), /^fail: Not yet. The example is right, but the check stream\/reduce/);
});

test("the keyboard alone steps through the passes, and reads a texel", async () => {
  await site.open("5-reduction.html");
  await page.click("#solution");
  await site.verdict();
  await page.focus(".cm-content");
  const tabTo = async (selector) => {
    for (let stops = 0; !(await page.evaluate((at) => document.activeElement.matches(at), selector)); stops++) {
      assert.ok(stops < 12, `${selector} is too far`);
      await page.keyboard.press("Tab");
    }
  };
  await tabTo("#next");
  for (let presses = 0; presses < 3; presses++) await page.keyboard.press("Enter");
  assert.equal(await site.text("#title"), "Pass 4: stream/reduce_2x2.frag");
  await tabTo("#outputs canvas");
  const total = Array.from({ length: 130 }, (_, i) => 1 + (((i * i + 5 * i) % 89) % 9)).reduce((a, b) => a + b);
  assert.match(await site.text("#probe"), new RegExp(`^texel \\(0, 0\\)\nr = ${total} `));
});

test("a run plays until it is paused, and its pass stays in view through an edit", async () => {
  await site.open("3-ping-pong.html");
  await site.verdict();
  await page.click("#play");
  await site.until("#title", /^Pass [4-9]/);
  await page.click("#next");
  const title = await site.text("#title");
  await site.type(read("glsl/life/step.frag"));
  assert.match(await site.verdict(), /^pass/);
  assert.deepEqual([await site.text("#title"), await site.text("#play")], [title, "Play"]);
});

test("the fluid can be written from the blank page, and a slip in it is found", async () => {
  const { solution } = exercises.at(-1);
  await site.open("9-stable-fluids.html");
  for (const [name, text] of Object.entries(solution).filter(([name]) => name !== "start.frag")) {
    if (name !== "program.toml") await page.type("#new-name", `${name}\n`);
    await site.type(text, name);
  }
  assert.match(await site.verdict(), /^pass/);
  await site.type(solution["program.toml"].replace("repeat = 30", "repeat = 20"), "program.toml");
  assert.match(await site.verdict(), /^fail: Not yet. In the velocity after 20 steps/);
  assert.ok(await page.$("#flow .worst"));
  await site.type(solution["program.toml"].replace("repeat = 30", "repaet = 30"));
  assert.match(await site.verdict(), /^fail: .*repaet/s);
  await page.waitForSelector(".cm-lintRange-error");
  assert.match(await site.text(".cm-line:has(.cm-lintRange-error)"), /repaet/);
});

test("on a phone, from the disk, a finger reads a texel, and no page is too wide", async () => {
  await page.setViewport({ width: 360, height: 640, hasTouch: true, isMobile: true });
  const fromDisk = (name) => site.open(pathToFileURL(locate(`target/site/${name}.html`)).href);
  for (const name of [
    "index",
    "verify",
    "programs",
    "playground",
    "9-stable-fluids",
    "4-render-targets",
    "0-a-whole-program",
  ]) {
    await fromDisk(name);
    if (await page.$("#editor")) assert.match(await site.verdict(), /^(pass|fail: Not yet)/);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360, name);
  }
  await page.tap("#outputs canvas");
  assert.match(await site.text("#probe"), /^texel \([34], [34]\)\nr = [34] /);
});
