// The course's last exercise: a whole program, which is marked and then left running.

import { editor } from "./bench.js";
import { ask } from "./engine.js";
import { exercise, isAttempt, setExercise } from "./exercise.js";
import { linkTo } from "./link.js";
import { messageOf, onClick, say } from "./page.js";
import { pause, start } from "./stage.js";
import { showMarked } from "./viewer.js";

setExercise(async (isStale) => {
  const [files, { steps = 0, tolerance = 0 }] = [editor.files, exercise];
  pause();
  await ask("reopen", {});
  const { failure, trace } = await ask("fluid", files, exercise.solution, steps, tolerance);
  if (isStale()) return;
  showMarked(trace, isAttempt());
  await start(files);
  if (isStale()) return;
  if (failure) say("fail", `Not yet. ${failure}`);
  else say("pass", `Every texel of the velocity and the dye agrees with the CPU path after ${steps} steps.`);
});

onClick("to-playground", () => {
  try {
    location.assign(linkTo(editor.files));
  } catch (thrown) {
    say("fail", messageOf(thrown));
  }
});
