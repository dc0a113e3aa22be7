"""Choosing: among options in sight, in a list that must be opened, or by a field's own means."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from otus.planners.english import fields
from otus.planners.english.grounding import Match, locate, not_found, pressable, settable
from otus.planners.english.page import Node, Page
from otus.planners.english.plan import Target
from otus.planners.english.pressing import press
from otus.planners.english.reveal import reach, uncover
from otus.planners.english.scene import Scene
from otus.planners.english.scoring import SURE
from otus.planners.english.targets import changed, placed
from otus.planners.english.values import read_date, read_yes_no
from otus.planners.english.wording import halves


@dataclass(frozen=True)
class Way:
    """Either a field that takes the value, or the options themselves."""

    match: Match
    is_field: bool

    def __bool__(self) -> bool:
        return bool(self.match)


def _choosable(node: Node) -> float:
    if node.is_checkable or node.role == "option":
        return 1
    return 0 if node.is_field else 0.97 * pressable(node)


def way_to_choose(option: Target, where: Target | None, page: Page) -> Way:
    if where is None:
        return _way_anywhere(option, page)
    lists = locate(where, page, lambda node: 0 if node.role == "radio" else settable(node))
    if lists.is_tie:
        lists = _offering(option, lists.nodes, lists.score) or lists
    is_box = bool(lists) and lists.nodes[0].is_checkable
    if read_yes_no(option.label) is not None if is_box else lists.score >= SURE:
        return Way(lists, is_field=True)
    in_sight = locate(placed(option, where), page, _choosable)
    if in_sight.score > (0.7 if is_box else lists.score):
        return Way(in_sight, is_field=False)
    if lists:
        return Way(lists, is_field=True)
    if any(not it.label for it in (where, *where.readings)) and (
        way := _way_anywhere(option, page)
    ):
        return way  # "from the list", where the options form no list in the markup
    return Way(locate(where, page, _opening), is_field=True)


def _opening(node: Node) -> float:
    return 0.8 if node.is_clickable and not (node.href or node.has("submits")) else 0


def _offering(option: Target, nodes: Sequence[Node], most: float = 1) -> Match:
    scores = {node: fields.best_options(option, node.options)[0] for node in nodes if node.options}
    top = max(scores.values(), default=0)
    holding = [node for node in scores if scores[node] == top > 0]
    return Match(holding, min(top, most), is_tie=len(holding) > 1)


def _way_anywhere(option: Target, page: Page) -> Way:
    in_sight = locate(option, page, _choosable)
    lists = _offering(option, [node for node in page.visible if node.tag == "select"])
    if lists and lists.score >= in_sight.score:
        is_both = in_sight.score == lists.score and in_sight.nodes[0].is_checkable
        rivals = Match([*lists.nodes, *in_sight.nodes], lists.score, is_tie=True)
        return Way(rivals if is_both else lists, is_field=True)
    if in_sight.score > 0.7:
        return Way(in_sight, is_field=False)
    if read_date(option.label, day_first=False):
        return Way(locate(Target(label="date"), page, settable), is_field=True)
    closed = [
        node
        for node in page.visible
        if node.tag != "select"
        and node.is_field
        and (node.role == "combobox" or fields.suggests(node))
    ]
    is_only = len(closed) == 1 and not in_sight
    return Way(Match(closed, 0.6), is_field=True) if is_only else Way(in_sight, is_field=False)


def _parted(option: Target, page: Page) -> tuple[Target, Target] | None:
    """Words that name both an option and its list: "express shipping", "size large"."""
    parts = option.label.removeprefix("the ").split()
    for value, label in halves(parts) if len(parts) < 6 else ():
        part, where = fields.named(value), Target(label=label, said=label)
        way = way_to_choose(part, where, page)
        offered = _offering(part, way.match.nodes) if way.is_field else way.match
        if offered.score > 0.7 and all(it.is_field for it in offered.nodes):
            return part, where
    return None


async def choose(scene: Scene, options: Sequence[Target], where: Target | None) -> None:
    if len(options) == 1 and not way_to_choose(options[0], where, await scene.look()).match.is_sure:
        parted = None if where else _parted(options[0], scene.page)
        options, where = ([parted[0]], parted[1]) if parted else (options, where)
    for at, option in enumerate(options):
        way = await scene.watch(
            partial(_way_in_or_out_of_sight, option, where), lambda found: found.match.is_sure
        )
        if not way:
            is_there = where is None or locate(where, scene.page, pressable)
            raise not_found(option if is_there or where is None else where, scene.page)
        if not way.is_field:
            is_hidden = not way.match.nodes[0].is_visible
            nodes = (
                await reach(scene, option, _choosable)
                if is_hidden
                else way.match.settled(option, scene.page)
            )
            await _take(scene, nodes)
            continue
        for found in way.match.settled(where or option, scene.page):
            field = found if found.is_visible else await uncover(scene, found)
            if field.tag == "select":
                await fields.select(
                    scene, field, options[at:] if field.has("multiple") or where else [option]
                )
            else:
                await _give(scene, field, option)
        if field.tag == "select" and (field.has("multiple") or where):
            return


def _way_in_or_out_of_sight(option: Target, where: Target | None, page: Page) -> Way:
    way = way_to_choose(option, where, page)
    is_weak = way.match.score < 0.7
    if where and is_weak and (hidden := locate(where, page, settable, page.nodes)).is_sure:
        return Way(hidden, is_field=True)
    return way or _hidden_way(option, where, page)


def _hidden_way(option: Target, where: Target | None, page: Page) -> Way:
    scope = placed(option, changed(where, loose=True)) if where else option
    is_vague = where is None or any(not it.label for it in (where, *where.readings))
    match = locate(scope, page, _choosable, page.nodes) if is_vague else Match()
    return Way(match, is_field=False)


async def _take(scene: Scene, nodes: Sequence[Node]) -> None:
    for node in nodes:
        row = node.record if not node.is_control else None
        boxes = [it for it in row.subtree() if it.is_checkable and it.is_visible] if row else []
        if node.is_checkable or len(boxes) == 1:
            await fields.tick(scene, next(iter(boxes), node), on=True)
        elif not (node.role == "option" and node.has("selected") and len(nodes) > 1):
            await press(scene, node)


async def _give(scene: Scene, field: Node, option: Target) -> None:
    start = next(
        (it.starts or it.contains for it in option.readings if it.starts or it.contains), ""
    )
    if option.quoted and not option.readings:
        await fields.assign(scene, field, option.label)
    elif start and field.is_text_field:
        before = scene.page
        await scene.act("type", field, text=start)
        await fields.take_suggestion(scene, field, option, before, required=True)
    else:
        await fields.pick_from_popup(scene, field, option)
