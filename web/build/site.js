// Writes the site into target/site, from the Markdown and from the library that scripts/site has put in web/bindings.

import { copyFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { posix } from "node:path";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";
import { CONTENTS, exerciseOf, lessons } from "./course.js";
import { bench, doors, escape, page, playground, VERIFY } from "./markup.js";
import { gallery } from "./programs.js";
import { htmlOf, listing, withCommandsFolded } from "./prose.js";
import { isFile, locate, read } from "./repository.js";

const site = locate("target/site");
const SYSTEMS = {
  "system-life": "Life from a random soup, on a torus of 240x240, with a cell in each bit. Step shows one generation.",
  "system-cluster":
    "A Plummer cluster of 512 stars, by the Hermite scheme. Step shows the passes of one block of stars.",
  "system-water": "A dam break, in about 1500 particles of SPH water. Step shows the passes of one time step.",
};

/** @param {string} name @param {string} text */
const write = (name, text) => writeFileSync(`${site}/${name}`, text);
/** @param {string} path */
const titleOf = (path) => read(path).match(/^# (.+)/m)?.[1] ?? path;

/** The name in the site of each file of the repository that is there. @type {Map<string, string>} */
const published = new Map();

/** Puts a file in the site with all that it links to, and returns its name there. @param {string} path */
function publish(path) {
  const known = published.get(path);
  if (known) return known;
  const isPicture = /\.(png|svg|gif)$/.test(path);
  const short = path.replace(/^docs\/(technique\/)?(.+)\.md$/, "$2").replaceAll("/", "-");
  const name = path === CONTENTS ? "index.html" : isPicture ? short : `${short}.html`;
  published.set(path, name);
  if (isPicture) copyFileSync(locate(path), `${site}/${name}`);
  else if (path.endsWith(".md")) write(name, prosePage(path));
  else write(name, page(path, `<main class="wide"><h1>${escape(path)}</h1>${listing(read(path), path)}</main>`));
  return name;
}

/** Links to the lessons on either side. @param {number} place */
function turns(place) {
  /** @param {string | undefined} other @param {string} before @param {string} after */
  const turn = (other, before, after) =>
    other ? `<a href="${publish(other)}">${before}${escape(titleOf(other))}${after}</a>` : "<span></span>";
  return `<nav class="turn" aria-label="Lessons">${turn(lessons[place - 1], "← ", "")}${turn(lessons[place + 1], "", " →")}</nav>`;
}

/** @param {string} path */
function prosePage(path) {
  /** Nothing comes of a link to a folder. @param {string} href */
  const follow = (href) => {
    if (/^(\w+:|#)/.test(href)) return href;
    const [file, ...anchor] = href.split("#");
    const target = posix.join(posix.dirname(path), file);
    if (!existsSync(locate(target))) throw new Error(`${path} links to ${href}, which is not there`);
    return isFile(target) ? [publish(target), ...anchor].join("#") : undefined;
  };
  const [place, given] = [lessons.indexOf(path), exerciseOf(path)];
  const markdown = read(path).replace(/^Next: .*/m, "");
  const article = `<article>${htmlOf(given ? withCommandsFolded(markdown) : markdown, follow)}</article>`;
  const nav = place < 0 ? "" : turns(place);
  if (!given)
    return page(titleOf(path), `<main>${path === CONTENTS ? doors(publish, lessons[0]) : ""}${article}${nav}</main>`);
  const script = given.steps ? "project" : "lesson";
  const skip = `<a class="skip" href="#exercise">Go to the exercise</a>`;
  return page(titleOf(path), `<main class="lesson">${skip}${article}${bench(script)}${nav}</main>`, { script, given });
}

function bundleScripts() {
  /** @type {import("esbuild").BuildOptions} */
  const options = {
    absWorkingDir: locate("web"),
    bundle: true,
    minify: true,
    logOverride: { "empty-import-meta": "silent" },
  };
  const entryPoints = ["lesson.js", "project.js", "playground.js", "verify.js", "site.css"].map(
    (name) => `src/${name}`,
  );
  buildSync({ ...options, entryPoints, outdir: site });
  const script = buildSync({ ...options, entryPoints: ["src/worker.js"], write: false }).outputFiles?.[0].text;
  const module = gzipSync(readFileSync(locate("web/bindings/quadpass_web_bg.wasm")), { level: 9 }).toString("base64");
  write("engine-data.js", `var quadpassEngine = ${JSON.stringify({ script, module })};\n`);
}

rmSync(site, { recursive: true, force: true });
mkdirSync(site, { recursive: true });
bundleScripts();
publish(CONTENTS);
const menu = playground(Object.keys(gallery), Object.keys(SYSTEMS), publish);
write(
  "playground.html",
  page("Playground", menu, { script: "playground", given: { programs: gallery, systems: SYSTEMS } }),
);
const version = read("Cargo.toml").match(/^version = "(.+)"/m)?.[1];
write("verify.html", page("Verify your GPU", VERIFY, { script: "verify", given: { version } }));
