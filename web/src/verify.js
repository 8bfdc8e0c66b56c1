// Every check of `quadpass verify`, on the visitor's GPU.

import { byId, element } from "#trace/textures.js";
import { ask, stop, Stopped, whenSlow } from "./engine.js";
import { download, given, messageOf, onClick, say } from "./page.js";

/** As for `verify --isolate`. */
const TIMEOUT_SECONDS = 120;
const TIMED_OUT = `it had not ended after ${TIMEOUT_SECONDS} s`;
const query = new URLSearchParams(location.search);
const filter = query.get("filter") ?? "";
const progress = /** @type {HTMLProgressElement} */ (byId("progress"));
const start = /** @type {HTMLButtonElement} */ (byId("start"));

/**
 * A check that takes the worker down has failed, and the next gets a new one. If the browser grants none, the rest
 * are not run, and the report is not lost.
 * @param {number} place @param {object} check
 * @returns {Promise<import("./worker.js").Entry>}
 */
async function entryOf(place, check) {
  const began = performance.now();
  const entry = await ask("check", place, false).then(
    ({ entry }) => entry,
    (/** @type {unknown} */ thrown) => {
      const message = messageOf(thrown);
      const neverRan = thrown instanceof Stopped && !thrown.wasRunning;
      const status = neverRan ? "not_run" : message === TIMED_OUT ? "timeout" : "crash";
      return { ...check, status, message, failure: message };
    },
  );
  return { ...entry, seconds: (performance.now() - began) / 1000 };
}

async function verify() {
  byId("report").textContent = "";
  byId("results").replaceChildren();
  say("busy", "Starting…");
  const [device, all] = [await ask("describe"), await ask("checks")];
  const checks = all.filter(({ name }) => name.includes(filter));
  if (checks.length === 0) throw new Error(`No check has "${filter}" in its name.`);
  byId("device").textContent = `${device.renderer}, ${device.version}`;
  Object.assign(progress, { max: checks.length, value: 0, hidden: false });
  const entries = [];
  for (const [place, check] of checks.entries()) {
    say("busy", `Check ${place + 1} of ${checks.length}: ${check.name} (${check.kernel})`);
    const entry = await entryOf(all.indexOf(check), check);
    progress.value = entries.push(entry);
    const cells = [entry.status.replace("_", " "), `${check.name} (${check.kernel})`, entry.failure ?? ""];
    const row = element("tr", entry.status, ...cells.map((cell) => element("td", "", cell)));
    // What has not passed goes on top.
    byId("results")[entry.status === "pass" ? "append" : "prepend"](row);
  }
  const report = await ask("report", filter, entries);
  const whole = { quadpass: given.version, ...device, browser: navigator.userAgent, ...report };
  byId("report").textContent = JSON.stringify(whole, null, 1);
  say(
    report.failed ? "fail" : report.passed ? "pass" : "note",
    `${report.passed} passed, ${report.failed} failed, ${report.not_run.length} not run.`,
  );
  byId("finished").hidden = false;
}

async function begin() {
  start.disabled = byId("finished").hidden = true;
  await verify().catch((thrown) => say("fail", messageOf(thrown)));
  start.disabled = false;
}

if (filter) start.textContent = `Run the checks of "${filter}"`;
whenSlow(1000 * TIMEOUT_SECONDS, () => stop(TIMED_OUT));
onClick("start", begin);
onClick("save", () => download("quadpass-verify.json", byId("report").textContent ?? ""));
if (query.has("start")) begin();
