"""What was typed must still be there when its form is sent."""

from __future__ import annotations

from dataclasses import replace

from otus.errors import ValueMismatch
from otus.page.entries import Entry
from otus.page.locator import Aimed
from otus.page.tab import Tab
from otus.policy.intent import Intent
from otus.steps.target import quote
from otus.tools.call import Call

_PART_OF_A_FORM = ("option", "combobox", "listbox")


def note_typed(aimed: Aimed, text: str) -> None:
    """A list's own box is emptied once an option is taken, and a secret is not kept."""
    entries, role = aimed.tab.entries, aimed.target["role"]
    entries[:] = [it for it in entries if (it.document, it.id) != (aimed.frame.document, aimed.id)]
    is_plain = aimed.field["kind"] in ("line", "lines") and role in ("textbox", "spinbutton")
    if aimed.frame.document and is_plain and text.strip() and not aimed.field["secret"]:
        name = aimed.target["name"]
        entries.append(Entry(aimed.frame, aimed.frame.document, aimed.id, role, name, text))


def ends_the_form(aimed: Aimed, activation: Intent) -> bool:
    """After Enter, or a click on anything but a field, the page may rightly clear its fields."""
    is_field = aimed.field["kind"] or aimed.target["role"] in _PART_OF_A_FORM
    return not is_field or bool(activation.control and activation.control.key == "Enter")


async def restore_entries(call: Call, tab: Tab) -> bool:
    """Type again, once, what the page has wiped. True if anything was."""
    wiped = await _wiped(tab)
    if names := [entry.name for entry, _ in wiped if entry.is_second_try]:
        tab.entries.clear()
        raise ValueMismatch(
            f"The page wiped {', '.join(map(quote, names))} again after it was typed a second "
            "time, so nothing was sent. Look at the page.",
            fields=names,
        )
    for entry, field in wiped:
        tab.entries.remove(entry)
        await call.call("browser_type", {"ref": entry.frame.ref(field), "text": entry.text})
        tab.entries[-1:] = [replace(it, is_second_try=True) for it in tab.entries[-1:]]
    return bool(wiped)


async def _wiped(tab: Tab) -> list[tuple[Entry, int]]:
    live = [it for it in tab.entries if it.frame.document is it.document and it.frame.readable]
    wiped = []
    for frame in dict.fromkeys(entry.frame for entry in live):
        own = [entry for entry in live if entry.frame is frame]
        asked = [{"id": it.id, "role": it.role, "name": it.name, "text": it.text} for it in own]
        fields = await frame.act("wipedFields", asked)
        wiped += [(entry, field) for entry, field in zip(own, fields, strict=True) if field]
    return wiped
