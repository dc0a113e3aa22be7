// The accessibility view: one line for each control, heading, group, row and run of text.
import { nearBand, sideOfBand } from "./band.js";
import { LANDMARK_ROLES } from "./context.js";
import { Grids } from "./grids.js";
import { controlsUnder, hoverControlsOf, isSubmenuOf } from "./hidden.js";
import { Items, isLikeItem } from "./items.js";
import { lineOf, newLine, writeLine } from "./lines.js";
import { invitesDrag, isStruck } from "./marks.js";
import { fitsFolded, foldMenu, isMenu } from "./menus.js";
import { nameOf } from "./names.js";
import {
  areasOf,
  isDiagram,
  isSmallClickable,
  isTitledIcon,
  PICTURE_TAGS,
  titleOfShape,
} from "./pictures.js";
import { generatedTextOf, isGutter, isListing, linesOf } from "./prose.js";
import { CELLS, isDataRow, joinRow, markBoldItems } from "./rows.js";
import { isControl, isField, NESTED_CONTROLS, roleOf, surfaceOf } from "./semantics.js";
import { LineSheet } from "./sheet.js";
import { isOffstage, isTransparent } from "./sight.js";
import { isBackingField } from "./standins.js";
import {
  childrenOf,
  clip,
  flowsInline,
  isVisible,
  lineageOf,
  parentOf,
  textOf,
  UNREAD_TAGS,
} from "./tree.js";

/**
 * @typedef {import("./lines.js").Line} Line
 * @typedef {object} OutlineOptions
 * @property {number} budget characters, refs included
 * @property {number} [textLimit] characters of one run of text
 * @property {number} [codeLimit] characters of a value, or of a text with lines
 * @property {import("./band.js").Band} [band] leave out what lies above or below
 * @property {Node | null} [start] leave out what comes before this node
 * @property {Element[]} [without]
 * @property {boolean} [controlsOnly]
 * @property {boolean} [folds] one line for each menu and toolbar, and long lists without repeats
 * @property {number[]} [knownMenus] the keys of those whose items need not be named again
 * @property {boolean} [submenus] with the items of closed submenus
 * @property {Grids} [grids] shared by several readings of one page
 * @property {boolean} [links] with their addresses
 */

const GROUP_ROLES = new Set([
  ...LANDMARK_ROLES,
  ..."table grid treegrid tree menu menubar tablist toolbar radiogroup group alert status".split(
    " ",
  ),
]);
const NAMED_ONLY_ROLES = new Set(["region", "group"]);
const SUBLISTS =
  "li > :is(ul, ol), li > * > :is(ul, ol), [role=treeitem] ~ [role=group], [role=treeitem] [role=group]";
const MAX_SUBMENU_ITEMS = 20;
const MAX_DIAGRAM_PARTS = 60;

/** @param {Element} element */
export function describeElement(element) {
  return writeLine(lineOf(element, roleOf(element)));
}

/** Read a part of the page. @param {Node} root @param {OutlineOptions} options */
export function outlineOf(root, options) {
  const outline = new Outline(options);
  if (root instanceof Element) outline.visitElement(root);
  outline.sheet.flush();
  const { lines, rest, spent } = outline.sheet;
  markBoldItems(lines);
  return { lines, rest, spent };
}

class Outline {
  /** What holds for the part that is being read. */
  scope = {
    muted: false,
    struck: false,
    inItem: false,
    inRow: false,
    inMenu: false,
    folding: false,
  };

  items = new Items();

  /** @param {OutlineOptions} options */
  constructor(options) {
    const { budget, textLimit = 400, codeLimit = textLimit } = options;
    this.options = { ...options, textLimit, codeLimit };
    this.sheet = new LineSheet(budget, textLimit, codeLimit);
    this.scope.muted = options.controlsOnly ?? false;
    /** @type {import("./rows.js").Repeats | null} */
    this.repeats = options.folds ? new Map() : null;
    this.grids = options.grids ?? new Grids();
    this.start = options.start ?? null;
    /** @type {Set<Node>} */
    this.wayToStart = new Set(this.start ? lineageOf(parentOf(this.start)) : []);
  }

  /** @param {Line} line */
  add(line, indent = 0) {
    this.sheet.flush();
    if (!this.start) this.sheet.add(line, this.sheet.depth + indent);
  }

  /** @param {Partial<Outline["scope"]>} changes @param {() => void} work */
  within(changes, work) {
    const before = this.scope;
    this.scope = { ...before, ...changes };
    work();
    this.scope = before;
  }

