// An editor for a few files, with a tab for each, that shows the library's errors at their lines.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { EditorState, StateEffect } from "@codemirror/state";
import { Decoration, drawSelection, EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { byId, element } from "#trace/textures.js";
import { languageOf } from "./languages.js";
import { isFileName } from "./link.js";
import { onClick } from "./page.js";

/** @typedef {import("./page.js").Files} Files */

const TINT = Decoration.line({ class: "tinted" });

/** To centre a line, CodeMirror would scroll the page too, away from the lesson's text. */
const CENTRES_ALONE = EditorView.scrollHandler.of((view, { head }, { y }) => {
  if (y === "center") view.scrollDOM.scrollTop = view.lineBlockAt(head).top - view.scrollDOM.clientHeight / 3;
  return y === "center";
});

export class Editor {
  /** Each keeps its file's history of edits. @type {Map<string, EditorState>} */
  #states = new Map();
  /** The last that could be edited, which outlast a look at the solution. @type {Map<string, EditorState>} */
  #editable = new Map();
  #shown = "";
  #errors = "";
  #isReadOnly = false;
  #view = new EditorView({ parent: byId("editor") });
  #onEdit;

  /** @param {() => void} onEdit */
  constructor(onEdit) {
    this.#onEdit = onEdit;
    const input = /** @type {HTMLInputElement} */ (byId("new-name"));
    input.addEventListener("input", () => {
      const rule = "A name is letters, digits, - and _, with an ending: advect.frag";
      input.setCustomValidity(isFileName(input.value.trim()) ? "" : rule);
    });
    byId("files").addEventListener("submit", (event) => {
      event.preventDefault();
      const name = input.value.trim();
      if (!this.#states.has(name)) this.#add(name, /\.(frag|vert)$/.test(name) ? "#version 330 core\n" : "");
      input.value = "";
      this.#show(name);
      this.#view.dispatch({ selection: { anchor: this.#view.state.doc.length } });
      this.#view.focus();
      onEdit();
    });
    onClick("remove", () => {
      if (!confirm(`Remove ${this.#shown}?`)) return;
      this.#states.delete(this.#shown);
      this.#show("program.toml");
      onEdit();
    });
  }

  /** @returns {Files} */
  get files() {
    return Object.fromEntries([...this.#states].map(([name, state]) => [name, state.doc.toString()]));
  }

  /** Whether the cursor is between the brackets of a `for` or a `while`. */
  get isInLoopHeader() {
    const { doc, selection } = this.#view.state;
    const before = doc.sliceString(0, selection.main.head).replace(/\/\/.*|#.*|\/\*[^]*?(?:\*\/|$)/g, " ");
    // A header may take several lines, but holds no brace.
    const header = before.match(/^.*\b(?:for|while)\s*\(([^{}]*)$/s)?.[1];
    let depth = header === undefined ? 0 : 1;
    for (const letter of header ?? "") {
      if (depth > 0) depth += Number(letter === "(") - Number(letter === ")");
    }
    return depth > 0;
  }

  /** @param {Files} files @param {boolean} isReadOnly */
  open(files, isReadOnly) {
    if (!this.#isReadOnly) this.#editable = this.#states;
    this.#states = new Map();
    [this.#errors, this.#isReadOnly] = ["", isReadOnly];
    byId("files").hidden = isReadOnly || !("program.toml" in files);
    const names = Object.keys(files);
    for (const name of names) {
      const kept = this.#editable.get(name);
      if (!isReadOnly && kept?.doc.toString() === files[name]) this.#states.set(name, kept);
      else this.#add(name, files[name]);
    }
    this.#show(names.find((name) => files[name].includes("TODO")) ?? names[0] ?? "");
  }

  /** Brings the first line that `isNew` into view, and tints each if the text is read-only. @param {(line: string) => boolean} isNew */
  reveal(isNew) {
    const { doc } = this.#view.state;
    const lines = Array.from({ length: doc.lines }, (_, index) => doc.line(index + 1)).filter(({ text }) =>
      isNew(text),
    );
    if (lines.length === 0) return;
    const tints = Decoration.set(this.#isReadOnly ? lines.map(({ from }) => TINT.range(from)) : []);
    const anchor = lines[0].to;
    const effects = [
      StateEffect.appendConfig.of(EditorView.decorations.of(tints)),
      EditorView.scrollIntoView(anchor, { y: "center" }),
    ];
    this.#view.dispatch({ selection: { anchor }, effects });
  }

  /** Marks each line that `message` names as FILE:LINE, and unmarks the rest. @param {string} message */
  showErrors(message) {
    this.#errors = message;
    const { doc } = this.#view.state;
    const own = this.#complaints(this.#shown).map(({ line, cause }) => {
      const { from, to } = doc.line(Math.max(1, Math.min(line, doc.lines)));
      return { from, to, severity: /** @type {const} */ ("error"), message: cause };
    });
    this.#view.dispatch(setDiagnostics(this.#view.state, own));
    for (const tab of byId("tabs").children) {
      tab.classList.toggle("failed", this.#complaints(tab.textContent ?? "").length > 0);
    }
  }

  /** @param {string} name */
  #complaints(name) {
    const all = this.#errors.matchAll(/([\w./-]+)(?::|: line |, line )(\d+)[:, ]+(.*)/g);
    return [...all].filter(([, file]) => file === name).map(([, , line, cause]) => ({ line: Number(line), cause }));
  }

  /** @param {string} name @param {string} doc */
  #add(name, doc) {
    const extensions = [
      [lineNumbers(), lintGutter(), history(), drawSelection(), bracketMatching(), indentOnInput()],
      [languageOf(name), indentUnit.of("    "), syntaxHighlighting(classHighlighter)],
      keymap.of([...defaultKeymap, ...historyKeymap]),
      [EditorView.lineWrapping, CENTRES_ALONE],
      EditorState.readOnly.of(this.#isReadOnly),
      EditorView.theme({}, { dark: true }),
      EditorView.contentAttributes.of({ "aria-label": name }),
      EditorView.updateListener.of(({ state, docChanged }) => {
        this.#states.set(name, state);
        if (docChanged) this.#onEdit();
      }),
    ];
    this.#states.set(name, EditorState.create({ doc, extensions }));
  }

  /** @param {string} name */
  #show(name) {
    this.#shown = name;
    this.#view.setState(this.#states.get(name) ?? EditorState.create());
    const tabs = [...this.#states.keys()].map((each) => {
      const tab = Object.assign(element("button", "", each), { ariaCurrent: String(each === name) });
      tab.addEventListener("click", () => {
        this.#show(each);
        /** @type {HTMLElement} */ (byId("tabs").querySelector("[aria-current=true]")).focus();
      });
      return tab;
    });
    byId("tabs").replaceChildren(...tabs);
    byId("remove").hidden = name === "program.toml";
    this.showErrors(this.#errors);
  }
}
