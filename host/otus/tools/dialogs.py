"""Answering the browser's own dialogs: alert, confirm, prompt and "leave this page?"."""

from __future__ import annotations

from pydantic import Field

from otus.errors import NotFound
from otus.page.outcome import Watch
from otus.policy.intent import Deed, Intent
from otus.tools.acting import conclude
from otus.tools.call import Call
from otus.tools.declaration import Arguments, Effect, Reply, tool


class HandleDialog(Arguments):
    accept: bool
    prompt_text: str | None = Field(None, max_length=10_000)


@tool("browser_handle_dialog", HandleDialog, Effect.COMMIT, core=True)
async def handle_dialog(call: Call, args: HandleDialog) -> Reply:
    """Accept or dismiss an open alert, confirm or prompt."""
    tab = await call.tab()
    dialog = tab.dialog
    if dialog is None:
        raise NotFound("No dialog is open. One that the page draws itself has buttons to click.")
    if args.accept and dialog.kind != "alert":
        values = {"answer": args.prompt_text} if args.prompt_text else {}
        intent = Intent(Deed.ACCEPT_DIALOG, dialog.origin, values=values, detail=dialog.message)
    else:  # this agrees to nothing, so any frame's dialog may be put away
        intent = Intent(Deed.GO, tab.origin, detail="dismiss a dialog")
    await call.ask_gate(intent)
    if tab.dialog is not dialog:
        raise NotFound("The dialog was answered meanwhile. Look at the page.")
    tab.fence.put_up()
    await tab.fence.cover_popups()
    permit = await call.permit_input(tab, [intent])
    watch = Watch(tab)
    answer = {"accept": args.accept, "promptText": args.prompt_text or dialog.default_text}
    tab.dialog = None
    await permit.post(dialog.session, ("Page.handleJavaScriptDialog", answer))
    asker = next((frame for frame in tab.frames if frame.url == dialog.url), tab.main)
    outcome = await watch.settle(asker)
    return await conclude(
        call, tab, f"{'Accepted' if args.accept else 'Dismissed'} the dialog.", outcome
    )
