// The part of a page that lies in a band of heights, such as the viewport.

/** @typedef {{top: number, bottom: number}} Band */

const LONG_LIST = 150;

/**
 * The stretch of a long list that the band can touch, found by halving. Both ends are kept
 * too, as that is where fixed bars and toasts are put.
 * @param {ArrayLike<Node> & Iterable<Node>} list @param {Band} band
 */
export function nearBand(list, band) {
  if (list.length <= LONG_LIST) return list;
  const children = [...list];
  /** @param {number} side */
  const firstAt = (side) => {
    let [low, high] = [0, children.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      const probe = children.slice(middle, middle + 8).find(hasBox);
      if (probe && sideOfBand(/** @type {Element} */ (probe), band) < side) low = middle + 1;
      else high = middle;
    }
    return low;
  };
  const [first, last] = [firstAt(0) - 8, firstAt(1) + 8];
  return children.filter((child, index) => {
    if (index >= first && index <= last) return true;
    return (index < 20 || index >= children.length - 20) && child instanceof Element;
  });
}

/** -1 above the band, 1 below it, and 0 otherwise. @param {Element} element @param {Band} band */
export function sideOfBand(element, band) {
  const box = element.getBoundingClientRect();
  if (!box.height) return 0;
  if (box.top > band.bottom) return 1;
  if (box.bottom >= band.top) return 0;
  const spills = box.top + element.scrollHeight >= band.top;
  return spills && getComputedStyle(element).overflowY === "visible" ? 0 : -1;
}

/** @param {Node} node */
function hasBox(node) {
  return node instanceof Element && node.getBoundingClientRect().height > 0;
}
