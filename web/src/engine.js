// The page's side of the worker. engine-data.js holds the worker and the library as text, so file: URLs work too.

import { say } from "./page.js";

/** @typedef {typeof import("./worker.js").methods} Methods */

const LOADING_MILLISECONDS = 8000;
const SILENT =
  "The GPU does not answer yet. It may still be in a loop that never ends: if this lasts, restart the browser. Any edits are saved.";

/** The worker is gone, with all that it held. The next call starts another. */
export class Stopped extends Error {
  /** Otherwise it never got as far as a shader. */
  wasRunning = hasLoaded;
}

/** @type {{worker: Worker, loaded: Promise<unknown>} | undefined} */
let engine;
/** @type {Map<number, {resolve: (result: unknown) => void, reject: (error: Error) => void}>} */
const waiting = new Map();
let calls = 0;
let hasLoaded = false;
/** @type {{milliseconds: number, act: () => void} | undefined} */
let patience;

/** Has `act` called whenever one call has taken so long. @param {number} milliseconds @param {() => void} act */
export function whenSlow(milliseconds, act) {
  patience = { milliseconds, act };
}

/** @param {string} reason */
export function stop(reason) {
  engine?.worker.terminate();
  engine = undefined;
  waiting.forEach(({ reject }) => reject(new Stopped(reason)));
  waiting.clear();
  hasLoaded = false;
}

/** @param {Worker} worker @param {string} method @param {unknown[]} values */
function send(worker, method, values) {
  worker.postMessage({ id: ++calls, method, values });
  return new Promise((resolve, reject) => waiting.set(calls, { resolve, reject }));
}

function start() {
  const { script, module } = Reflect.get(globalThis, "quadpassEngine") ?? {};
  if (!script) throw new Error("The page's engine-data.js did not arrive. Reload the page.");
  const worker = new Worker(URL.createObjectURL(new Blob([script], { type: "text/javascript" })));
  worker.onerror = (event) => stop(`quadpass could not start: ${event.message}`);
  worker.onmessage = ({ data: { id, result, error, fatal } }) => {
    if (fatal) return stop(error);
    if (error === undefined) waiting.get(id)?.resolve(result);
    else waiting.get(id)?.reject(new Error(error));
    waiting.delete(id);
  };
  const timer = setTimeout(() => say("note", SILENT), LOADING_MILLISECONDS);
  return { worker, loaded: send(worker, "load", [module]).finally(() => clearTimeout(timer)) };
}

/**
 * @template {keyof Methods} Name
 * @param {Name} method @param {Parameters<Methods[Name]>} values
 */
export async function ask(method, ...values) {
  const { worker, loaded } = (engine ??= start());
  await loaded;
  hasLoaded = true;
  const timer = patience && setTimeout(patience.act, patience.milliseconds);
  try {
    return /** @type {ReturnType<Methods[Name]>} */ (await send(worker, method, values));
  } finally {
    clearTimeout(timer);
  }
}
