// An origin's web storage, for the vault. It imports nothing: the vault also runs it on its own.

/**
 * Add the given entries, and return all that is stored. Null if the page has left the origin.
 * @param {string} origin
 * @param {Record<string, string>[]} entries for local storage, then for session storage
 */
export function webStorage(origin, entries) {
  if (location.origin !== origin) return null;
  return [localStorage, sessionStorage].map((storage, area) => {
    for (const [key, value] of Object.entries(entries[area])) storage.setItem(key, value);
    const keys = Array.from({ length: storage.length }, (_, index) => storage.key(index) ?? "");
    return Object.fromEntries(keys.map((key) => [key, storage.getItem(key)]));
  });
}
