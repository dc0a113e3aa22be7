// The model's part of Settings.

import { actions, button, choice, field, h, meta, onSubmit, showAll, tell } from "./dom.js";
import { duration } from "./format.js";

/** @typedef {import("./link.js").Link} Link */

/** @param {HTMLElement} place @param {Link} link */
export async function showModel(place, link) {
  showAll(place, [await link.ask("model.get")], (state) => modelForm(state, link));
}

/**
 * @param {{model: any, key: string | null, sees: boolean, providers: any[]}} state
 * @param {Link} link
 */
function modelForm({ model, key: keySource, sees: seesNow, providers }, link) {
  const options = providers.map(({ id, title }) =>
    h("option", { value: id, selected: id === model?.provider }, title),
  );
  const provider = h("select", {}, ...options);
  const name = h("input", { value: model?.name, spellcheck: "false" });
  const address = h("input", { value: model?.base_url, spellcheck: "false" });
  const key = h("input", { type: "password", autocomplete: "off" });
  const sees = h("input", { type: "checkbox" });

  function fitProvider() {
    const chosen = providers.find(({ id }) => id === provider.value);
    const hasKey = keySource && chosen.id === model?.provider;
    sees.checked = chosen.id === model?.provider ? seesNow : chosen.sees;
    name.required = chosen.needs_name;
    address.placeholder = chosen.base_url ?? "";
    key.placeholder = hasKey ? `Taken from the ${keySource}` : chosen.needs_key ? "" : "Not needed";
  }
  fitProvider();
  provider.addEventListener("change", () => {
    name.value = address.value = key.value = "";
    fitProvider();
  });

  async function test() {
    tell("Asking the model…");
    const { name, ms } = await link.ask("model.test");
    tell(`${name} answered in ${duration(ms)}.`);
  }

  const form = h(
    "form",
    { class: "card" },
    h("div", { class: "pair" }, field("Provider", provider), field("Model name", name)),
    field("Address", address),
    field("API key (kept in your keychain)", key),
    choice("Send it screenshots, with secrets masked", sees),
    actions(h("button", { class: "primary" }, "Use this model")),
  );
  onSubmit(form, async () => {
    const given = Object.entries({ provider, name, base_url: address, key })
      .map(([parameter, input]) => [parameter, input.value.trim()])
      .filter(([, value]) => value);
    // The limits are set only from the command line, and outlast a change made here.
    const kept = provider.value === model?.provider ? model : {};
    const chosen = { name: "", base_url: "", ...Object.fromEntries(given), sees: sees.checked };
    await link.ask("model.use", { ...kept, ...chosen });
    key.value = "";
    tell("Saved.");
  });

  const current = model
    ? h(
        "div",
        { class: "row" },
        h(
          "div",
          { class: "grow" },
          h("p", { class: "origin" }, model.name),
          meta(model.base_url ?? model.provider),
        ),
        button("Test", test, { kind: "quiet" }),
        button("Turn off", () => link.ask("model.off"), { kind: "quiet" }),
      )
    : meta("None. Plain instructions need no model; goals that take judgement do.");
  const summary = h("summary", {}, model ? "Change the model" : "Add a model");
  return h("div", {}, current, h("details", {}, summary, form));
}
