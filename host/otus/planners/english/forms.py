"""Whole forms: filling them from notes across a wizard's pages, sending them, and logging in."""

from __future__ import annotations

import re
from collections.abc import Sequence

from otus.errors import NeedsModel, NeedsUser, UserActive, ValueMismatch
from otus.planners.english import choosing, fields
from otus.planners.english.grounding import Match, button, locate, not_found, settable, typable
from otus.planners.english.page import Node, Page
from otus.planners.english.plan import Note, Step, Target, Verb
from otus.planners.english.pressing import press
from otus.planners.english.scene import Scene
from otus.planners.english.scoring import SURE, similarity
from otus.planners.english.targets import placed, split_list
from otus.planners.english.values import is_day_first, month_of, read_date

MAX_WIZARD_PAGES = 20

_SENDING = {
    "submit": "submit|send|save|confirm|finish|done|ok|go",
    "send": "send|submit|post|comment|add",
    "save": "save|update|apply",
    "apply": "apply",
    "continue": "continue|next|proceed",
    "proceed": "proceed|continue|next",
    "finish": "finish|done|complete|submit",
    "search": "search|go|find|submit",
    "register": "register|create|join|submit",
    "subscribe": "subscribe|register|join|submit",
    "login": "login|submit|continue|next|ok|go",
}
_REFUSAL = re.compile(
    r"incorrect|invalid|wrong|failed|not (?:match|recogni)|try again|locked", re.I
)
_FIRST, _LAST, _FULL = "first name", "last name", "full name"


def sender(verb: str, page: Page, form: Target | None = None) -> Match:
    """The button that does what the verb says: by name, by a like name, or as the form's own."""
    for at, name in enumerate(_SENDING[verb].split("|")):
        target = placed(Target(label=name), form) if form else Target(label=name)
        match = locate(target, page, button)
        if match.is_tie and len(own := [it for it in match.nodes if it.has("submits")]) == 1:
            match = Match(own, match.score)
        if match and (at == 0 or match.score >= SURE):
            return Match(match.nodes, match.score if at == 0 else 0.8, match.is_tie)
    if (bare := locate(Target(label=verb, quoted=True), page, _bare_word)).is_sure:
        return Match(bare.nodes, 0.7)
    focused = page.focused
    own = [it for it in page.visible if it.has("submits")]
    if verb not in ("search", "login"):
        own = [it for it in own if not _is_onward(it) and not _is_search(it)]
    own = [it for it in own if focused and it.form is focused.form] or own
    return (
        Match(own, 0.8, len(own) > 1) if verb in ("submit", "send", "search", "login") else Match()
    )


def _bare_word(node: Node) -> float:
    """A coloured box that is a button only to its script."""
    return bool(node.colour and node.own_text and not node.is_in_prose)


def _is_search(node: Node) -> bool:
    return any(it.role == "search" for it in node.lineage()) or similarity("search", node.label) > 0


def _is_onward(node: Node) -> bool:
    return re.match(r"(?:next|continue|save (?:and|&) continue)\b", node.label, re.I) is not None


async def submit(scene: Scene, verb: str, form: Target | None = None) -> None:
    scene.mind(*_SENDING[verb].split("|"))
    match = await scene.watch(lambda page: sender(verb, page, form), lambda it: it.is_sure)
    await press(scene, match.settled(Target(said=f"a button to {verb}"), scene.page)[0])


def _way_for(note: Note, page: Page, used: set[tuple[str, int]]) -> choosing.Way:
    way = choosing.way_to_choose(fields.named(note.value), Target(label=note.key), page)
    if not way and len(items := split_list(note.value)) > 1:
        way = choosing.way_to_choose(fields.named(items[0]), Target(label=note.key), page)
    free = [it for it in way.match.nodes if it.identity not in used and not it.has("disabled")]
    free = [
        it
        for it in free
        if it.is_field or it.has("popup") or (not way.is_field and it.is_clickable)
    ]
    return choosing.Way(Match(free, way.match.score, len(free) > 1), way.is_field)


