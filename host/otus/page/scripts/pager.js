// The controls that lead through a list's pages, and what the page says of its place among them.
import { hintsOf, nameOf } from "./names.js";
import { refOf } from "./refs.js";
import { recordsOfList, windowOf } from "./row-window.js";
import { isControl, isDisabled, looksClickable } from "./semantics.js";
import { listNumbered } from "./serialize.js";
import { childrenOf, closestWhere, isVisible, lineageOf, parentOf, textOf } from "./tree.js";

const PAGE_WORD =
  "page|seite|página|pagina|strona|stronę|sida|side|sivu|страница|страницу|sayfa|ページ|페이지|页|頁";
/** A whole name, with arrows and words such as "go to" or "page" around it. @param {string} words */
const pagerName = (words) =>
  new RegExp(
    `^\\P{L}*((go to|show|view|zur|aller à la|ir a la) )?(the )?((${PAGE_WORD}) )?(${words})` +
      `( ?(${PAGE_WORD}|results|posts|entries|items|rows|set))?\\P{L}*$`,
    "iu",
  );
const PAGER_NAMES = {
  next: pagerName(
    "next|older|weiter|nächste|vor|suivante?|siguiente|próxim[ao]|seguinte|successiv[ao]|avanti|" +
      "volgende|następna|dalej|nästa|næste|neste|seuraava|další|sonraki|следующая|далее|впер[её]д|" +
      "далі|berikutnya|التالي|הבא|अगला|ถัดไป|次へ|次の?|다음|下一",
  ),
  previous: pagerName(
    "prev|previous|newer|vorherige|précédente?|anterior|precedente|vorige|poprzednia|föregående|" +
      "forrige|edellinen|předchozí|önceki|предыдущая|sebelumnya|السابق|前へ|前の?|이전|上一",
  ),
  first: pagerName("first|erste|première|primera|primeira|prima|eerste|pierwsza|первая|最初の?"),
  last: pagerName("last|letzte|dernière|última|ultima|laatste|ostatnia|последняя|最後の?"),
};
const PAGER_ARROWS = { next: /^[›>→▶▸►❯⟩»]$/, previous: /^[‹<←◀◂◄❮⟨«]$/ };
const PAGER_HINTS = {
  next: /next|(chevron|angle|arrow|caret)[-_ ]?(right|forward)/i,
  previous: /prev(?!iew)|(chevron|angle|arrow|caret)[-_ ]?(left|back)/i,
};
const MORE_NAME =
  /^\P{L}*((load|show|see|view|get|fetch) (\d+ )?(more|older|next)( \d+)?( \p{L}+)?|(\d+ )?more( (results|rows|items))?|(mehr|weitere)( \p{L}+)? (laden|anzeigen)|(voir|afficher|charger) plus.*|(ver|cargar|mostrar|carregar) m(á|ai)s.*|(carica|mostra) (altr[oi]|di più)|meer (laden|tonen)|(pokaż|wczytaj) więcej|(visa|ladda) (fler|mer)|(показать|загрузить) (ещ[её]|больше)|もっと見る|さらに表示|더 ?보기|(加载|查看|显示)更多)\P{L}*$/iu;
const OTHER_WIDGETS = /carousel|slider|swiper|slick|calendar|datepicker|wizard|stepper/i;
const OUT_OF = "(?:of|von|sur|de|di|van|z|av|af|из|/)";
const ROW_COUNT = "(\\d{1,3}(?:[,. \\u00a0\\u202f]\\d{3})+|\\d+)";
const ROW_RANGE = new RegExp(
  `(?:${ROW_COUNT} ?(?:[-–—]|to|bis|à|a|tot) ?)?${ROW_COUNT} ?(?:\\p{L}+ )?${OUT_OF} ?${ROW_COUNT}`,
  "giu",
);
const PAGE_OF_PAGES = new RegExp(`(?:${PAGE_WORD}) ?(\\d+) ?${OUT_OF} ?(\\d+)`, "giu");
const MAX_PAGER_SCAN = 4000;
const MAX_PAGER_NAME = 40;
const MORE_LEVELS = 5;

/**
 * @typedef {object} PagerPart
 * @property {Element} element
 * @property {string} name
 * @property {boolean} usable
 * @property {boolean} follows whether it comes after the rows
 */

/**
 * @param {number} anchor the list, by its number in the last serialization
 * @param {number} guess the page that Otus has counted to, for a pager that marks none
 */
