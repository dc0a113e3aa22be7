"""Moving, clicking, keys, waiting, scrolling and files."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress

from otus.errors import InvalidInput
from otus.planners.english.quoting import QUOTE, is_quote
from otus.planners.english.reader import Reader, Reading, Rules, Unclear, attempt, cuts
from otus.planners.english.targets import controls, fields, placed, records, without_article
from otus.planners.english.words import (
    ANYWHERE,
    CHOOSE,
    CLICK,
    GO,
    ORDINAL,
    RECORD_NOUN,
    any_of,
    place_of,
    plural,
)
from otus.steps.action import Action
from otus.steps.check import Check
from otus.steps.step import Step, Values, step_on
from otus.steps.target import Target

MAX_WAIT_SECONDS = 30

rule = Rules()
Found = re.Match[str]

_ADDRESS = re.compile(r"https?://\S+|(?:localhost|[\w-]+(?:\.[\w-]+)+)(?::\d+)?(?:[/?#]\S*)?", re.I)
_KEY = any_of("enter return tab escape esc space spacebar backspace page_up page_down") + r"|f\d\d?"
_KEY_OR_BUTTON = any_of("delete home end up down left right")
_KEY_NAMES = {"ctrl": "Control", "cmd": "Meta", "command": "Meta", "esc": "Escape"}
_KEY_NAMES |= {"return": "Enter", "spacebar": "Space"}
_KEY_NAMES |= {way: f"Arrow{way.title()}" for way in ("up", "down", "left", "right")}
_OVERLAY = any_of("dialog dialog_box popup pop-up modal banner notice alert window overlay")
_PATH = rf"{QUOTE}|(?:~|[A-Za-z]:)?[/\\]\S+"
_DIALOG_ANSWERS = {"ok": True, "yes": True, "cancel": False, "no": False}


@rule(r"(?:go|navigate) (back|forward)|(refresh|reload)(?: (?:the|this) page)?")
def _history(found: Found, reader: Reader) -> Iterator[Step]:
    yield Step(do=Action(f"go_{found[1].lower()}") if found[1] else Action.REFRESH)


@rule(rf"({GO}) (\S+?)( in a new tab)?")
def _address(found: Found, reader: Reader) -> Iterator[Step]:
    address = reader.name(found[2])
    if not _ADDRESS.fullmatch(address):
        return
    visit = Step(do=Action.NAVIGATE, values=Values(url=address, new_tab=bool(found[3]) or None))
    # "Open notes.md" names a file on the page, though md is also a country.
    is_sure = re.search(r"^www\.|[:/]|\.(?:com|org|net|edu|gov|io|test|example)$", address)
    if is_sure or found[1].lower() not in ("open", "view"):
        yield visit


@rule(rf"(?:(?:{GO}|{CHOOSE}|{CLICK}) (?:on )?)?([^>›→:]+(?: [>›→] [^>›→:]+)+)")
def _path(found: Found, reader: Reader) -> Iterator[Step]:
    names = [reader.name(name) for name in re.split(" [>›→] ", found[1])]
    parts = tuple(Step(do=Action.CLICK, target=Target(name=name)) for name in names)
    yield Step(do=Action.FOLLOW_PATH, parts=parts)


@rule(rf"(?:{GO}|{CLICK}(?: on)?) the ({ORDINAL}) (?:search )?(?:result|one|{RECORD_NOUN})")
def _result(found: Found, reader: Reader) -> Iterator[Step]:
    yield Step(do=Action.OPEN, target=Target(nth=place_of(found[1])))


@rule(r"(?:go to the )?(next|previous) page")
def _turn_page(found: Found, reader: Reader) -> Iterator[Step]:
    for name in (f"{found[1]} page", found[1]):
        yield Step(do=Action.CLICK, target=Target(name=name, exact=name == found[1]))


@rule(rf"{GO} (?:mine|the only one)")
def _only_record(found: Found, reader: Reader) -> Iterator[Step]:
    reader.loosely()
    yield Step(do=Action.OPEN, target=Target())


@rule(rf"{GO} (.+)")
def _open(found: Found, reader: Reader) -> Iterator[Step]:
    targets: list[Target] = []
    with suppress(Unclear):
        targets += controls(found[1], reader)
    with suppress(Unclear):
        for record in records(found[1], reader):
            own = (placed(Target(name=name, exact=True), record) for name in ("open", "view"))
            targets += [*own, record]
    if targets:
        yield step_on(Action.OPEN, targets)


@rule(
    rf"(?:press|hit) (?:the )?((?:(?:ctrl|control|cmd|command|meta|alt|shift) ?[+-] ?)+\w+|{_KEY})"
    r"(?: key)?(?: in (.+))?",
    rf"(?:press|hit) (?:the )?({_KEY_OR_BUTTON}|\w) (?:arrow key|arrow|key)(?: in (.+))?",
)
def _key(found: Found, reader: Reader) -> Iterator[Step]:
    names = re.split(r" ?[+-] ?", found[1].lower())
    keys = (_KEY_NAMES.get(it, it.title().replace(" ", "") if it[1:] else it) for it in names)
    press = Values(key="+".join(keys))
    for target in fields(found[2], reader) if found[2] else [None]:
        yield Step(do=Action.PRESS_KEY, target=target, values=press)


@rule(rf"({CLICK} .+)(?<! twice) twice")
def _twice(found: Found, reader: Reader) -> Iterator[Reading]:
    yield from (reading * 2 for reading in rule.read(found[1], reader))


@rule(r"(double|right)[- ]?click (?:on )?(.+)", r"(hover) (?:over |on )?(.+)")
def _pointer(found: Found, reader: Reader) -> Iterator[Step]:
    way = found[1].lower()
    do = Action.HOVER if way == "hover" else Action(f"{way}_click")
    yield from (Step(do=do, target=target) for target in controls(found[2], reader))


@rule(rf"(?:find and )?{CLICK}(?: on)? (.+)")
def _click(found: Found, reader: Reader) -> Iterator[Step]:
    targets = controls(found[1], reader)
    yield from (Step(do=Action.CLICK, target=target) for target in targets)
    if (accept := _DIALOG_ANSWERS.get(targets[-1].name.lower())) is not None:
        yield Step(do=Action.HANDLE_DIALOG, values=Values(accept=accept))


@rule(r"focus (?:on |into |in )?(.+)")
def _focus(found: Found, reader: Reader) -> Iterator[Step]:
    yield from (Step(do=Action.FOCUS, target=target) for target in fields(found[1], reader))


@rule(r"(expand|collapse) (.+)")
def _expand(found: Found, reader: Reader) -> Iterator[Step]:
    do = Action.EXPAND if found[1].lower() == "expand" else Action.COLLAPSE
    yield step_on(do, controls(found[2], reader))


@rule(
    rf"(?:close|dismiss) (?:the |this |any )?(?:([\w ]+|{QUOTE}) )??{_OVERLAY}"
    rf"(?: (?:by clicking|with) (?:on )?(?:the |its )?(x|{QUOTE})(?: button)?)?"
)
def _close(found: Found, reader: Reader) -> Iterator[Step]:
    if found[2] and reader.name(found[2]).lower() not in ("x", "×"):
        yield Step(do=Action.CLICK, target=Target(name=reader.name(found[2])))
    else:
        yield Step(do=Action.CLOSE, values=Values(text=found[1] and reader.name(found[1])))


@rule(r"(accept|confirm) the (?:dialog|alert|confirmation)")
def _accept(found: Found, reader: Reader) -> Iterator[Step]:
    yield Step(do=Action.HANDLE_DIALOG, values=Values(accept=True))
    yield Step(do=Action.CLICK, target=Target(name=found[1], landmark="dialog"))


@rule(r"wait (?:for )?([0-9]{1,6}(?:\.[0-9]+)?|a|one) ?(s|secs?|seconds?|ms|minutes?)")
def _pause(found: Found, reader: Reader) -> Iterator[Step]:
    unit = {"ms": 0.001, "mi": 60}.get(found[2][:2].lower(), 1)
    seconds = unit * (float(found[1]) if found[1][0].isdigit() else 1)
    if seconds > MAX_WAIT_SECONDS:
        raise InvalidInput(f"A wait lasts at most {MAX_WAIT_SECONDS} s. Wait for a text instead.")
    yield Step(do=Action.WAIT, values=Values(seconds=seconds))


@rule(
    r"wait (?:until|for) the (?:spinner|loader|progress bar) "
    r"(?:is gone|disappears|goes away|to go|to go away|to disappear)",
    r"wait (?:until|for) the page (?:loads|has loaded|is loaded|to load)",
)
def _loaded(found: Found, reader: Reader) -> Iterator[Step]:
    yield Step(do=Action.WAIT_UNTIL_READY)


@rule(
    r"wait (?:until|for) (?P<text>.+?) (?P<gone>is gone|disappears|goes away|to go|to disappear)",
    r"wait (?:until|for) (?P<text>.+?)(?: appears| shows| is shown| to appear| to show)?(?P<gone>)",
)
def _wait_for(found: Found, reader: Reader) -> Iterator[Step]:
    text = controls(found["text"], reader)[-1].name
    if text and (is_quote(found["text"]) or len(controls(found["text"], reader)) == 1):
        values = Values(text=text, appear=not found["gone"], timeout_seconds=MAX_WAIT_SECONDS)
        yield Step(do=Action.WAIT_FOR_ELEMENT, values=values)


@rule(
    r"(?:check|verify|make sure)(?: that)? (?:the page|it) (?:shows|says) (.+)",
    r"(?:check|verify|make sure)(?: that)? (.+) (?:appears|is shown|is visible|is there)",
)
def _check(found: Found, reader: Reader) -> Iterator[Step]:
    yield Step(do=Action.CHECK, check=Check(text=reader.value(found[1])))


@rule(r"scroll(?: (up|down))?(?: to the (top|bottom|end)(?: of the page)?)?")
def _scroll(found: Found, reader: Reader) -> Iterator[Step]:
    way = (found[2] or found[1] or "down").lower()
    direction = "up" if way in ("up", "top") else "down"
    yield Step(do=Action.SCROLL, values=Values(direction=direction, pages=found[2] and 100))


@rule(r"scroll (?:up |down )?to (.+)")
def _scroll_to(found: Found, reader: Reader) -> Iterator[Step]:
    yield Step(do=Action.SCROLL_TO_TEXT, values=Values(text=reader.name(without_article(found[1]))))


@rule(r"search (?:(?:the site |the page )?for )?(.+)")
def _search(found: Found, reader: Reader) -> Iterator[Step]:
    if found[0].lower().startswith("search for") or " for " not in found[1]:
        yield Step(do=Action.SEARCH, values=Values(text=reader.value(found[1])))


@rule(r"(?:save|print|download) (?:this|the) page (?:as|to) (?:a )?pdf")
def _print(found: Found, reader: Reader) -> Iterator[Step]:
    yield Step(do=Action.SAVE_AS_PDF)


@rule(r"download (?:this pdf|it)")
def _download_shown(found: Found, reader: Reader) -> Iterator[Step]:
    yield step_on(Action.DOWNLOAD, [Target(name="download")], Values(mode="shown"))


@rule(r"download (.+)")
def _download(found: Found, reader: Reader) -> Iterator[Step]:
    targets: list[Target] = []
    with suppress(Unclear):
        named = controls(found[1], reader)
        names = ({"name": f"download {it.name}"} for it in named)
        targets += [*(it.model_copy(update=n) for it, n in zip(named, names, strict=True)), *named]
    with suppress(Unclear):
        targets += (it.model_copy(update={"name": "download"}) for it in records(found[1], reader))
    if targets:
        yield step_on(Action.DOWNLOAD, targets)


@rule(rf"(upload|attach|add) (?:the file )?({_PATH})(?: (?:to|into|as|in|for) (.+))?")
def _upload(found: Found, reader: Reader) -> Iterator[Step | Reading]:
    path = Values(path=reader.name(found[2]))
    if found[1].lower() == "add" and not re.match(r"(?:~|[A-Za-z]:)?[/\\]", str(path.path)):
        return
    names = [found[1], "upload", "attach", "attachment", "choose file", "select files"]
    if not found[3]:
        yield step_on(Action.ATTACH, [Target(name=name) for name in names], path)
        return
    with suppress(Unclear):
        yield from (
            Step(do=Action.UPLOAD_FILE, target=it, values=path) for it in controls(found[3], reader)
        )
    reader.loosely()
    targets: list[Target] = []
    if shelf := re.fullmatch(r"the (\w+) (?:library|list|section)", found[3]):
        titles = (without_article(found[3]), plural(shelf[1]), shelf[1])
        targets += (Target(name=title, exact=True) for title in titles)
        names += (f"add {article}{shelf[1]}" for article in ("", "a ", "an ", "new "))
    targets += records(found[3], reader)
    openers = [Target(name=it) for it in (*names, "add new", "add")]
    sent = Values(path=path.path, sends=True)
    yield step_on(Action.OPEN, targets), step_on(Action.ATTACH, openers, sent)


@rule(rf"(?:drag|drag and drop) (.+?)(?: in the {ANYWHERE})?")
def _drag(found: Found, reader: Reader) -> Iterator[Reading]:
    def ends(phrase: str) -> list[Target]:
        targets = [Target(name=it.record, exact=True) for it in records(phrase, reader)]
        return [*targets, *records(phrase, reader)]

    def way(source: str, goal: str, values: Values) -> Iterator[Step]:
        onto = step_on(Action.HOVER, ends(goal))
        yield step_on(Action.DRAG, ends(source), values).model_copy(update={"parts": (onto,)})

    for words, values in (
        ("onto|into|on to|to|on|over", Values()),
        ("above|before", Values(place="before")),
        ("below|after|under", Values(place="after")),
    ):
        for source, goal in cuts(found[1], words):
            yield from attempt(way, source, goal, values)
