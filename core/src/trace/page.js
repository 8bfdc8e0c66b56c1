// The trace's page: the list of steps, and all that is known of the one that is shown.

import { detailsOf } from "./details.js";
import { isFailure, showStep, titleOf } from "./step.js";
import { byId, chip, colourKey, element } from "./textures.js";

/** @typedef {import("./step.js").Step} Step */

/** @type {import("./step.js").Trace} */
const trace = JSON.parse(byId("trace").textContent ?? "");
/** @param {number} count @param {string} noun */
const plural = (count, noun, ending = "s") => `${count} ${noun}${count === 1 ? "" : ending}`;
const PLAY_MILLISECONDS = 700;
let current = 0;
let player = 0;

/** What follows `#` in a step's address. A pass's is its number. @param {Step} step */
function addressOf(step) {
  if (isFailure(step)) return `failure-${trace.steps.filter(isFailure).indexOf(step) + 1}`;
  return step.pass ? String(step.pass) : `readback-${step.readbacks}`;
}

function listSteps() {
  /** @param {Step["inputs"]} bindings */
  const chips = (bindings) => bindings.flatMap((binding) => [chip(binding, String(binding.texture)), " "]);
  let [passesListed, readbacksListed] = [0, 0];
  /** @param {number} passes @param {number} readbacks */
  const noteGaps = (passes, readbacks) => {
    const gaps = [plural(passes - passesListed, "pass", "es"), plural(readbacks - readbacksListed, "readback")];
    const real = gaps.filter((gap) => !gap.startsWith("0"));
    byId("steps").append(...real.map((gap) => element("li", "gap", `${gap} not kept`)));
  };
  trace.steps.forEach((step, index) => {
    const isReadback = !step.pass && !isFailure(step);
    noteGaps(step.pass ? step.pass - 1 : (step.after ?? 0), step.readbacks - Number(isReadback));
    [passesListed, readbacksListed] = [step.pass ?? step.after ?? 0, step.readbacks];
    const flow = element("div", "", ...chips(step.inputs), "→ ", ...(step.outputs ? chips(step.outputs) : ["host"]));
    const button = isFailure(step)
      ? element("button", "failed", titleOf(step))
      : element("button", "", step.pass ? `${step.pass} ${step.shader}` : "readback", flow);
    button.addEventListener("click", () => show(index));
    byId("steps").append(element("li", "", button));
  });
  noteGaps(trace.passes, trace.readbacks);
}

/** @param {number} index */
function show(index) {
  const step = trace.steps[index];
  if (!step) return;
  current = index;
  showStep(trace, index);
  byId("notice").textContent = "";
  byId("details").hidden = isFailure(step);
  byId("details").replaceChildren(...detailsOf(trace, index));
  byId("previous").ariaDisabled = String(index === 0);
  byId("next").ariaDisabled = String(index === trace.steps.length - 1);
  // The list is one stop for the tab key.
  const buttons = byId("steps").querySelectorAll("button");
  buttons.forEach((button, place) => {
    Object.assign(button, { ariaCurrent: String(place === index), tabIndex: place === index ? 0 : -1 });
  });
  buttons[index].scrollIntoView({ block: "nearest", inline: "nearest" });
  if (byId("steps").contains(document.activeElement)) buttons[index].focus();
  else if (document.activeElement === document.body) byId("pane").focus();
  byId("pane").scrollTop = 0;
  history.replaceState(null, "", `#${addressOf(step)}`);
}

function togglePlay() {
  clearInterval(player);
  player = player ? 0 : window.setInterval(() => show((current + 1) % trace.steps.length), PLAY_MILLISECONDS);
  byId("play").textContent = player ? "Pause" : "Play";
}

function showStepInAddress() {
  const address = location.hash.slice(1);
  const index = trace.steps.findIndex((step) => addressOf(step) === address);
  if (index >= 0 || !/^\d+$/.test(address)) {
    return show(index >= 0 ? index : Math.max(0, trace.steps.findIndex(isFailure)));
  }
  const distances = trace.steps.map(({ pass }) => (pass ? Math.abs(pass - Number(address)) : Infinity));
  show(distances.indexOf(Math.min(...distances)));
  byId("notice").textContent = `Pass ${address} is not in this trace. This is the nearest that is.`;
}

/** @type {Record<string, () => void>} */
const KEYS = {
  ArrowLeft: () => show(current - 1),
  ArrowRight: () => show(current + 1),
  Home: () => show(0),
  End: () => show(trace.steps.length - 1),
  p: togglePlay,
};
/** @type {typeof KEYS} */
const KEYS_IN_LIST = { ...KEYS, ArrowUp: KEYS.ArrowLeft, ArrowDown: KEYS.ArrowRight };

document.title = byId("command").textContent = trace.command;
const failuresShown = trace.steps.filter(isFailure).length;
byId("brief").textContent = trace.steps.length
  ? `${plural(trace.passes, "pass", "es")}. ${trace.answer}`
  : "This command drew no pass.";
byId("summary").textContent =
  (trace.renderer ? `Drawn on ${trace.renderer}. ${trace.selection} ` : "") +
  (trace.failures > failuresShown ? `Of ${trace.failures} failures, these are the first ${failuresShown}. ` : "") +
  "Step with the left and right arrows. Point at a texel for its value, or tab to its picture and use the arrows.";
byId("pane").hidden = trace.steps.length === 0;
byId("flow").after(colourKey());
byId("previous").addEventListener("click", KEYS.ArrowLeft);
byId("next").addEventListener("click", KEYS.ArrowRight);
byId("play").addEventListener("click", togglePlay);
addEventListener("hashchange", showStepInAddress);
addEventListener("keydown", (event) => {
  const act = (byId("steps").contains(document.activeElement) ? KEYS_IN_LIST : KEYS)[event.key];
  if (act && !(event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    act();
  }
});
listSteps();
showStepInAddress();
