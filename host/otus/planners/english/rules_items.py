"""Clauses that act on a thing of the page, or ask about one. They follow those of rules_page."""

from __future__ import annotations

import re
from collections.abc import Sequence

from otus.planners.english.lexicon import (
    ACTION,
    NUMBER,
    ORDINAL,
    SUBMIT,
    TELL,
    number_of,
)
from otus.planners.english.plan import Step, Target, Verb
from otus.planners.english.quoting import QUOTE, is_quote
from otus.planners.english.reader import Reader, attempt, cuts, either, sure
from otus.planners.english.rules_page import WAY, Found, literally, rule
from otus.planners.english.targets import Unclear, changed, placed, read_list

page_rules = rule  # whole, once this module has added its own


@rule(r"(?:drag(?: and drop)?|move|drop) (?P<rest>.+)")
def _drag(found: Found, reader: Reader) -> Sequence[Step] | None:
    rest = found["rest"]
    if re.search(" so (?:that|it) ", rest):  # an outcome, which nothing here could check
        raise Unclear(rest)

    def dragging(what: str, values: tuple[str, ...], onto: str = "") -> Sequence[Step]:
        other = reader.target(onto) if onto else None
        return [Step(verb=Verb.DRAG, target=reader.target(what), values=values, other=other)]

    if by := re.fullmatch(
        rf"(.+?) (?:to the )?({WAY})(?:wards?)?(?: by)?"
        rf"(?: ({NUMBER}) ?(px|pixels)?(?: ?\b(?:place|position|spot)s?)?)?",
        rest,
    ):
        distance = (str(number_of(by[3])), "px" if by[4] else "places") if by[3] else ()
        if not re.search(r" (?:to|the)$| (?:top|bottom|center|centre)$", by[1]):
            return dragging(by[1], (by[2], *distance))
    if to := re.fullmatch(
        r"(.+?) (?:to|into) (?:the )?"
        rf"(?:(top|bottom)(?: of the list)?|({ORDINAL}) (?:position|place|spot)"
        rf"|position ({NUMBER}))",
        rest,
    ):
        place = {"top": 1, "bottom": -1}.get(to[2]) or number_of(to[3] or to[4])
        return dragging(to[1], ("to position", str(place)))
    if corner := re.fullmatch(
        r"(.+?) to the (top|middle|center|centre|bottom)[ -](left|right|middle|center|centre)", rest
    ):
        return dragging(corner[1], ("to the", corner[2], corner[3]))
    ways = cuts(rest, "onto|on to|into|inside|to|over|on|in")
    return either(*(attempt(dragging, what, (), onto) for what, onto in ways)) or None


@rule(
    r"download(?: (?P<what>.+))?",
    r"(?:save|export) (?P<what>.+ as (?:an? )?(?:csv|pdf|excel|xlsx|json))",
)
def _download(found: Found, reader: Reader) -> Sequence[Step] | None:
    what = found["what"] or "it"
    if form := re.fullmatch(r"(.+) (?:as|in) (?:an? )?(\w+)(?: file| format)?", what):
        file = reader.target(form[2])
        if form[1] != "it" or reader.subject:
            file = placed(file, changed(reader.target(form[1]), loose=form[1] == "it"))
        return [Step(verb=Verb.DOWNLOAD, target=file)]
    if what in ("it", "the file"):
        subject = reader.subject and changed(reader.subject, loose=True)
        return [Step(verb=Verb.DOWNLOAD, target=subject)]
    return [Step(verb=Verb.DOWNLOAD, target=reader.target(what))]