  /** @param {Element} element @param {CSSStyleDeclaration} style */
  visitChildren(element, style, shown = true) {
    const { band } = this.options;
    const children = childrenOf(element);
    for (const child of band ? nearBand(children, band) : children) {
      if (this.sheet.rest) return;
      if (child === this.start) this.start = null;
      if (this.start && !this.wayToStart.has(child)) continue;
      if (child instanceof Element) this.visitElement(child, shown);
      else if (child instanceof Text && shown && !this.scope.muted) {
        this.sheet.run.append(child, style, this.scope.struck);
      }
    }
  }

  /** @param {Element} element @param {CSSStyleDeclaration} style */
  visitIndented(element, style) {
    this.sheet.flush();
    this.sheet.depth++;
    this.visitChildren(element, style);
    this.sheet.flush();
    this.sheet.depth--;
  }

  /** @param {Element} element */
  visitElement(element, parentShown = true) {
    if (UNREAD_TAGS.has(element.localName) || this.options.without?.includes(element)) return;
    const style = getComputedStyle(element);
    if (style.display === "none" || isFoldedAway(element, style)) return this.addHidden(element);
    const { band } = this.options;
    const whole = this.scope.inItem || this.scope.folding;
    if (style.contentVisibility === "hidden" || (band && !whole && sideOfBand(element, band)))
      return;
    const shown = style.visibility === "visible";
    if (!shown && parentShown) this.addHidden(element);
    if (shown && this.isOutOfSight(element, style)) return;
    const cell = this.scope.inRow && element.matches(CELLS);
    if (cell) this.addSpanning(element);
    if (!this.scope.struck && isStruck(style)) {
      this.within({ struck: true }, () => this.visitShown(element, style, shown));
    } else this.visitShown(element, style, shown);
    if (cell) this.endCell(element);
  }

  /** @param {Element} element @param {CSSStyleDeclaration} style @param {boolean} shown */
  visitShown(element, style, shown) {
    if (shown && this.addSpecial(element, style)) return;
    const breaks = !flowsInline(style) || element.localName === "br";
    const pads =
      style.display.startsWith("inline-") || (this.scope.inRow && element.localName === "br");
    const gap = () => (pads ? this.sheet.run.pad() : this.sheet.flush());
    if (breaks) gap();
    this.visitChildren(element, style, shown);
    if (breaks) gap();
  }

  /** @param {Element} cell */
  endCell(cell) {
    const drawn = this.scope.muted ? "" : generatedTextOf(cell);
    if (drawn) this.add(newLine(cell, "text", "text", drawn));
    const span = Number(cell.getAttribute("colspan") ?? cell.ariaColSpan) || 1;
    const filled = cell.nextElementSibling ? Math.min(span, 20) : 1;
    for (let column = 0; column < filled; column++) this.add(newLine(cell, "cell", "cell"));
  }

  /** @param {Element} place */
  addSpanning(place) {
    for (const cell of this.grids.spanningInto(place)) {
      if (textOf(cell, 2)) this.add(newLine(cell, "text", "text", textOf(cell, 80)));
      this.add(newLine(cell, "cell", "cell"));
    }
  }

  /** Whether it is laid out where nobody sees it. @param {Element} element @param {CSSStyleDeclaration} style */
  isOutOfSight(element, style) {
    if (isGutter(element)) return true;
    const transparent = isTransparent(element, style);
    if (!transparent && !isOffstage(element, style)) return false;
    // A widget draws its own box, and hides the field that does the work.
    const words = element.textContent.trim();
    const holdsField = !words && element.querySelector("input, textarea, select");
    if (element.matches("input, textarea, select") || holdsField) return false;
    const takesClicks = transparent && style.pointerEvents !== "none";
    if (this.addHidden(element, takesClicks && (this.scope.inItem || isControl(element))))
      return true;
    // Words for screen readers say what an icon shows, where they are all that is said.
    const alone = words.length < 60 && parentOf(element)?.textContent.trim() === words;
    return transparent || !alone || element.matches(NESTED_CONTROLS) || !this.scope.inItem;
  }

  /** Whether it has controls that the pointer or its menu would show. @param {Element} part */
  addHidden(part, takesClicks = false) {
    const { inItem, inMenu } = this.scope;
    if (!(inItem || inMenu || takesClicks)) return false;
    this.sheet.flush();
    const submenu = inMenu && isSubmenuOf(part, this.sheet.lines.at(-1));
    if (submenu && !this.options.submenus) return false;
    const controls = submenu
      ? controlsUnder(part).filter(nameOf).slice(0, MAX_SUBMENU_ITEMS)
      : hoverControlsOf(part, takesClicks);
    for (const control of controls) {
      const line = lineOf(control, roleOf(control) || "clickable", this.options);
      this.add({ ...line, hidden: submenu ? "submenu" : "hover" }, Number(submenu));
    }
    return controls.length > 0;
  }

