// The markup that the site's pages share.

/** @param {string} text */
export const escape = (text) => text.replace(/[&<>"]/g, (letter) => `&#${letter.charCodeAt(0)};`);

/** Nothing is ever fetched from elsewhere, and no text can become a script. */
const POLICY =
  "default-src 'none'; form-action 'none'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; script-src 'self' 'wasm-unsafe-eval'; worker-src blob:";

/** @param {string} title @param {string} main @param {{script: string, given: object}} [live] */
export function page(title, main, live) {
  const scripts =
    live &&
    `<script type="application/json" id="given">${JSON.stringify(live.given).replaceAll("<", "\\u003c")}</script>
<script defer src="engine-data.js"></script>
<script defer src="${live.script}.js"></script>
<noscript>The live part of this page needs JavaScript.</noscript>`;
  return `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<title>${escape(title)} · quadpass</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="site.css">
</head>
<body>
<header><a href="index.html">quadpass</a> <a href="index.html#the-technique-a-short-course">Course</a> <a href="playground.html">Playground</a> <a href="verify.html">Verify your GPU</a></header>
${main}
${scripts ?? ""}
</body>
</html>
`;
}

const VERDICT = `<pre id="verdict" role="status" class="busy" tabindex="0">Loading…</pre>`;
const RUN = `<button id="run">Run</button><button id="stop" hidden>Stop</button>`;

const EDITOR = `<div id="tabs" role="group" aria-label="Files"></div><div id="editor"></div>
<p id="unsaved" hidden>This browser refuses to store your text, so copy it before you leave.</p>`;

const FILES = `<form id="files"><input id="new-name" size="11" required aria-label="Name of a new file" placeholder="name.frag">
<button>Add file</button><button id="remove" type="button">Remove file</button></form>`;

const STAGE = `<div id="stage"><canvas id="picture" width="512" height="512" role="img" aria-label="The present state"></canvas>
<div class="row"><button id="pause">Pause</button><button id="inspect">Step</button><span id="place"></span></div>
<pre id="notes" class="note"></pre></div>`;

const VIEWER = `<section id="viewer" aria-label="Passes" hidden><div id="controls">
<div id="stepping"><button id="previous" aria-label="Previous">&larr;</button><button id="play">Play</button>
<button id="next" aria-label="Next">&rarr;</button><input id="step" type="range" min="0" aria-label="Pass">
<button id="difference" hidden>Show the difference</button></div><h2 id="title"></h2></div>
<p id="story"></p><div id="flow"></div>
<details id="behind"><summary>Its shader, its uniforms and its OpenGL calls</summary><div id="details"></div></details></section>`;

/** @param {string} script "lesson" or "project" */
export function bench(script) {
  const isProject = script === "project";
  const buttons = `${RUN}<button id="solution">Show the solution</button><button id="reset">Start again</button>`;
  const onwards = isProject ? `<button id="to-playground">To the playground</button>` : "";
  return `<section class="bench ${script}" aria-label="Editor and textures">
<div class="desk"><div>${EDITOR}<div class="row">${buttons}${onwards}${FILES}</div></div>${isProject ? STAGE : ""}</div>
${VERDICT}${VIEWER}</section>`;
}

/** @typedef {(path: string) => string} Publish Gives the name in the site of a file of the repository. */

/** @param {Publish} publish @param {string} firstLesson */
export function doors(publish, firstLesson) {
  /** @type {(link: string, picture: string, title: string, words: string) => string} */
  const door = (link, picture, title, words) =>
    `<a href="${link}"><img src="${publish(picture)}" alt=""><b>${title}</b><span>${words}</span></a>`;
  return `<p class="headline">GPGPU as it was done in 2007, live</p>
<p>This is the real library, on your own GPU. Edit a shader, and see every texel that it reads and writes.</p>
<div class="doors">
${door(publish(firstLesson), "docs/pictures/life.png", "Start the course", "From one addition to a fluid of your own.")}
${door("playground.html", "examples/gallery/fluid/picture.png", "Playground", "Change a running program, and share it.")}
${door("verify.html", "docs/pictures/nbody.png", "Verify your GPU", "Every check, with nothing installed.")}
</div>`;
}

/** @param {string[]} programs @param {string[]} systems @param {Publish} publish */
export function playground(programs, systems, publish) {
  /** @param {string} name */
  const option = (name) => `<option value="${name}">${name.replace("system-", "")}</option>`;
  /** @param {string} label @param {string[]} names */
  const group = (label, names) => `<optgroup label="${label}">${names.map(option).join("")}</optgroup>`;
  return `<main class="playground bench"><h1>Playground</h1><div class="row"><select id="menu" aria-label="What to run">
<option value="" hidden>from a link</option>${group("Programs", programs)}${group("Built-in systems", systems)}</select>${RUN}
<a href="${publish("docs/programs.md")}">How programs are written</a>
<span class="busy">Here they read no .npy or PNG file.</span></div>
<div class="desk">${STAGE}<div><p id="about"></p><div id="program">${EDITOR}
<div class="row"><button id="share">Share as a link</button><button id="export">Export</button>
<button id="reset">Undo all edits</button>${FILES}</div><input id="link" readonly hidden aria-label="The link"></div>
${VERDICT}</div></div>${VIEWER}</main>`;
}

export const VERIFY = `<main><h1>Verify your GPU</h1>
<p>This runs every check of <code>quadpass verify</code> through your browser's WebGL 2, and compares each result with the CPU path or a
known answer. A check that needs what the browser lacks is listed as not run, with the reason. It takes a minute or so. Nothing is sent anywhere.</p>
<p class="row"><button id="start">Run every check</button><span id="device"></span></p>
<progress id="progress" hidden aria-label="Checks done"></progress><pre id="verdict" role="status"></pre>
<div id="finished" hidden><p><button id="save">Save the report</button></p>
<details><summary>The report</summary><pre id="report" tabindex="0"></pre></details></div>
<table><tbody id="results"></tbody></table></main>`;
