// An error's remedy, as buttons. host/otus/remedies.py has the kinds, and words them for others.

import { button, byId, tell } from "./dom.js";
import { chooseModel } from "./model-chooser.js";

/**
 * @typedef {object} Means
 * @property {import("./link.js").Link} link
 * @property {(more?: object) => unknown} resume goes on with what failed, with further parameters
 * @property {string} [ticket] the session that goes on once a model is chosen
 * @typedef {(remedy: any, details: any, means: Means) => HTMLElement[]} Wording
 */

const PRIMARY = /** @type {const} */ ({ kind: "primary" });

/** @type {Record<string, Wording>} */
const WORDINGS = {
  allow: ({ origin, powers }, _, { link, resume }) => {
    const allow = () => link.ask("grants.allow", { origin, powers }).then(() => resume());
    // More than reading and filling in is given under Sites, where it is spelled out.
    if (powers.length) return [viewButton("sites")];
    return [button(`Allow ${origin}`, allow, PRIMARY)];
  },
  choose_model: (_, __, means) => [button("Connect a model", () => withModel(means), PRIMARY)],
  settle: (_, __, { resume }) => [
    button("It went through", () => resume({ assume: "sent" })),
    button("It did not: send it", () => resume({ assume: "not_sent" })),
  ],
  repair: ({ session }, _, { link, resume }) => {
    const repair = () => link.ask("recipes.repair", { session }).then(() => resume());
    return [button("Mend the recipe and go on", repair, PRIMARY)];
  },
  reply: (_, { options }, { resume }) =>
    options.map((/** @type {string} */ reply) => button(reply, () => resume({ reply }))),
  choose: (_, { choices }, { resume }) =>
    choices.map((/** @type {{label: string}} */ { label }, /** @type {number} */ place) =>
      button(label, () => resume({ choice: place + 1 })),
    ),
  option: ({ option, to }, _, { resume }) =>
    ["replace", "again"].includes(option)
      ? [button(to[0].toUpperCase() + to.slice(1), () => resume({ [option]: true }))]
      : [],
  command: ({ view }, _, { link }) => {
    if (view === "model") return [button("Choose a model", () => chooseModel(link))];
    return view ? [viewButton(view)] : [];
  },
  // A card stands for the first. The rest are for agents.
  approve: () => [],
  accept_refusal: () => [],
  leave_to_owner: () => [],
  tool: () => [],
};

/** @param {{details?: any} | null} error @param {Means} means */
export function remedyButtons(error, means) {
  const details = error?.details ?? {};
  const isInDoubt = details.in_doubt || details.unproved;
  const remedy = isInDoubt ? { do: "settle" } : details.remedy;
  return remedy ? WORDINGS[remedy.do](remedy, details, means) : [];
}

/** @param {Means} means */
export async function withModel({ link, resume, ticket }) {
  const why = "This goal takes judgement, so it needs a model. Otus goes on once you choose one.";
  if (await chooseModel(link, { why, ticket })) await resume();
}

/**
 * Ask the host. A refusal is shown with its remedy, which asks again.
 * @param {import("./link.js").Link} link @param {(more: object) => Promise<unknown>} request
 */
export async function withRemedy(link, request, more = {}) {
  try {
    await request(more);
  } catch (error) {
    const refusal = /** @type {import("./link.js").Refusal} */ (error);
    const resume = (further = {}) => withRemedy(link, request, { ...more, ...further });
    tell(refusal.message, "error", remedyButtons(refusal, { link, resume }));
  }
}

/** @param {string} view */
function viewButton(view) {
  const tab = byId(`${view}-tab`);
  return button(`Open ${tab.textContent}`, () => tab.click());
}
