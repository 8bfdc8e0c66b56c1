// What lies behind a step: its shader, its uniforms and its OpenGL calls.

import { element } from "./textures.js";

/** @param {string} text */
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

/** @param {import("./step.js").Trace} trace @param {import("./step.js").Step} step */
function sourceOf(trace, { pass, defines = [], fragment = [], vertex = [] }) {
  if (!pass) return ["None: a readback runs no shader."];
  const macros = defines.map(([name, value]) => `#define ${name} ${value}`).join("\n");
  const files = [...new Set([...fragment, ...vertex])].map((number) => {
    const [name, text] = trace.files[number];
    const file = element("details", "", element("summary", "", name), highlighted(text));
    // The quad's vertex shader is the same in every pass; any other is half of the method.
    file.open = number === fragment[0] || (number === vertex[0] && name !== "quad.vert");
    return file;
  });
  return macros ? [highlighted(macros), ...files] : files;
}

/** The two columns of the element `details`. @param {import("./step.js").Trace} trace @param {number} index */
export function detailsOf(trace, index) {
  const step = trace.steps[index];
  /** @type {(id: string, made: HTMLElement) => HTMLElement} */
  const named = (id, made) => Object.assign(made, { id });
  /** @param {string} text */
  const heading = (text) => element("h3", "", text);
  /** @param {string[]} cells */
  const row = (cells) => element("tr", "", ...cells.map((cell) => element("td", "", cell)));
  const before = (step.before ?? []).map(({ what, calls }) =>
    element("details", "", element("summary", "", what), element("pre", "", calls.join("\n"))),
  );
  return [
    element("section", "", heading("Shader"), named("source", element("div", "", ...sourceOf(trace, step)))),
    element(
      "section",
      "",
      heading("Uniforms"),
      named("uniforms", element("table", "", ...(step.uniforms?.length ? step.uniforms : [["none"]]).map(row))),
      named("before", element("div", "", before.length ? heading("Just before, on the host") : "", ...before)),
      heading("OpenGL calls, as recorded"),
      named("calls", element("pre", "", step.calls?.join("\n") ?? "")),
    ),
  ];
}
