// What outlasts a closed popup. It stays off the disk, since a goal may hold a secret.

import { inExtension } from "./link.js";

/** @param {string} name @param {string} value */
export function remember(name, value) {
  if (inExtension) chrome.storage.session.set({ [`panel.${name}`]: value });
  else sessionStorage.setItem(name, value);
}

/** @param {string} name @returns {Promise<string>} */
export async function recall(name) {
  if (!inExtension) return sessionStorage.getItem(name) ?? "";
  const key = `panel.${name}`;
  return String((await chrome.storage.session.get(key))[key] ?? "");
}
