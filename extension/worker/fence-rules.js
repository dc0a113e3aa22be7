// Turns fences into declarativeNetRequest rules.

/**
 * @typedef {{hosts: string[], allowed: string[]}} Fence
 * @typedef {chrome.declarativeNetRequest.RuleCondition} Condition
 */

/**
 * @param {Map<number, Fence>} fences
 * @param {Map<number, number>} popups each known popup, and its fenced tab
 * @param {number[]} free the tabs to leave alone
 * @returns {chrome.declarativeNetRequest.Rule[]}
 */
export function fenceRules(fences, popups, free) {
  // Tabs nearly always share one list of origins, and Chrome limits the number of rules.
  const alike = Map.groupBy(fences, ([, fence]) => fence.allowed.join(" "));
  const rules = [...alike.values()].flatMap((members) => {
    const initiatorDomains = [...new Set(members.flatMap(([, fence]) => fence.hosts))].filter(
      Boolean,
    );
    const openers = new Set(members.map(([tabId]) => tabId));
    const tabIds = [...popups].filter(([, opener]) => openers.has(opener)).map(([tabId]) => tabId);
    const [[, { allowed }]] = members;
    return [
      ...(initiatorDomains.length
        ? only(allowed, { initiatorDomains, excludedTabIds: free }, 1)
        : []),
      // A popup that is known is held whatever starts the load, such as its own first page.
      ...(tabIds.length ? only(allowed, { tabIds }, 3) : []),
    ];
  });
  return rules.map((rule, index) => ({ id: index + 1, ...rule }));
}

/**
 * @param {string[]} allowed @param {Condition} scope @param {number} priority
 * @returns {Omit<chrome.declarativeNetRequest.Rule, "id">[]}
 */
function only(allowed, scope, priority) {
  /** @type {Condition} */
  const pages = { ...scope, resourceTypes: ["main_frame"] };
  return [
    { priority, action: { type: "block" }, condition: { ...pages, urlFilter: "|http" } },
    ...allowed.map((origin) => ({
      priority: priority + 1,
      action: /** @type {const} */ ({ type: "allow" }),
      condition: { ...pages, ...onOrigin(origin) },
    })),
  ];
}

/** @param {string} origin @returns {Condition} */
function onOrigin(origin) {
  if (!origin.includes("*")) return { urlFilter: `|${origin}/` };
  // The `*` of a urlFilter would also match into the path, and a long regex is over Chrome's limit.
  const [, scheme, domain, port = ""] = origin.match(/^(\w+):\/\/\*\.([^:]+)(:\d+)?$/) ?? [];
  const labels = domain.split(".").length;
  return {
    requestDomains: [domain],
    regexFilter: `^${scheme}://([^/:@.]+\\.){${labels},}[^/:@.]+${port}/`,
  };
}
