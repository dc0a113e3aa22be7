// The Recipes view: recording one, its batches and schedules, and a form for each.

import { chooseRows, showBatches } from "./batches.js";
import { actions, button, byId, confirmingButton, h, meta, onSubmit, showAll } from "./dom.js";
import { counted } from "./format.js";
import { parameterField, valuesOf } from "./parameter-field.js";
import { showRecording, startRecording } from "./recording.js";
import { withRemedy } from "./remedies.js";
import { scheduleForm } from "./schedule-form.js";
import { showSchedules } from "./schedules.js";

/**
 * @param {import("./link.js").Link} link @param {import("./current-tab.js").CurrentTab} here
 * @param {import("./run.js").RunView} run @returns {import("./main.js").View}
 */
export function recipesView(link, here, run) {
  async function getTable() {
    const page = await here.page();
    if (!page) throw new Error("Open the page that has the table first.");
    await run.start("tables.read", { tab_id: page.id });
  }
  byId("recipe-makers").append(
    button("Show me", () => startRecording(link, here), { kind: "primary" }),
    button("Get this page’s table", getTable),
  );

  /** @param {any} recipe */
  function row(recipe) {
    const { name, description, params, origins, steps, message } = recipe;
    if (message) return h("li", {}, meta(message));
    const remove = () => link.ask("recipes.remove", { name }).then(refresh);
    const quiet = /** @type {const} */ ({ kind: "quiet", about: name });
    const schedule = h("div");
    const toggleSchedule = () =>
      schedule.replaceChildren(...(schedule.firstChild ? [] : [scheduleForm(recipe, form, link)]));
    /** @type {HTMLFormElement} */
    const form = h(
      "form",
      { "aria-label": name },
      h(
        "div",
        {},
        h("h3", {}, name),
        description && h("p", { class: "goal plain" }, description.replace(/\{\{|\}\}/g, "")),
        meta(counted(steps, "step"), ...origins),
      ),
      ...Object.entries(params).map(([key, parameter]) => parameterField(key, parameter)),
      actions(
        h("button", { class: "primary", "aria-label": `Run: ${name}` }, "Run"),
        Object.keys(params).length > 0 && button("For each row…", () => rows.click(), quiet),
        button("Schedule…", toggleSchedule, quiet),
        confirmingButton("Delete", remove, name),
      ),
    );
    onSubmit(form, () =>
      withRemedy(link, async () => {
        await run.start("recipes.run", { name, params: valuesOf(form) });
        for (const secret of form.querySelectorAll("input")) {
          if (secret.type === "password") secret.value = "";
        }
      }),
    );
    const rows = chooseRows(name, link);
    return h("li", {}, form, rows, schedule);
  }

  async function refresh() {
    const [isRecording, { recipes, damaged }] = await Promise.all([
      showRecording(link),
      link.ask("recipes.list"),
      showBatches(link, run),
      showSchedules(link, run),
    ]);
    byId("recipe-shelf").hidden = isRecording;
    showAll(byId("recipe-list"), [...recipes, ...damaged], row);
  }

  return { events: ["recording", "batch", "schedule", "approval"], refresh };
}
