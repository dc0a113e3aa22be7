"""Clauses that only the page can explain, such as "I'd like this in navy" or "deactivate Bob".

One is carried out only if the page accounts for every telling word in it, in one way.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from otus.planners.english import fields, forms, items
from otus.planners.english.grounding import Match
from otus.planners.english.mentions import EMAIL, Mention, mentions_in, telling_stems, words_of
from otus.planners.english.page import Node, Page
from otus.planners.english.plan import Target
from otus.planners.english.pressing import press
from otus.planners.english.reveal import uncover
from otus.planners.english.scene import Scene
from otus.planners.english.targets import not_understood
from otus.planners.english.wording import stems

PATIENCE_SECONDS = 2.0
_CREATING = frozenset(stems("invite add create compose write send schedule book"))
_WIDENING = frozenset(stems("all every everything no not undo cancel"))
_TITLES = ("heading", "tab")
_QUERYING = frozenset(stems("find search filter apply"))
_SEEKING = re.compile(r"(?:find|search|look|filter|show)(?: me)?(?: for| by| up)? ", re.I)
_LOOKING = re.compile(r"(?:click(?: on)?|open|view|check) (.+?)(?: folder| section| tab)?", re.I)


@dataclass(frozen=True)
class Reading:
    settings: Sequence[Sequence[Mention]]  # each with its rivals for the same words
    commands: Sequence[Node]  # to press afterwards; more than one is a tie
    opens_form: bool = False  # the command comes first, and brings up the fields


def reading_of(clause: str, page: Page) -> Reading | None:
    if (seeking := _SEEKING.match(clause)) and (query := _query(clause[seeking.end() :], page)):
        return query
    words = words_of(clause)
    reading = _with_settings(words, page) or _explained(words, [], page) or _opening(words, page)
    if not reading and (looking := _LOOKING.fullmatch(clause)):  # "check my spam folder"
        return _explained(words_of(looking[1]), [], page)
    return reading


def _with_settings(words: list[str], page: Page) -> Reading | None:
    return _explained(words, _longest(mentions_in(words, page), words), page)


def _query(criteria: str, page: Page) -> Reading | None:
    """Values for a search or a filter. They take effect only once their form is sent."""
    reading = _with_settings(words_of(f"show {criteria}"), page)
    if not reading or not reading.settings:
        return None
    form = reading.settings[0][0].node.form
    senders = [it for it in form.subtree() if it.has("submits") and it.is_visible] if form else []
    return Reading(reading.settings, [it for it in senders if _QUERYING & set(_name_of(it))])


def _longest(mentions: list[Mention], words: list[str]) -> list[list[Mention]]:
    """Those that share neither words nor a field: the quoted, the longest and the surest first."""

    def rank(it: Mention) -> tuple[bool, int, float]:
        return words[it.end - 1][0] != '"', it.start - it.end, -it.score

    taken: list[list[Mention]] = []
    for each in sorted(mentions, key=rank):
        if any(it.node is each.node for rivals in taken for it in rivals):
            continue
        clash = next(
            (it for it in taken if it[0].start < each.end and each.start < it[0].end), None
        )
        if clash is None:
            taken.append([each])
        elif (clash[0].start, clash[0].end, clash[0].score) == (each.start, each.end, each.score):
            clash.append(each)
    return sorted(taken, key=lambda it: it[0].start)


def _explained(words: list[str], settings: list[list[Mention]], page: Page) -> Reading | None:
    used = {at for rivals in settings for at in range(rivals[0].start, rivals[0].end)}
    rest = [word for at, word in enumerate(words) if at not in used]
    left = telling_stems(" ".join(rest))
    for rivals in settings:  # "size L"
        named = {it for each in rivals for it in _names_of(each.node)}
        left = [it for it in left if it not in named]
    # Beside a value, a row's link only names the row.
    commands = [
        it for it in _commands(left, page) if not (settings and it.role == "link" and it.record)
    ]
    left = [it for it in left if not any(it in _name_of(each) for each in commands)]
    verb = telling_stems(words[0]) if words else []
    titles = _title_stems(page) - set(verb)
    if any(word[0] == '"' for word in rest) and not commands:
        return None
    if wanted := set(left) - titles:  # they can only say which row is meant
        rows = [it for it in page.visible if it.is_record and wanted <= _stems_in(it)]
        settings = [[it for it in some if _is_in(it.node, rows)] for some in settings]
        in_rows = [it for it in commands if _is_in(it, rows)]
        if not all(settings) or (commands and not in_rows):
            return None
        commands = in_rows
    return Reading(settings, commands) if settings or commands else None


def _is_in(node: Node, rows: list[Node]) -> bool:
    return node.record in rows


def _name_of(node: Node) -> list[str]:
    return telling_stems(node.label)


def _names_of(field: Node) -> list[str]:
    groups = (it.name for it in field.lineage() if it.role in ("group", "radiogroup"))
    return telling_stems(" ".join([field.label * (not field.is_checkable), *groups]))


def _stems_in(row: Node) -> set[str]:
    shown = (it for it in row.subtree() if it.is_visible and it.role != "button")
    return {each for it in shown for each in stems(it.own_text)}


def _title_stems(page: Page) -> set[str]:
    titles = (it for it in page.visible if it.role in _TITLES or it.tag == "caption")
    # A card's title tells it from its fellows.
    return {each for it in titles if not _is_on_a_card(it) for each in stems(it.text)}


def _is_on_a_card(title: Node) -> bool:
    return title.record is not None and title.record.tag in ("article", "li")


def _is_offered(control: Node) -> bool:
    """In sight, or only a menu or a tab away."""
    return (
        control.is_visible
        or control.role.startswith("menuitem")
        or any(it.role == "tabpanel" for it in control.lineage())
    )


def _commands(said: list[str], page: Page) -> list[Node]:
    """The buttons and links that begin with one of these words, and share most with them."""
    scores: dict[Node, tuple[int, int]] = {}
    for node in page.nodes:
        name = _name_of(node) if node.is_control and not node.is_field and _is_offered(node) else []
        unsaid = set(name) - set(said)
        is_meant = name and (name[0] in said[:1] or set(name) == set(said))
        if is_meant and not unsaid & _WIDENING and len(unsaid) <= 2:
            scores[node] = (len(set(name) - unsaid), -len(unsaid))
    best = max(scores.values(), default=None)
    return [node for node, score in scores.items() if score == best]


def _opening(words: list[str], page: Page) -> Reading | None:
    """ "Invite jo@example.org": the field for the value is behind the button."""
    said = telling_stems(" ".join(words))
    has_value = any(word[0] == '"' or re.fullmatch(EMAIL, word) for word in words)
    commands = [it for it in _commands(said, page) if it.is_visible and not it.has("submits")]
    is_creating = has_value and said[:1] and said[0] in _CREATING and len(commands) == 1
    return Reading([], commands, opens_form=True) if is_creating else None


async def understand(scene: Scene, clause: str) -> Reading:
    scene.mind(*words_of(clause))
    reading = await scene.watch(lambda page: reading_of(clause, page), patience=PATIENCE_SECONDS)
    if reading is None:
        raise not_understood(clause, acted=scene.has_acted)
    return reading


async def grant(scene: Scene, clause: str) -> str:
    """Carry the clause out, and say how it was taken."""
    reading, done = await understand(scene, clause), []
    if reading.opens_form:
        done.append(await _press(scene, reading.commands[0]))
        reading = await _in_new_form(scene, clause)
    said = Target(said=f"“{clause}”")
    # Every tie is refused before anything is done.
    for nodes in (*([it.node for it in rivals] for rivals in reading.settings), reading.commands):
        if len(nodes) > 1:
            Match(nodes, is_tie=True).settled(said, scene.page)
    for (each,) in reading.settings:
        field = (await scene.look()).again(each.node) or each.node
        if each.value:
            await fields.assign(scene, field, each.value)
        else:
            await fields.tick(scene, field, on=True)
        done.append(f'{field.label} "{each.value}"' if each.value else f"ticked {field.label}")
    for command in reading.commands:
        before = await scene.look()
        done.append(await _press(scene, await uncover(scene, command)))
        if not reading.settings and scene.sequel is None:
            await items.see_through(scene, words_of(clause)[0].lower(), before)
    return ", ".join(done)


async def _press(scene: Scene, command: Node) -> str:
    await press(scene, command)
    return f"clicked {command.describe()}"


async def _in_new_form(scene: Scene, clause: str) -> Reading:
    before, words = scene.page, words_of(clause)

    def read(page: Page) -> Reading | None:
        form = page.only(page.new_since(before))
        inner = _with_settings(words[1:], form)
        senders = [it for it in form.visible if it.has("submits")]
        senders = senders or list(forms.sender("send", form).nodes)
        return Reading(inner.settings, senders) if inner and inner.settings and senders else None

    if reading := await scene.watch(read):
        return reading
    raise not_understood(clause, acted=True)
