// What shows that the tab is being recorded. It takes no input, and no finder sees it.

const SIGN_STYLE = `
  div { all: initial; position: fixed; inset: auto; box-sizing: border-box; pointer-events: none; }
  #words { left: 50%; bottom: 14px; translate: -50%; max-width: 90vw; padding: 7px 14px;
    border-radius: 16px; background: #a8301f; color: #fff; font: 600 13px/1.4 system-ui, sans-serif;
    box-shadow: 0 0 0 2px #fff; }
  #edge { inset: 0; border: 3px solid #a8301f; }
  #marker { border: 2px solid #2c665b; border-radius: 4px; background: #2c665b22; }
  div:not(:popover-open) { display: none; }`;

/** @type {{host: Element, parts: Record<string, HTMLElement>} | null} */
let sign = null;

function signParts() {
  if (!sign) {
    const host = document.createElement("div");
    host.style.setProperty("display", "contents", "important");
    const root = host.attachShadow({ mode: "closed" });
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(SIGN_STYLE);
    root.adoptedStyleSheets = [sheet];
    const part = (/** @type {string} */ id) =>
      root.appendChild(Object.assign(document.createElement("div"), { id, popover: "manual" }));
    sign = { host, parts: { edge: part("edge"), marker: part("marker"), words: part("words") } };
    sign.parts.words.role = "status";
  }
  if (!sign.host.isConnected) document.documentElement.append(sign.host);
  return sign.parts;
}

/** Shown again each time, so that it stays above a dialog that has opened since. @param {string} text */
export function showSign(text) {
  if (window !== top || !document.body) return;
  const { edge, words } = signParts();
  if (words.textContent !== text) words.textContent = text;
  for (const part of [edge, words]) {
    if (document.querySelector(":modal")) part.togglePopover(false);
    part.togglePopover(true);
  }
}

/** @param {Element | null} element to draw a box around */
export function markElement(element) {
  if (!element && !sign) return;
  const { marker } = signParts();
  marker.togglePopover(element !== null);
  const box = element?.getBoundingClientRect();
  for (const side of /** @type {const} */ (["left", "top", "width", "height"]))
    marker.style[side] = `${box?.[side] ?? 0}px`;
}

export function removeSign() {
  sign?.host.remove();
  sign = null;
}