def _best_placing(
    notes: Sequence[Note], page: Page, used: set[tuple[str, int]]
) -> tuple[Note, choosing.Way] | None:
    """The next note to place: sure ones first, in the page's order: one field may fill another."""
    ways = [(note, way) for note in notes if (way := _way_for(note, page, used))]
    ways.sort(
        key=lambda it: (
            -min(it[1].match.score, SURE),
            it[1].match.is_tie,
            it[1].match.nodes[0].index,
        )
    )
    return ways[0] if ways else None


def _fitted_names(notes: list[Note], page: Page) -> list[Note]:
    """A whole name for a form that wants two parts, or two parts for one that wants it whole."""

    def note_for(key: str) -> Note | None:
        return next((note for note in notes if similarity(key, note.key) >= SURE), None)

    def is_asked(key: str) -> bool:
        return locate(Target(label=key), page, typable).score >= 0.8

    first, last, full = note_for(_FIRST), note_for(_LAST), note_for(_FULL)
    if full and len(parts := full.value.split()) == 2 and is_asked(_FIRST) and is_asked(_LAST):
        halves = [Note(key=_FIRST, value=parts[0]), Note(key=_LAST, value=parts[1])]
        return [*halves, *(note for note in notes if note is not full)]
    if first and last and is_asked(_FULL) and not is_asked(_FIRST):
        whole = Note(key=_FULL, value=f"{first.value} {last.value}")
        return [whole, *(note for note in notes if note not in (first, last))]
    return notes


def _fitted_dates(notes: list[Note], page: Page) -> list[Note]:
    """A date in three parts, for a group of that name with a field for each."""
    fitted: list[Note] = []
    for note in notes:
        keys = [f"{note.key} {part}" for part in ("day", "month", "year")]
        is_date = re.search(r"date|birth|dob", note.key, re.I)
        if is_date and all(locate(Target(label=key), page, settable) for key in keys):
            language = page.documents[0].language
            if day := read_date(note.value, is_day_first(language)):
                [month] = locate(Target(label=keys[1]), page, settable).nodes[:1]
                named = [it for it in month.options if month_of(it) == day.month]
                parts = (day.day, next(iter(named), day.month), day.year)
                fitted += (Note(key=k, value=str(v)) for k, v in zip(keys, parts, strict=True))
                continue
        fitted.append(note)
    return fitted


def _fitted(notes: list[Note], page: Page) -> list[Note]:
    return _fitted_dates(_fitted_names(notes, page), page)


async def _place(scene: Scene, note: Note, way: choosing.Way) -> Node:
    node = way.match.settled(Target(said=f"the note “{note.key}”"), scene.page)[0]
    is_whole = (way.is_field and not node.has("multiple")) or similarity(
        note.value, node.label
    ) >= SURE
    try:
        if way.is_field and is_whole:
            await fields.assign(scene, node, note.value)
        else:
            items = [note.value] if is_whole else split_list(note.value)
            await choosing.choose(scene, [fields.named(it) for it in items], Target(label=note.key))
    except UserActive as error:
        if "field" not in error.details:
            raise
        scene.notes.append(f"Left {node.label} as you typed it.")
    return node


async def fill(scene: Scene, notes: Sequence[Note], sequel: Step | None) -> int:
    """Place the notes, going on to a wizard's next page for those left. Returns how many were."""
    scene.mind("next", "continue", _FIRST, _LAST)
    left, used, count = list(notes), set[tuple[str, int]](), 0
    if left:
        await scene.watch(lambda page: _best_placing(_fitted(left, page), page, used))
    for _ in range(MAX_WIZARD_PAGES):
        left = _fitted(left, await scene.look())
        while left and (placing := await _next_placing(scene, left, used)):
            used.add((await _place(scene, *placing)).identity)
            left.remove(placing[0])
            count += 1
        # With no notes, "do the rest" is to go on to the wizard's last page.
        if (notes and not count) or not await _go_onward(scene, bool(left or not notes), sequel):
            break
    if not notes and not scene.has_acted and not sequel:
        raise NeedsModel("The goal does not say what the rest is. Give the values or the steps.")
    missing = [note for note in left if note.required or not count]
    if missing:
        raise not_found(Target(said=f"the note “{missing[0].key}”"), scene.page)
    scene.notes += [f"No field was found for the note “{note.key}”." for note in left]
    return count


