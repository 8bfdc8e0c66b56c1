// A lesson: the student's shader runs a small example, and then the checks of `quadpass verify --shaders`.

import { editor } from "./bench.js";
import { ask } from "./engine.js";
import { exercise, isAttempt, setExercise } from "./exercise.js";
import { say } from "./page.js";
import { showMarked } from "./viewer.js";

/** @param {() => boolean} isStale */
async function runChecks(isStale) {
  const { filter = "", kernel } = exercise;
  const all = await ask("checks");
  const chosen = all.filter((check) => check.name.includes(filter) && (!kernel || check.kernel === kernel));
  const notRun = [];
  for (const [done, check] of chosen.entries()) {
    if (isStale()) return;
    say("busy", `The example is right. Check ${done + 1} of ${chosen.length}: ${check.name}`);
    const { entry } = await ask("check", all.indexOf(check), false);
    if (entry.status === "not_run") notRun.push(`\n${check.name} was not run: ${entry.failure}`);
    else if (entry.status !== "pass") {
      showMarked((await ask("check", all.indexOf(check), true)).trace, true);
      throw new Error(`Not yet. The example is right, but the check ${check.name} is not: ${entry.failure}`);
    }
  }
  if (isStale()) return;
  const passed = chosen.length - notRun.length;
  const checks = `${passed} of ${chosen.length} ${chosen.length === 1 ? "check" : "checks"}`;
  say(passed ? "pass" : "note", `Every texel agrees with the CPU path, and verify passes ${checks}.${notRun.join("")}`);
}

setExercise(async (isStale) => {
  await ask("reopen", editor.files);
  const { failure, trace } = await ask("example", exercise.name);
  if (isStale()) return;
  showMarked(trace, isAttempt());
  if (failure) throw new Error(`Not yet. ${failure}`);
  await runChecks(isStale);
});
