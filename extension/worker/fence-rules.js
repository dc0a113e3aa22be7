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
    ...onOrigins(allowed).map((place) => ({
      priority: priority + 1,
      action: /** @type {const} */ ({ type: "allow" }),
      condition: { ...pages, ...place },
    })),
  ];
}

/**
 * Chrome limits the number of rules, so origins of one shape share one. `requestDomains` also takes
 * in subdomains, and the regex counts the labels; one that named the hosts would be over the limit.
 * @param {string[]} origins @returns {Condition[]}
 */
function onOrigins(origins) {
  const shapes = Map.groupBy(origins, shapeOf);
  return [...shapes].flatMap(([regexFilter, alike]) => {
    if (!regexFilter || (alike.length === 1 && !alike[0].includes("*")))
      return alike.map((origin) => ({ urlFilter: `|${origin}/` }));
    const requestDomains = alike.map((origin) => origin.replace(/^\w+:\/\/(\*\.)?|:\d+$/g, ""));
    return /** @type {Condition[]} */ ([{ regexFilter, requestDomains }]);
  });
}

/** Empty for an origin that is no plain domain, such as an IP address. @param {string} origin */
function shapeOf(origin) {
  const [, scheme, wildcard, domain, port = ""] =
    origin.match(/^(\w+):\/\/(\*\.)?([^:]*[a-z][\w-]*)(:\d+)?$/) ?? [];
  if (!domain) return "";
  const labels = domain.split(".").length;
  return `^${scheme}://([^/:@.]+\\.){${wildcard ? `${labels},` : labels - 1}}[^/:@.]+${port}/`;
}
