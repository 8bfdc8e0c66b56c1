// The list of steps, and the step that is shown. A step with no `pass` is a failure or a readback.

const byId = (id) => document.getElementById(id);
const plural = (count, noun, ending = "s") => `${count} ${noun}${count === 1 ? "" : ending}`;
const PLAY_MILLISECONDS = 700;
let current = 0;
let player = null;

const isFailure = (step) => "failure" in step;

function titleOf(step) {
  if (isFailure(step)) return `Failed: ${step.failure}`;
  return step.pass ? `Pass ${step.pass}: ${step.shader}` : "Readback";
}

function listSteps() {
  const chips = (bindings) => bindings.flatMap((binding) => [chip(binding, binding.texture), " "]);
  let passesListed = 0;
  const noteGap = (passesDrawn) => {
    const missing = passesDrawn - passesListed;
    if (missing > 0) byId("steps").append(element("li", "gap", `${plural(missing, "pass", "es")} not kept`));
  };
  trace.steps.forEach((step, index) => {
    noteGap(step.pass ? step.pass - 1 : step.after);
    passesListed = step.pass ?? step.after;
    const flow = element("div", "", ...chips(step.inputs), "→ ", ...(step.pass ? chips(step.outputs) : ["host"]));
    const button = isFailure(step)
      ? element("button", "failed", titleOf(step))
      : element("button", "", step.pass ? `${step.pass} ${step.shader}` : "readback", flow);
    button.addEventListener("click", () => show(index));
    byId("steps").append(element("li", "", button));
  });
  noteGap(trace.passes);
}

// What a student should notice about this step.
function storyOf(step, index) {
  if (isFailure(step)) return step.inputs.length ? `${step.cause}. A ring marks it.` : `${step.cause}.`;
  if (!step.pass) return "glReadPixels waits for every queued pass, then copies texels to the host.";
  const sentences = [`It draws ${step.draws}.`];
  const before = trace.steps.slice(0, index).findLast((other) => other.shader === step.shader);
  const share = (some, others) => some.some((one) => others.some((other) => one.texture === other.texture));
  if (before?.pass === step.pass - 1 && share(before.outputs, step.inputs) && share(before.inputs, step.outputs)) {
    sentences.push("Ping-pong: the textures have swapped roles since the last pass.");
  }
  if (step.outputs.length > 1) sentences.push(`Each fragment fills ${step.outputs.length} render targets at once.`);
  const [from, to] = [step.inputs[0]?.size, step.outputs[0].size];
  if (from && from[0] * from[1] > to[0] * to[1] && step.shader.includes("reduce")) {
    sentences.push(`A reduction: ${from.join("x")} texels become ${to.join("x")}.`);
  }
  return sentences.join(" ");
}

function highlighted(text) {
  const comment = String.raw`//.*|/\*[^]*?\*/`;
  const keyword = String.raw`#\w+|\b(?:uniform|in|out|flat|layout|const|if|else|for|while|return|discard|void|bool|u?int|float|[biu]?vec\d|mat\d|[iu]?sampler2D)\b`;
  const number = String.raw`\b\d[\w.]*`;
  // Splitting at three groups gives plain text and the three kinds of token in turn.
  const kinds = ["", "comment", "keyword", "number"];
  const pieces = text.split(new RegExp(`(${comment})|(${keyword})|(${number})`));
  const code = element("pre", "");
  pieces.forEach((piece, place) => piece && code.append(element("span", kinds[place % 4], piece)));
  return code;
}

function sourceOf(step) {
  if (!step.pass) return ["None: a readback runs no shader."];
  const defines = step.defines.map(([name, value]) => `#define ${name} ${value}`).join("\n");
  const files = [...new Set([...step.fragment, ...step.vertex])].map((number) => {
    const [name, text] = trace.files[number];
    const file = element("details", "", element("summary", "", name), highlighted(text));
    // The quad's vertex shader is the same in every pass; any other is half of the method.
    file.open = number === step.fragment[0] || (number === step.vertex[0] && name !== "quad.vert");
    return file;
  });
  return defines ? [highlighted(defines), ...files] : files;
}

// Textures are drawn to one scale, so that a reduction is seen to shrink them; but none is too small to point at.
function showTextures(step) {
  const all = [...step.inputs, ...(step.outputs ?? [])];
  const longest = Math.max(...all.flatMap((binding) => binding.size));
  const pictures = all.reduce((count, binding) => count + binding.channels, 0);
  const room = pictures > 4 ? 96 : pictures > 2 ? 192 : 256;
  const card = (binding) => textureCard(binding, Math.max(48, (room * Math.max(...binding.size)) / longest));
  byId("inputs").replaceChildren(...step.inputs.map(card));
  byId("outputs").replaceChildren(...(step.outputs?.map(card) ?? ["The host's memory."]));
}

function show(index) {
  const step = trace.steps[index];
  if (!step) return;
  current = index;
  probe.hidden = true;
  byId("title").textContent = titleOf(step);
  byId("story").textContent = storyOf(step, index);
  document.querySelector("main").className = isFailure(step) ? "failed" : "";
  const headings = !isFailure(step) ? ["Read", "Written"] : step.inputs.length ? ["Compared", "Computed less expected"] : ["", ""];
  [byId("read").textContent, byId("written").textContent] = headings;
  showTextures(step);
  byId("source").replaceChildren(...sourceOf(step));
  const row = (cells) => element("tr", "", ...cells.map((cell) => element("td", "", cell)));
  byId("uniforms").replaceChildren(...(step.uniforms?.length ? step.uniforms : [["none"]]).map(row));
  byId("calls").textContent = step.calls?.join("\n");
  byId("previous").disabled = index === 0;
  byId("next").disabled = index === trace.steps.length - 1;
  const buttons = byId("steps").querySelectorAll("button");
  buttons.forEach((button, place) => button.setAttribute("aria-current", place === index));
  buttons[index].scrollIntoView({ block: "nearest" });
  history.replaceState(null, "", `#${index + 1}`);
}

function togglePlay() {
  clearInterval(player);
  player = player ? null : setInterval(() => show((current + 1) % trace.steps.length), PLAY_MILLISECONDS);
  byId("play").textContent = player ? "Pause" : "Play";
}

function showStepInAddress() {
  const index = Number(location.hash.slice(1)) - 1;
  show(trace.steps[index] ? index : Math.max(0, trace.steps.findIndex(isFailure)));
}

const KEYS = {
  ArrowLeft: () => show(current - 1),
  ArrowRight: () => show(current + 1),
  Home: () => show(0),
  End: () => show(trace.steps.length - 1),
  p: togglePlay,
};

document.title = byId("command").textContent = trace.command;
const failuresShown = trace.steps.filter(isFailure).length;
byId("summary").textContent = trace.steps.length
  ? (trace.renderer ? `${plural(trace.passes, "pass", "es")} on ${trace.renderer}. ${trace.selection} ` : "") +
    (trace.failures > failuresShown ? `Of ${trace.failures} failures, these are the first ${failuresShown}. ` : "") +
    "Step with the arrow keys, and point at a texel for its value. Row 0 is on top."
  : "This command drew no pass.";
document.querySelector("main").hidden = trace.steps.length === 0;
byId("previous").addEventListener("click", KEYS.ArrowLeft);
byId("next").addEventListener("click", KEYS.ArrowRight);
byId("play").addEventListener("click", togglePlay);
addEventListener("hashchange", showStepInAddress);
addEventListener("keydown", (event) => {
  if (KEYS[event.key] && !(event.altKey || event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    KEYS[event.key]();
  }
});
listSteps();
showStepInAddress();