  /** Whether the element was read in a way of its own. @param {Element} element @param {CSSStyleDeclaration} style */
  addSpecial(element, style) {
    const role = roleOf(element);
    const { muted, inItem, inRow } = this.scope;
    if (element instanceof HTMLLabelElement && element.control) {
      this.addLabel(element, element.control, style);
    } else if (isControl(element) || role === "progressbar") {
      if (!isBackingField(element)) this.addControl(element, role, style);
    } else if (role === "heading") return this.addHeading(element, style);
    else if (isDataRow(element)) this.addRow(element);
    else if (GROUP_ROLES.has(role) && (!NAMED_ONLY_ROLES.has(role) || nameOf(element))) {
      this.addGroup(element, role, style);
    } else if (element.localName === "pre" || isListing(element, style))
      this.addCode(element, style);
    else if (!muted && isSmallClickable(element, style, inRow)) {
      this.addControl(element, "clickable", style);
    } else if (PICTURE_TAGS.has(element.localName) || role === "img")
      this.addPicture(element, style);
    else if (!muted && ((inItem && isTitledIcon(element)) || titleOfShape(element))) {
      this.add(
        newLine(element, "text", "img", clip(titleOfShape(element), 200) || nameOf(element)),
      );
    } else if (scrollsDown(element, style)) this.addGroup(element, "scroller", style);
    else if (element.matches(SUBLISTS)) this.visitIndented(element, style);
    else if (this.isItem(element, style)) this.addItem(element, style);
    else return false;
    return true;
  }

  /** @param {Element} element @param {CSSStyleDeclaration} style */
  isItem(element, style) {
    if (style.display === "inline" || this.scope.inRow || this.start) return false;
    return isLikeItem(element) || (this.scope.inItem && this.items.isLoneCard(element));
  }

  /** One whose words are a control's is left to that control. @param {Element} heading @param {CSSStyleDeclaration} style */
  addHeading(heading, style) {
    const controls = [...heading.querySelectorAll(NESTED_CONTROLS)];
    if (controls.some((control) => /[\p{L}\p{N}]/u.test(control.textContent))) return false;
    const unseen = (/** @type {Element} */ part) =>
      controls.includes(part) || isOffstage(part, getComputedStyle(part));
    const words = textOf(heading, 200, unseen) || nameOf(heading);
    if (words) this.add(newLine(heading, "text", "heading", words));
    if (controls.some(nameOf))
      this.within({ muted: true }, () => this.visitIndented(heading, style));
    return true;
  }

  /** The control's line carries the label's text. @param {Element} label @param {Element} control @param {CSSStyleDeclaration} style */
  addLabel(label, control, style) {
    this.sheet.flush();
    if (!isVisible(control) && surfaceOf(control) === label)
      this.add(lineOf(control, roleOf(control)));
    const repeats = surfaceOf(control) !== null && nameOf(control).includes(textOf(label, 200));
    this.within({ muted: this.scope.muted || repeats }, () => this.visitChildren(label, style));
    this.sheet.flush();
  }

  /** @param {Element} element @param {string} role @param {CSSStyleDeclaration} style */
  addControl(element, role, style) {
    this.sheet.flush();
    const line = lineOf(element, role, this.options);
    if (this.scope.struck) line.states.push("struck out");
    if (role === "clickable" && invitesDrag(style.cursor)) line.states.push("draggable");
    const before = this.sheet.lines.at(-1);
    const repeats = before?.name === line.name && line.name !== "";
    const field = isField(element);
    if (repeats && field && before.role === "text" && !this.scope.inRow) this.sheet.retract();
    const isSpacer = role === "menuitem" && !line.name && !element.firstElementChild;
    if (repeats && !field && before.kind === "control" && before.node.contains(element)) {
      before.states.push(...line.states);
      before.detail ||= line.detail;
    } else if (!isSpacer) this.add(line, indentOf(element));
    if (element instanceof HTMLSelectElement || !element.querySelector(NESTED_CONTROLS)) return;
    this.within({ muted: true }, () => this.visitIndented(element, style));
  }

