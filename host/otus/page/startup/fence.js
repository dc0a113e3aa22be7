// Cancels a page's navigation to an origin that may not load. The fence stops most on the network,
// but a service worker of that origin would take the request first. It runs in the isolated world.

/**
 * @param {string | null} allowed a regular expression for origins; null takes the fence down
 * @param {string} personSignal the event that tells of a person's input
 */
export function fenceNavigations(allowed, personSignal) {
  const world = /** @type {any} */ (globalThis);
  world.otusFence?.abort();
  if (allowed === null || window !== top) return;
  world.otusFence = new AbortController();
  const { signal } = world.otusFence;
  addEventListener(personSignal, () => world.otusFence.abort(), { signal });

  /** @param {any} event */
  function judge(event) {
    const { origin, href, protocol, hostname } = new URL(event.destination.url);
    const isLoopback = /^(127\.[\d.]+|\[::1\]|(.+\.)?localhost)$/.test(hostname);
    const mayHaveWorker = protocol === "https:" || (protocol === "http:" && isLoopback);
    if (!mayHaveWorker || origin === location.origin || !event.cancelable) return;
    if (new RegExp(allowed ?? "").test(origin)) return;
    event.preventDefault();
    world.otusFenced?.(JSON.stringify({ url: href, isGet: !event.formData }));
  }
  world.navigation?.addEventListener("navigate", judge, { signal });
}
