// What holds of the course and the built site, with no browser.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import test from "node:test";
import { gzipSync } from "node:zlib";
import { exerciseOf, lessons } from "../build/course.js";
import { isFile, locate, read } from "../build/repository.js";

test("a stub is its built-in shader with one function's work taken out", () => {
  const exercises = lessons.map(exerciseOf).filter((exercise) => exercise?.filter);
  assert.equal(exercises.length, 9);
  for (const { name, stub, solution } of exercises) {
    for (const [path, text] of Object.entries(stub)) {
      const own = text.split("\n").filter((line) => !solution[path].split("\n").includes(line));
      assert.ok(own.length === 2 && own[0].includes("TODO"), `${name} no longer follows glsl/${path}: ${own}`);
    }
  }
});

test("the first lesson's calls are those of add_raw.rs, and its solution is that program's kernel", () => {
  const bare = (code) => code.replace(/\s/g, "").replaceAll(",)", ")");
  const blocks = [...read(lessons[0]).matchAll(/```(?:rust|glsl)\n([^`]+)\n```/g)];
  assert.equal(blocks.length, 7);
  for (const line of blocks.flatMap(([, block]) => block.split("\n"))) {
    assert.ok(bare(read("examples/add_raw.rs")).includes(bare(line)), line);
  }
  assert.equal(read("glsl/verify/add.frag"), read("examples/add.frag"));
});

test("the first lesson is at most 2 MB, compressed", (context) => {
  const needed = [...read("target/site/0-a-whole-program.html").matchAll(/(?:src|"stylesheet" href)="([^"]+)"/g)];
  const files = ["0-a-whole-program.html", ...needed.map(([, name]) => name)];
  const bytes = files.reduce((sum, name) => sum + gzipSync(readFileSync(locate(`target/site/${name}`))).length, 0);
  context.diagnostic(`${bytes} bytes in ${files}`);
  assert.ok(files.includes("engine-data.js") && bytes <= 2e6);
});

test("every link in the site leads to a file of the site, and to a heading that is there", () => {
  for (const name of readdirSync(locate("target/site")).filter((name) => name.endsWith(".html"))) {
    for (const [link, file, anchor] of read(`target/site/${name}`).matchAll(
      / (?:src|href)="([^"#:]*)(?:#([^"]*))?"/g,
    )) {
      const target = `target/site/${file || name}`;
      assert.ok(isFile(target) && (!anchor || read(target).includes(` id="${anchor}"`)), `${name} has${link}`);
    }
  }
});
