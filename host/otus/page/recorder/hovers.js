// A menu that script opens under the pointer. One that style opens, the finder brings out itself.
import { hangsFrom, layerOf } from "../scripts/popups.js";
import { isControl, looksClickable } from "../scripts/semantics.js";
import { allElements, closestWhere, encloses, isVisible } from "../scripts/tree.js";
import { tellOf } from "./news.js";
import { describe } from "./targets.js";

const MAY_OPEN = "[aria-haspopup], [aria-expanded], [role^=menuitem], nav *, header *, li, li *";
const MAX_PASSED = 12;

/** What the pointer has passed since the last press, and what showed then. @type {{host: Element, shown: WeakSet<Element>}[]} */
let passed = [];

/** @param {Element} hit */
export function noteHover(hit) {
  const host = closestWhere(hit, (each) => isControl(each) || looksClickable(each));
  if (!host?.matches(MAY_OPEN) || passed.some((each) => each.host === host)) return;
  const shown = new WeakSet([...allElements()].filter((each) => each.checkVisibility()));
  passed = [...passed.slice(1 - MAX_PASSED), { host, shown }];
}

/** Tell of the hovers that brought a control out. @param {Element} control @param {Element | undefined} pressedBefore */
export function tellOfHover(control, pressedBefore) {
  const hosts = [];
  for (let inner = control, found = hoveredToShow(inner); found; found = hoveredToShow(inner)) {
    if (pressedBefore && encloses(found, pressedBefore)) break;
    hosts.unshift(found);
    passed = passed.filter(({ host }) => host !== found);
    inner = found;
  }
  passed = [];
  for (const host of hosts) tellOf("hover", host, describe(host));
}

/** @param {Element} control */
function hoveredToShow(control) {
  const opened = passed.filter(({ host, shown }) => {
    const layer = isVisible(host) && layerOf(control, host);
    return layer && !shown.has(control) && hangsFrom(layer, host);
  });
  return opened.at(-1)?.host;
}
