// An editor whose every edit is saved and then run.
//
// A GPU cannot be interrupted. So a new text is marked as unfinished before it runs, as is any text whose run takes
// long, and a text that still has that mark is not run unasked.

import { byId } from "#trace/textures.js";
import { Editor } from "./editor.js";
import { stop, Stopped, whenSlow } from "./engine.js";
import { messageOf, onClick, say } from "./page.js";
import { canStore, load, save } from "./store.js";

/**
 * @typedef {import("./page.js").Files} Files
 * @typedef {(isStale: () => boolean) => Promise<void>} Task It should end early once the text has changed.
 * @typedef {object} Subject
 * @property {string} key What its edits are stored under.
 * @property {Files} original
 * @property {boolean} [isForeign] Whether the original is a stranger's, and so may hang too.
 * @property {boolean} [isReadOnly]
 * @property {Task} run
 */

const TYPING_MILLISECONDS = 250;
const PATIENCE_MILLISECONDS = 3000;
const WAITING = "This waits until you leave the loop's brackets or press Run, since a half-written loop may never end.";

/** @type {Subject} */
let subject;
/** Counts the changes of the text, so that a task can tell that it is stale. */
let edition = 0;
let isKnownToEnd = false;
let hasRun = false;
let timer = 0;
/** The worker is given one task at a time. */
let queue = Promise.resolve(true);
let markOfRun = "";

export const editor = new Editor(() => {
  save(`files/${subject.key}`, editor.files);
  isKnownToEnd = false;
  abandon();
  say("busy", "Running…");
  timer = window.setTimeout(rerunUnlessHalfWritten, TYPING_MILLISECONDS);
});

/** On its way from `i++` to `i += 2`, a loop is valid and endless. */
function rerunUnlessHalfWritten() {
  if (!editor.isInLoopHeader) return rerun();
  if (byId("verdict").textContent !== WAITING) say("note", WAITING);
  timer = window.setTimeout(rerunUnlessHalfWritten, TYPING_MILLISECONDS);
}

/** Does a task in its turn, unless the text changes first. Shows its error, or returns true. @param {Task} task */
function enqueue(task) {
  const [mine, mark] = [edition, `unfinished/${subject.key}`];
  const isStale = () => mine !== edition;
  const guarded = async () => {
    markOfRun = mark;
    if (!isKnownToEnd) save(mark, true);
    const error = await task(isStale).catch((/** @type {unknown} */ thrown) => thrown);
    const hasHung = error instanceof Stopped && error.wasRunning;
    if (hasHung || load(mark)) save(mark, hasHung || null);
    byId("stop").hidden = true;
    if (isStale()) return false;
    [isKnownToEnd, hasRun] = [!hasHung, !error];
    if (error) {
      say("fail", messageOf(error));
      editor.showErrors(messageOf(error));
    }
    return hasRun;
  };
  return (queue = queue.then(() => !isStale() && guarded()));
}

/** Has a task go on with the present text's run, if that began well. Returns whether it did. @param {Task} task */
export async function inTurn(task) {
  const mine = edition;
  await queue;
  return hasRun && mine === edition && enqueue(task);
}

/** Drops whatever was to be done with the old text. */
export function abandon() {
  edition++;
  hasRun = false;
  clearTimeout(timer);
  if (!byId("stop").hidden) stop("Stopped.");
}

function rerun() {
  abandon();
  say("busy", "Running…");
  enqueue((isStale) => {
    editor.showErrors("");
    return subject.run(isStale);
  });
}

export const isEdited = () => JSON.stringify(editor.files) !== JSON.stringify(subject.original);

const stored = () => load(`files/${subject.key}`) ?? subject.original;

function showStored() {
  editor.open(stored(), subject.isReadOnly ?? false);
  isKnownToEnd = !isEdited() && !subject.isForeign;
}

/** Otherwise the next edit here would save over the other tab's work. */
function followOtherTabs() {
  if (!subject || !canStore() || JSON.stringify(stored()) === JSON.stringify(editor.files)) return;
  abandon();
  showStored();
  say("note", "This text was changed in another tab, and has been changed here too. Press Run.");
}

/** @param {Subject} opened */
export function open(opened) {
  abandon();
  subject = opened;
  showStored();
  if (!load(`unfinished/${subject.key}`)) return rerun();
  say("note", "The last run of this text never finished, so it has not been run again. Edit it, or press Run.");
}

for (const event of ["storage", "pageshow"]) addEventListener(event, followOtherTabs);
whenSlow(PATIENCE_MILLISECONDS, () => {
  save(markOfRun, true);
  byId("stop").hidden = false;
});
onClick("stop", () => stop("Stopped. Your text is saved; look for a loop that never ends."));
onClick("run", rerun);
onClick("reset", () => {
  if (!confirm("Throw your edits away, and start again?")) return;
  for (const kind of ["files", "unfinished"]) save(`${kind}/${subject.key}`, null);
  open(subject);
});
