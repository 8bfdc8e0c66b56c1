// The gallery's programs and three built-in systems, running live.

import { strToU8, zipSync } from "fflate";
import { byId } from "#trace/textures.js";
import { abandon, editor, inTurn, isEdited, open } from "./bench.js";
import { ask } from "./engine.js";
import { filesIn, LINK_PREFIX, linkTo } from "./link.js";
import { download, given, messageOf, onClick, say } from "./page.js";
import { draw, pause, start } from "./stage.js";
import { hideTrace } from "./viewer.js";

/** @type {{programs: Record<string, import("./page.js").Files>, systems: Record<string, string>}} */
const { programs, systems } = given;
const menu = /** @type {HTMLSelectElement} */ (byId("menu"));
const link = /** @type {HTMLInputElement} */ (byId("link"));
/** Two drivers round differently, and a GPU's filter has weights of only 8 bits. */
const TOLERANCE = "1e-2";

/** @param {string} name The fragment of the page's address. */
function programCalled(name) {
  if (name.startsWith(LINK_PREFIX)) return filesIn(name);
  if (Object.hasOwn(programs, name)) return programs[name];
  throw new Error("This link holds no program, or is from a later quadpass. Choose from the menu.");
}

function openAddress() {
  const name = location.hash.slice(1) || "fluid";
  const [isLink, isSystem] = [name.startsWith(LINK_PREFIX), Object.hasOwn(systems, name)];
  abandon();
  pause();
  menu.value = isLink ? "" : name;
  byId("about").textContent = isSystem ? systems[name] : "";
  byId("program").hidden = link.hidden = true;
  /** @param {() => boolean} isStale */
  const run = async (isStale) => {
    pause();
    hideTrace();
    link.hidden = true;
    await ask("reopen", {});
    await start(isSystem ? name.replace("system-", "") : editor.files);
    const { renderer } = await ask("describe");
    const edits = isEdited()
      ? ` This has your edits: ${isLink ? "the address has the original, so share it anew" : "they stay in this browser"}.`
      : "";
    if (!isStale()) say("pass", `On ${renderer}.${edits}`);
  };
  try {
    const original = isSystem ? {} : programCalled(name);
    byId("program").hidden = isSystem;
    open({ key: `playground/${name}`, original, isForeign: isLink, run });
    byId("stage").hidden = byId("run").hidden = false;
  } catch (thrown) {
    hideTrace();
    byId("stage").hidden = byId("run").hidden = true;
    say("fail", messageOf(thrown));
  }
}

const DRIVERS_DIFFER =
  "Drivers may disagree where a program magnifies rounding, as noise from sin() does, or GLSL leaves a result undefined.";

/** The texts are saved even if they do not run. If they do, the browser's numbers go with them. */
async function exportProgram() {
  pause();
  const files = Object.fromEntries(Object.entries(editor.files).map(([name, text]) => [name, strToU8(text)]));
  let command = "quadpass run program.toml";
  await inTurn(async () => {
    const result = await ask("result").catch(() => undefined);
    if (!result) return;
    files["browser.npy"] = new Uint8Array(result.npy);
    command += ` --steps ${result.steps} --expect ${result.array}=browser.npy --tolerance ${TOLERANCE}`;
    await draw();
  });
  download("program.zip", new Uint8Array(zipSync(files)));
  say("note", `Unpack program.zip, and in its folder:\n${command}\n${DRIVERS_DIFFER}`);
}

menu.addEventListener("change", () => (location.hash = menu.value));
addEventListener("hashchange", openAddress);
onClick("export", exportProgram);
onClick("share", () => {
  try {
    Object.assign(link, { value: linkTo(editor.files), hidden: false }).select();
  } catch (thrown) {
    say("fail", messageOf(thrown));
  }
});
openAddress();
