// What an approval's card says.

import { facts, h } from "./dom.js";

/** @type {Record<string, [string, string]>} by action: the verb, and the name of its detail */
const ACTIONS = {
  read: ["Read this site", "Detail"],
  go: ["Go on", "To"],
  input: ["Fill in", "Input"],
  activate: ["Press", "Detail"],
  enter_secret: ["Type a secret into", "Detail"],
  upload: ["Upload to", "File"],
  download: ["Download", "From"],
  evaluate: ["Run a script", "Script"],
  accept_dialog: ["Accept a dialog", "It says"],
  leave: ["Let this run use another site", "Detail"],
  change_identity: ["Change the sign-in", "Change"],
};

/** @type {Record<string, string>} by the action that caused a write */
const DONE = {
  activate: "pressed",
  input: "filled in",
  enter_secret: "typed a secret into",
  upload: "gave a file to",
};

/** @param {any} approval */
export function questionOf({ action, control, after }) {
  if (action === "write") {
    const answered = after === "accept_dialog" ? "accepted a dialog" : "loaded the page";
    const done = control ? `${DONE[after] ?? "pointed at"} ${control}` : answered;
    return `Otus ${done}. Let the page send the change?`;
  }
  const [verb] = ACTIONS[action] ?? [action];
  return `${control ? `${verb} ${control}` : verb.replace(/ (to|into|in)$/, "")}?`;
}

/** @param {any} approval @returns {import("./dom.js").Child[]} */
export function factsOf({ action, after, origin, context, selected, values, detail, requests }) {
  const [, detailName = "Detail"] = ACTIONS[after ?? action] ?? [];
  return [
    h("p", {}, "on ", h("span", { class: "origin" }, origin)),
    context && h("p", { class: "meta goal plain" }, context),
    selected && facts({ Selected: selected }),
    facts(values),
    detail && facts({ [detailName]: detail }),
    requests.length > 0 &&
      h("details", {}, h("summary", {}, "What would be sent"), ...requests.map(requestFacts)),
  ];
}

/** @param {any} request */
function requestFacts({ method, url, operation, content }) {
  return facts({
    Request: `${method} ${url}`,
    ...(operation && { Operation: operation }),
    ...(content && { Content: content }),
  });
}

/** What "for this run" would cover. @param {{title: string, lines: string[]}} scope */
export function scopeOf({ title, lines }) {
  return h(
    "div",
    {},
    h("p", {}, `This run: ${title}`),
    ...lines.map((line) => h("p", { class: "meta" }, line)),
  );
}
