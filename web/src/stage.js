// A run's picture, which plays, pauses, and goes on a pass at a time.

import { byId } from "#trace/textures.js";
import { inTurn } from "./bench.js";
import { ask } from "./engine.js";
import { onClick } from "./page.js";
import { showTrace } from "./viewer.js";

const FRAME_MILLISECONDS = 1000 / 30;
const canvas = /** @type {HTMLCanvasElement} */ (byId("picture"));
/** Stands for the present spell of playing, so that an earlier one can tell that it is over. @type {object | undefined} */
let spell;

export function pause() {
  spell = undefined;
  byId("pause").textContent = "Go on";
}

/** Returns whether the run is where `quadpass run` would end it. */
export async function draw() {
  const { pixels, place, end, notes = [] } = await ask("frame", canvas.width);
  canvas.getContext("2d")?.putImageData(new ImageData(new Uint8ClampedArray(pixels), canvas.width), 0, 0);
  byId("place").textContent = end ? `${place}, its last` : place;
  byId("notes").textContent = notes.join("\n");
  return end;
}

async function play() {
  const mine = (spell = {});
  byId("pause").textContent = "Pause";
  while (spell === mine) {
    const due = new Promise((resolve) => setTimeout(() => requestAnimationFrame(resolve), FRAME_MILLISECONDS / 2));
    const went = await inTurn(async () => {
      if (spell !== mine) return;
      await ask("advance");
      if ((await draw()) && spell === mine) pause();
    });
    if (!went && spell === mine) pause();
    await due;
  }
}

/** @param {import("./page.js").Files | string} subject A program, or the name of a system. */
export async function start(subject) {
  await ask("start", subject);
  await ask("advance");
  if (!(await draw()) && !matchMedia("(prefers-reduced-motion: reduce)").matches) play();
}

onClick("pause", () => (spell ? pause() : play()));
onClick("inspect", () => {
  pause();
  inTurn(async () => {
    const trace = await ask("inspect");
    showTrace(
      trace,
      trace.steps.findLastIndex(({ pass }) => pass),
    );
    byId("difference").hidden = true;
    await draw();
  });
});