  /** @param {Element} element @param {CSSStyleDeclaration} style */
  addCode(element, style) {
    const { codeLimit } = this.options;
    const code = this.scope.muted ? "" : clip(linesOf(element, codeLimit), codeLimit);
    if (code) this.add(newLine(element, "text", "code", code));
    if (element.querySelector(NESTED_CONTROLS))
      this.within({ muted: true }, () => this.visitIndented(element, style));
  }

  /** @param {Element} element @param {CSSStyleDeclaration} style */
  addPicture(element, style) {
    const still = element.matches("img, svg, [role=img]");
    if (!still) this.add(lineOf(element, element.localName));
    else if (!this.scope.muted && nameOf(element))
      this.add({ ...lineOf(element, "img"), kind: "text" });
    for (const area of areasOf(element)) this.add(lineOf(area, "link", this.options));
    if (!isDiagram(element)) return;
    this.sheet.draft(
      () => this.within({ inRow: true }, () => this.visitChildren(element, style)),
      (lines) => {
        const plain =
          lines.length > 1 &&
          lines.length <= MAX_DIAGRAM_PARTS &&
          lines.every((line) => line.kind === "text");
        const row = plain && joinRow(element, lines, null);
        return row ? [{ ...row, role: "diagram", depth: this.sheet.depth }] : lines;
      },
    );
  }

  /** @param {Element} row */
  addRow(row) {
    const parts = this.grids.partsOf(row);
    if (parts[0] !== row) return;
    const read = () => {
      const placed = parts.length > 1 ? parts.toSorted(byFirstColumn) : parts;
      for (const part of placed) this.visitChildren(part, getComputedStyle(part));
      this.addSpanning(row);
    };
    this.sheet.draft(
      () => this.within({ inItem: true, inRow: true }, read),
      (lines) => {
        const line = joinRow(row, lines, this.repeats);
        return line ? [{ ...line, depth: this.sheet.depth + indentOf(row) }] : [];
      },
    );
  }

  /** @param {Element} item @param {CSSStyleDeclaration} style */
  addItem(item, style) {
    this.sheet.draft(
      () => this.within({ inItem: true }, () => this.visitChildren(item, style)),
      (lines) =>
        this.items.arrange(item, lines, this.sheet.depth, this.scope.inMenu ? null : this.repeats),
    );
  }

  /** @param {Element} element @param {string} role @param {CSSStyleDeclaration} style */
  addGroup(element, role, style) {
    const group = role === "scroller" ? newLine(element, "group", role) : lineOf(element, role);
    if (role === "menu" && element.ariaExpanded === "false") {
      const name = group.name || textOf(element, 80);
      this.add(name ? { ...group, name } : { ...lineOf(element, "clickable"), role });
      return this.within({ muted: true }, () => this.visitIndented(element, style));
    }
    group.kind = "group";
    const { inMenu, folding } = this.scope;
    const menu = isMenu(element, role);
    const folds = Boolean(menu && this.options.folds && !folding && fitsFolded(element));
    const read = () => {
      this.add(group);
      const scope = { inMenu: inMenu || menu, folding: folding || folds };
      this.within(scope, () => this.visitIndented(element, style));
    };
    if (folds)
      return this.sheet.draft(read, (lines) =>
        foldMenu(group, lines.slice(1), this.options.knownMenus ?? []),
      );
    read();
    if (this.sheet.lines.at(-1) === group && !group.name && !this.sheet.rest) this.sheet.retract();
  }
}

/** The depth of an item in a tree that is drawn as a flat list. @param {Element} item */
function indentOf(item) {
  const level = Number(item.ariaLevel) || 1;
  return level > 1 && !item.parentElement?.closest("[role=group]") ? Math.min(level, 20) - 1 : 0;
}

/** @param {Element} one @param {Element} other */
function byFirstColumn(one, other) {
  const [a, b] = [one, other].map((part) =>
    Number(part.querySelector("[aria-colindex]")?.ariaColIndex),
  );
  return a - b || 0;
}

/** Closed by having no height, as accordions are. @param {Element} element @param {CSSStyleDeclaration} style */
export function isFoldedAway(element, style) {
  if (style.overflowY === "visible" || flowsInline(style) || isField(element)) return false;
  if (element === document.body || element === document.documentElement) return false;
  return element instanceof HTMLElement && (!element.offsetHeight || !element.offsetWidth);
}

/** @param {Element} element @param {CSSStyleDeclaration} style */
export function scrollsDown(element, style) {
  if (element === document.scrollingElement || !/auto|scroll/.test(style.overflowY)) return false;
  return element.scrollHeight > element.clientHeight + 2;
}
