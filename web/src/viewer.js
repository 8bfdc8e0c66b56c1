// The passes of a run, one at a time, as the trace's page shows them.

import { detailsOf } from "#trace/details.js";
import { isFailure, showStep } from "#trace/step.js";
import { byId, colourKey } from "#trace/textures.js";
import { onClick } from "./page.js";

/** @typedef {import("#trace/step.js").Trace} Trace */

/** A long run plays like a film, and a short one slowly enough to follow. */
const PLAY_MILLISECONDS = { whole: 8000, least: 120, most: 900 };
const slider = /** @type {HTMLInputElement} */ (byId("step"));
/** @type {Trace} */
let trace;
let player = 0;
/** The pass that the visitor has gone to, which stays in view from edit to edit. @type {number | undefined} */
let chosen;

/** @param {number} index */
function show(index) {
  if (!trace.steps[index]) return;
  slider.valueAsNumber = index;
  showStep(trace, index);
  byId("behind").hidden = isFailure(trace.steps[index]);
  byId("details").replaceChildren(...detailsOf(trace, index));
  byId("previous").ariaDisabled = String(index === 0);
  byId("next").ariaDisabled = String(index === trace.steps.length - 1);
}

/** @param {boolean} plays */
function play(plays) {
  clearInterval(player);
  player = 0;
  byId("play").textContent = plays ? "Pause" : "Play";
  if (!plays) return;
  const passes = [...trace.steps.keys()].filter((index) => trace.steps[index].pass);
  const { whole, least, most } = PLAY_MILLISECONDS;
  const next = () => show(passes.find((index) => index > slider.valueAsNumber) ?? passes[0]);
  player = window.setInterval(next, Math.max(least, Math.min(most, whole / passes.length)));
}

/** @param {number} index */
function choose(index) {
  play(false);
  show(index);
  chosen = trace.steps[slider.valueAsNumber].pass;
}

/** @param {Trace} shown @param {number} index */
export function showTrace(shown, index) {
  trace = shown;
  play(false);
  slider.max = String(trace.steps.length - 1);
  byId("viewer").hidden = trace.steps.length === 0;
  byId("stepping").hidden = trace.steps.length < 2;
  byId("play").hidden = trace.passes < 2;
  show(Math.max(0, index));
}

/**
 * Opens on the visitor's pass, or else on the failure, or else on the first pass.
 * @param {Trace} shown @param {boolean} isAttempt An untouched stub fails too, but its passes are what there is to see.
 */
export function showMarked(shown, isAttempt) {
  const failure = shown.steps.findIndex(isFailure);
  const places = [
    shown.steps.findIndex(({ pass }) => chosen && pass === chosen),
    isAttempt ? failure : -1,
    shown.steps.findIndex(({ pass }) => pass),
  ];
  showTrace(shown, places.find((place) => place >= 0) ?? 0);
  byId("difference").hidden = failure < 0;
}

export function hideTrace() {
  play(false);
  byId("viewer").hidden = true;
}

byId("flow").after(colourKey());
// What is being pointed at holds still.
for (const event of ["pointerdown", "focusin"]) byId("flow").addEventListener(event, () => play(false));
slider.addEventListener("input", () => choose(slider.valueAsNumber));
onClick("previous", () => choose(slider.valueAsNumber - 1));
onClick("next", () => choose(slider.valueAsNumber + 1));
onClick("difference", () => choose(trace.steps.findIndex(isFailure)));
onClick("play", () => play(!player));
