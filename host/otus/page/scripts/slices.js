// Long runs of rows, held here in slices so that the host never needs all their markup at once.

const LONG_RUN = 500;
const LEADING_CHILDREN = 5; // they stay in the document, since a header may be among them
const SLICE_CHILDREN = 1000;

/** @typedef {{id: string, html: string, nodes: Node[], words: string}} Slice */

/** @type {Map<string, Slice>} */
let heldSlices = new Map();
let slicesMade = 0;

/** Cells cannot be cut from their row, nor from the rows that they span. @param {Element} element */
export function isLongRun(element) {
  return (
    element.childElementCount > LONG_RUN &&
    !element.matches("select, optgroup, tr, [role=row]") &&
    (getComputedStyle(element).display !== "grid" || element.children[0].childElementCount > 1) &&
    !element.querySelector(":scope > * > [rowspan]:not([rowspan='1'])")
  );
}

export class Slicer {
  /** The ids of each run's slices. @type {string[][]} */
  runs = [];
  /** @type {Map<Node, Slice>} */
  #earlier;

  /** @param {boolean} reuses whether a slice whose words are unchanged keeps its id */
  constructor(reuses) {
    this.#earlier = new Map(reuses ? [...heldSlices.values()].map((it) => [it.nodes[0], it]) : []);
    heldSlices = new Map();
  }

  /** How many of the children stay. @param {Node[]} children */
  static leading(children) {
    let elements = 0;
    return children.findIndex((it) => it instanceof Element && ++elements > LEADING_CHILDREN);
  }

  /** Returns the run's number. @param {Node[]} children @param {(nodes: Node[]) => string} spell */
  hold(children, spell) {
    const ids = [];
    for (let at = 0; at < children.length; at += SLICE_CHILDREN) {
      const nodes = children.slice(at, at + SLICE_CHILDREN);
      const words = nodes.map((node) => node.textContent).join("\n");
      let slice = this.#earlier.get(nodes[0]);
      if (slice?.words !== words) {
        const id = `${performance.timeOrigin}/${++slicesMade}`;
        slice = { id, html: spell(nodes), nodes, words };
      }
      heldSlices.set(slice.id, slice);
      ids.push(slice.id);
    }
    return this.runs.push(ids) - 1;
  }
}

/** Null if the page has been read again since. @param {string} id */
export function sliceHtml(id) {
  return heldSlices.get(id)?.html ?? null;
}

export function forgetSlices() {
  heldSlices = new Map();
}
