// The lines of a reading as they are gathered, within a budget.
import { costOf, newLine } from "./lines.js";
import { continuesLine, isInCode, TextRun } from "./prose.js";
import { clip } from "./tree.js";

/** @typedef {import("./lines.js").Line} Line */

const ONLY_A_SEPARATOR = /^[\s|/·•›»‹«>.,:;()]*$/;

export class LineSheet {
  /** @type {Line[]} */
  lines = [];
  /** The first node that did not fit. @type {Node | null} */
  rest = null;
  spent = 0;
  depth = 0;
  run = new TextRun();
  /** While lines may yet be joined, what they will cost is not known. */
  #drafts = 0;
  /** Text is not continued across the start or the end of a draft. */
  #sealed = 0;

  /** @param {number} budget @param {number} textLimit @param {number} codeLimit */
  constructor(budget, textLimit, codeLimit) {
    this.budget = budget;
    this.textLimit = textLimit;
    this.codeLimit = codeLimit;
  }

  /** @param {Line} line */
  add(line, depth = this.depth) {
    if (this.rest) return;
    line.depth = depth;
    this.lines.push(line);
    this.#settle();
  }

  /** End the run of text. */
  flush() {
    if (!this.run.text) return;
    const { first, last, words } = this.run;
    this.run = new TextRun();
    if (!first || this.rest) return;
    const before = this.lines.length > this.#sealed ? this.lines.at(-1) : null;
    if (before?.end && continuesLine(before.end, first)) {
      before.name = clip(`${before.name} ${words}`, this.textLimit);
      before.end = last;
      this.spent += this.#drafts ? 0 : words.length + 1;
    } else if (!ONLY_A_SEPARATOR.test(words) || isInCode(first)) {
      const limit = words.includes("\n") ? this.codeLimit : this.textLimit;
      this.add({ ...newLine(first, "text", "text", clip(words, limit)), end: last });
    }
  }

  /**
   * Gather the lines that `read` adds, and put what `rewrite` makes of them in their place.
   * @param {() => void} read @param {(lines: Line[]) => Line[]} rewrite
   */
  draft(read, rewrite) {
    this.flush();
    if (this.rest) return;
    const from = this.lines.length;
    this.#sealed = from;
    this.#drafts++;
    read();
    this.flush();
    this.#drafts--;
    for (const line of rewrite(this.lines.splice(from))) this.add(line, line.depth);
    this.#sealed = this.lines.length;
  }

  /** Take the last line back. */
  retract() {
    const line = this.lines.pop();
    if (line && !this.#drafts) this.spent -= costOf(line);
  }

  #settle() {
    const line = this.lines.at(-1);
    if (this.#drafts || !line) return;
    this.spent += costOf(line);
    if (this.spent <= this.budget || this.lines.length === 1) return;
    this.rest = line.node;
    this.lines.pop();
  }
}
