// "Show me": the person does a task by hand, and sees its steps as Otus records them.

import { canLeavePopup } from "./current-tab.js";

/** @typedef {import("./link.js").Link} Link @typedef {import("./current-tab.js").CurrentTab} Here */

/** Begin recording in the tab beside the panel. @param {Link} link @param {Here} here */
export async function startRecording(link, here) {
  const page = await here.page();
  if (!page) throw new Error("Open the page where the task begins, then choose Show me.");
  await link.ask("recording.start", { tab_id: page.id });
  // Chrome closes a popup at the first click in the page under it.
  if (canLeavePopup) await here.leavePopup().catch(() => {});
}