export function pagingOf(anchor, guess) {
  const list = listNumbered(anchor);
  const records = recordsOfList(list);
  /** @type {ReturnType<typeof readPager>} */
  let pager = null;
  /** @type {PagerPart | undefined} */
  let more;
  let words = "";
  let level = 0;
  for (const ring of ringsAround(list, new Set(records))) {
    if (level++ < MORE_LEVELS || ring.parts.length) words += ` ¦ ${ring.words()}`;
    if (level <= MORE_LEVELS) more ??= ring.parts.find(loadsMore);
    pager = readPager(ring.parts, guess);
    if (pager) break;
  }
  const stated = [...words.matchAll(PAGE_OF_PAGES)][0];
  const count = (/** @type {string} */ text) => Number(text.replace(/\D/g, ""));
  const ranges = [...words.replace(PAGE_OF_PAGES, "").matchAll(ROW_RANGE)];
  const told = (/** @type {PagerPart | undefined} */ part) =>
    part?.usable ? { id: refOf(part.element), name: part.name } : null;
  return {
    next: told(pager?.next),
    back: told(pager?.back),
    more: told(more),
    has_pager: Boolean(pager),
    page: pager?.page ?? (stated ? Number(stated[1]) : null),
    pages: stated ? Number(stated[2]) : (pager?.pages ?? null),
    ranges: ranges.map(([, first, last, total]) => [first ?? "1", last, total].map(count)),
    ...windowOf(records),
  };
}

/** What is in the list beside its rows, then what is around it. @param {Element} list @param {Set<Element>} records */
function* ringsAround(list, records) {
  const budget = { left: MAX_PAGER_SCAN };
  yield ringOf([], [list], records, budget);
  let [below, above] = [true, true];
  for (const inner of lineageOf(list)) {
    const parent = parentOf(inner);
    if (!parent || inner === document.body || inner.matches("dialog, [role=dialog]")) return;
    const siblings = [...childrenOf(parent)].filter((it) => it instanceof Element);
    const at = siblings.indexOf(inner);
    const [before, after] = [siblings.slice(0, at), siblings.slice(at + 1)];
    // A pager belongs to the table that it follows.
    const end = after.findIndex(holdsAnotherTable);
    above &&= !before.some(holdsAnotherTable);
    yield ringOf(
      above ? before : [],
      below ? after.slice(0, end < 0 ? undefined : end) : [],
      records,
      budget,
    );
    below &&= end < 0;
  }
}

/** @param {Element} element */
function holdsAnotherTable(element) {
  const tables = "table, [role=grid], [role=table]";
  return [element, ...element.querySelectorAll(tables)].some(
    (it) =>
      it.matches(tables) &&
      it.querySelector("th, [role=columnheader]") &&
      it.querySelectorAll("tr, [role=row]").length > 2 &&
      isVisible(it),
  );
}

/** @param {Element[]} before @param {Element[]} after @param {Set<Element>} records @param {{left: number}} budget */
function ringOf(before, after, records, budget) {
  /** @type {PagerPart[]} */
  const parts = [];
  /** @param {Element} element @param {boolean} follows */
  function visit(element, follows) {
    if (records.has(element) || budget.left-- < 0 || isNoPager(element) || !isVisible(element))
      return;
    const isClickable = isControl(element) || looksClickable(element);
    const isWhole = isClickable && !element.querySelector("a, button, [role=button], tr, li");
    if (isWhole || !element.firstElementChild) {
      const name = (isWhole ? nameOf(element) : "") || element.textContent.trim();
      if (name.length <= MAX_PAGER_NAME && (name || isWhole))
        parts.push({ element, name, usable: isWhole && !isSwitchedOff(element), follows });
      if (isWhole) return;
    }
    for (const child of childrenOf(element)) if (child instanceof Element) visit(child, follows);
  }
  for (const element of after) visit(element, true);
  for (const element of before) visit(element, false);
  const isSkipped = (/** @type {Element} */ it) => records.has(it) || it.matches("aside, thead");
  const near = [...after.slice(0, 4), ...before.slice(-4)];
  return { parts, words: () => near.map((it) => textOf(it, 400, isSkipped)).join(" ¦ ") };
}

/** @param {Element} element */
function isNoPager(element) {
  return (
    element.matches("aside, select, svg, thead, [role=tablist], [role=menubar], [role=banner]") ||
    OTHER_WIDGETS.test(element.getAttribute("class") ?? "")
  );
}

/** @param {Element} element */
function isSwitchedOff(element) {
  const says = (/** @type {Element | null} */ it) =>
    /(^|[\s_-])(disabled|inactive)($|\s)/i.test(it?.getAttribute("class") ?? "");
  return (
    isDisabled(element) ||
    says(element) ||
    says(parentOf(element)) ||
    getComputedStyle(element).pointerEvents === "none"
  );
}

/** @param {PagerPart} part */
function loadsMore({ element, name, usable, follows }) {
  const opensMenu = element.matches("[aria-haspopup]:not([aria-haspopup=false]), [aria-expanded]");
  const isSiteLink = element.matches(":is(nav, footer, header) a[href]:not([rel~=next])");
  return usable && follows && !opensMenu && !isSiteLink && MORE_NAME.test(name);
}