async def _next_placing(
    scene: Scene, left: list[Note], used: set[tuple[str, int]]
) -> tuple[Note, choosing.Way] | None:
    return await scene.watch(
        lambda page: _best_placing(left, page, used), lambda it: it and not it[1].match.is_tie, 0.4
    )


async def _go_onward(scene: Scene, has_notes: bool, sequel: Step | None) -> bool:
    """Press a wizard's Next, if notes are left or the goal's next step lies further on."""
    before = await scene.look()
    onward = [
        it
        for it in before.visible
        if it.role == "button" and _is_onward(it) and not it.has("disabled")
    ]
    if len(onward) != 1:
        return False
    wanted = Match()
    if sequel and sequel.verb is Verb.SUBMIT:
        wanted = sender(sequel.value, before)
    elif sequel and sequel.verb is Verb.CLICK and sequel.target:
        wanted = locate(sequel.target, before, button)
    elif not has_notes and (sequel or not any(limit.stops for limit in scene.plan.limits)):
        return False
    if onward[0] in wanted.nodes or (wanted and not has_notes):
        return False
    await press(scene, onward[0])

    def has_turned(page: Page) -> bool:
        return any(node.is_control for node in page.new_since(before))

    if not await scene.watch(has_turned):
        said = " ".join(node.own_text for node in scene.page.new_since(before)).strip()
        raise ValueMismatch(
            f"The form did not go on after {onward[0].describe()}. {said[:200]}".strip()
        )
    return True


def _password_field(page: Page) -> Node | None:
    return next((node for node in page.visible if node.type == "password"), None)


async def log_in(scene: Scene, notes: Sequence[Note]) -> None:
    scene.mind("login", "logout", "username", "email", "password", "next", "continue")
    door = Target(label="log in")
    await scene.watch(
        lambda page: _password_field(page) or locate(door, page, button) or _account_field(page),
        patience=2,
    )
    page = scene.page
    entry = locate(door, page, button)
    if not _password_field(page) and not _account_field(page):
        if not entry and not notes and locate(Target(label="log out"), page, button, page.nodes):
            scene.notes.append("The site was already signed in.")
            return
        await scene.act("click", entry.settled(door, page)[0])
        await scene.watch(lambda page: _password_field(page) or _account_field(page))
    if not any(similarity("password", note.key) for note in notes):
        raise NeedsUser("The site asks you to sign in, and the goal gives no password.")
    account = _account_field(scene.page)
    notes = [
        note.model_copy(update={"key": account.label})
        if account
        and account.label
        and max(similarity(it, note.key) for it in ("username", "email", "login")) >= SURE
        else note
        for note in notes
    ]
    await fill(scene, notes, None)
    before = await scene.look()
    await submit(scene, "login")
    page = await scene.look()
    complaints = [it.own_text for it in page.new_since(before) if _REFUSAL.search(it.own_text)]
    if _password_field(page) and complaints:
        raise NeedsUser(f"The site refused the sign-in: “{complaints[0][:200]}”")


def _account_field(page: Page) -> Node | None:
    """The field for a user name or address, on a page that is about signing in."""
    if password := _password_field(page):
        earlier = [
            it
            for it in password.document.nodes[: password.index]
            if it.is_text_field and it.is_visible
        ]
        return earlier[-1] if earlier else None
    is_sign_in = any(it.role == "heading" and similarity("log in", it.text) for it in page.visible)
    for name in ("username", "email") if is_sign_in else ("username",):
        if match := locate(Target(label=name), page, typable):
            return match.nodes[0]
    return None


async def send_field(scene: Scene, field: Node, names: Sequence[str]) -> None:
    """By Enter; or, where the field is in no form, by a button of these names beside it."""
    page = await scene.look()
    field = page.again(field) or field
    around = list(field.lineage())[:3]
    near = [it for it in around[-1].subtree() if it.is_visible]
    if not (field.form and field.form.tag == "form"):
        for name in names:
            match = locate(Target(label=name), page, button, near)
            if match.score > 0.7 and not match.is_tie:
                await scene.act("click", match.nodes[0])
                return
    await scene.act("press_key", field, key="Enter")
