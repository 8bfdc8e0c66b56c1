// One step of a trace: what it means, and the textures that it read and wrote.

import { byId, element, hideProbe, textureCard } from "./textures.js";

/**
 * @typedef {object} Step One with no `pass` is a failure or a readback.
 * @property {number} [pass]
 * @property {number} [after] The passes before one that is no pass.
 * @property {number} readbacks Those so far, this one included.
 * @property {string} [failure]
 * @property {string} [cause]
 * @property {string} [shader]
 * @property {string} [draws]
 * @property {string[][]} [defines]
 * @property {number[]} [fragment] Its files, among the trace's.
 * @property {number[]} [vertex]
 * @property {string[][]} [uniforms]
 * @property {import("./textures.js").Binding[]} inputs
 * @property {import("./textures.js").Binding[]} [outputs]
 * @property {string[]} [calls]
 * @property {{what: string, calls: string[]}[]} [before] What the host did since the last step.
 *
 * @typedef {object} Trace
 * @property {string} command
 * @property {string} renderer
 * @property {string} selection
 * @property {string} answer
 * @property {number} passes
 * @property {number} readbacks
 * @property {number} failures
 * @property {string[][]} files
 * @property {string[]} texels
 * @property {Step[]} steps
 */

/** @param {Step} step */
export const isFailure = (step) => "failure" in step;

/** @param {Step} step */
export function titleOf(step) {
  if (isFailure(step)) return `Failed: ${step.failure}`;
  return step.pass ? `Pass ${step.pass}: ${step.shader}` : "Readback";
}

/** What a student should notice about a step. @param {Trace} trace @param {number} index */
function storyOf(trace, index) {
  const { inputs, outputs = [], ...step } = trace.steps[index];
  if ("failure" in step) return inputs.length ? `${step.cause}. A ring marks it.` : `${step.cause}.`;
  if (!step.pass) return "glReadPixels waits for every queued pass, then copies texels to the host.";
  const sentences = [`It draws ${step.draws}.`];
  const before = trace.steps.slice(0, index).findLast((other) => other.shader === step.shader);
  /** @type {(some: typeof inputs, others: typeof inputs) => boolean} */
  const share = (some, others) => some.some((one) => others.some((other) => one.texture === other.texture));
  if (before?.pass === step.pass - 1 && share(before.outputs ?? [], inputs) && share(before.inputs, outputs)) {
    sentences.push("Ping-pong: the textures have swapped roles since the last pass.");
  }
  if (outputs.length > 1) sentences.push(`Each fragment fills ${outputs.length} render targets at once.`);
  const [from, to] = [inputs[0]?.size, outputs[0].size];
  if (from && from[0] * from[1] > to[0] * to[1] && step.shader?.includes("reduce")) {
    sentences.push(`A reduction: ${from.join("x")} texels become ${to.join("x")}.`);
  }
  return sentences.join(" ");
}

/** Fills the elements `title`, `story` and `flow`. @param {Trace} trace @param {number} index */
export function showStep(trace, index) {
  const step = trace.steps[index];
  hideProbe();
  byId("title").textContent = titleOf(step);
  const answer = index === trace.steps.findLastIndex((other) => !isFailure(other)) ? trace.answer : "";
  byId("story").textContent = `${storyOf(trace, index)} ${answer}`.trim();
  for (const id of ["title", "story"]) byId(id).classList.toggle("failed", isFailure(step));

  // Textures are drawn to one scale, so that a reduction is seen to shrink them; but none is too small to point at.
  const all = [...step.inputs, ...(step.outputs ?? [])];
  const longest = Math.max(...all.flatMap((binding) => binding.size));
  const pictures = all.reduce((count, binding) => count + binding.channels, 0);
  const room = pictures > 4 ? 96 : pictures > 2 ? 192 : 256;
  /** @param {import("./textures.js").Binding} binding */
  const card = (binding) =>
    textureCard(binding, trace.texels[binding.texels], Math.max(48, (room * Math.max(...binding.size)) / longest));
  /** @param {string} id @param {string} heading @param {(Node | string)[]} cards */
  const side = (id, heading, cards) =>
    element("section", "", element("h3", "", heading), Object.assign(element("div", "", ...cards), { id }));
  const [read, written] = isFailure(step) ? ["Compared", "Computed less expected"] : ["Read", "Written"];
  const sides = [
    side("inputs", read, step.inputs.length ? step.inputs.map(card) : ["No texture."]),
    side("outputs", written, step.outputs?.map(card) ?? ["The host's memory."]),
  ];
  byId("flow").replaceChildren(...(all.length ? sides : []));
}
