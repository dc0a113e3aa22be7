// Offers what a page writes with `navigator.clipboard` to Otus's own world, which takes it only
// while an agent is acting. At any other time the call goes through as it is.

/** @param {string} signal the event that Otus's world listens for */
export function keepCopies(signal) {
  /** Whether a listener took it. @param {string} type @param {string} [detail] */
  const offer = (type, detail = "") =>
    !dispatchEvent(new CustomEvent(type, { detail, cancelable: true }));
  if (typeof Clipboard === "undefined" || offer(`${signal}-kept`)) return;
  addEventListener(`${signal}-kept`, (event) => event.preventDefault());

  /** @param {ClipboardItem[]} items */
  const textsOf = async ([item]) => {
    const types = item.types.filter((type) => type.startsWith("text/"));
    const read = async (/** @type {string} */ type) => [
      type,
      await (await item.getType(type)).text(),
    ];
    return Object.fromEntries(await Promise.all(types.map(read)));
  };
  const refuse = () =>
    Promise.reject(new DOMException("Read permission denied.", "NotAllowedError"));
  /** @type {Record<string, (given: any) => Promise<unknown>>} */
  const instead = {
    writeText: async (text) => void offer(signal, JSON.stringify({ "text/plain": String(text) })),
    write: async (items) => void offer(signal, JSON.stringify(await textsOf(items))),
    readText: refuse,
    read: refuse,
  };
  for (const [name, replacement] of Object.entries(instead)) {
    const apply = (
      /** @type {Function} */ real,
      /** @type {unknown} */ self,
      /** @type {unknown[]} */ given,
    ) => (offer(signal) ? replacement(given[0]) : Reflect.apply(real, self, given));
    Reflect.set(
      Clipboard.prototype,
      name,
      new Proxy(Reflect.get(Clipboard.prototype, name), { apply }),
    );
  }
}
