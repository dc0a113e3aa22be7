"""The errors for a target that fits nothing, or several things."""

from __future__ import annotations

import json

from otus import remedies
from otus.cdp.session import Json
from otus.errors import Ambiguous, NotFound
from otus.page.frame import Frame
from otus.page.reading import frame_shares, from_each
from otus.page.tab import Tab
from otus.steps.target import Target, quote
from otus.text.names import fold


def describe(identity: Json, *, placed: bool = False) -> str:
    words = [identity["role"] or "text", quote(identity["name"]) if identity["name"] else ""]
    if placed:
        words.append(f"within {quote(identity['context'])}" if identity["context"] else "")
        words.append(f"in {identity['landmark']}" if identity["landmark"] else "")
    return " ".join(filter(None, words))


def with_refs(found: dict[Frame, list[Json]]) -> list[Json]:
    return [
        {"ref": frame.ref(each.pop("id")), **each, "origin": frame.origin}
        for frame, some in found.items()
        for each in some
    ]


async def ambiguous(target: Target, asked: Json, answers: dict[Frame, Json]) -> Ambiguous:
    hinted, count = {}, 0
    for frame, answer in answers.items():
        before = count if len(answers) > 1 else None
        hinted[frame] = await frame.run("hintedCandidates", asked, answer["ids"], before)
        count += answer["count"]
    listed = with_refs(hinted)
    lines = []
    for each in listed:
        hint = {key: value for key, value in (each["hint"] or {}).items() if value}
        each["hint"] = hint = hint or {"ref": each["ref"]}
        added = {key: value for key, value in hint.items() if value != asked.get(key)}
        choice = ", ".join(
            f"{key}={json.dumps(value, ensure_ascii=False)}" for key, value in added.items()
        )
        lines.append(f"\n  {each['ref']} {describe(each, placed=True)}: {choice}")
    advice = "Add what follows the one you mean, or use its ref:"
    headline = f"{count} match {target}."
    return Ambiguous(f"{headline} {advice}{''.join(lines)}", candidates=listed, headline=headline)


async def not_found(tab: Tab, frames: list[Frame], target: Target, asked: Json) -> NotFound:
    answers = await from_each(frames, "nearMisses", asked)
    controls = with_refs({frame: answer["controls"] for frame, answer in answers.items()})
    controls = sorted(controls, key=lambda each: -each["likeness"])[:5]
    record_found = any(answer["record_found"] for answer in answers.values())
    records = with_refs({frame: answer["records"] for frame, answer in answers.items()})
    records = [] if record_found else records
    namesake = next((it for it in controls if fold(it["name"]) == fold(target.name)), None)
    sentences = [_but_for(namesake, target) if namesake else f"No {target} is on the page."]
    if target.nth and (count := sum(answer["count"] for answer in answers.values())):
        sentences.append(f"{count} match without nth.")
    elif record_found:
        sentences.append(f"{quote(target.record or target.within)} is there, but has none.")
    elif records:
        places = "; ".join(map(_describe_near, records))
        sentences.append(f"{quote(target.record or target.within)} stands only in {places}.")
    if others := [each for each in controls if each is not namesake]:
        names = (f"{e['ref']} {describe(e)}{' (hidden)' if e['hidden'] else ''}" for e in others)
        sentences.append(f"Nearest: {', '.join(names)}.")
    shares = await frame_shares(tab)
    unread = sorted(
        {f.origin for f, share in shares.items() if share and f.origin and not f.readable}
    )
    if unread:
        sentences.append(
            f"Not searched, since they are not granted: frames of {', '.join(unread)}."
        )
    return NotFound(
        " ".join(sentences),
        remedy=remedies.tool("browser_get_state", to="see the page"),
        candidates=controls,
        unread=unread,
        near_record=records,
        record_found=record_found,
    )


def _but_for(namesake: Json, target: Target) -> str:
    """Why a control of the very name that was asked for is not the target."""
    there = f"{namesake['ref']} {describe(namesake)} is on the page"
    if namesake["hidden"]:
        return f"{there}, but hidden. Open what holds it first."
    if target.role and target.role != namesake["role"]:
        return f"{there}, but is no {target.role}."
    if place := target.record or target.within or target.context:
        return f"{there}, but not within {quote(place)}."
    if target.nth:
        return f"{there}, but not in place {target.nth}."
    return f"{there}, but does not fit this action, or came only now. Use its ref if you mean it."


def _describe_near(near: Json) -> str:
    column = f" under {quote(near['column'])}" if near["column"] else ""
    is_other = near["record"] and near["record"] not in near["text"]
    owner = f" of {quote(near['record'])}" if is_other else ""
    return f"{near['ref']} {quote(near['text'])}{column}{owner}"
