// A click is meant for what the person saw. What has just appeared or moved takes none.

const SETTLE_MS = 500;

/** @type {WeakMap<Element, number>} */
const timers = new WeakMap();

/** Turn off the `.consent` buttons in it for a moment. @param {Element} part */
export function letSettle(part) {
  const enable = (/** @type {boolean} */ isOn) => {
    for (const control of part.querySelectorAll("button.consent")) {
      /** @type {HTMLButtonElement} */ (control).disabled = !isOn;
    }
  };
  enable(false);
  clearTimeout(timers.get(part));
  timers.set(
    part,
    setTimeout(() => enable(true), SETTLE_MS),
  );
}

/** @param {HTMLButtonElement} control */
export function consenting(control) {
  control.classList.add("consent");
  return control;
}