@rule(
    rf"(?:{TELL}|i (?:want|need) to know|check(?= what)) (?:what )?(?P<what>.+?)"
    r"(?: there are| is| are| was| says)?",
    r"what(?:'s|s| is| are| was) (?P<what>.+)",
    r"what does (?P<what>.+) say",
    r"(?P<what>how (?:many|much) .+?)(?: (?:are there|there are|were found|are (?:shown|listed)))?",
)
def _tell(found: Found, reader: Reader) -> Sequence[Step] | None:
    what = re.sub(
        r"^how much (?:is|are|does|do) (.+?)(?: costs?)?$",
        r"the price of \1",
        found["what"],
        flags=re.I,
    )
    if not reader.subject:  # then "it" is what the page is about
        what = re.sub(r" of (?:it|this)$", "", what)
    if found[0].lower().startswith(("report", "return", "get ")) and not re.match(
        "the |its ", what
    ):
        return None
    if re.match(r"report the (?:post|comment|review|user|thread)\b(?!')", found[0], re.I):
        return None  # to a moderator
    if what in ("it", "that") and reader.steps and reader.steps[-1].verb is Verb.FIND:
        return [Step(verb=Verb.TELL, target=reader.steps.pop().target)]
    if what == "it" and reader.steps:
        last = reader.steps[-1]
        if last.verb in (Verb.EXPAND, Verb.OPEN):
            return [Step(verb=Verb.TELL, target=last.target)]
        what = "the message"  # that the last step brought up
    if re.match(r"about |why |how (?!many)|an? |whether |if |you ", what):
        raise Unclear(what)
    each = attempt(
        lambda: [Step(verb=Verb.TELL, target=reader.target(it)) for it in read_list(what)]
    )
    whole = attempt(lambda: [Step(verb=Verb.TELL, target=reader.target(what))])
    is_shown = found[0].lower().startswith("show")  # "show me my orders" may be a page
    opened = attempt(lambda: [Step(verb=Verb.OPEN, target=reader.target(what))]) if is_shown else []
    return sure(either(whole, each if len(each) > 1 else [], opened), what)


def _item(phrase: str | None, reader: Reader) -> Target | None:
    """What a verb acts on. "A room" leaves the choice open, so it is refused."""
    if not phrase or (phrase in ("it", "this", "that", "them") and not reader.subject):
        return None
    if re.match(rf"an? |some |{NUMBER} [a-z]+s$", phrase):
        raise Unclear(phrase)
    return reader.target(phrase)


def _send() -> Step:
    return Step(verb=Verb.SUBMIT, values=("send",))


@rule(
    rf"(?:reply|respond|answer|write back)(?: to)?(?: (?P<what>.+?))??,?"
    rf"(?: (?:with|saying|by saying)(?: the)?(?: text| message| words| a)?)?:? (?P<text>{QUOTE})",
    rf"(?:reply|respond|answer)(?: with)? (?P<text>{QUOTE}) to (?P<what>.+)",
)
def _reply(found: Found, reader: Reader) -> Sequence[Step] | None:
    body = Target(kind="textarea", said="the reply")
    item = _item(found["what"] or "it", reader)
    return [
        Step(verb=Verb.ACT, values=("reply",), target=item, optional=item is None),
        Step(verb=Verb.TYPE, values=(reader.value(found["text"]),), target=body),
        _send(),
    ]


@rule(r"forward (?P<what>.+) to (?P<who>.+)")
def _forward_to(found: Found, reader: Reader) -> Sequence[Step] | None:
    if re.search(r"'s |\b(?:me|from)\b", found["who"]):  # that describes an address, and is none
        raise Unclear(found["who"])
    recipient = Target(label="to", said="To")
    return [
        Step(verb=Verb.ACT, values=("forward",), target=_item(found["what"], reader)),
        Step(verb=Verb.TYPE, values=(reader.value(found["who"]),), target=recipient),
        _send(),
    ]


