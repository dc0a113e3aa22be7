// The whole document as blocks of text, for the host to search. A caller's pattern never runs here.
import { nameOf } from "./names.js";
import { isDataRow, Outline } from "./outline.js";
import { refOf } from "./refs.js";
import { fieldValue, isControl, isField } from "./semantics.js";
import { pageRoot, withRefs } from "./snapshot.js";
import { childrenOf, flowsInline, squeeze, UNREAD_TAGS } from "./tree.js";

/** @type {Element[]} */
let blockElements = [];

/** @param {string} word keep only the blocks that hold it, in any case */
export function textBlocks(word) {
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
    if (inRow && node.matches("td, th, [role$=cell], [role$=header]")) return `${text} | `;
    if (flowsInline(style) && !row) return node.localName === "br" ? " " : text;
    if (inRow || (style.display.startsWith("inline-") && !row)) return ` ${text} `;
    keep(node, text);
    return " ";
  };
  gather(pageRoot(), true, false);
  return texts;
}

/** The ref of each block, and the lines of the controls in it. @param {number[]} indexes */
export function describeBlocks(indexes) {
  const blocks = indexes.map((index) => blockElements[index]);
  blockElements = [];
  return blocks.map((block) => {
    const small = block.childElementCount < 40;
    const lines = small ? new Outline({ budget: 500, controlsOnly: true }).read(block).lines : [];
    const controls = lines.filter(({ node }) => node instanceof Element && isControl(node));
    return { id: refOf(block), controls: withRefs(controls) };
  });
}