/** @param {PagerPart[]} parts @param {number} guess */
function readPager(parts, guess) {
  const numbered = numberedPages(parts, guess);
  const [next, previous] = /** @type {const} */ (["next", "previous"]).map((way) =>
    stepOf(parts, way, Boolean(numbered)),
  );
  if (!next && !previous && !numbered) return null;
  const first = parts.find((it) => it.usable && PAGER_NAMES.first.test(it.name));
  const isFirst = numbered?.page === 1 || (previous && !previous.usable);
  return {
    next: next?.usable ? next : (numbered?.next ?? next),
    back: isFirst ? undefined : (numbered?.first ?? first ?? previous),
    page: numbered?.page,
    pages: numbered?.pages,
  };
}

/** @param {PagerPart[]} parts @param {"next" | "previous"} way @param {boolean} hasNumbers */
function stepOf(parts, way, hasNumbers) {
  const rel = way === "next" ? "[rel~=next]" : "[rel~=prev]";
  const named = parts.filter((it) => it.element.matches(rel) || PAGER_NAMES[way].test(it.name));
  const found = named.filter((it) => !isWizardStep(it));
  if (found.length) return found.find((it) => it.usable) ?? found[0];
  const drawn = parts.filter(({ element, name }) => {
    if (PAGER_NAMES.first.test(name) || PAGER_NAMES.last.test(name)) return false;
    if (!hasNumbers && !isInPager(element)) return false;
    const hints = element.textContent.trim().length > 1 ? "" : `${name} ${hintsOf(element)}`;
    const isJump = /last|first|double/i.test(hints);
    return PAGER_ARROWS[way].test(name) || (PAGER_HINTS[way].test(hints) && !isJump);
  });
  // Beside numbers, or beside a single arrow, a double one jumps to the end.
  const single = drawn.filter((it) => !/[«»]/.test(it.name));
  return (single.length || hasNumbers ? single : drawn).at(way === "next" ? 0 : -1);
}

/** @param {Element} element */
function isInPager(element) {
  return [...lineageOf(element)].slice(0, 4).some((it) => {
    const names = `${it.localName} ${it.getAttribute("class")} ${it.id} ${it.ariaLabel}`;
    const arrows = it.textContent.length < 60 && /[‹<←◀◂◄❮⟨«].*[›>→▶▸►❯⟩»]/s.test(it.textContent);
    return arrows || /pagin|pager|paging|page-?nav/i.test(names);
  });
}

/** A form's own Next sends what its fields hold. @param {PagerPart} part */
function isWizardStep({ element, name }) {
  if (element.matches("a[href]") || new RegExp(PAGE_WORD, "i").test(name)) return false;
  const form = closestWhere(element, (it) => it.matches("form"));
  return Boolean(form?.querySelector("[required], textarea")) && !isInPager(element);
}

/** @param {PagerPart[]} parts @param {number} guess */
function numberedPages(parts, guess) {
  const numberOf = (/** @type {PagerPart} */ { element, name }) =>
    Number(
      (/^\W*(\d{1,6})\W*$/.exec(element.textContent) ??
        new RegExp(`(?:${PAGE_WORD}) (\\d+)$`, "i").exec(name))?.[1] ?? 0,
    );
  const boxOf = (/** @type {PagerPart} */ { element }) =>
    closestWhere(parentOf(element), (it) => it.textContent.trim() !== element.textContent.trim());
  for (const row of Map.groupBy(parts.filter(numberOf), boxOf).values()) {
    const numbers = row.map(numberOf);
    const rises = numbers.every((it, at) => !at || it > numbers[at - 1]);
    const hasNeighbours = numbers.some((it) => numbers.includes(it + 1));
    if (!rises || !row.some((it) => it.usable)) continue;
    const marked = row.find(isCurrentPage) ?? row.find((it) => !it.usable);
    // A page's own number may be bare text among the links.
    const bare = /\d+/.exec(bareTextOf(boxOf(row[0])))?.[0];
    const page = marked ? numberOf(marked) : Number(bare ?? guess);
    if (!hasNeighbours && !(bare && numbers.some((it) => Math.abs(it - page) === 1))) continue;
    if (!marked && !bare && !numbers.includes(page)) continue;
    const at = (/** @type {number} */ number) =>
      row.find((it) => it.usable && numberOf(it) === number);
    const beyond = parts[parts.indexOf(row[row.length - 1]) + 1];
    const onward = beyond?.usable && /^(…|\.\.\.)$/.test(beyond.name) ? beyond : undefined;
    const pages = Math.max(page, ...numbers);
    return { page, pages, next: at(page + 1) ?? onward, first: at(1) ?? at(numbers[0]) };
  }
  return null;
}

/** @param {Element | null} box */
function bareTextOf(box) {
  const texts = [...(box?.childNodes ?? [])].filter((it) => it instanceof Text);
  const text = texts.map((it) => it.data).join(" ");
  return text.match(/\d+/g)?.length === 1 ? text : "";
}

/** @param {PagerPart} part */
function isCurrentPage({ element }) {
  return [element, parentOf(element)].some(
    (it) =>
      it?.matches("[aria-current]:not([aria-current=false]), [aria-selected=true]") ||
      /(^|[\s_-])(active|current|selected)($|[\s_-])/i.test(it?.getAttribute("class") ?? ""),
  );
}
