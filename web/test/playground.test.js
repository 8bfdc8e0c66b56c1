// The playground: all that it offers runs, and a program leaves it whole.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import test from "node:test";
import { deflateRawSync } from "node:zlib";
import { unzipSync } from "fflate";
import { gallery } from "../build/programs.js";
import { read } from "../build/repository.js";
import { quadpass } from "./browser.js";
import { page, site } from "./suite.js";

const linkOf = (text) => `playground.html#program-1=${deflateRawSync(text).toString("base64url")}`;

/** Exports the program, and returns what the command that the page then gives does in a terminal. */
async function exported(change = (command) => command) {
  const folder = mkdtempSync(`${site.folder}/`);
  for (const [name, bytes] of Object.entries(unzipSync(await site.download("#export", "program.zip")))) {
    mkdirSync(dirname(`${folder}/${name}`), { recursive: true });
    writeFileSync(`${folder}/${name}`, bytes);
  }
  const [, command] = (await site.verdict()).match(/\nquadpass (run .* --expect .*)/);
  return spawnSync(quadpass, change(command).split(" "), { cwd: folder, encoding: "utf8" });
}

for (const name of [...Object.keys(gallery), "system-life", "system-cluster", "system-water"]) {
  test(`${name} runs, draws a picture and shows its passes`, async () => {
    await site.open(`playground.html#${name}`);
    assert.match(await site.verdict(), /^pass/);
    await site.until("#place", /[2-9]|last/);
    await page.click("#inspect");
    await page.waitForSelector("#outputs canvas, #verdict.fail");
    assert.match(await site.verdict(), /^pass/);
    const colours = await page.$eval("#picture", (canvas) => {
      return new Set(new Uint32Array(canvas.getContext("2d").getImageData(64, 64, 384, 384).data.buffer)).size;
    });
    assert.ok(colours > 1);
    if (!(name in gallery)) return;
    const { status, stderr } = await exported((command) => command.replace(/\S+$/, "1e-4"));
    assert.equal(status, 0, stderr);
  });
}

test("an edited program crosses a link, and ends at its last step", async () => {
  await site.open("playground.html#waves");
  await site.type(gallery.waves["program.toml"].replace("steps = 170", "steps = 9 # <b>é"));
  await site.verdict();
  await page.click("#share");
  const link = await page.$eval("#link", (input) => input.value);
  await site.forget();
  await site.open(link);
  await site.until("#place", /last/);
  assert.deepEqual([await site.text("#place"), await site.text("#pause")], ["step 9, its last", "Go on"]);
  assert.match(await site.text(".cm-content"), /# <b>é/);
  assert.equal((await exported()).status, 0);
  assert.equal((await exported((command) => command.replace("--steps 9", "--steps 8"))).status, 1);
});

test("a link of version 1 opens", async () => {
  await site.open(`playground.html#${read("tests/fixtures/site-link-1.txt").trim()}`);
  await site.until("#place", /^step 3, its last/);
});

test("a program that does not run can still be exported", async () => {
  await site.open("playground.html#life");
  await site.type("version = <img src=x>");
  assert.match(await site.verdict(), /^fail: .*program\.toml/);
  const files = unzipSync(await site.download("#export", "program.zip"));
  assert.equal(Buffer.from(files["program.toml"]).toString(), "version = <img src=x>");
});

test("a link that is damaged, too large or leads out of its folder is refused in words", async () => {
  const whole = linkOf(JSON.stringify(gallery.fluid));
  for (const [address, refusal] of [
    ["playground.html#program-1=<img>", /is damaged/],
    [whole.slice(0, -40), /cut short/],
    [whole.replace("program-1", "program-2"), /later quadpass/],
    [linkOf(Buffer.alloc(1 << 28)), /at most 1 MiB/],
    [linkOf(`{"program.toml": "", "../x.frag": ""}`), /holds no program/],
    [linkOf("null"), /holds no program/],
  ]) {
    await site.open(address);
    assert.match(await site.verdict(), refusal);
    assert.ok(await page.$("#run[hidden]"));
  }
});
