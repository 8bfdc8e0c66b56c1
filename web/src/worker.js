// Runs the library off the page's thread, so that a slow or endless shader cannot freeze the editor.

import init, { checks, Device, Live, report } from "../bindings/quadpass_web.js";

/**
 * @typedef {import("./page.js").Files} Files
 * @typedef {import("#trace/step.js").Trace} Trace
 * @typedef {{failure: string | null, trace: Trace}} Marked
 * @typedef {{status: string, seconds: number, failure?: string}} Entry A check's, in a report.
 */

const NO_WEBGL =
  "This browser offers no WebGL 2 to a worker. Turn on its graphics acceleration, or update it. If a shader has just hung, restart it.";
const LOST =
  "The browser took the GPU away, as it does when a shader runs for too long. Run again, or reload the page.";

/** @type {WebGL2RenderingContext | undefined} */
let context;
/** @type {Device | undefined} */
let device;
/** @type {Live | undefined} */
let live;

/** @template T @param {T | undefined} thing */
function present(thing) {
  if (!thing) throw new Error("Nothing is running. Press Run.");
  return thing;
}

/** Starts afresh, with these files in place of the embedded shaders. @param {Files} shaders */
function open(shaders) {
  live?.free();
  device?.free();
  live = device = undefined;
  device = new Device(present(context), JSON.stringify(shaders));
}

export const methods = {
  /** @param {string} module Gzipped, in base64. */
  async load(module) {
    context = (globalThis.OffscreenCanvas && new OffscreenCanvas(1, 1).getContext("webgl2")) ?? undefined;
    if (!context) throw new Error(NO_WEBGL);
    const packed = new Blob([Uint8Array.from(atob(module), (letter) => letter.charCodeAt(0))]);
    const unpacked = new Response(packed.stream().pipeThrough(new DecompressionStream("gzip")));
    await init({ module_or_path: await unpacked.arrayBuffer() });
    open({});
  },
  /** As `open`, on a driver that works at all. @param {Files} shaders */
  reopen(shaders) {
    open({});
    present(device).canary();
    open(shaders);
  },
  /** @returns {{renderer: string, version: string}} */
  describe: () => JSON.parse(present(device).describe()),
  /** @returns {{name: string, kernel: string}[]} */
  checks: () => JSON.parse(checks()),
  /** @type {(place: number, traced: boolean) => {entry: Entry, trace: Trace}} */
  check: (place, traced) => JSON.parse(present(device).check(place, traced)),
  /** @type {(filter: string, entries: Entry[]) => {passed: number, failed: number, not_run: object[]}} */
  report: (filter, entries) => JSON.parse(report(filter, JSON.stringify(entries))),
  /** @type {(lesson: string) => Marked} */
  example: (lesson) => JSON.parse(present(device).example(lesson)),
  /** @type {(answer: Files, solution: Files, steps: number, tolerance: number) => Marked} */
  fluid: (answer, solution, steps, tolerance) =>
    JSON.parse(present(device).fluid(JSON.stringify(answer), JSON.stringify(solution), steps, tolerance)),
  /** @param {Files | string} subject A program, or the name of a system. */
  start(subject) {
    live?.free();
    live = undefined;
    const gpu = present(device);
    live = typeof subject === "string" ? Live.system(gpu, subject) : Live.program(gpu, JSON.stringify(subject));
  },
  advance: () => present(live).advance(),
  /** @returns {Trace} */
  inspect: () => JSON.parse(present(live).inspect()),
  /** @type {(side: number) => {pixels: Uint8Array, place: string, end?: boolean, notes?: string[]}} */
  frame: (side) => ({ pixels: present(live).paint(side), ...JSON.parse(present(live).status()) }),
  result() {
    const saved = present(live).result();
    const { array, steps, npy } = saved;
    saved.free();
    return { array, steps, npy };
  },
};

onmessage = async ({ data: { id, method, values } }) => {
  try {
    const result = await Reflect.apply(Reflect.get(methods, method), null, values);
    if (context?.isContextLost()) throw new Error(LOST);
    postMessage({ id, result });
  } catch (thrown) {
    const isLost = context?.isContextLost();
    const crashed = thrown instanceof WebAssembly.RuntimeError;
    const message = thrown instanceof Error ? thrown.message : String(thrown);
    const crash = `quadpass ran out of memory, or crashed (${message}). The console has the cause.`;
    const error = isLost ? LOST : crashed ? crash : message;
    postMessage({ id, error, fatal: isLost || crashed || method === "load" });
  }
};
