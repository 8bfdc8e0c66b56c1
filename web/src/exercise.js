// A lesson's exercise in the editor: the student's answer, or on request the solution.

import { byId } from "#trace/textures.js";
import { editor, open } from "./bench.js";
import { given, onClick } from "./page.js";

/** @type {import("../build/course.js").Exercise} */
export const exercise = given;

export const isAttempt = () => JSON.stringify(editor.files) !== JSON.stringify(exercise.stub);

/** @param {import("./bench.js").Task} run Marks what is in the editor. */
export function setExercise(run) {
  const { name, stub, solution } = exercise;
  let showsSolution = false;
  const show = () => {
    byId("solution").textContent = showsSolution ? "Back to my answer" : "Show the solution";
    byId("reset").hidden = showsSolution;
    if (showsSolution) open({ key: `solution/${name}`, original: solution, isReadOnly: true, run });
    else open({ key: `lesson/${name}`, original: stub, run });
    // A program's solution is new from top to bottom.
    const stubbed = exercise.filter ? Object.values(stub)[0].split("\n") : undefined;
    editor.reveal((line) => line.includes("TODO") || (stubbed?.includes(line) === false && !line.startsWith("//")));
  };
  onClick("solution", () => {
    showsSolution = !showsSolution;
    show();
  });
  show();
}
