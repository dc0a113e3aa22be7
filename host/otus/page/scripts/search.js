// The whole document as blocks of text, for the host to search. A caller's pattern never runs here.

import { Grids } from "./grids.js";
import { isLikeItem } from "./items.js";
import { withRefs } from "./lines.js";
import { nameOf } from "./names.js";
import { outlineOf } from "./outline.js";
import { refOf } from "./refs.js";
import { CELLS, isDataRow } from "./rows.js";
import { fieldValue, isField } from "./semantics.js";
import { refusePastElements } from "./serialize.js";
import { isTransparent } from "./sight.js";
import { pageRoot } from "./snapshot.js";
import { childrenOf, flowsInline, lineageOf, squeeze, UNREAD_TAGS } from "./tree.js";

const ROW_DEPTH = 10;

/** @type {Element[]} */
let blockElements = [];

/** @param {string} word keep only the blocks that hold it, in any case @param {number} maxElements */
export function textBlocks(word, maxElements) {
  refusePastElements(maxElements);
  /** @type {string[]} */
  const texts = [];
  blockElements = [];
  /** @param {Element} element @param {string} raw */
  const keep = (element, raw) => {
    if (!/[^\s|]/.test(raw) || (word && !raw.toLowerCase().includes(word))) return;
    texts.push(squeeze(raw).replace(/( ?\|)+$/, ""));
    blockElements.push(element);
  };
  /** The text that the node adds to the block around it. @param {Node} node @param {boolean} shown @param {boolean} inRow @returns {string} */
  const gather = (node, shown, inRow) => {
    if (!(node instanceof Element)) return node instanceof Text && shown ? node.data : "";
    if (UNREAD_TAGS.has(node.localName)) return "";
    const style = getComputedStyle(node);
    if (style.display === "none") return "";
    if (isTransparent(node, style) && !node.matches("input, select, textarea")) return "";
    const visible = style.visibility === "visible";
    const row = !inRow && isDataRow(node);
    let text = "";
    if (node.matches("input, select, textarea, img")) {
      if (visible && !node.matches("[type=hidden]"))
        text = ` ${node.closest("label") ? "" : nameOf(node)} ${isField(node) ? fieldValue(node) : ""} `;
    } else {
      for (const child of childrenOf(node)) text += gather(child, visible, inRow || row);
      if (visible && node.hasAttribute("aria-label") && !text.trim()) text = ` ${nameOf(node)} `;
    }
    if (inRow && node.matches(CELLS)) return `${text} | `;
    if (flowsInline(style) && !row) return node.localName === "br" ? " " : text;
    if (inRow || (style.display.startsWith("inline-") && !row)) return ` ${text} `;
    keep(node, text);
    return " ";
  };
  gather(pageRoot(), true, false);
  return texts;
}

/** The ref of each block, and its whole row or else the lines of its controls. @param {number[]} indexes */
export function describeBlocks(indexes) {
  const blocks = indexes.map((index) => blockElements[index]);
  blockElements = [];
  const grids = new Grids();
  return blocks.map((block) => {
    const row = rowLineAround(block, grids);
    if (row) return { id: refOf(row.node), row: withRefs([row])[0], controls: [] };
    const small = block.childElementCount < 40;
    const lines = small ? outlineOf(block, { budget: 500, controlsOnly: true }).lines : [];
    const controls = lines
      .flatMap((line) => line.parts ?? line)
      .filter(({ kind }) => kind === "control");
    return { id: refOf(block), row: null, controls: withRefs(controls) };
  });
}

/** The line of the widest row or item that the block is a part of. @param {Element} block @param {Grids} grids */
function rowLineAround(block, grids) {
  let found = null;
  for (const each of [...lineageOf(block)].slice(0, ROW_DEPTH)) {
    if (!isDataRow(each) && !isLikeItem(each)) continue;
    const [start] = isDataRow(each) ? grids.partsOf(each) : [each];
    const [line, ...others] = outlineOf(start, { budget: 4000, grids }).lines;
    const own = line?.node === start && line.kind === "row";
    if (own && (!found || !others.length)) found = line;
    if (others.length || isDataRow(each)) break;
  }
  return found;
}
