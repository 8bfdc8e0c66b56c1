// The manual's Markdown, and the source files that it links to, as HTML.

import { classHighlighter, highlightCode } from "@lezer/highlight";
import { Marked } from "marked";
import { languageOf } from "../src/languages.js";
import { escape } from "./markup.js";

/** @param {string} code @param {string} name Its file's, or its language's. */
export function listing(code, name) {
  if (!/(rs|rust|toml|frag|vert|glsl)$/.test(name)) return `<pre tabindex="0">${escape(code)}</pre>`;
  let html = "";
  /** @param {string} text @param {string} classes */
  const put = (text, classes = "") =>
    (html += classes ? `<span class="${classes}">${escape(text)}</span>` : escape(text));
  highlightCode(code, languageOf(name).parser.parse(code), classHighlighter, put, () => put("\n"));
  return `<pre tabindex="0">${html}</pre>`;
}

/** The page does all that a lesson's commands do, so they are folded away, with their traces' pictures. @param {string} lesson */
export const withCommandsFolded = (lesson) =>
  lesson.replace(
    /^(!\[.*\]\(.*\)\n\n)?```(?:sh|text)\n[^`]+```$/gm,
    (commands) => `<details><summary>In a terminal</summary>\n\n${commands}\n\n</details>`,
  );

/** @param {string} markdown @param {(href: string) => string | undefined} follow Gives a link's target in the site. */
export function htmlOf(markdown, follow) {
  const marked = new Marked({
    renderer: {
      heading({ depth, text, tokens }) {
        const id = text
          .toLowerCase()
          .replace(/[^\p{L}\d _-]/gu, "")
          .replaceAll(" ", "-");
        return `<h${depth} id="${id}">${this.parser.parseInline(tokens)}</h${depth}>`;
      },
      link({ href, tokens }) {
        const [target, text] = [follow(href), this.parser.parseInline(tokens)];
        return target ? `<a href="${escape(target)}">${text}</a>` : text;
      },
      image: ({ href, text }) => `<img loading="lazy" src="${follow(href)}" alt="${escape(text)}">`,
      code: ({ text, lang = "" }) => listing(text, lang),
    },
  });
  return marked.parse(markdown, { async: false });
}
