// The Settings view: the mode and the model.

import { attempt, byId } from "./dom.js";
import { inExtension } from "./link.js";
import { showModel } from "./model-settings.js";

/** @typedef {import("./link.js").Link} Link */

/** @param {Link} link @returns {import("./main.js").View} */
export function settingsView(link) {
  const modes = byId("mode-form");
  modes.addEventListener("change", (/** @type {Event} */ event) =>
    attempt(event.target ?? modes, () =>
      link
        .ask("settings.update", { changes: { mode: modes.elements.mode.value } })
        .finally(refresh),
    ),
  );

  async function refresh() {
    modes.elements.mode.value = (await link.ask("settings.get")).mode;
    const [{ version }, keys] = await Promise.all([link.ask("status"), shortcut()]);
    byId("about").textContent = `Otus ${version}${keys ? ` · ${keys} opens this panel` : ""}`;
    await showModel(byId("model"), link);
  }

  return { events: ["settings"], refresh };
}

async function shortcut() {
  const commands = inExtension ? await chrome.commands.getAll() : [];
  return commands.find(({ name }) => name === "_execute_action")?.shortcut;
}