@rule(r"(?:mark|flag|tag) (?P<what>.+?) (?:as |with a )?(?P<state>\w+)")
def _mark(found: Found, reader: Reader) -> Sequence[Step] | None:
    if not re.search(r" (?:as|with a) \w+$|^\w+ it \w+$", found[0]):
        return None
    item, state = _item(found["what"], reader), found["state"]
    wholesale = [Step(verb=Verb.CLICK, target=literally(f"mark all as {state}", reader))]
    is_all = re.fullmatch("everything|all(?: of them)?|them all", found["what"])
    each = [Step(verb=Verb.ACT, values=(f"mark as {state}",), target=item)]
    return either(each, wholesale if is_all else [])


@rule(
    r"(?:add|put) (?P<what>.+) (?:to|in|into) (?:the |my )?"
    r"(?P<where>cart|basket|bag|wish ?list|favou?rites)"
)
def _add_to(found: Found, reader: Reader) -> Sequence[Step] | None:
    item = _item(found["what"], reader)
    return [Step(verb=Verb.ACT, values=(f"add to {found['where']}",), target=item)]


@rule(
    rf"(?P<verb>{SUBMIT}|search)(?: (?:it|everything|(?:the |my |your |this )?(?P<what>(?:\w+ )?"
    r"(?:form|changes|settings|application|request|message|order|booking|purchase|details|answers?"
    r"|filters?))))?"
)
def _submit(found: Found, reader: Reader) -> Sequence[Step] | None:
    form = changed(reader.target(found["what"]), loose=True) if found["what"] else None
    return [Step(verb=Verb.SUBMIT, values=(found["verb"].lower(),), target=form)]


@rule(r"save and (?P<then>continue|close|exit)")
def _save_and(found: Found, reader: Reader) -> Sequence[Step] | None:
    named = Step(verb=Verb.CLICK, target=literally(found[0], reader))
    return either(
        [named],
        [Step(verb=Verb.CLICK, target=literally(it, reader)) for it in ("save", found["then"])],
    )


@rule(r"(?:place|complete) (?:the |my )?(?:order|booking|purchase)")
def _place_order(found: Found, reader: Reader) -> Sequence[Step] | None:
    named = Step(verb=Verb.CLICK, target=literally(found[0], reader))
    return either([named], [Step(verb=Verb.SUBMIT, values=("submit",))])


@rule(r"(?:accept|agree(?: to| with)?) (?P<what>.*\b(?:terms|conditions|policy|agreement)\b.*)")
def _agree(found: Found, reader: Reader) -> Sequence[Step] | None:
    terms = reader.target(found["what"])
    return either(
        [Step(verb=Verb.TICK, target=terms)],
        [Step(verb=Verb.ACT, values=("accept",), target=changed(terms, loose=True))],
    )


@rule(rf"(?P<verb>{ACTION}|{SUBMIT})(?: (?P<what>.+?))?(?: from (?:the|my) (?:cart|basket|list))?")
def _act(found: Found, reader: Reader) -> Sequence[Step] | None:
    what, verb = found["what"], found["verb"].lower()
    literal = [Step(verb=Verb.CLICK, target=literally(found[0], reader))]
    if (what and re.match(r"to |an? ", what)) or (re.fullmatch(f"add|{SUBMIT}", verb) and what):
        reader.target(what)  # refuses words of judgement
        return literal if len(what.split()) <= 3 and not what.startswith(("a ", "an ")) else None
    items = read_list(what or "")
    if len(items) > 1:
        return [Step(verb=Verb.ACT, values=(verb,), target=_item(it, reader)) for it in items]
    return [Step(verb=Verb.ACT, values=(verb,), target=_item(what, reader))]


@rule(r"(?:find|locate|look for|search for) (?P<what>.+)")
def _find(found: Found, reader: Reader) -> Sequence[Step] | None:
    is_open = re.match(r"an? |me |some ", found["what"]) and not is_quote(found["what"][-1])
    if is_open or re.search(r"\bto (?:be |\w+ it$)| so that ", found["what"]):
        raise Unclear(found["what"])
    return [Step(verb=Verb.FIND, target=reader.target(found["what"]), seek=True)]
