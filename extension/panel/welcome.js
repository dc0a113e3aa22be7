// Three things that work on this tab now, for a person who has not run anything yet.

import { button, byId, h, meta, showAll } from "./dom.js";
import { chooseModel } from "./model-chooser.js";
import { startRecording } from "./recording.js";

/** @param {import("./link.js").Link} link @param {import("./current-tab.js").CurrentTab} here */
export async function showWelcome(link, here) {
  const [{ total }, { model }, page] = await Promise.all([
    link.ask("sessions.list", { limit: 1 }),
    link.ask("model.get"),
    here.page(),
  ]);
  const origin = page?.origin;
  const { granted } = await link.ask("panel.granted", { origins: origin ? [origin] : [] });
  const offers = [
    origin && {
      title: "Allow this site",
      why: "Otus reads nothing until you allow it.",
      label: granted.length ? "" : "Allow it",
      act: () => link.ask("grants.allow", { origin }),
    },
    origin && {
      title: "Show a task once",
      why: "Do it by hand, and Otus repeats it. It needs no model.",
      label: "Show me",
      act: () => startRecording(link, here),
    },
    {
      title: "Connect a model",
      why: "Then a goal can be in your own words.",
      label: model ? "" : "Connect",
      act: () => chooseModel(link),
    },
  ].filter((offer) => typeof offer === "object");
  byId("welcome").hidden = total > 0;
  showAll(byId("offers"), offers, ({ title, why, label, act }) =>
    h(
      "li",
      { class: "row" },
      h("div", { class: "grow" }, h("h3", {}, title), meta(why)),
      label ? button(label, act) : h("span", { class: "pill done" }, "Done"),
    ),
  );
}
