// Which option is meant. Its name matches whole: "Guinea" is not "Papua New Guinea".

import { FIT, fitter } from "./text-match.js";
import { allElements, flowsInline, textOf } from "./tree.js";

/** Lower is better. A part is what an option sets apart, as in "Ann Lee (ann@example.org)". */
export const OPTION_FIT = { exact: 0, same: 1, value: 2, firstPart: 3, otherPart: 4, none: 9 };

const BETWEEN_PARTS = /\s[-–—|·•/]\s|[:;]\s|[()[\]<>（）]|\s(?=[+\p{Sc}]\d)/u;

/** Its lines and cells. A highlighted piece of a word flows inline, and is none. @param {Element} option */
function cellsOf(option) {
  const isCell = (/** @type {Element} */ each) =>
    each.localName === "small" || !flowsInline(getComputedStyle(each));
  return [option, ...[...allElements(option)].filter(isCell)]
    .map((cell) => textOf(cell, 200, isCell))
    .filter((text) => /[\p{L}\p{N}]/u.test(text));
}

/**
 * @param {string} wanted
 * @returns {(option: Element, name: string) => number}
 */
export function optionFitter(wanted) {
  const fitOf = fitter(wanted);
  const isSame = (/** @type {string} */ text) => fitOf(text.trim()) <= FIT.same;
  return (option, name) => {
    const fit = fitOf(name);
    if (fit <= FIT.same) return fit === FIT.exact ? OPTION_FIT.exact : OPTION_FIT.same;
    const isNative = option instanceof HTMLOptionElement;
    if (isNative && option.value === wanted) return OPTION_FIT.value;
    if (isNative && option.parentElement instanceof HTMLOptGroupElement) {
      if (isSame(`${option.parentElement.label} > ${name}`)) return OPTION_FIT.same;
    }
    const cells = isNative || !option.firstElementChild ? [name] : cellsOf(option);
    const [first = "", ...others] = cells.flatMap((cell) =>
      cell.split(BETWEEN_PARTS).filter((part) => part.trim()),
    );
    const beforeCommas = [...first.matchAll(/, /g)].map(({ index }) => first.slice(0, index));
    if ([cells[0] ?? "", first, ...beforeCommas].some(isSame)) return OPTION_FIT.firstPart;
    return [...cells, ...others].some(isSame) ? OPTION_FIT.otherPart : OPTION_FIT.none;
  };
}

/**
 * The options that fit best. With none, `labels` starts with those that hold the words.
 * @template {Element} T
 * @param {T[]} options @param {string} wanted @param {(option: T) => string} labelOf
 */
export function bestOptions(options, wanted, labelOf) {
  const fitOf = optionFitter(wanted);
  const fits = options.map((option) => fitOf(option, labelOf(option)));
  const fit = fits.reduce((least, each) => Math.min(least, each), OPTION_FIT.none);
  // A name in one option's first part and another's second is still in doubt.
  const worst = fit === OPTION_FIT.firstPart ? OPTION_FIT.otherPart : fit;
  const best = options.filter((_, index) => fit !== OPTION_FIT.none && fits[index] <= worst);
  const words = wanted.toLowerCase();
  const lacks = (/** @type {string} */ label) => Number(!label.toLowerCase().includes(words));
  const labels = (best.length ? best : options).map(labelOf).sort((a, b) => lacks(a) - lacks(b));
  return { best, whole: fit <= OPTION_FIT.same, labels: labels.slice(0, 30) };
}
